import {
  type AnyContext,
  callerOf,
  invalidOption,
  isRecord,
  type KernelState,
} from 'kernel-filters';
import { isPromise, type Later } from '../later.js';
import { toData, toShortText } from './content.js';
import type { AuditEvent, Draft } from './event.js';

export interface PeopleOptions<State = KernelState> {
  /** Gives the name under which a user or an approver is recorded. It is asked once in a run. */
  readonly pseudonym?: (user: string, state: State) => string | Promise<string>;
  /** Your own data for each record, such as a case number. It is not masked. */
  readonly fields?: (state: State) => object;
}

/** Says on whose behalf a call is made, as the record shows it. */
export class People {
  readonly #options: PeopleOptions;
  /** By run, then by tenant and user. */
  readonly #pseudonyms = new WeakMap<object, Map<string, Promise<string>>>();

  constructor(options: PeopleOptions) {
    this.#options = options;
  }

  /** An error becomes a rejected field, so that an outcome can be recorded without it. */
  identify(draft: Draft, context: AnyContext): void {
    try {
      const { state } = context;
      const { user, tenant } = callerOf(state);
      draft.fields = this.#fieldsOf(state);
      draft.tenant = toShortText(tenant);
      draft.user = user && this.nameOf(user, context);
    } catch (error) {
      draft.user = Promise.reject(error);
    }
  }

  nameOf(person: string, context: AnyContext): Later<string | undefined> {
    if (!this.#options.pseudonym) return toShortText(person);
    const { root, state } = context;
    const known = this.#pseudonyms.get(root) ?? new Map<string, Promise<string>>();
    this.#pseudonyms.set(root, known);
    const key = JSON.stringify([callerOf(state).tenant, person]);
    if (!known.has(key)) known.set(key, this.#askPseudonym(person, state));
    return known.get(key);
  }

  async #askPseudonym(person: string, state: KernelState): Promise<string> {
    const name: unknown = await this.#options.pseudonym?.(person, state);
    if (typeof name === 'string' && name !== '') return toShortText(name) as string;
    throw invalidOption('The "pseudonym" of auditFilter must give a non-empty string.');
  }

  #fieldsOf(state: KernelState): AuditEvent['fields'] {
    if (!this.#options.fields) return undefined;
    const fields: unknown = this.#options.fields(state);
    if (isRecord(fields) && !isPromise(fields)) return toData(fields);
    throw invalidOption('The "fields" of auditFilter must return an object, and not a promise.');
  }
}
