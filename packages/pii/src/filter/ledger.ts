import { hash, randomUUID } from 'node:crypto';
import { type ChatHistory, isRecord, KernelError } from 'kernel-filters';
import type { PiiSpan } from '../span.js';

const VERSION = 1 as const;

type StoredSpan = [type: string, start: number, end: number];

/** `history.metadata.pii`. Its keys are salted hashes, so it holds no value. */
type Stored = {
  readonly version: typeof VERSION;
  readonly salt: string;
  /** By type and value. */
  readonly placeholders: Record<string, string>;
  /** By text: values that only an earlier message showed to be personal. */
  readonly repeats: Record<string, StoredSpan[]>;
  /** Reasoning that came back from a masked request. */
  readonly reasoning: Record<string, true>;
};

const isStoredSpan = (span: unknown): boolean =>
  Array.isArray(span) && typeof span[0] === 'string' && span[1] >= 0 && span[2] > span[1];

function open(saved: unknown): Stored {
  const invalid = (problem: string): KernelError =>
    new KernelError('invalid-history', `Invalid chat history: metadata.pii ${problem}.`);
  if (!isRecord(saved)) throw invalid('is not an object');
  if (saved.version !== VERSION)
    throw invalid(`is not of version ${VERSION}, which this release opens`);
  // Some stores leave out an empty object.
  const { salt, placeholders = {}, repeats = {}, reasoning = {} } = saved;
  const isWhole =
    typeof salt === 'string' &&
    isRecord(reasoning) &&
    isRecord(placeholders) &&
    Object.values(placeholders).every((name) => typeof name === 'string') &&
    isRecord(repeats) &&
    Object.values(repeats).every((spans) => Array.isArray(spans) && spans.every(isStoredSpan));
  if (!isWhole) throw invalid('is malformed');
  // Two histories may have been opened from one object.
  return structuredClone({ version: VERSION, salt, placeholders, repeats, reasoning }) as Stored;
}

const ledgers = new WeakMap<ChatHistory, Ledger>();

/** What a conversation must remember to be masked alike in any process. */
export class Ledger {
  readonly #history: ChatHistory;
  #stored: Stored | undefined;
  #hasRepeats = false;
  readonly #taken = new Set<string>();
  readonly #counts = new Map<string, number>();
  /** Not saved, not even hashed: a hash of a short value can be reversed by trying them all. */
  readonly #redacted = new Map<string, string>();

  private constructor(history: ChatHistory) {
    this.#history = history;
    if (history.metadata.pii === undefined) return;
    history.metadata.pii = this.#stored = open(history.metadata.pii);
    for (const name of Object.values(this.#stored.placeholders)) this.#taken.add(name);
    this.#hasRepeats = Object.keys(this.#stored.repeats).length > 0;
  }

  /** All filters share a history's ledger, so that no two hand out the same placeholder. */
  static of(history: ChatHistory): Ledger {
    let ledger = ledgers.get(history);
    if (!ledger || ledger.#stored !== history.metadata.pii) {
      ledgers.set(history, (ledger = new Ledger(history)));
    }
    return ledger;
  }

  placeholderFor(type: string, value: string): string {
    return (this.#store.placeholders[this.#key(`${type}:${value}`)] ??= this.#next(type));
  }

  redactionFor(type: string, value: string): string {
    const key = `${type}:${value}`;
    if (!this.#redacted.has(key)) this.#redacted.set(key, this.#next(type));
    return this.#redacted.get(key) as string;
  }

  /** Keeps a placeholder that stands in the history from being given to another value. */
  reserve(placeholder: string): void {
    this.#taken.add(placeholder);
  }

  repeatsIn(text: string): PiiSpan[] {
    const spans = this.#hasRepeats ? this.#store.repeats[this.#key(text)] : undefined;
    return spans?.map(([type, start, end]) => ({ type, start, end })) ?? [];
  }

  noteRepeats(text: string, spans: readonly PiiSpan[]): void {
    this.#hasRepeats = true;
    this.#store.repeats[this.#key(text)] = spans.map(({ type, start, end }) => [type, start, end]);
  }

  noteReasoning(text: string): void {
    this.#store.reasoning[this.#key(text)] = true;
  }

  knowsReasoning(text: string): boolean {
    return this.#stored?.reasoning[this.#key(text)] === true;
  }

  get #store(): Stored {
    return (this.#stored ??= this.#history.metadata.pii =
      { version: VERSION, salt: randomUUID(), placeholders: {}, repeats: {}, reasoning: {} });
  }

  #key(text: string): string {
    return hash('sha256', this.#store.salt + text, 'base64url').slice(0, 16);
  }

  #next(type: string): string {
    let count = this.#counts.get(type) ?? 0;
    do count++;
    while (this.#taken.has(`<${type}_${count}>`));
    this.#counts.set(type, count);
    return `<${type}_${count}>`;
  }
}
