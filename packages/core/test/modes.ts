import { describe } from '@jest/globals';

/** Reads a stream to its end. */
export async function drain(stream) {
  const events = [];
  for await (const event of stream) events.push(event);
  const texts = events.filter(({ type }) => type === 'text').map(({ text }) => text);
  return { events, texts, text: texts.join(''), result: await stream.result };
}

const entry =
  (method, isStreaming) =>
  async (kernel, ...args) =>
    isStreaming
      ? (await drain(kernel[`${method}Stream`](...args))).result
      : kernel[method](...args);

export const MODES = [false, true].map((isStreaming) => ({
  name: isStreaming ? 'streamed' : 'not streamed',
  isStreaming,
  chat: entry('chat', isStreaming),
  invoke: entry('invoke', isStreaming),
  invokePrompt: entry('invokePrompt', isStreaming),
  resume: entry('resume', isStreaming),
}));

/** Runs a suite twice. `mode.chat(kernel, ...)` and its siblings resolve to the result either way. */
export function inBothModes(title, suite) {
  for (const mode of MODES) describe(`${title}, ${mode.name}`, () => void suite(mode));
}
