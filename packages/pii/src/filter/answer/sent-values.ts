import { finishSteps, type Steps } from 'kernel-filters';
import { LargeMap } from '../large-map.js';
import type { Ledger } from '../ledger/ledger.js';
import { forEach } from '../pace.js';
import type { Hidden, MaskedText } from '../request/replacement.js';
import type { Spellings } from './spellings.js';
import { holdsUrl } from './urls.js';

/** What one request hid. Only these values can be restored in its answer. */
export class SentValues {
  readonly spellings: Spellings;
  /** How many different values of each type. */
  readonly counts: Record<string, number> = {};
  /** Some value could be a number in JSON. */
  hasNumber = false;
  isEmpty = true;
  readonly #ledger: Ledger;
  readonly #hidden = new LargeMap<Hidden>();
  /** The model's own messages are not among them: they vouch for no URL. */
  readonly #maskedTexts: string[] = [];
  #urls: Map<string, boolean> | undefined;
  readonly #usersTexts: () => Iterable<string>;
  #usersWords: LargeMap<true> | undefined;

  /** `usersTexts` gives all that was sent and is not the model's own. */
  constructor(spellings: Spellings, ledger: Ledger, usersTexts: () => Iterable<string>) {
    this.spellings = spellings;
    this.#ledger = ledger;
    this.#usersTexts = usersTexts;
  }

  *add({ sent, hidden = [] }: MaskedText, isModels: boolean): Steps {
    this.#usersWords = undefined;
    this.#urls = undefined;
    if (hidden.length === 0) return;
    this.isEmpty = false;
    if (!isModels) this.#maskedTexts.push(sent);
    yield* forEach(hidden, (entry) => {
      const isNew = !this.#hidden.get(entry.name);
      if (isNew || entry.isNumber) this.#hidden.set(entry.name, entry);
      if (isNew && !entry.isTyped) this.counts[entry.type] = (this.counts[entry.type] ?? 0) + 1;
      this.hasNumber ||= canBeNumber(entry);
    });
  }

  get(placeholder: string): Hidden | undefined {
    return this.#hidden.get(placeholder);
  }

  wasIssued(placeholder: string): boolean {
    return this.#hidden.get(placeholder) !== undefined || this.#ledger.isInUse(placeholder);
  }

  /** Whether the request has a word of its own that reads like this placeholder, such as EMAIL_1. */
  isUsersWord(placeholder: string): boolean {
    return (this.#usersWords ?? finishSteps(this.readUsersWords())).get(placeholder) === true;
  }

  /** Few answers need them. Call it for a long request, since an answer cannot wait for steps. */
  *readUsersWords(): Steps<LargeMap<true>> {
    const words = new LargeMap<true>();
    for (const text of this.#usersTexts()) {
      yield* this.spellings.eachNameIn(text, (name) => words.set(name, true));
    }
    this.#usersWords = words;
    return words;
  }

  /** Whether this URL, with its placeholders, stood in the request. */
  hasUrl(url: string): boolean {
    this.#urls ??= new Map();
    const has = this.#urls.get(url) ?? this.#maskedTexts.some((text) => holdsUrl(text, url));
    this.#urls.set(url, has);
    return has;
  }
}

/** Without its quotes it is the same digits: no leading zero or sign is lost. */
export const canBeNumber = ({ value = '', isNumber }: Hidden): boolean =>
  isNumber === true || /^[1-9]\d*$/.test(value);
