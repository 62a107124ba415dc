import type { ToolDefinition } from 'kernel-filters';

const CHECKED_DEPTH = 2;

/** Reaches a message's parts and calls, and a list's tools and their schemas. */
function isImmutable(value: unknown, depth = CHECKED_DEPTH): boolean {
  if (typeof value !== 'object' || value === null) return true;
  if (!Object.isFrozen(value)) return false;
  return depth === 0 || Object.values(value).every((item) => isImmutable(item, depth - 1));
}

/** Every request resends the history, so the text of what cannot change is kept beside it. */
export function encodeOnce<Value extends object>(
  encode: (value: Value) => string,
): (value: Value) => string {
  const cache = new WeakMap<Value, string>();
  return (value) => {
    let json = cache.get(value);
    if (json === undefined) {
      json = encode(value);
      if (isImmutable(value)) cache.set(value, json);
    }
    return json;
  };
}

/** Caches each tool as well as the list, since a filter that reads the request gets a new list. */
export function toolsEncoder(
  toWire: (tool: ToolDefinition) => object,
): (tools: readonly ToolDefinition[]) => string {
  const encodeTool = encodeOnce((tool: ToolDefinition) => JSON.stringify(toWire(tool)));
  return encodeOnce((tools) => `[${tools.map(encodeTool).join(',')}]`);
}
