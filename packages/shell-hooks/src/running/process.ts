import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { onAbort } from 'kernel-filters';

export interface Launch {
  readonly file: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
}

export type ProcessInput = readonly (string | Buffer)[];

export interface ProcessResult {
  readonly exitCode: number | undefined;
  /** Why there is no exit code, in words that follow "the hook". */
  readonly failure: string | undefined;
  readonly stdout: string;
  readonly stderr: string;
}

const MAX_STDOUT_BYTES = 10 * 1024 * 1024;
const MAX_STDERR_BYTES = 64 * 1024;

/** How long a pipe may stay open after the hook's exit. A child left behind may hold it for ever. */
const PIPE_GRACE_MS = 100;

const HAS_GROUPS = process.platform !== 'win32';

function killGroup(child: ChildProcessWithoutNullStreams): void {
  try {
    if (HAS_GROUPS && child.pid) process.kill(-child.pid, 'SIGKILL');
    else child.kill('SIGKILL');
  } catch {
    // The group has already ended.
  }
}

/** A hook leads its own group, so nothing else would end it, or keep its time-out, after we exit. */
const running = new Set<ChildProcessWithoutNullStreams>();
const killAll = (): void => running.forEach(killGroup);

class Output {
  readonly #chunks: Buffer[] = [];
  #room: number;

  constructor(limit: number) {
    this.#room = limit;
  }

  /** Tells whether all of it fitted. */
  add(chunk: Buffer): boolean {
    if (this.#room > 0) this.#chunks.push(chunk.subarray(0, this.#room));
    this.#room -= chunk.length;
    return this.#room >= 0;
  }

  take(): string {
    this.#room = 0;
    return Buffer.concat(this.#chunks.splice(0)).toString();
  }
}

const notStarted = (error: unknown): string =>
  `could not be started (${(error as NodeJS.ErrnoException).code})`;

/** Rejects only on abort. */
export function runProcess(
  { file, args, cwd, env }: Launch,
  input: ProcessInput,
  timeoutMs: number,
  signal: AbortSignal | undefined,
): Promise<ProcessResult> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const stdout = new Output(MAX_STDOUT_BYTES);
    const stderr = new Output(MAX_STDERR_BYTES);
    let child: ChildProcessWithoutNullStreams;
    try {
      child = spawn(file, args, { cwd, env, detached: HAS_GROUPS, windowsHide: true });
    } catch (error) {
      return resolve({ exitCode: undefined, failure: notStarted(error), stdout: '', stderr: '' });
    }
    if (running.size === 0) process.on('exit', killAll);
    running.add(child);

    const finish = (failure?: string): void => {
      if (!running.delete(child)) return;
      if (running.size === 0) process.off('exit', killAll);
      clearTimeout(timer);
      stopListening?.();
      child.stdin?.destroy();
      // Drained rather than closed: a child that the hook left running on purpose may still write.
      for (const pipe of [child.stdout, child.stderr]) {
        if (pipe && !pipe.destroyed) (pipe as Socket).unref();
      }
      resolve({
        exitCode: failure ? undefined : (child.exitCode ?? undefined),
        failure: failure ?? (child.signalCode ? `was killed by ${child.signalCode}` : undefined),
        stdout: stdout.take(),
        stderr: stderr.take(),
      });
    };
    const kill = (failure: string): void => {
      if (running.has(child)) killGroup(child);
      finish(failure);
    };

    let timer = setTimeout(() => kill(`timed out after ${timeoutMs / 1000} s`), timeoutMs);
    const stopListening =
      signal &&
      onAbort(signal, (reason) => {
        reject(reason);
        kill('was cancelled');
      });
    child.on('error', (error) => finish(notStarted(error)));
    child.on('close', () => finish());
    child.on('exit', () => {
      clearTimeout(timer);
      // The immediate lets a busy event loop read what the pipes already hold.
      if (running.has(child)) timer = setTimeout(() => setImmediate(finish), PIPE_GRACE_MS);
    });
    // The pipes are missing when the process is out of file descriptors.
    child.stdout?.on('data', (chunk: Buffer) => {
      if (!stdout.add(chunk)) kill('printed more than 10 MiB');
    });
    child.stderr?.on('data', (chunk: Buffer) => stderr.add(chunk));
    // Many hooks never read their input.
    child.stdin?.on('error', () => {}).cork();
    for (const piece of input) child.stdin?.write(piece);
    child.stdin?.end();
  });
}
