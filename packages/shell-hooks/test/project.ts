import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from '@jest/globals';
import { Kernel, kernelFunction } from 'kernel-filters';
import { loadHooks, startSession } from 'kernel-filters/shell-hooks';
import { scriptedModel } from 'kernel-filters/testing';
import { z } from 'zod';

const base = realpathSync(mkdtempSync(join(tmpdir(), 'shell-hooks-')));
afterAll(() => rmSync(base, { recursive: true, force: true }));

/** A fresh folder with these files. Anything but text and bytes is written as JSON. */
export function project(files = {}) {
  const cwd = mkdtempSync(join(base, 'p'));
  const path = (name) => join(cwd, name);
  const write = (name, content) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(path(name), isRaw ? content : JSON.stringify(content, null, 2));
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  const has = (name) => existsSync(path(name));
  const lines = (name) => (has(name) ? readFileSync(path(name), 'utf8').trimEnd().split('\n') : []);
  return {
    cwd,
    path,
    write,
    has,
    lines,
    payloads: (name = 'log') => lines(name).map((line) => JSON.parse(line)),
    load: (...paths) => loadHooks(paths.length > 0 ? paths : ['hooks.json'], { cwd }),
  };
}

export const RECORD = 'cat >> log';

/** A command that prints this JSON. */
export const say = (json) => `printf '%s\\n' '${JSON.stringify(json)}'`;

/** A group in the nested shape. A string is a handler's command. */
export const group = (matcher, ...handlers) => ({
  matcher,
  hooks: handlers.map((h) => ({
    type: 'command',
    ...(typeof h === 'string' ? { command: h } : h),
  })),
});

export const always = (...handlers) => [group('', ...handlers)];

export const call = (name, args = {}) => ({ toolCalls: [{ name, arguments: args }] });
export const bash = (command) => call('Bash', { command });

/** A kernel whose `Bash` tool only notes its command, and a session on these events. */
export async function agent(events, script, options = {}, configure) {
  const folder = project({ 'hooks.json': { version: 1, hooks: events } });
  const model = scriptedModel(script);
  const kernel = new Kernel({ model });
  const ran = [];
  const reports = [];
  kernel.addFunction(
    kernelFunction({
      name: 'Bash',
      parameters: z.object({ command: z.string().trim(), note: z.string().optional() }),
      execute: (args) => {
        ran.push(args.note ? args : args.command);
        if (args.command === 'explode') throw new Error('disk on fire');
        return `ran ${args.command}`;
      },
    }),
  );
  configure?.(kernel);
  const hooks = await folder.load();
  const onReport = (report) => reports.push(report);
  const session = await startSession(kernel, hooks, { onReport, ...options });
  const told = () =>
    session.history.messages.filter((m) => m.role === 'tool').map((m) => m.content);
  return { ...folder, model, kernel, hooks, session, ran, reports, told };
}

export async function until(isDone) {
  while (!isDone()) await new Promise((resolve) => setTimeout(resolve, 10));
}
