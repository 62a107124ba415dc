import { type FilterList, isRecord, type Kernel, KernelError } from 'kernel-filters';
import type { InjectionToken } from 'tsyringe';
import { nameInErrors, resolve } from './registration.js';
import {
  AUTO_FUNCTION_INVOCATION_FILTER,
  CHAT_COMPLETION_FILTER,
  FILTER,
  FUNCTION_INVOCATION_FILTER,
  PROMPT_RENDER_FILTER,
} from './tokens.js';
import type { ContainerChain, Registered } from './tsyringe-internals.js';

type Token = InjectionToken<unknown>;
type ListName = Extract<keyof Kernel, 'filters' | `${string}Filters`>;

const LISTS = new Map<Token, ListName>([
  [FILTER, 'filters'],
  [FUNCTION_INVOCATION_FILTER, 'functionInvocationFilters'],
  [PROMPT_RENDER_FILTER, 'promptRenderFilters'],
  [AUTO_FUNCTION_INVOCATION_FILTER, 'autoFunctionInvocationFilters'],
  [CHAT_COMPLETION_FILTER, 'chatCompletionFilters'],
]);

const TOKENS = [...LISTS.keys()];

function inRegistrationOrder(entries: Registered[]): Registered[] {
  const [first] = entries;
  if (first?.sequence !== undefined) return entries.sort((a, b) => a.sequence! - b.sequence!);
  if (first?.token === FILTER && entries.at(-1)?.token !== FILTER) {
    throw new KernelError(
      'invalid-container',
      'The container comes from a second copy of tsyringe, so the order between FILTER and the ' +
        'stage tokens is unknown. Install tsyringe 4.10.0 once (see `npm ls tsyringe`).',
    );
  }
  return entries;
}

/** Adds what one container registered. */
function addOwn(kernel: Kernel, entries: Registered[]): void {
  const firstTokens = new Map<unknown, Token>();
  for (const entry of inRegistrationOrder(entries)) {
    const { token, provider } = entry;
    const value = resolve(entry);
    const source = provider.useClass ?? provider.useToken ?? provider.useFactory ?? value;
    const firstToken = firstTokens.get(source) ?? firstTokens.get(value) ?? token;
    firstTokens.set(source, firstToken).set(value, firstToken);
    // An object brings all of its stages, so one registered under each stage's token joins once.
    const filters = [value].flat().filter((filter) => firstToken === token || !isRecord(filter));
    const list = kernel[LISTS.get(token)!] as FilterList<unknown>;
    nameInErrors(entry, () => list.push(...filters));
  }
}

export function addFilters(kernel: Kernel, chain: ContainerChain): void {
  for (const entries of chain.registrations(TOKENS)) addOwn(kernel, entries);
}
