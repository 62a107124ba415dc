import type { Steps } from 'kernel-filters';
import type { Sources } from '../sources/sources.js';
import { keyOf } from '../sources/values.js';
import type { Conversation } from '../tracking/conversation.js';
import type { Frame } from '../tracking/frame.js';
import type { List } from '../tracking/record.js';

type Index = 'userText' | 'appText' | 'trustedResults' | 'earlierAnswers';

/** Such a number stands in many a prompt by chance: a count, a price, a day. */
const isShortNumber = (value: string): boolean => value.length <= 4 && /^[-+]?[\d.,]+$/.test(value);

/** All that some frames know of where values came from. Results are read only once they are needed. */
export class Evidence {
  readonly #sources: Sources[] = [];
  readonly #conversations: Conversation[] = [];

  constructor(frames: readonly Frame[]) {
    for (const { sources, conversation } of frames) {
      this.#sources.push(sources);
      if (conversation) this.#conversations.push(conversation);
    }
  }

  *catchUp(): Steps {
    for (const sources of this.#sources) yield* sources.catchUp();
  }

  /** Whether the value stands whole in the user's or the system's text. */
  *isInPrompt(value: string): Steps<boolean> {
    if (isShortNumber(value)) return false;
    return (yield* this.#isIn('userText', value)) || (yield* this.#isIn('appText', value));
  }

  /** By the results that `catchUp` has read. */
  isVouchedAs(value: string, accepts: readonly unknown[]): boolean {
    const isAccepted = (kind: string): boolean => accepts.includes(kind);
    const isVouched = this.#sources.some((sources) => sources.kindsOf(value).some(isAccepted));
    return isVouched && !this.#isPlanted(value);
  }

  /** Whether a prompt, a vouched field or a trusted result gave the value. */
  *hasTrustedSource(value: string): Steps<boolean> {
    if (yield* this.isInPrompt(value)) return true;
    if (this.#isPlanted(value)) return false;
    yield* this.catchUp();
    if (this.#sources.some((sources) => sources.kindsOf(value).length > 0)) return true;
    return !isShortNumber(value) && (yield* this.#isIn('trustedResults', value));
  }

  isInEarlierAnswer(value: string): Steps<boolean> {
    return this.#isIn('earlierAnswers', value);
  }

  get hasPrivate(): boolean {
    return this.#sources.some(({ privateValues }) => !privateValues.isEmpty);
  }

  /** Whether the text holds a private value that the user did not write too. */
  *holdsPrivate(text: string): Steps<boolean> {
    for (const { privateValues } of this.#sources) {
      for (const value of yield* privateValues.findIn(text)) {
        if (!(yield* this.#isIn('userText', value))) return true;
      }
    }
    return false;
  }

  get hasLostPrivate(): boolean {
    return this.#conversations.some(({ hasLostPrivate }) => hasLostPrivate);
  }

  isApproved(key: string): boolean {
    return this.#isRecorded('approved', key);
  }

  noteApproved(keys: readonly string[]): void {
    this.#record('approved', keys);
  }

  /** A tool is getting these, so any later result that has one may be its echo. */
  notePlanted(destinations: readonly string[]): void {
    this.#record('planted', destinations.map(keyOf));
  }

  #isPlanted(value: string): boolean {
    const isAny = this.#conversations.some(({ record }) => record.sizeOf('planted') > 0);
    return isAny && this.#isRecorded('planted', keyOf(value));
  }

  #isRecorded(list: List, key: string): boolean {
    return this.#conversations.some(
      ({ record }) => record.sizeOf(list) > 0 && record.has(list, record.entryFor(key)),
    );
  }

  #record(list: List, keys: readonly string[]): void {
    for (const { record } of this.#conversations) {
      for (const key of keys) record.add(list, record.entryFor(key));
      record.save();
    }
  }

  *#isIn(index: Index, value: string): Steps<boolean> {
    for (const sources of this.#sources) if (yield* sources[index].has(value)) return true;
    return false;
  }
}
