// The floor: a bare loop on the openai SDK, with no limits, history or error handling.
import OpenAI from 'openai';
import {
  clientOptions,
  MODEL,
  PROMPT,
  readChunks,
  schema,
  wireTool,
  wrapTool,
} from '../lib/task.mjs';

export function create(options) {
  const { completions } = new OpenAI(clientOptions(options)).chat;
  const invoke = wrapTool(options);
  const tools = [{ type: 'function', function: wireTool }];
  const answer = async ({ id, function: call }) => ({
    role: 'tool',
    tool_call_id: id,
    content: JSON.stringify(await invoke(schema.parse(JSON.parse(call.arguments)))),
  });
  return {
    async run(signal) {
      const messages = [{ role: 'user', content: PROMPT }];
      for (;;) {
        const [{ message }] = (
          await completions.create({ model: MODEL, messages, tools }, { signal })
        ).choices;
        if (!message.tool_calls) return message.content;
        messages.push(message, ...(await Promise.all(message.tool_calls.map(answer))));
      }
    },
    async stream(onText) {
      const messages = [{ role: 'user', content: PROMPT }];
      const chunks = await completions.create({ model: MODEL, messages, stream: true });
      await readChunks(chunks, options, onText);
    },
  };
}
