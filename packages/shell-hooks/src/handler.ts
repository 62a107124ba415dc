import type { Dialect, HookEvent } from './events.js';

/** A place in a hook file. */
export interface HookSource {
  /** Absolute. */
  readonly file: string;
  /** The JSON path, such as `hooks.PreToolUse[0].hooks[1]`. */
  readonly path: string;
  readonly line: number;
  readonly column: number;
}

/** One command that will run. Plain data. */
export interface HookHandler extends HookSource {
  readonly event: HookEvent;
  /** The event's name as the file has it. */
  readonly spelling: string;
  /** Picks the payload's form. */
  readonly dialect: Dialect;
  /** Absent when everything matches. */
  readonly matcher?: string;
  readonly if?: string;
  /** Shell text, or with the shell `none` the executable. */
  readonly command: string;
  readonly shell: 'bash' | 'powershell' | 'none';
  readonly args: readonly string[];
  readonly cwd?: string;
  readonly env: Readonly<Record<string, string>>;
  readonly timeoutMs: number;
  readonly async: boolean;
  readonly projectDir: string;
  readonly pluginRoot?: string;
  /** What would not work on each host. */
  readonly hostIssues: Readonly<Record<Dialect, readonly string[]>>;
}

export interface HookWarning extends HookSource {
  /** `skipped`: this part of the file will not run. `not-portable`: it runs here, and on no host. */
  readonly kind: 'skipped' | 'not-portable' | 'suspicious';
  /** Begins with the file, the position and the JSON path. */
  readonly message: string;
}

export interface LoadedHooks {
  /** In configuration order. */
  readonly handlers: readonly HookHandler[];
  readonly warnings: readonly HookWarning[];
}

export function describeSource({ file, line, column, path }: HookSource): string {
  return `${file}:${line}:${column}${path && `: ${path}`}`;
}
