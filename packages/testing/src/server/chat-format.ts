import { isRecord, type Usage } from 'kernel-filters';
import { checkModelRules } from './model-rules.js';
import { checkContent, checkName, demand, listAt, OpenCalls } from './request-rules.js';
import { checkDefinition, checkToolsAndStream } from './tool-rules.js';
import { splitArguments, type Wire, type WireFormat } from './wire-format.js';

const MAX_ID_LENGTH = 40;
const PARTS_BY_ROLE = new Map<unknown, string[]>([
  ['system', ['text']],
  ['developer', ['text']],
  ['user', ['text', 'image_url', 'input_audio', 'file']],
  ['assistant', ['text', 'refusal']],
  ['tool', ['text']],
]);

function checkMessages(messages: unknown): void {
  const calls = new OpenCalls(MAX_ID_LENGTH);
  listAt(messages, 'messages').forEach((message, index) => {
    const at = `messages[${index}]`;
    const { role, name, content, tool_calls: toolCalls } = message;
    const parts = PARTS_BY_ROLE.get(role);
    demand(parts, `${at}.role must be one of: ${[...PARTS_BY_ROLE.keys()].join(', ')}.`);
    if (name != null) checkName(name, `${at}.name`);
    if (content != null || toolCalls == null) checkContent(content, parts, `${at}.content`);
    if (role === 'tool') calls.answer(message.tool_call_id, at);
    else calls.demandNone();
    if (toolCalls == null) return;
    demand(role === 'assistant', `${at} has tool_calls, but is not an assistant message.`);
    for (const call of listAt(toolCalls, `${at}.tool_calls`)) {
      calls.open(call.id, call.function, at);
    }
  });
  calls.demandNone();
}

const toUsage = ({
  inputTokens,
  outputTokens,
  cachedInputTokens = 0,
  reasoningTokens = 0,
}: Usage): Wire => ({
  prompt_tokens: inputTokens,
  completion_tokens: outputTokens,
  total_tokens: inputTokens + outputTokens,
  prompt_tokens_details: { cached_tokens: cachedInputTokens },
  completion_tokens_details: { reasoning_tokens: reasoningTokens },
});

const toEvent = (data: Wire): string => `data: ${JSON.stringify(data)}\n\n`;

export const CHAT_FORMAT: WireFormat = {
  check(body) {
    const { response_format: format } = body;
    checkMessages(body.messages);
    checkToolsAndStream(body, (tool) => tool.function);
    if (isRecord(format) && format.type === 'json_schema') {
      checkDefinition(format.json_schema, 'schema', 'response_format.json_schema');
    }
    if (isRecord(format) && format.type === 'json_object') {
      const isAsked = /json/i.test(JSON.stringify(body.messages));
      demand(isAsked, 'With json_object, a message must hold the word JSON.');
    }
    checkModelRules(body);
  },

  whole({ reasoningPieces, response: { message, finishReason, usage } }, { model }, index) {
    const isRefusal = finishReason === 'refusal';
    const wire = {
      role: 'assistant',
      content: isRefusal || (message.toolCalls && !message.content) ? null : message.content,
      reasoning_content: reasoningPieces.join('') || undefined,
      refusal: isRefusal ? message.content : null,
      tool_calls: message.toolCalls?.map(({ id, ...fn }) => ({
        id,
        type: 'function',
        function: fn,
      })),
    };
    return {
      id: `chatcmpl-${index}`,
      object: 'chat.completion',
      created: 0,
      model,
      choices: [{ index: 0, message: wire, finish_reason: isRefusal ? 'stop' : finishReason }],
      usage: usage && toUsage(usage),
    };
  },

  stream({ pieces, reasoningPieces, response: { message, finishReason, usage } }, body, index) {
    const isRefusal = finishReason === 'refusal';
    const head = {
      id: `chatcmpl-${index}`,
      object: 'chat.completion.chunk',
      created: 0,
      model: body.model,
    };
    const chunk = (delta: Wire, reason: string | null = null): string =>
      toEvent({ ...head, choices: [{ index: 0, delta, finish_reason: reason }] });
    const calls = (message.toolCalls ?? []).flatMap(({ id, name, arguments: args }, at) => [
      { index: at, id, type: 'function', function: { name, arguments: '' } },
      ...splitArguments(args).map((piece) => ({ index: at, function: { arguments: piece } })),
    ]);
    const wantsUsage = isRecord(body.stream_options) && body.stream_options.include_usage;
    return {
      content: [
        chunk({ role: 'assistant', content: '' }),
        ...reasoningPieces.map((piece) => chunk({ reasoning_content: piece })),
        ...pieces.map((piece) => chunk(isRefusal ? { refusal: piece } : { content: piece })),
        ...calls.map((call) => chunk({ tool_calls: [call] })),
      ],
      ending: [
        chunk({}, isRefusal ? 'stop' : finishReason),
        ...(usage && wantsUsage ? [toEvent({ ...head, choices: [], usage: toUsage(usage) })] : []),
        'data: [DONE]\n\n',
      ],
    };
  },

  streamedError: (error) => toEvent({ error }),
};
