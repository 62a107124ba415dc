import {
  type AuditSource,
  type AuditVerification,
  verifyAuditLog,
} from 'kernel-filters/governance';
import { CliError, ExitCode, messageOf } from '../exit.js';
import { count, paint, print, safeJson, safeLine } from '../terminal.js';

export interface VerifyFlags {
  readonly keyEnv?: string;
  readonly head?: string;
  readonly trimmed?: boolean;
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

const nameOf = (source: AuditSource): string =>
  typeof source === 'string' ? safeLine(source) : 'standard input';

function summaryOf({ records, chains, startsAt, head }: AuditVerification): string {
  const inChains = chains ? ` in ${chains} separate chains` : '';
  const start = startsAt ? ` from number ${startsAt} (the earlier ones were not given)` : '';
  return `${count(records, 'record')}${inChains}${start}, head ${head}`;
}

export async function verify(files: string[], flags: VerifyFlags): Promise<void> {
  const { head, trimmed, json } = flags;
  const key = keyFrom(flags.keyEnv);
  const sources = [...new Set(files)].map((file) => (file === '-' ? process.stdin : file));
  const name = sources.length === 1 ? nameOf(sources[0] as AuditSource) : `${sources.length} files`;
  const result = await verifyAuditLog(sources, { key, head, trimmed }).catch((error: unknown) => {
    throw new CliError(`Cannot verify ${name}: ${safeLine(messageOf(error))}`);
  });
  if (result.ok) {
    return print(json ? safeJson(result) : `${paint('green', 'ok')} ${name}: ${summaryOf(result)}`);
  }
  const badFile = result.file ? nameOf(result.file) : undefined;
  if (result.problem === 'key' && !key && result.records === 0) {
    throw new CliError(
      `${badFile ?? name} was written with a key. Name its variable with --key-env.`,
    );
  }
  if (!json) throw new CliError(`${badFile ?? name}: ${result.message}`, ExitCode.failed);
  process.exitCode = ExitCode.failed;
  print(safeJson({ ...result, file: badFile }));
}
