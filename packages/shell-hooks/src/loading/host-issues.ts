import { spell } from '../events.js';
import type { HookHandler } from '../handler.js';
import { holdsRule } from '../matching/matcher.js';
import type { JsonNode } from './json-file.js';

const RULE_AS_MATCHER =
  'A rule as a matcher never fires there. Use the tool name as "matcher", and the rule as "if".';

/** What the hosts' references say, or leave undefined, about one handler. */
export function findHostIssues(
  handler: Omit<HookHandler, 'hostIssues'>,
  node: JsonNode,
  group: JsonNode | undefined,
): HookHandler['hostIssues'] {
  const { event, spelling, dialect, matcher = '' } = handler;
  const has = (key: string): boolean => node.get(key) !== undefined;
  const ignored = (keys: string[]): string[] =>
    keys.filter(has).map((key) => `"${key}" is not defined there.`);
  const isRule = holdsRule(matcher);
  const isUnknown = spelling !== spell(event, dialect);
  const both = [
    !handler.path.startsWith('hooks') && 'The events must stand under a "hooks" key.',
    isUnknown && `"${spelling}" is no event there. Write "${event}".`,
    isRule && RULE_AS_MATCHER,
  ];
  const claude = [
    event === 'ErrorOccurred' && 'It has no such event.',
    event !== 'ErrorOccurred' && !isUnknown && dialect === 'copilot' && `Write "${event}".`,
    !group && 'Handlers must stand in a group: { "matcher", "hooks": [...] }.',
    !has('type') && '"type" is required.',
    !has('command') && '"command" is required.',
    ...ignored(['cwd', 'env', 'timeoutSec']),
  ];
  const isOpenEnded = /[^\w\s,|-]/.test(matcher) && !/(\.[*+]|\$)\)?$/.test(matcher);
  const copilot = [
    has('args') && !has('exec') && '"args" goes with "exec", not with "command".',
    dialect === 'claude' &&
      !isRule &&
      isOpenEnded &&
      'A regular expression must match the whole name there.',
    ...ignored(['if', 'asyncRewake']),
    node.get('async')?.value === true && '"async" is not defined there.',
  ];
  const list = (issues: (string | false)[]): string[] =>
    [...both, ...issues].filter((issue) => issue !== false);
  return { claude: list(claude), copilot: list(copilot) };
}
