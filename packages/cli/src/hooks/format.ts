import { relative } from 'node:path';
import type { HookHandler } from 'kernel-filters/shell-hooks';
import { paint, safeLine, shorten } from '../terminal.js';

const MAX_COMMAND_LENGTH = 160;

export function placeOf({ file, line }: HookHandler): string {
  const near = relative('', file);
  return paint('dim', safeLine(`${near.startsWith('..') ? file : near}:${line}`));
}

export function commandOf({ command, args }: HookHandler): string {
  return safeLine(shorten([command, ...args].join(' '), MAX_COMMAND_LENGTH));
}
