// LangChain's createAgent. wrapModelCall sees no chunks, so a stream layer adds a generator to it.
import { ChatOpenAI } from '@langchain/openai';
import { createAgent, createMiddleware, tool } from 'langchain';
import { clientOptions, MODEL, PROMPT, schema, TOOL, times, wrapStream } from '../lib/task.mjs';

export function create(options) {
  const { execute, rounds, toolLayers = 0, streamLayers = 0 } = options;
  const { apiKey, maxRetries, ...configuration } = clientOptions(options);
  const pass = async (request, handler) => await handler(request);
  const agent = createAgent({
    model: new ChatOpenAI({
      model: MODEL,
      apiKey,
      maxRetries,
      useResponsesApi: false,
      configuration,
    }),
    tools: [tool((args) => execute(args), { ...TOOL, schema })],
    middleware: [
      ...times(toolLayers, (i) => createMiddleware({ name: `tool${i}`, wrapToolCall: pass })),
      ...times(streamLayers, (i) => createMiddleware({ name: `model${i}`, wrapModelCall: pass })),
    ],
  });
  const input = () => ({ messages: [{ role: 'user', content: PROMPT }] });
  const recursionLimit = 3 * (rounds + 2);
  return {
    run: async () => (await agent.invoke(input(), { recursionLimit })).messages.at(-1).content,
    async stream(onText) {
      const chunks = await agent.stream(input(), { recursionLimit, streamMode: 'messages' });
      for await (const [chunk] of wrapStream(chunks, options)) {
        if (chunk.type === 'ai' && chunk.content) onText(chunk.content);
      }
    },
  };
}
