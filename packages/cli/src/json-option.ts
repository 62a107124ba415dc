import { isRecord, parseExactJson } from 'kernel-filters';
import { CliError } from './exit.js';

/** The value of an option that takes a JSON object. A long id keeps its digits, as a string. */
export function parseObjectOption(flag: string, text = '{}'): Record<string, unknown> {
  const parsed = parseExactJson(text);
  if (parsed.problem !== undefined) throw new CliError(`${flag} ${parsed.problem}.`);
  if (!isRecord(parsed.value))
    throw new CliError(`${flag} takes a JSON object, such as '{"a":1}'.`);
  return parsed.value;
}
