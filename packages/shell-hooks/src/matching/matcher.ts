import type { Dialect } from '../events.js';
import { boundedTest } from './bounded-test.js';
import {
  compileRule,
  type Matcher,
  parseRule,
  type Rule,
  splitOutsideParentheses,
} from './rule.js';
import type { InputTest } from './specifier.js';
import { findMiscased, isHostTool, toClaudeName } from './tool-names.js';

const NAME_LIST = /^[\w\s,|-]+$/;

/** Claude Code puts the owning plugin in an MCP server's name. A kernel knows only the server. */
const PLUGIN_SCOPE = /(?<=mcp__)plugin_[^_|,]+_(?=[^_])/g;

function compileRegExp(source: string, dialect: Dialect): ((name: string) => boolean) | undefined {
  let pattern: RegExp;
  try {
    pattern = new RegExp(source);
    if (dialect === 'copilot') pattern = new RegExp(`^(?:${source})$`);
  } catch {
    return undefined;
  }
  // A repeated group can backtrack exponentially.
  const repeats = /\)[*+{]/.test(source) ? Infinity : source.split(/[*+?{]/).length;
  return (name) => boundedTest(pattern, repeats, name);
}

function asRule(piece: string): Rule | undefined {
  return piece.endsWith(')') && !piece.endsWith('(.*)') ? parseRule(piece) : undefined;
}

/** `Notebook(Edit|Read)` has a rule's form too, and is a regular expression. */
export function holdsRule(matcher: string): boolean {
  return splitOutsideParentheses(matcher).some((piece) => {
    const rule = asRule(piece);
    return rule !== undefined && (isHostTool(rule.tool) || /[\s:/]/.test(piece));
  });
}

const toolPatternsOf = (matcher: string): string[] =>
  splitOutsideParentheses(matcher).map((piece) => asRule(piece)?.tool ?? piece);

/** The tools that a matcher or a rule names outright. */
export const namedTools = (matcher: string): string[] =>
  toolPatternsOf(matcher).filter((name) => /^[\w.-]+$/.test(name));

/** Why a valid matcher will probably never take the tool that its author meant. */
export function findSlip(matcher: string): string | undefined {
  const names = toolPatternsOf(matcher);
  const [miscased] = names.flatMap((name) => findMiscased(name) ?? []);
  if (miscased) return `Names are case-sensitive. Did you mean "${miscased}"?`;
  if (names.some((name) => /[^ -~]|<\/\w+>|^[\w-]+\.$|^\w+ +\w+$/.test(name))) {
    return 'No tool has such a name. Use ASCII names, with | between them.';
  }
  if (names.some((name) => /[\w-]\*[a-z]/i.test(name))) {
    return 'A matcher is a regular expression: write .* for any text.';
  }
  return undefined;
}

function compileReading(text: string, dialect: Dialect): Matcher | undefined {
  const pieces = splitOutsideParentheses(text);
  if (NAME_LIST.test(text)) {
    const names = new Set([...pieces, ...(dialect === 'claude' ? pieces.map(toClaudeName) : [])]);
    return (name) => names.has(name);
  }
  const rules = pieces.flatMap((piece) => asRule(piece) ?? []).map(compileRule);
  if (rules.length === 0) return compileRegExp(text, dialect);
  const others = pieces.filter((piece) => !asRule(piece)).map((p) => compileReading(p, dialect));
  // Unanchored, the regular reading of `Bash(x*)` would take every name that holds "Bash".
  const regExp = compileRegExp(text, holdsRule(text) ? 'copilot' : dialect);
  if (others.includes(undefined)) return regExp;
  return (name) => {
    if (others.some((other) => other?.(name))) return true;
    return anyOf(rules.map((rule) => rule(name))) || (regExp?.(name) ?? false);
  };
}

export function anyOf(results: readonly (boolean | InputTest)[]): boolean | InputTest {
  if (results.includes(true)) return true;
  const tests = [...new Set(results.filter((result) => typeof result === 'function'))];
  if (tests.length <= 1) return tests[0] ?? false;
  return (call, projectDir) => tests.some((test) => test(call, projectDir));
}

/** Returns nothing for text that is no matcher. */
export function compileMatcher(text: string, dialect: Dialect): Matcher | undefined {
  const whole = compileReading(text, dialect);
  const unscoped = text.replace(PLUGIN_SCOPE, '');
  const short = unscoped === text ? undefined : compileReading(unscoped, dialect);
  return whole && short ? (name) => anyOf([whole(name), short(name)]) : whole;
}
