import type { Arguments, ExecuteContext } from '../contract/function.js';
import { KernelError } from '../data/errors.js';
import { hasMethod } from '../data/json.js';
import { valueToText } from '../data/value-text.js';
import { COMPLETED } from '../pipeline/base-stage.js';
import { runAs } from '../pipeline/open-call.js';
import { TextPipe } from '../pipeline/text-pipe.js';
import { defineView, INSPECT } from '../pipeline/view.js';
import { BodyCall } from './body-call.js';
import type { FunctionStage } from './function-stage.js';
import type { Work, WorkOutcome } from './work.js';

type Execute = (args: Arguments, context: ExecuteContext) => unknown;

class NativeCall extends BodyCall {
  [INSPECT](this: ExecuteContext): object {
    return { runId: this.runId, toolCallId: this.toolCallId };
  }
}

const createContext = defineView<NativeCall, ExecuteContext>({
  getters: {
    kernel: (body) => body.stage.scope.kernelFor(body),
    signal: (body) => body.cancellation.signal,
    state: (body) => body.stage.scope.state,
    runId: (body) => body.stage.scope.run.id,
    toolCallId: (body) => body.stage.toolCallId,
  },
  refuse: ({ stage }, what) =>
    new KernelError('invalid-context', `The function "${stage.fn.fullName}" ${what}.`),
});

const isGenerator = (value: unknown): value is AsyncIterable<unknown> =>
  hasMethod(value, Symbol.asyncIterator);

/** Streams what a generator yields. Its value is what it returns, or else all of that text. */
async function drain(
  { stage, cancellation }: BodyCall,
  pieces: AsyncIterable<unknown>,
): Promise<unknown> {
  const { sink } = stage.site;
  const pipe = sink && TextPipe.open(sink, [stage], 'other');
  let returned: unknown;
  let text = '';
  async function* keepingReturn(): AsyncIterable<unknown> {
    returned = yield* pieces;
  }
  for await (const piece of keepingReturn()) {
    cancellation.throwIfAborted();
    const more = valueToText(piece);
    text += more;
    if (!pipe) continue;
    await pipe.write(more);
    if (pipe.block) break;
    await sink.caughtUp(cancellation);
  }
  cancellation.throwIfAborted();
  await pipe?.end(text, text.length, 'other');
  return returned === undefined ? text : returned;
}

/** The work of a `kernelFunction`. */
export class NativeWork implements Work {
  readonly #execute: Execute;

  constructor(execute: Execute) {
    this.#execute = execute;
  }

  async run(call: FunctionStage): Promise<WorkOutcome> {
    const { cancellation } = call;
    const body = new NativeCall(call, cancellation);
    let value: unknown;
    try {
      value = runAs(body.handle, this.#execute, call.args.current, createContext(body));
      if (hasMethod(value, 'then')) value = await body.wait(value);
      if (isGenerator(value)) value = await body.wait(runAs(body.handle, drain, body, value));
    } finally {
      body.close();
    }
    if (!cancellation.isAbortable) cancellation.throwIfAborted();
    return { ending: COMPLETED, result: { value } };
  }
}
