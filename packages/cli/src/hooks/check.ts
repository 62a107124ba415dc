import { KernelError } from 'kernel-filters';
import {
  checkHooks,
  HOOK_EVENTS,
  type HookEvent,
  type HookHandler,
  type HookProblem,
  type LoadedHooks,
  loadHooks,
} from 'kernel-filters/shell-hooks';
import { CliError, ExitCode, errorLine } from '../exit.js';
import { loadConfig } from '../load-config.js';
import { count, paint, print, safeJson, safeLine, warn } from '../terminal.js';
import { commandOf, placeOf } from './format.js';

export interface CheckOptions {
  readonly cwd?: string;
  readonly config?: string;
  readonly strict?: boolean;
  readonly json?: boolean;
}

const WHEN: Record<HookEvent, string> = {
  SessionStart: 'when a session starts; can refuse it',
  UserPromptSubmit: 'before each prompt; can block it',
  PreToolUse: 'before a tool; can deny, ask or rewrite',
  PostToolUse: 'after a tool has succeeded',
  PostToolUseFailure: 'after a tool has failed',
  SubagentStop: 'when a prompt function that the model called has answered',
  Stop: 'when the model has answered; can send it back to work',
  ErrorOccurred: 'when a tool or a turn fails',
  SessionEnd: 'when a session is closed',
};

const HOSTS = [
  ['claude', 'Claude Code'],
  ['copilot', 'Copilot CLI'],
] as const;

function printHandler(handler: HookHandler): void {
  const traits = [
    handler.matcher ? `matching ${handler.matcher}` : 'always',
    handler.if && `if ${handler.if}`,
    handler.async && 'in the background, so it cannot decide',
    `time-out ${handler.timeoutMs / 1000} s`,
  ];
  print(`  ${safeLine(traits.filter(Boolean).join(', '))}  ${placeOf(handler)}`);
  print(`    $ ${commandOf(handler)}`);
  for (const [host, title] of HOSTS) {
    const issues = handler.hostIssues[host].join(' ');
    if (issues) print(`    ${paint('yellow', `${title}:`)} ${safeLine(issues)}`);
  }
}

async function findProblems(hooks: LoadedHooks, config?: string): Promise<HookProblem[]> {
  if (config === undefined) return checkHooks(hooks);
  const { kernel, hookOptions, close } = await loadConfig(config);
  try {
    return checkHooks(hooks, { kernel, toolAliases: hookOptions?.toolAliases });
  } finally {
    await close?.();
  }
}

export async function check(paths: string[], options: CheckOptions): Promise<void> {
  const { cwd, config, strict, json } = options;
  const hooks = await loadHooks(paths, { cwd }).catch((error: unknown) => {
    if (!(error instanceof KernelError)) throw error;
    const isMalformed = error.code === 'invalid-hooks';
    throw new CliError(safeLine(error.message), isMalformed ? ExitCode.failed : ExitCode.usage);
  });
  const { handlers, warnings } = hooks;
  const problems = await findProblems(hooks, config);
  if (problems.length > 0 || (strict && warnings.length > 0)) process.exitCode = ExitCode.failed;
  if (json) {
    // A settings file's `env` may hold secrets, and this output lands in CI logs.
    const shown = handlers.map((handler) => ({ ...handler, env: Object.keys(handler.env) }));
    return print(safeJson({ handlers: shown, warnings, problems }));
  }
  for (const event of HOOK_EVENTS) {
    const own = handlers.filter((handler) => handler.event === event);
    if (own.length === 0) continue;
    print(`${paint('bold', event)}: ${WHEN[event]}`);
    own.forEach(printHandler);
    print();
  }
  for (const { message } of warnings) warn(safeLine(message));
  for (const { message } of problems) process.stderr.write(errorLine(safeLine(message)));
  const errors = problems.length > 0 ? `, ${count(problems.length, 'error')}` : '';
  print(`${count(handlers.length, 'handler')}, ${count(warnings.length, 'warning')}${errors}.`);
}
