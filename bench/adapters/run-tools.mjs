// The openai SDK's runTools. It has no middleware, so the layers wrap the tool and the stream.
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
  const parse = (text) => schema.parse(JSON.parse(text));
  const tools = [
    { type: 'function', function: { ...wireTool, parse, function: wrapTool(options) } },
  ];
  const start = (stream) =>
    completions.runTools(
      { model: MODEL, messages: [{ role: 'user', content: PROMPT }], tools, stream },
      { maxChatCompletions: options.rounds + 2 },
    );
  return {
    run: () => start(false).finalContent(),
    stream: (onText) => readChunks(start(true), options, onText),
  };
}
