import type { Arguments } from '../contract/function.js';
import { copyData, isSameData } from '../data/json.js';
import { validateWith } from '../data/schema.js';
import { type Callable, parseArguments } from './callable.js';
import { keepChoices, toInput } from './edited-input.js';

/** Arguments that have passed the schema. */
interface Version {
  /** What the schema was given. */
  input: Arguments;
  /** A copy of what it gave. It is made when a filter first looks, since most never do. */
  validated: Arguments | undefined;
}

/** What the trail keeps for one filter. */
export interface ArgumentMarks {
  /** The filter has read or assigned the arguments. */
  hasArguments: boolean;
  /** What its `next` got. */
  passed: Version | undefined;
  /** A copy of what its `next` left. */
  received: Arguments | undefined;
}

/** A key that is no parameter, such as a tenant's id or a template's variable, must not be stripped. */
function keysAddedInPlace(
  fn: Callable,
  edited: Arguments,
  earlier: Arguments = {},
): [string, unknown][] {
  const parameters = (fn.jsonSchema.properties ?? {}) as object;
  return Object.entries(edited).filter(
    ([key, value]) => !Object.hasOwn(parameters, key) && !isSameData(value, earlier[key]),
  );
}

/** A call's arguments as they pass from filter to filter. */
export class ArgumentTrail {
  /** As they were before any filter. */
  readonly first: Readonly<Version>;
  #current: Arguments;
  #version: Version;
  #isAssigned = false;
  #looks = 0;

  constructor(validated: Arguments, input: Arguments) {
    this.#current = validated;
    this.#version = { input, validated: undefined };
    this.first = this.#version;
  }

  get current(): Arguments {
    return this.#current;
  }

  /** The schema's input for the current arguments. */
  get input(): Arguments {
    return this.#version.input;
  }

  /** How often filters have looked. */
  get looks(): number {
    return this.#looks;
  }

  handTo(filter: ArgumentMarks | undefined): Arguments {
    this.#looks++;
    this.#remember();
    if (filter && !filter.hasArguments) {
      filter.hasArguments = true;
      this.noteReturn(filter);
    }
    return this.#current;
  }

  assign(filter: ArgumentMarks | undefined, args: Arguments): void {
    this.handTo(filter);
    this.#current = args;
    this.#isAssigned = true;
  }

  noteReturn(filter: ArgumentMarks): void {
    if (filter.hasArguments && filter.passed) filter.received = copyData(this.#current);
  }

  /**
   * Called on each `next`, and tells whether the arguments must be validated first. The last filter's
   * are always compared, since a reference to them can be passed around.
   */
  isEditedBy(filter: ArgumentMarks, isLast: boolean): boolean {
    if (filter.passed) this.#rewind(filter, filter.passed);
    filter.passed = this.#version;
    if (this.#isAssigned) return true;
    const { validated } = this.#version;
    return !!validated && (filter.hasArguments || isLast) && !isSameData(this.#current, validated);
  }

  async revalidate(filter: ArgumentMarks, fn: Callable, source: string): Promise<void> {
    const edited = this.#current;
    const { input: earlierInput, validated } = this.#version;
    let input = edited;
    if (fn.schema) {
      input = toInput(edited, validated, earlierInput) as Arguments;
      const added = this.#isAssigned ? [] : keysAddedInPlace(fn, edited, validated);
      if (fn.kind === 'prompt') for (const [key] of added) delete input[key];
      const output = await parseArguments(fn, copyData(input), source);
      const again = await validateWith(fn.schema, copyData(earlierInput));
      const kept = keepChoices(output, edited, validated, again.issues ? validated : again.value);
      this.#current = { ...Object.fromEntries(added), ...(kept as Arguments) };
    }
    this.#version = { input, validated: undefined };
    filter.passed = this.#version;
    this.#isAssigned = false;
    this.#remember();
  }

  #remember(): void {
    if (this.#version.validated) return;
    this.#version.validated = copyData(this.#current);
    this.#version.input = copyData(this.#version.input);
  }

  /** A retry undoes the inner filters' edits, which they will make again, unless it has its own. */
  #rewind(filter: ArgumentMarks, passed: Version): void {
    const { received } = filter;
    filter.received = undefined;
    const hasOwnEdit = this.#isAssigned || (received && !isSameData(received, this.#current));
    if (hasOwnEdit || !passed.validated) return;
    this.#version = passed;
    this.#current = copyData(passed.validated);
  }
}
