import { type FilterList, type Kernel, KernelError } from 'kernel-filters';
import type { InjectionToken } from 'tsyringe';
import { adding, resolve } from './registration.js';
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

export function addFilters(kernel: Kernel, chain: ContainerChain): void {
  const firstTokens = new Map<unknown, Token>();
  const isUnderAnotherToken = (source: unknown, token: Token): boolean => {
    if (!firstTokens.has(source)) firstTokens.set(source, token);
    return firstTokens.get(source) !== token;
  };
  for (const entry of chain.registrations(TOKENS).flatMap(inRegistrationOrder)) {
    const { token, provider } = entry;
    const value = resolve(entry);
    const source = provider.useClass ?? provider.useToken ?? provider.useFactory;
    const isRebuilt = source !== undefined && isUnderAnotherToken(source, token);
    // An object brings all of its stages, so one registered under each stage's token joins once.
    const filters = [value]
      .flat()
      .filter((f) => typeof f === 'function' || !(isUnderAnotherToken(f, token) || isRebuilt));
    adding(entry, () => (kernel[LISTS.get(token)!] as FilterList<unknown>).push(...filters));
  }
}
