import { compileWildcard } from 'kernel-filters';
import { compileSpecifier, type InputTest } from './specifier.js';
import { isEditingTool } from './tool-names.js';

/** `Tool` or `Tool(specifier)`, as in Claude Code's permissions. */
export interface Rule {
  readonly tool: string;
  readonly covers: (name: string) => boolean;
  readonly test: true | InputTest;
}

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
  const [, tool, given] = /^([\w.*-]+)(?:\((.*)\))?$/s.exec(text) ?? [];
  if (!tool || splitOutsideParentheses(text).length > 1) return undefined;
  const specifier = given?.trim();
  const matchesTool = compileWildcard(tool);
  const isServer = /^mcp__(?!.*__)/.test(tool);
  return {
    tool,
    covers: (name) =>
      matchesTool(name) ||
      (isServer && name.startsWith(`${tool}__`)) ||
      (tool === 'Edit' && Boolean(specifier) && isEditingTool(name)),
    test: !specifier || specifier === '*' ? true : compileSpecifier(tool, specifier),
  };
}
