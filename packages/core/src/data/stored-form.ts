import { isRecord } from './json.js';

/** Says why a stored value is not an object of one of these versions, if it is not. */
export function findEnvelopeProblem(
  json: unknown,
  versions: readonly number[],
  shape: string,
): string | undefined {
  if (typeof json === 'string') return 'it is a string. Call JSON.parse first';
  if (!isRecord(json)) return `expected ${shape}`;
  const { version } = json;
  if (versions.includes(version as number)) return undefined;
  const found = typeof version === 'number' ? version : 'missing';
  return `its version is ${found}, and this release opens ${versions.join(' and ')}`;
}
