import {
  checkOptions,
  type Filter,
  FilterOrder,
  type FunctionInvocationContext,
  type KernelFunction,
  type KernelState,
  type Next,
  optionRule,
} from 'kernel-filters';
import { type AskOptions, approvalGate, askRules, type Gate } from 'kernel-filters/governance';
import { findNeed, noteApproved } from './judging/judge-call.js';
import { isReadOnly, LABELS_RULE, Labels, type ToolLabel } from './labels.js';
import { Tracker } from './tracking/tracker.js';

export interface FlowOptions<State = KernelState> extends AskOptions<State> {
  /** What is known of each tool, by its full name or a pattern with `*`. */
  readonly tools?: Readonly<Record<string, ToolLabel>>;
  /** Images and files in a user's message count as untrusted text, unless this is set. */
  readonly trustAttachments?: boolean;
  /** `shadow` asks about nothing, and records what it would have asked about. Default `enforce`. */
  readonly mode?: 'enforce' | 'shadow';
}

/**
 * Once a model has read untrusted text, asks a person before any call with side effects whose
 * arguments did not come from a trusted source. It makes no model call.
 *
 * @example kernel.filters.push(flowFilter({ tools: { 'mail-read': { readOnly: true }, 'mail-send': { accepts: { body: 'text' } } } }));
 */
export function flowFilter<State = KernelState>(options?: FlowOptions<State>): Filter<State>;
export function flowFilter(options: FlowOptions = {}): Filter {
  checkOptions('flowFilter', options, {
    tools: LABELS_RULE,
    trustAttachments: optionRule.boolean,
    mode: optionRule.oneOf('enforce', 'shadow'),
    ...askRules,
  });
  const { tools = {}, trustAttachments = false, name = 'flow' } = options;
  const isShadow = options.mode === 'shadow';
  const labels = new Labels(tools);
  const key = name === 'flow' ? name : `flow:${name}`;
  const tracker = new Tracker({ labels, key, trustsAttachments: trustAttachments });

  const gate: Gate = {
    owner: 'flowFilter',
    name,
    order: FilterOrder.flow,
    acceptsEdits: true,
    // In shadow mode the gate stays, to redeem the tickets of runs that paused before the switch.
    covers(fullName) {
      const { ask, readOnly } = labels.of(fullName);
      return !isShadow && (ask === true || readOnly !== true);
    },
    need: (context) => findNeed(context, tracker.frameOf(context)),
    onApproved: (context) => noteApproved(context, tracker.frameOf(context)),
  };

  async function watch(context: FunctionInvocationContext, next: Next): Promise<void> {
    context.allowStreaming();
    const isCall = context.function.kind !== 'inline';
    const need = isCall ? await gate.need(context) : undefined;
    if (need) context.annotate('would-block', { reason: need.reason });
    await next(context);
  }

  /** A prompt is never left out, since a call inside it may pause. */
  function neverAsks(fn: KernelFunction): boolean {
    if (fn.kind !== 'native') return false;
    const label = labels.of(fn.fullName);
    return isReadOnly(label, fn) && !label.ask;
  }

  const shadow = isShadow ? [{ onFunctionInvocation: watch }] : [];
  const asking = { skips: neverAsks, parts: [...shadow, approvalGate(gate, options)] };
  return {
    name,
    order: FilterOrder.flow,
    ignoresQuestion: true,
    requires: ['function-invocation', 'chat-completion'],
    parts: [...tracker.parts, asking],
  };
}
