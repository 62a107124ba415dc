import { isRecord } from 'kernel-filters';
import { checkName, demand, listAt } from './request-rules.js';
import type { RequestBody, Wire } from './wire-format.js';

const MAX_TOOLS = 128;
const NOT_AT_ROOT = ['anyOf', 'oneOf', 'allOf', 'enum', 'const', 'not'];
const NOT_STRICT = (
  'oneOf allOf not if then else patternProperties propertyNames prefixItems uniqueItems contains ' +
  'minProperties maxProperties'
).split(' ');

function childrenOf({ items, properties, $defs, anyOf, oneOf, allOf }: Wire): unknown[] {
  const groups = [properties, $defs, anyOf, oneOf, allOf];
  return [items, ...groups.flatMap((group) => Object.values((group ?? {}) as Wire))];
}

function checkItems(node: unknown, at: string): void {
  if (!isRecord(node)) return;
  const isArray = [node.type].flat().includes('array');
  demand(!isArray || isRecord(node.items), `${at} has an array without a schema as its items.`);
  for (const child of childrenOf(node)) checkItems(child, at);
}

function checkStrictNode(node: unknown, at: string): void {
  if (!isRecord(node)) return;
  const { properties, required, $ref } = node;
  const keyword = NOT_STRICT.find((key) => key in node);
  demand(!keyword, `${at} is strict, so it cannot use "${keyword}".`);
  demand(typeof $ref !== 'string' || $ref[0] === '#', `${at} is strict, so $ref must be local.`);
  if ([node.type].flat().includes('object')) {
    const isClosed = node.additionalProperties === false;
    demand(isClosed, `${at} is strict, so each object needs additionalProperties: false.`);
    for (const key of Object.keys(properties ?? {})) {
      const isListed = Array.isArray(required) && required.includes(key);
      demand(isListed, `${at} is strict, so "${key}" must be required.`);
    }
  }
  for (const child of childrenOf(node)) checkStrictNode(child, at);
}

/** Checks a function or an output format, whose schema is under `key`. */
export function checkDefinition(given: unknown, key: 'parameters' | 'schema', at: string): void {
  demand(isRecord(given), `${at} must be an object.`);
  checkName(given.name, `${at}.name`);
  const schema = given[key];
  checkItems(schema, at);
  const keyword =
    key === 'parameters' && isRecord(schema) && NOT_AT_ROOT.find((name) => name in schema);
  demand(!keyword, `${at} cannot have "${keyword}" at the root of its parameters.`);
  if (given.strict !== true) return;
  const isObject = isRecord(schema) && schema.type === 'object' && !schema.anyOf;
  demand(isObject, `${at} is strict, so its root must be an object.`);
  checkStrictNode(schema, at);
}

/** The rules that both APIs share. `unwrap` finds the function in a tool or in a named choice. */
export function checkToolsAndStream(body: RequestBody, unwrap: (tool: Wire) => unknown): void {
  demand(body.stream || body.stream_options == null, 'stream_options needs stream: true.');
  const choice = body.tool_choice;
  if (body.tools == null) {
    demand(choice == null, 'tool_choice needs tools.');
    demand(body.parallel_tool_calls == null, 'parallel_tool_calls needs tools.');
    return;
  }
  const functions = listAt(body.tools, 'tools').map(unwrap);
  demand(functions.length <= MAX_TOOLS, `tools takes at most ${MAX_TOOLS} entries.`);
  functions.forEach((fn, index) => checkDefinition(fn, 'parameters', `tools[${index}]`));
  const name = isRecord(choice) && (unwrap(choice) as Wire | undefined)?.name;
  demand(
    [undefined, null, 'auto', 'required', 'none'].includes(choice as string) ||
      functions.some((fn) => (fn as Wire).name === name),
    'tool_choice must be auto, required, none, or one of tools.',
  );
}
