import { distance } from 'fastest-levenshtein';

/**
 * The events that fire, in the order of a session.
 *
 * @example const used = HOOK_EVENTS.filter((event) => handlers.some((h) => h.event === event));
 */
export const HOOK_EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'SubagentStop',
  'Stop',
  'ErrorOccurred',
  'SessionEnd',
] as const;

export type HookEvent = (typeof HOOK_EVENTS)[number];

/** `claude` is PascalCase events with snake_case payloads; `copilot` is camelCase for both. */
export type Dialect = 'claude' | 'copilot';

const COPILOT_NAMES: Partial<Record<HookEvent, string>> = {
  UserPromptSubmit: 'userPromptSubmitted',
  Stop: 'agentStop',
};

export function spell(event: HookEvent, dialect: Dialect): string {
  if (dialect === 'claude') return event;
  return COPILOT_NAMES[event] ?? event.charAt(0).toLowerCase() + event.slice(1);
}

const fold = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

const EVENTS = new Map<string, HookEvent>([
  ...HOOK_EVENTS.map((event) => [fold(event), event] as const),
  ...HOOK_EVENTS.map((event) => [fold(spell(event, 'copilot')), event] as const),
  ['sessionstop', 'SessionEnd'],
]);

/** Case and separators are forgiven, since a slip there would switch a guard off. */
export const findEvent = (spelling: string): HookEvent | undefined => EVENTS.get(fold(spelling));

export const dialectOf = (spelling: string): Dialect =>
  /^[a-z][^_]*$/.test(spelling) ? 'copilot' : 'claude';

/** A guard fails closed, when it is loaded and when it runs. */
export const isGuard = (event: HookEvent): boolean =>
  event === 'PreToolUse' || event === 'UserPromptSubmit';

export const TOOL_EVENTS: readonly HookEvent[] = [
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
];

/** The hosts ignore a matcher on the other events. */
export const hasSubject = (event: HookEvent): boolean =>
  event !== 'UserPromptSubmit' && event !== 'Stop' && event !== 'ErrorOccurred';

const HOST_ONLY = new Set(
  `PermissionRequest PermissionDenied SubagentStart PreCompact PostCompact Notification Setup
  UserPromptExpansion PostToolBatch MessageDisplay TaskCreated TaskCompleted StopFailure TeammateIdle
  InstructionsLoaded ConfigChange CwdChanged DirectoryAdded FileChanged WorktreeCreate WorktreeRemove
  Elicitation ElicitationResult userPromptTransformed preMcpToolCall`
    .split(/\s+/)
    .map(fold),
);

/** An event that a host fires and a kernel has no counterpart for. */
export const isHostOnlyEvent = (spelling: string): boolean => HOST_ONLY.has(fold(spelling));

const MAX_TYPOS = 3;

/** The guard event that a name stands for, if no other event's name is as near to it. */
export function findNearGuard(spelling: string): HookEvent | undefined {
  // Files park an event on purpose with a mark in front: "//PreToolUse".
  if (isHostOnlyEvent(spelling) || /^[#/]/.test(spelling)) return undefined;
  const folded = fold(spelling);
  const [nearest] = [...EVENTS]
    .filter(([name]) => Math.abs(name.length - folded.length) <= MAX_TYPOS)
    .map(([name, event]) => ({ event, typos: distance(name, folded) }))
    .sort((a, b) => a.typos - b.typos);
  return nearest && nearest.typos <= MAX_TYPOS && isGuard(nearest.event)
    ? nearest.event
    : undefined;
}
