import type { FunctionResult } from '../contract/context.js';
import type { HostOptions } from '../contract/host.js';
import type { PromptOptions } from '../contract/options.js';
import type { Output } from '../data/output.js';
import type { Ending } from '../pipeline/base-stage.js';
import type { TextKind } from '../pipeline/text-editor.js';
import type { FunctionStage } from './function-stage.js';
import type { TurnRecord } from './progress.js';

/** What a function does once its filters have let it: a tool's code, or a loop. */
export interface Work {
  /** What a loop fixes for itself. */
  readonly options?: PromptOptions & Pick<HostOptions, 'conversation' | 'endsTurn'>;
  readonly output?: Output | undefined;
  /** The work is an app's own loop, which cannot be paused. */
  readonly isHosted?: boolean;
  /** Present if the work has a conversation. */
  startTurn?(): TurnRecord;
  run(call: FunctionStage): Promise<WorkOutcome>;
}

export interface WorkOutcome {
  readonly ending: Ending;
  readonly result?: FunctionResult;
  /** The model's answer, from which the value was made. */
  readonly text?: string | undefined;
  /** Set where the value is not the answer that `answerOnly` transforms edit. */
  readonly kind?: TextKind | undefined;
}
