import type { Stage } from '../contract/context.js';
import type { Filter, FilterInput } from '../contract/filter.js';
import type { KernelFunction } from '../contract/function.js';
import { KernelError } from '../data/errors.js';

export const STAGE_METHODS = {
  'function-invocation': 'onFunctionInvocation',
  'prompt-render': 'onPromptRender',
  'auto-function-invocation': 'onAutoFunctionInvocation',
  'chat-completion': 'onChatCompletion',
} as const;

const METHODS = [...Object.values(STAGE_METHODS), 'onToolCallRefused', 'wrapFilter'] as const;

const NEAR_METHOD = /^on(functionInvo|promptRend|autoFunc|chatComp|toolCallRef)/i;

const invalidFilter = (problem: string): KernelError => new KernelError('invalid-filter', problem);

export function checkFilter(input: unknown): void {
  if (typeof input === 'function') {
    const isClass = Object.getOwnPropertyDescriptor(input, 'prototype')?.writable === false;
    if (isClass) throw invalidFilter(`${input.name} is a class. Give an instance of it.`);
    return;
  }
  const filter = (input ?? {}) as Filter;
  // A class may have handlers of its own, so there only a near miss counts as a slip.
  const isInstance = !/^(Object)?$/.test(filter.constructor?.name ?? '');
  const members = [filter, ...(isInstance ? [Object.getPrototypeOf(filter) as object] : [])];
  const suspect = isInstance ? NEAR_METHOD : /^on[A-Z]/;
  const typo = members
    .flatMap((holder) => Object.getOwnPropertyNames(holder))
    .find((key) => suspect.test(key) && !METHODS.some((method) => method === key));
  if (typo) throw invalidFilter(`A filter has no method ${typo}. Valid: ${METHODS.join(', ')}.`);
  const present = METHODS.filter((method) => filter[method] !== undefined);
  if (present.length === 0 && !filter.parts?.length) {
    const methods = Object.values(STAGE_METHODS).join(', ');
    throw invalidFilter(`A filter is a function, or an object with one of: ${methods}.`);
  }
  const broken = present.find((method) => typeof filter[method] !== 'function');
  if (broken) throw invalidFilter(`A filter's ${broken} must be a function.`);
  if (filter.order !== undefined && (typeof filter.order !== 'number' || isNaN(filter.order))) {
    throw invalidFilter(`A filter's order must be a number.`);
  }
  if (filter.skips !== undefined && typeof filter.skips !== 'function') {
    throw invalidFilter(`A filter's skips must be a function.`);
  }
  filter.parts?.forEach(checkFilter);
}

export function servesStage(filter: FilterInput, stage: Stage): boolean {
  if (typeof filter === 'function') return stage === 'function-invocation';
  return !!filter[STAGE_METHODS[stage]] || !!filter.parts?.some((part) => servesStage(part, stage));
}

const NATIVE_STAGES: readonly Stage[] = ['function-invocation', 'auto-function-invocation'];

function requiredStages(filter: FilterInput): Stage[] {
  if (typeof filter === 'function') return [];
  return [...(filter.requires ?? []), ...(filter.parts ?? []).flatMap(requiredStages)];
}

/** A native function renders no prompt and makes no request, so some filters would do nothing on it. */
export function checkPlacement(
  filters: readonly FilterInput[],
  kinds: readonly KernelFunction['kind'][],
  place: string,
): void {
  for (const filter of filters) {
    checkFilter(filter);
    if (!kinds.includes('native')) continue;
    const lacksStage = requiredStages(filter).some((stage) => !NATIVE_STAGES.includes(stage));
    const canFire =
      kinds.includes('prompt') || NATIVE_STAGES.some((stage) => servesStage(filter, stage));
    if (canFire && !lacksStage) continue;
    throw invalidFilter(
      `The filter "${givenName(filter) ?? 'anonymous'}" cannot work on ${place}: a native function ` +
        'renders no prompt and makes no request. Put it in kernel.filters.',
    );
  }
}

/** The name that the filter's author gave it, if any. */
export function givenName(input: FilterInput): string | undefined {
  if (input.name || typeof input === 'function') return input.name || undefined;
  const className = (input.constructor as { name: string } | undefined)?.name;
  return className === 'Object' ? undefined : className;
}
