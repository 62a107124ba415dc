import type { KernelFunction, Steps } from 'kernel-filters';
import { listOf, type ToolLabel } from '../labels.js';
import { type EchoTest, echoTest } from './echo.js';
import { jsonValues, looksLikeJson, valuesOfFields } from './json-values.js';
import { drain, forEachInSteps } from './long-work.js';
import { PrivateValues } from './private-values.js';
import { TextIndex } from './text-index.js';
import { keyOf } from './values.js';

/** A result that is as its label says. */
export interface ToolResult {
  readonly label: ToolLabel;
  readonly fn?: KernelFunction | undefined;
  readonly texts: readonly string[];
  /** The call's arguments as JSON, if they were chosen after untrusted text. */
  readonly suspectArguments: string | undefined;
}

/** Anything longer is a document, not a name or an address. */
const LONGEST_VOUCHED = 8192;
/** A large result is searched in pieces of this many values, between which the event loop turns. */
const PIECE_VALUES = 32 * 1024;

/** `mcpPlugin` puts a result's structured content on a last line, after the prose. */
function splitOffData(text: string): string[] {
  const lastLine = text.slice(text.lastIndexOf('\n') + 1);
  return lastLine !== text && looksLikeJson(lastLine) ? [text, lastLine] : [text];
}

/** What one conversation knows that no stranger chose. Results are parsed only once a check needs them. */
export class Sources {
  readonly userText = new TextIndex();
  /** What the app wrote: system messages, and the questions of nested prompts. */
  readonly appText = new TextIndex();
  readonly trustedResults = new TextIndex();
  /** Not trusted: what a model wrote before the filter met the conversation. */
  readonly earlierAnswers = new TextIndex();
  readonly privateValues = new PrivateValues();
  /** The kinds of each vouched value, by its `keyOf`. */
  readonly #kinds = new Map<string, readonly string[]>();
  readonly #unread: Steps[] = [];

  addResult(result: ToolResult): void {
    this.#unread.push(this.#read(result));
  }

  /** Until this has run, a look-up may miss a value. */
  catchUp(): Steps {
    return drain(this.#unread);
  }

  kindsOf(value: string): readonly string[] {
    return (this.#kinds.size > 0 && this.#kinds.get(keyOf(value))) || [];
  }

  *#read({ label, fn, texts, suspectArguments }: ToolResult): Steps {
    const isEcho = suspectArguments === undefined ? undefined : echoTest(suspectArguments);
    for (const text of fn?.metadata.mcp ? texts.flatMap(splitOffData) : texts) {
      for (const [kind, fields] of Object.entries(label.vouches ?? {})) {
        const values = yield* valuesOfFields(text, listOf(fields));
        yield* forEachInSteps(values, (value) => this.#vouch(value, kind, isEcho));
      }
      if (label.trusted) yield* this.#readTrusted(text, isEcho);
    }
  }

  *#readTrusted(text: string, isEcho?: EchoTest): Steps {
    const values = (yield* jsonValues(text)) ?? [text];
    for (let at = 0; at < values.length; at += PIECE_VALUES) {
      this.trustedResults.add(values.slice(at, at + PIECE_VALUES).join('\n'), isEcho);
      yield;
    }
  }

  #vouch(value: string, kind: string, isEcho?: EchoTest): void {
    if (value.length > LONGEST_VOUCHED) return;
    const key = keyOf(value);
    const kinds = this.#kinds.get(key) ?? [];
    if (!kinds.includes(kind) && !isEcho?.(value)) this.#kinds.set(key, [...kinds, kind]);
  }
}
