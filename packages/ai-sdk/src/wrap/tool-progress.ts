import { EventEmitter, on } from 'node:events';

export type OnProgress = (output: unknown) => void;

const isAsyncIterable = (value: unknown): value is AsyncIterable<unknown> =>
  typeof (value as AsyncIterable<unknown> | undefined)?.[Symbol.asyncIterator] === 'function';

export const isAsyncGeneratorFunction = (value: unknown): boolean =>
  Object.prototype.toString.call(value) === '[object AsyncGeneratorFunction]';

/** The result of what a tool returned. The AI SDK takes the last value that a tool yields. */
export async function outputOf(
  returned: unknown,
  signal: AbortSignal,
  onProgress: OnProgress | undefined,
): Promise<unknown> {
  if (!isAsyncIterable(returned)) return await returned;
  let last: unknown;
  for await (last of returned) {
    signal.throwIfAborted();
    onProgress?.(last);
  }
  return last;
}

/** The reverse of `outputOf`: yields a call's progress, and then its result if that differs. */
export async function* withProgress(
  call: (onProgress: OnProgress) => Promise<unknown>,
): AsyncIterable<unknown> {
  const progress = new EventEmitter();
  const outputs = on(progress, 'output', { close: ['end'] });
  const running = call((output) => progress.emit('output', output));
  const end = (): boolean => progress.emit('end');
  running.then(end, end);
  let last: unknown;
  for await ([last] of outputs) yield last;
  const result = await running;
  if (!Object.is(result, last)) yield result;
}
