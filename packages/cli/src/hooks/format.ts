import { relative } from 'node:path';
import type { HookHandler } from 'kernel-filters/shell-hooks';
import { paint, safeLine } from '../terminal.js';

const MAX_COMMAND_LENGTH = 160;

export const count = (n: number, noun: string): string => `${n} ${noun}${n === 1 ? '' : 's'}`;

export function placeOf({ file, line }: HookHandler): string {
  const near = relative('', file);
  return paint('dim', safeLine(`${near.startsWith('..') ? file : near}:${line}`));
}

export function commandOf({ command, args }: HookHandler): string {
  const text = [command, ...args].join(' ');
  return safeLine(
    text.length > MAX_COMMAND_LENGTH ? `${text.slice(0, MAX_COMMAND_LENGTH)}…` : text,
  );
}
