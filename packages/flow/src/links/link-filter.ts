import {
  type AutoFunctionInvocationContext,
  type ChatCompletionContext,
  checkOptions,
  type Filter,
  FilterOrder,
  type FunctionInvocationContext,
  type Next,
  optionRule,
  runSteps,
  textIfAny,
} from 'kernel-filters';
import { Labels } from '../labels.js';
import type { Frame } from '../tracking/frame.js';
import { Tracker, trackerOf, watchCall } from '../tracking/tracker.js';
import { AllowedHosts, HOSTS_RULE } from './allowed-hosts.js';
import { Answer } from './answer.js';

export interface LinkOptions {
  /** Hosts whose URLs always stay: `example.com`, or `*.example.com` for its subdomains. */
  readonly allow?: readonly string[];
  /** Shows in annotations. Default `links`. */
  readonly name?: string;
}

/** Outside users' filters, any of which may end the loop with a call's value. */
const OUTER_ORDER = FilterOrder.observer + 2;

/** A prompt inside another prompt answers a model. One inside a native function may answer the user. */
function isReadByUser({ history, parent }: FunctionInvocationContext): boolean {
  for (let outer = parent; outer; outer = outer.parent) if (outer.history) return false;
  return history !== undefined;
}

const flowTrackerAround = (context: FunctionInvocationContext | undefined): Tracker | undefined =>
  context && (trackerOf(context) ?? flowTrackerAround(context.parent));

/**
 * Removes each URL from a model's answer, unless its host is in `allow` or a trusted source gave it.
 * An image or a link could otherwise carry data out with no tool call. The text still streams.
 *
 * @example kernel.filters.push(linkFilter({ allow: ['acme.com', '*.acme.com'] }));
 */
export function linkFilter(options: LinkOptions = {}): Filter {
  checkOptions('linkFilter', options, { allow: HOSTS_RULE, name: optionRule.name });
  const { allow = [], name = 'links' } = options;
  const hosts = new AllowedHosts(allow);
  const answers = new WeakMap<FunctionInvocationContext, Answer>();
  const calls = new WeakMap<AutoFunctionInvocationContext, Frame>();

  // Where there is no flowFilter, a tracker with no labels tells the user's text from the rest.
  const key = name === 'links' ? name : `links:${name}`;
  const ownTracker = new Tracker({ labels: new Labels({}), key, trustsAttachments: true });

  function trackCall(context: FunctionInvocationContext, next: Next): Promise<void> {
    context.allowStreaming();
    const { toolCall } = context;
    const tracker = flowTrackerAround(context);
    if (!tracker) return watchCall(context, ownTracker.frameOf(context), next);
    if (toolCall) calls.set(toolCall, tracker.frameOf(context));
    return next();
  }

  function trackRequest(context: ChatCompletionContext, next: Next): Promise<void> {
    context.allowStreaming();
    const hasFlow = trackerOf(context.parent as FunctionInvocationContext) !== undefined;
    return hasFlow ? next() : ownTracker.readHistory(context, next);
  }

  async function guardText(context: FunctionInvocationContext, next: Next): Promise<void> {
    const frame = (trackerOf(context) ?? ownTracker).frameOf(context);
    const answer = new Answer(context, hosts, frame);
    answers.set(context, answer);
    context.transformText(({ isReasoning }) => answer.createTransform(isReasoning));
    try {
      await next();
    } finally {
      answers.delete(context);
      if (answer.removed > 0) context.annotate('links-removed', { count: answer.removed });
    }
  }

  function guardPrompt(context: FunctionInvocationContext, next: Next): Promise<void> {
    context.allowStreaming();
    return isReadByUser(context) ? guardText(context, next) : next();
  }

  function noteRequest(context: ChatCompletionContext, next: Next): Promise<void> {
    context.allowStreaming();
    answers.get(context.parent as FunctionInvocationContext)?.noteRequest(context.request);
    return next();
  }

  async function guardTermination(
    context: AutoFunctionInvocationContext,
    next: Next,
  ): Promise<void> {
    await next();
    const answer = context.terminate && answers.get(context.parent as FunctionInvocationContext);
    if (!answer || context.status === 'blocked') return;
    const call = calls.get(context);
    // The result is not in the history yet, where its label would make it a source.
    call?.offerResult(context, textIfAny(context.result.value) ?? '', call.sources);
    const value = await runSteps(answer.clean(context.result.value, call), context);
    if (value !== context.result.value) context.result = { ...context.result, value };
  }

  return {
    name,
    ignoresQuestion: true,
    requires: ['function-invocation', 'chat-completion'],
    parts: [
      { order: OUTER_ORDER, onAutoFunctionInvocation: guardTermination },
      {
        order: FilterOrder.provenance + 1,
        onFunctionInvocation: trackCall,
        onChatCompletion: trackRequest,
      },
      {
        order: FilterOrder.links,
        skips: (fn) => fn.kind === 'native',
        onFunctionInvocation: guardPrompt,
        onChatCompletion: noteRequest,
      },
    ],
  };
}
