import { compileWildcard } from 'kernel-filters';
import { compileSpecifier, type InputTest } from './specifier.js';
import { isEditingTool } from './tool-names.js';

/** `Tool` or `Tool(specifier)`, as in Claude Code's permissions. */
export interface Rule {
  readonly tool: string;
  readonly specifier: string;
}

/** `true` or `false` when the name settles it, else the test that the arguments must pass. */
export type Matcher = (name: string) => boolean | InputTest;

export function splitOutsideParentheses(text: string): string[] {
  const pieces = [''];
  let depth = 0;
  for (const character of text) {
    depth += Number(character === '(') - Number(character === ')');
    if (depth === 0 && (character === '|' || character === ',')) pieces.push('');
    else pieces[pieces.length - 1] += character;
  }
  return pieces.map((piece) => piece.trim()).filter(Boolean);
}

export function parseRule(text: string): Rule | undefined {
  const [, tool, specifier = ''] = /^([\w.*-]+)(?:\((.*)\))?$/s.exec(text) ?? [];
  if (!tool || splitOutsideParentheses(text).length > 1) return undefined;
  return { tool, specifier: specifier.trim() };
}

export function compileRule({ tool, specifier }: Rule): Matcher {
  const matchesTool = compileWildcard(tool);
  const isServer = /^mcp__(?!.*__)/.test(tool);
  const covers = (name: string): boolean =>
    matchesTool(name) ||
    (isServer && name.startsWith(`${tool}__`)) ||
    (tool === 'Edit' && specifier !== '' && isEditingTool(name));
  if (specifier === '' || specifier === '*') return covers;
  const test = compileSpecifier(tool, specifier);
  return (name) => covers(name) && test;
}
