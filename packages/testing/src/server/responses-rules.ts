import { isRecord } from 'kernel-filters';
import { checkContent, demand, listAt, OpenCalls } from './request-rules.js';
import { checkDefinition, checkToolsAndStream } from './tool-rules.js';
import type { RequestBody, Wire } from './wire-format.js';

const MAX_ID_LENGTH = 64;
const MIN_OUTPUT_TOKENS = 16;
const ROLES = ['system', 'developer', 'user', 'assistant'];
const INPUT_PARTS = ['input_text', 'input_image', 'input_file'];
const OUTPUT_PARTS = ['output_text', 'refusal'];
const CHAT_KEYS = [
  'messages',
  'max_tokens',
  'max_completion_tokens',
  'response_format',
  'reasoning_effort',
];

/** An item's id ends in that of the reasoning item that came with it, so no state is needed. */
export const REASONING_MARK = '_after_';

function checkReasoning(items: readonly Wire[], isStored: boolean): void {
  const seen = new Set<unknown>();
  items.forEach(({ type, id, encrypted_content: encrypted }, index) => {
    if (type !== 'reasoning') {
      const needed = typeof id === 'string' ? id.split(REASONING_MARK)[1] : undefined;
      demand(!needed || seen.has(needed), `input[${index}] came without its reasoning item.`);
      return;
    }
    seen.add(id);
    const next = items[index + 1];
    const isFollowed = next?.id && (next.role ?? 'assistant') === 'assistant';
    demand(isFollowed, `input[${index}] is reasoning without the item that followed it.`);
    const isReadable = encrypted || isStored;
    demand(isReadable, `input[${index}] was not stored, and has no encrypted_content.`, 404);
  });
}

function checkItems(items: readonly Wire[]): void {
  const calls = new OpenCalls(MAX_ID_LENGTH);
  items.forEach((item, index) => {
    const at = `input[${index}]`;
    const { type = 'message', role } = item;
    if (type === 'function_call') calls.open(item.call_id, item, at);
    else if (type === 'function_call_output') {
      calls.answer(item.call_id, at);
      checkContent(item.output, INPUT_PARTS, `${at}.output`);
    } else if (type === 'message') {
      demand(ROLES.includes(role as string), `${at}.role must be one of: ${ROLES.join(', ')}.`);
      calls.demandNone();
      const parts = role === 'assistant' ? OUTPUT_PARTS : INPUT_PARTS;
      checkContent(item.content, parts, `${at}.content`);
    } else demand(type === 'reasoning', `${at} has an unknown type.`);
  });
  calls.demandNone();
}

export function checkResponsesRequest(body: RequestBody): void {
  const stray = CHAT_KEYS.find((key) => key in body);
  demand(!stray, `${stray} belongs to Chat Completions.`);
  if (typeof body.input !== 'string') {
    const items = listAt(body.input, 'input');
    checkItems(items);
    checkReasoning(items, body.store !== false);
  }
  checkToolsAndStream(body, (tool) => tool);
  const format = isRecord(body.text) ? body.text.format : undefined;
  if (isRecord(format) && format.type === 'json_schema') {
    checkDefinition(format, 'schema', 'text.format');
  }
  demand(
    Number(body.max_output_tokens ?? MIN_OUTPUT_TOKENS) >= MIN_OUTPUT_TOKENS,
    `max_output_tokens must be at least ${MIN_OUTPUT_TOKENS}.`,
  );
}
