// The task that every adapter performs. An adapter's `create` takes
// { fetch, baseURL, execute, rounds, toolLayers, streamLayers } and gives { run(signal?), stream(onText) }.
import { z } from 'zod';

export const MODEL = 'gpt-4o-mini';
export const PROMPT = 'Look up the weather.';
export const TOOL = { name: 'lookup', description: 'Look up a city' };
export const schema = z.object({ city: z.string(), n: z.number() });
export const wireTool = { ...TOOL, parameters: z.toJSONSchema(schema) };

export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** Without a `baseURL` nothing is dialled, since `fetch` is injected. */
export const clientOptions = ({ fetch, baseURL = 'http://127.0.0.1:9/v1' }) => ({
  apiKey: 'dummy',
  baseURL,
  fetch,
  maxRetries: 0,
});

/** For a peer without tool middleware: the cheapest chain there is, with no check of any kind. */
export function wrapTool({ execute, toolLayers = 0 }) {
  let chain = async (context) => {
    context.result = await execute(context.args);
  };
  for (let i = 0; i < toolLayers; i++) {
    const next = chain;
    chain = async (context) => {
      await next(context);
    };
  }
  return async (args) => {
    const context = { args, result: undefined };
    await chain(context);
    return context.result;
  };
}

async function* passThrough(source) {
  for await (const item of source) yield item;
}

/** For a peer without stream middleware. */
export function wrapStream(source, { streamLayers = 0 }) {
  return times(streamLayers, () => passThrough).reduce((inner, wrap) => wrap(inner), source);
}

export async function readChunks(source, options, onText) {
  for await (const { choices } of wrapStream(source, options)) {
    if (choices[0]?.delta.content) onText(choices[0].delta.content);
  }
}
