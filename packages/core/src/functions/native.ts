import { valueToText } from '../chat/message.js';
import type { Kernel } from '../kernel.js';
import { raceAbort } from '../run/abort.js';
import type { KernelState } from '../run/options.js';
import { TextPipe } from '../streaming/text-pipe.js';
import type { NativeBody } from './callable.js';
import type { Invocation } from './invocation.js';
import type { ExecuteContext } from './kernel-function.js';

class NativeContext implements ExecuteContext {
  readonly signal: AbortSignal;
  readonly state: KernelState;
  readonly toolCallId: string | undefined;
  readonly #invocation: Invocation;

  constructor(invocation: Invocation) {
    this.signal = invocation.signal;
    this.state = invocation.state;
    this.toolCallId = invocation.toolCall?.toolCallId;
    this.#invocation = invocation;
  }

  get kernel(): Kernel {
    return this.#invocation.scope.bind(this.#invocation, true);
  }

  get runId(): string {
    return this.#invocation.runId;
  }
}

function has<Key extends PropertyKey>(value: unknown, method: Key): boolean {
  return typeof (value as Record<Key, unknown> | null | undefined)?.[method] === 'function';
}

async function joinPieces(invocation: Invocation, pieces: AsyncIterable<unknown>): Promise<string> {
  const { queue, signal } = invocation;
  const pipe = queue && TextPipe.open(queue, invocation);
  let text = '';
  for await (const piece of pieces) {
    signal.throwIfAborted();
    const more = valueToText(piece);
    text += more;
    void pipe?.write(more);
    if (pipe) await queue?.caughtUp(signal);
  }
  signal.throwIfAborted();
  void pipe?.write('', true);
  return text;
}

/** The work of a native function. An abort ends the wait even if the body ignores its signal. */
export async function runNative(invocation: Invocation, body: NativeBody): Promise<void> {
  const { signal } = invocation;
  invocation.nestedFault = undefined;
  let value: unknown;
  try {
    value = body(invocation.arguments, new NativeContext(invocation));
    if (has(value, 'then')) value = await raceAbort(value as PromiseLike<unknown>, signal);
    if (has(value, Symbol.asyncIterator)) {
      value = await raceAbort(joinPieces(invocation, value as AsyncIterable<unknown>), signal);
    }
  } catch (error) {
    if (!invocation.nestedFault) throw error;
  }
  const fault = invocation.nestedFault as Invocation['nestedFault'];
  if (fault) throw fault.error;
  invocation.finish({ value });
}
