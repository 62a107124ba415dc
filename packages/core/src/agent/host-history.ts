import { invalidHistory } from '../data/history.js';
import { findMessageProblem, findPairingProblem } from '../data/history-check.js';
import { copyData, isSameData } from '../data/json.js';
import { type ChatMessage, freezeMessage, textOf } from '../data/message.js';
import type { Turn } from './turn.js';

/** The place before the first message. */
const START = '';

/** The messages that filters added, by the name of the message that they follow. */
type Additions = Map<string, ChatMessage[]>;

/** Names each message in a way that survives the app's own format, to which it goes and comes back. */
function namesOf(messages: readonly ChatMessage[]): string[] {
  const counts = new Map<string, number>();
  return messages.map(({ role, content, toolCalls, toolCallId }) => {
    const name = `${role}:${toolCallId ?? toolCalls?.[0]?.id ?? textOf(content)}`;
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return `${count}:${name}`;
  });
}

/**
 * Keeps `context.history` the same as the messages of an app's own loop. What filters add to it or
 * take out of it is done again in each later request, since the app knows nothing of that.
 */
export class HostHistory {
  readonly #turn: Turn;
  /** What the history held before the run. */
  readonly #stored: readonly ChatMessage[];
  #storedByName: ReadonlyMap<string, ChatMessage> | undefined;
  #copies: readonly ChatMessage[] = [];
  /** The messages that the app has, as they stand in the history. */
  #known: readonly ChatMessage[];
  readonly #removed = new Set<string>();

  constructor(turn: Turn) {
    this.#turn = turn;
    this.#stored = turn.history.slice();
    this.#known = this.#stored;
  }

  /** Frozen copies, which are the same objects from request to request so that filters can cache their work. */
  copy(given: readonly ChatMessage[]): readonly ChatMessage[] {
    // Past the first difference, an equal message of the history may be another one with the same text.
    let followsHistory = true;
    const copies = given.map((message, index) => {
      const written = followsHistory ? this.#turn.history.at(index) : undefined;
      const copy = this.#copyOf(message, index, written);
      followsHistory = copy === written;
      return copy;
    });
    const isStoredInPlace = this.#stored.every((message, index) => copies[index] === message);
    this.#copies = isStoredInPlace ? copies : this.#withStored(copies);
    const problem = this.#turn.canStore && findPairingProblem(this.#copies);
    if (problem) throw invalidHistory(problem);
    return this.#copies;
  }

  /** From here on, the history has the app's own account of the calls that it was given. */
  replace(messages: readonly ChatMessage[]): void {
    const { history } = this.#turn;
    const additions = this.#findEdits([...this.#known, ...this.#turn.closeRounds()]);
    this.#known = messages;
    const isEdited = this.#removed.size > 0 || additions.size > 0;
    const wanted = isEdited ? this.#withEdits(messages, additions) : messages;
    let same = 0;
    while (same < wanted.length && wanted[same] === history.at(same)) same++;
    if (same < history.length) history.splice(same);
    for (const message of wanted.slice(same)) history.add(message);
  }

  /** A message is mostly the one that stood there in the last request, or one that a round has written. */
  #copyOf(message: ChatMessage, index: number, written: ChatMessage | undefined): ChatMessage {
    const earlier = this.#copies[index];
    if (earlier && isSameData(message, earlier)) return earlier;
    if (written && isSameData(message, written)) return written;
    const problem = findMessageProblem(message);
    if (problem) throw invalidHistory(`messages[${index}] ${problem}`);
    return freezeMessage(Object.isFrozen(message) ? message : copyData(message));
  }

  /** An app's copy of a stored message is that message, or the turn would take it for one of its own. */
  #withStored(messages: readonly ChatMessage[]): ChatMessage[] {
    this.#storedByName ??= new Map(
      namesOf(this.#stored).map((name, at) => [name, this.#stored[at] as ChatMessage]),
    );
    const names = namesOf(messages);
    return messages.map((message, at) => {
      const stored = this.#storedByName?.get(names[at] as string);
      return stored && isSameData(stored, message) ? stored : message;
    });
  }

  /** Notes what filters took out of the `known` messages, and gives what they added. */
  #findEdits(known: readonly ChatMessage[]): Additions {
    const additions: Additions = new Map();
    const present = this.#turn.history.slice();
    const isSame = present.length === known.length && present.every((it, i) => it === known[i]);
    if (isSame) return additions;
    const names = namesOf(known);
    const missing = new Map(known.map((message, i) => [message, names[i] as string]));
    let previous = START;
    for (const message of present) {
      const name = missing.get(message);
      missing.delete(message);
      if (name) previous = name;
      else additions.set(previous, [...(additions.get(previous) ?? []), message]);
    }
    for (const name of missing.values()) this.#removed.add(name);
    return additions;
  }

  #withEdits(messages: readonly ChatMessage[], additions: Additions): ChatMessage[] {
    const names = namesOf(messages);
    const edited: ChatMessage[] = [];
    let waiting = additions.get(START) ?? [];
    for (const [index, message] of messages.entries()) {
      const name = names[index] as string;
      // A note may not stand between a call and its results.
      const isDue =
        message.role !== 'tool' ||
        waiting.some(({ role, toolCalls }) => role === 'tool' || toolCalls);
      if (isDue) {
        edited.push(...waiting);
        waiting = [];
      }
      if (!this.#removed.has(name)) edited.push(message);
      waiting = [...waiting, ...(additions.get(name) ?? [])];
    }
    return [...edited, ...waiting];
  }
}
