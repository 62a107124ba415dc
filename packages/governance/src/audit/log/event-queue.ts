import { type AuditEvent, newEvent } from '../event.js';

/** Bounds the outcomes that are kept in memory while nothing can be stored. */
const MAX_KEPT_LENGTH = 32 * 2 ** 20;

/** The events that have no place in the chain yet, oldest first. */
export class EventQueue {
  readonly events: AuditEvent[] = [];
  /** How many have left it for the chain. */
  taken = 0;
  /** The lengths of the first events, which were kept after a failure, and their sum. */
  readonly #keptLengths: number[] = [];
  #keptLength = 0;

  get isEmpty(): boolean {
    return this.events.length === 0;
  }

  take(count: number): void {
    this.events.splice(0, count);
    this.taken += count;
    if (this.#keptLength === 0) return;
    for (const length of this.#keptLengths.splice(0, count)) this.#keptLength -= length;
  }

  /**
   * After a failure, drops the intents and requests, since their work will not begin. Outcomes tell
   * what has happened, so they stay. Past the limit the oldest do: they are of the calls that were
   * running when the log failed.
   */
  keepOutcomes(): void {
    let lost = 0;
    for (const event of this.events.splice(this.#keptLengths.length)) {
      if (event.type === 'intent' || event.type === 'request') continue;
      if (this.#keptLength > MAX_KEPT_LENGTH) lost += event.lost ?? 1;
      else this.#keep(event);
    }
    if (lost > 0) this.events.push({ ...newEvent('repair'), lost });
  }

  #keep(event: AuditEvent): void {
    const { length } = JSON.stringify(event);
    this.events.push(event);
    this.#keptLengths.push(length);
    this.#keptLength += length;
  }
}
