import { KernelError } from 'kernel-filters';
import {
  type HookReport,
  runHooks,
  type TrialEvent,
  type TrialResult,
} from 'kernel-filters/shell-hooks';
import { CliError, ExitCode, exitOnSignals } from '../exit.js';
import { parseObjectOption } from '../json-option.js';
import { paint, print, safeJson, safeLine, safeText, shorten } from '../terminal.js';
import { commandOf, placeOf } from './format.js';
import { loadToRun } from './load.js';

export interface RunOptions
  extends Pick<TrialEvent, 'tool' | 'prompt' | 'error' | 'source' | 'failOpen'> {
  readonly hooks?: string[];
  readonly input?: string;
  readonly command?: string;
  readonly result?: string;
  readonly cwd?: string;
  readonly json?: boolean;
}

const MAX_SHOWN_LENGTH = 2000;

function printField(label: string, value: unknown): void {
  if (value === undefined) return;
  const shown = shorten(
    typeof value === 'string' ? value.trim() : safeJson(value),
    MAX_SHOWN_LENGTH,
  );
  if (shown) print(`  ${label}: ${safeText(shown).replaceAll('\n', '\n    ')}`);
}

function printReport({ handler, exitCode, fault, stdout, stderr, durationMs }: HookReport): void {
  print(`$ ${commandOf(handler)}  ${placeOf(handler)}`);
  const ending = fault ? paint('red', `fault: it ${fault}`) : `exit ${exitCode}`;
  print(`  ${ending}, ${durationMs} ms${handler.async ? ', in the background' : ''}`);
  printField('stdout', stdout);
  printField('stderr', stderr);
}

function printResult(result: TrialResult): void {
  if (result.reports.length === 0) return print(`No ${result.event} hook matches.`);
  result.reports.forEach(printReport);
  const decision = result.stopReason ? 'halt' : (result.decision ?? 'none');
  print(`${paint('bold', 'Decision:')} ${decision}`);
  printField('reason', result.reason);
  printField('halted', result.stopReason);
  printField('context', result.context);
  printField('new input', result.updatedInput);
  printField('new result', result.updatedOutput);
}

function exitCodeFor({ decision, stopReason, reports }: TrialResult): number {
  if (decision === 'deny' || stopReason) return ExitCode.blocked;
  if (decision === 'ask') return ExitCode.paused;
  return reports.some(({ fault }) => fault) ? ExitCode.failed : ExitCode.ok;
}

export async function run(event: string, named: string[], options: RunOptions): Promise<void> {
  const { hooks: more = [], cwd, json, command, input, ...facts } = options;
  const paths = [...named, ...more];
  if (paths.length === 0) {
    throw new CliError('Name a hook file or a plugin folder after the event.');
  }
  const given = parseObjectOption('--input', input);
  const call =
    command === undefined ? { input: given } : { tool: 'Bash', input: { ...given, command } };
  exitOnSignals();
  const hooks = await loadToRun(paths, cwd);
  const result = await runHooks(hooks, event, { ...call, ...facts }).catch((error: unknown) => {
    throw error instanceof KernelError ? new CliError(safeLine(error.message)) : error;
  });
  process.exitCode = exitCodeFor(result);
  if (!json) return printResult(result);
  const reports = result.reports.map(({ handler: { file, path, command }, ...report }) => ({
    file,
    path,
    command,
    ...report,
  }));
  print(safeJson({ ...result, reports }));
}
