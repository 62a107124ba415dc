import type { FunctionResult } from '../contract/context.js';
import { textIfAny, valueToText } from '../data/value-text.js';
import { ResultSlot } from './result-slot.js';
import type { WorkOutcome } from './work.js';

/** The work's value, as transforms left it. Any other value is a filter's replacement. */
interface WorkValue extends Pick<WorkOutcome, 'text' | 'kind'> {
  readonly value: unknown;
  /** An object as it was, if a history will hold its text: an edit in place must then show. */
  readonly json: string | undefined;
}

/** A function's result, which knows whether it is still the work's. */
export class FunctionAnswer extends ResultSlot {
  readonly #isStored: boolean;
  #fromWork: WorkValue | undefined;

  constructor(isStored: boolean) {
    super();
    this.#isStored = isStored;
  }

  /** Whether a filter changed the work's value, withheld it, or failed on it. */
  get isReplaced(): boolean {
    const given = this.#fromWork;
    if (!given) return false;
    if (!this.isSet || !Object.is(given.value, this.value)) return true;
    return given.json !== undefined && given.json !== textIfAny(this.value);
  }

  /** What the work gave, unless a filter has replaced it. */
  get own(): WorkValue | undefined {
    return this.isReplaced ? undefined : this.#fromWork;
  }

  /** As the history and a stream get it. */
  get text(): string {
    return this.own?.text ?? valueToText(this.value);
  }

  setFromWork(result: FunctionResult, { text, kind }: Pick<WorkOutcome, 'text' | 'kind'>): void {
    const { value } = result;
    const json = this.#isStored && typeof value === 'object' ? textIfAny(value) : undefined;
    this.set(result);
    this.#fromWork = { value, text, kind, json };
  }

  forgetWork(): void {
    this.#fromWork = undefined;
  }
}
