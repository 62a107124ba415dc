import { invalidOption, type ModelRequest, type ModelSettings } from 'kernel-filters';
import type { Wire } from '../http/read-body.js';

/** These would send the model what no filter has seen, or change how it answers. */
const RESERVED = new Map([
  ['messages', 'Use the history.'],
  ['input', 'Use the history.'],
  ['instructions', 'Add a system message.'],
  ['tools', 'Add a plugin.'],
  ['functions', 'Add a plugin.'],
  ['function_call', 'Use the toolChoice option.'],
  ['model', 'Use the model option.'],
  ['stream', 'Call chatStream, invokeStream or invokePromptStream.'],
  ['toJSON', 'Settings are plain data.'],
]);

/** Copies settings onto a body, under the wire's names. */
export function applySettings(body: Wire, settings: ModelSettings, maxTokensKey: string): Wire {
  for (const key in settings) {
    const value = settings[key];
    if (value === undefined || key === '__proto__') continue;
    const instead = RESERVED.get(key);
    if (instead) throw invalidOption(`settings cannot hold "${key}". ${instead}`);
    body[key === 'topP' ? 'top_p' : key === 'maxOutputTokens' ? maxTokensKey : key] = value;
  }
  return body;
}

/** Servers refuse these keys without tools, or without a stream. */
export function dropUnusable(body: Wire, { tools }: ModelRequest): void {
  if (tools.length === 0) body.tool_choice = body.parallel_tool_calls = undefined;
  if (!body.stream || body.stream_options === null) body.stream_options = undefined;
}
