import { verifyAuditLog } from 'kernel-filters/governance';
import { CliError, ExitCode, messageOf } from '../exit.js';
import { paint, print, safeJson, safeLine } from '../terminal.js';

export interface VerifyFlags {
  readonly keyEnv?: string;
  readonly head?: string;
  readonly json?: boolean;
}

/** The key is not an argument, which other users of the machine could read. */
function keyFrom(variable: string | undefined): string | undefined {
  if (variable === undefined) return undefined;
  const key = process.env[variable];
  if (key) return key;
  // What was typed is not repeated, in case it is the key itself.
  throw new CliError(
    '--key-env takes the name of a variable that holds the key, and it is not set.',
  );
}

export async function verify(file: string, { keyEnv, head, json }: VerifyFlags): Promise<void> {
  const key = keyFrom(keyEnv);
  const name = safeLine(file);
  const result = await verifyAuditLog(file, { key, head }).catch((error: unknown) => {
    throw new CliError(`Cannot verify ${name}: ${messageOf(error)}`);
  });
  if (!result.ok && result.problem === 'key' && !key && result.records === 0) {
    throw new CliError(`${name} was written with a key. Name its variable with --key-env.`);
  }
  if (!result.ok) process.exitCode = ExitCode.failed;
  if (json) return print(safeJson(result));
  if (!result.ok) throw new CliError(`${name}: ${result.message}`, ExitCode.failed);
  const count = `${result.records} record${result.records === 1 ? '' : 's'}`;
  print(`${paint('green', 'ok')} ${name}: ${count}, head ${result.head}`);
}
