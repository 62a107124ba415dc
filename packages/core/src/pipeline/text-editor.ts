import type { CreateTransform, TextTransform } from '../contract/context.js';
import { KernelError } from '../data/errors.js';
import { hasMethod } from '../data/json.js';
import type { Frame } from './frame.js';
import type { Scope } from './scope.js';

/** Whether a text is the run's final answer. */
export type TextKind = 'answer' | 'other';

/** What is known of a text when it starts to stream. */
export type ExpectedKind = TextKind | 'unknown' | 'reasoning';

type Text = string | Promise<string>;

/** Goes on at once unless the text is a promise, so that a synchronous transform costs none. */
const andThen = (text: Text, step: (text: string) => Text): Text =>
  typeof text === 'string' ? step(text) : text.then(step);

/** The stage of a transform. */
export interface TransformHost {
  readonly scope: Scope;
  markTransforming(frame: Frame | undefined): void;
}

/** One transform's pass over one message. */
export interface Editing {
  push(piece: string): Text;
  /** Takes the last piece. */
  end(piece: string, kind: TextKind): Text;
}

export const NOT_A_TRANSFORM = 'must give transformText() a function that returns { push, flush? }';

const UNEDITED: Editing = { push: (piece) => piece, end: (piece) => piece };

/**
 * Whether a streamed message is the answer shows only at its end. Until then text flows as far as
 * the transform leaves it unchanged, and both versions of the rest wait.
 */
function onceKnown(editing: Editing): Editing {
  let original = '';
  let edited = '';
  return {
    push(piece) {
      original += piece;
      return andThen(editing.push(piece), (text) => {
        edited += text;
        if (!original.startsWith(edited)) return '';
        const agreed = edited;
        original = original.slice(agreed.length);
        edited = '';
        return agreed;
      });
    },
    end: (piece, kind) =>
      kind === 'answer'
        ? andThen(editing.end(piece, kind), (text) => edited + text)
        : original + piece,
  };
}

/** One call of `transformText`. It remembers its last message, so that no text is edited twice. */
export class TextEditor {
  readonly #host: TransformHost;
  readonly #frame: Frame;
  readonly #create: CreateTransform;
  readonly #isAnswerOnly: boolean;
  #keepsReasoning = false;
  #last: { readonly input: string; readonly output: string; readonly kind: TextKind } | undefined;

  constructor(host: TransformHost, frame: Frame, create: CreateTransform, isAnswerOnly: boolean) {
    this.#host = host;
    this.#frame = frame;
    this.#create = create;
    this.#isAnswerOnly = isAnswerOnly;
  }

  get keepsReasoning(): boolean {
    return this.#keepsReasoning;
  }

  /** Starts a message. */
  open(kind: ExpectedKind): Editing {
    const isReasoning = kind === 'reasoning';
    if (this.#isAnswerOnly && (kind === 'other' || isReasoning)) return UNEDITED;
    let transform: TextTransform;
    try {
      transform = this.#create({ isReasoning });
    } catch (error) {
      throw this.#fail(error);
    }
    if (!hasMethod(transform, 'push')) {
      const message = `The filter "${this.#frame.layer.name}" ${NOT_A_TRANSFORM}.`;
      throw this.#fail(new KernelError('invalid-context', message));
    }
    this.#keepsReasoning = transform.keepsReasoning === true;
    const push = (piece: string): Text => piece && this.#call(transform, 'push', piece);
    const flush = (): Text => (transform.flush ? this.#call(transform, 'flush', '') : '');
    const editing: Editing = {
      push,
      end: (piece) => andThen(push(piece), (text) => andThen(flush(), (rest) => text + rest)),
    };
    return this.#isAnswerOnly && kind === 'unknown' ? onceKnown(editing) : editing;
  }

  remember(input: string, output: string, kind: TextKind): void {
    this.#last = { input, output, kind };
  }

  async editWhole(text: string, kind: TextKind): Promise<string> {
    if (this.#last?.kind === kind && this.#last.input === text) return this.#last.output;
    const output = await this.open(kind).end(text, kind);
    this.remember(text, output, kind);
    return output;
  }

  #call(transform: TextTransform, method: 'push' | 'flush', piece: string): Text {
    let returned: unknown;
    this.#host.markTransforming(this.#frame);
    try {
      returned = method === 'push' ? transform.push(piece) : transform.flush?.();
    } catch (error) {
      throw this.#fail(error);
    }
    if (typeof returned === 'string' || !hasMethod(returned, 'then')) return this.#accept(returned);
    return Promise.resolve(returned).then(
      (text) => this.#accept(text),
      (error: unknown) => Promise.reject(this.#fail(error)),
    );
  }

  #accept(text: unknown): string {
    this.#host.markTransforming(undefined);
    if (typeof text === 'string') return text;
    if (text === undefined) return '';
    const message = `The text transform of the filter "${this.#frame.layer.name}" must give a string.`;
    throw this.#fail(new KernelError('invalid-filter', message));
  }

  /** A failure ends the whole run: it surfaces inside a connector, which might swallow or retry it. */
  #fail(error: unknown): unknown {
    this.#host.markTransforming(undefined);
    return this.#host.scope.run.fail(error);
  }
}
