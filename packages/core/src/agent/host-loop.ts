import type { HostOptions, HostRun } from '../contract/host.js';
import { KernelError } from '../data/errors.js';
import { Cancellation } from '../pipeline/cancellation.js';
import { runAs } from '../pipeline/open-call.js';
import type { Run } from '../pipeline/run.js';
import type { EventSink } from '../pipeline/text-pipe.js';
import { defineView, INSPECT } from '../pipeline/view.js';
import { BodyCall } from '../stages/body-call.js';
import type { FunctionStage } from '../stages/function-stage.js';
import type { Work, WorkOutcome } from '../stages/work.js';
import { HostCalls } from './host-calls.js';
import { HostRequests } from './host-requests.js';
import { sinkFor } from './host-sink.js';
import { turnOf } from './turn.js';

interface Lent extends Pick<HostRun, 'request' | 'callTool'> {
  readonly body: BodyCall;
  readonly [INSPECT]: (this: HostRun) => object;
}

function describeRun(this: HostRun): object {
  return { runId: this.runId };
}

const createRun = defineView<Lent, HostRun>({
  getters: {
    request: ({ request }) => request,
    callTool: ({ callTool }) => callTool,
    state: ({ body }) => body.stage.scope.state,
    signal: ({ body }) => body.cancellation.signal,
    runId: ({ body }) => body.stage.scope.run.id,
  },
  refuse: (_, what) => new KernelError('invalid-context', `The body of kernel.run() ${what}.`),
});

/** The requests and tool calls that an app's own loop has started. */
class HostSteps {
  readonly #body: BodyCall;
  readonly #running = new Set<Promise<unknown>>();

  constructor(body: BodyCall) {
    this.#body = body;
  }

  start<Value>(step: () => Promise<Value>): Promise<Value> {
    const running = this.#run(step);
    const forget = (): boolean => this.#running.delete(running);
    this.#running.add(running);
    running.then(forget, forget);
    return running;
  }

  settled(): Promise<unknown> {
    return Promise.allSettled(this.#running);
  }

  async #run<Value>(step: () => Promise<Value>): Promise<Value> {
    const body = this.#body;
    body.throwIfFaulted();
    body.cancellation.throwIfAborted();
    if (!body.isOpen) {
      const message = 'This run has ended. Await its calls inside the body of kernel.run().';
      throw new KernelError('run-ended', message);
    }
    try {
      return await body.cancellation.raceSoon(step());
    } catch (error) {
      if (body.stage.scope.run.isFault(error)) body.cancellation.abort(error);
      throw error;
    }
  }
}

/** The work of `kernel.run`: an app's own loop. The rules hold whatever that loop does. */
export class HostLoop implements Work {
  readonly isHosted = true;
  readonly options: HostOptions;
  readonly #code: (run: HostRun) => unknown;
  #requests: HostRequests | undefined;

  constructor(code: (run: HostRun) => unknown, options: HostOptions) {
    this.#code = code;
    this.options = options;
  }

  /** Where text goes that a function filter gives or holds: to the last request's listener, or the run's. */
  sink(run: Run): EventSink | undefined {
    return sinkFor({ onText: this.#requests?.lastOnText ?? this.options.onText }, run);
  }

  /** Sends the answer that no listener has had yet, and waits until the listener has taken it. */
  async sendRest(call: FunctionStage): Promise<void> {
    const sink = this.sink(call.scope.run);
    const taken = sink && call.sendUnsentText(sink);
    if (taken) await call.cancellation.race(taken);
    call.cancellation.throwIfAborted();
  }

  async run(call: FunctionStage): Promise<WorkOutcome> {
    turnOf(call).restart("an app's own loop");
    // When the loop or a filter fails, the calls that are still running are cut off.
    const cancellation = Cancellation.abortable(call.cancellation);
    try {
      return await this.#attempt(new BodyCall(call, cancellation));
    } catch (error) {
      cancellation.abort(error);
      throw error;
    } finally {
      cancellation.release();
    }
  }

  async #attempt(body: BodyCall): Promise<WorkOutcome> {
    const { stage: call, cancellation } = body;
    const steps = new HostSteps(body);
    const calls = new HostCalls(call, cancellation, this.options);
    const requests = new HostRequests(call, cancellation, this.options, calls);
    this.#requests = requests;
    const run = createRun({
      body,
      [INSPECT]: describeRun,
      request: (request, options = {}) => steps.start(() => requests.send(request, options)),
      callTool: (given) => steps.start(() => calls.run(given)),
    });
    let value: unknown;
    try {
      value = await body.wait(runAs(body.handle, this.#code, run));
    } catch (error) {
      // Once a filter has blocked or terminated the run, the loop's own error does not count.
      if (!turnOf(call).hasEnded(call)) throw error;
    } finally {
      body.close();
    }
    await cancellation.race(steps.settled());
    cancellation.throwIfAborted();
    body.throwIfFaulted();
    return requests.outcome(value);
  }
}
