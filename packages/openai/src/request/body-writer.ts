import type { ToolDefinition } from 'kernel-filters';
import type { Wire } from '../http/read-body.js';
import { encodeOnce } from './encode-once.js';

/** An entry of `messages` or `input`, in the form that its writer wants. */
export type Item = string | Wire;

export interface BodyWriter {
  readonly pack: (wire: Wire) => Item;
  /** Puts `items` under `key`, and uses them up. */
  write(body: Wire, key: string, items: Item[], tools: readonly ToolDefinition[]): string | Wire;
}

/** Joins text that was serialised once. The SDK would serialise all of it for every request. */
function textWriter(toTool: (tool: ToolDefinition) => Wire): BodyWriter {
  // Each tool is kept as well as the list, since a filter that reads the request gets a new list.
  const encodeTool = encodeOnce((tool: ToolDefinition) => JSON.stringify(toTool(tool)));
  const encodeTools = encodeOnce((tools: readonly ToolDefinition[]) =>
    tools.length > 0 ? `,"tools":[${tools.map(encodeTool).join(',')}]` : '',
  );
  return {
    pack: (wire) => JSON.stringify(wire),
    write(body, key, items, tools) {
      // One join, so that the history is copied only once.
      const texts = items as string[];
      texts[0] = `${JSON.stringify(body).slice(0, -1)},"${key}":[${texts[0] ?? ''}`;
      texts[texts.length - 1] += `]${encodeTools(tools)}}`;
      return texts.join(',');
    },
  };
}

function objectWriter(toTool: (tool: ToolDefinition) => Wire): BodyWriter {
  return {
    pack: (wire) => wire,
    write: (body, key, items, tools) => ({
      ...body,
      [key]: items,
      tools: tools.length > 0 ? tools.map(toTool) : undefined,
    }),
  };
}

/** Azure's client reads the deployment from the body, and refuses text. */
export function bodyWriter(isAzure: boolean, toTool: (tool: ToolDefinition) => Wire): BodyWriter {
  return isAzure ? objectWriter(toTool) : textWriter(toTool);
}
