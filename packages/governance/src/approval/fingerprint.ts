import { createHash } from 'node:crypto';
import { stringify } from 'safe-stable-stringify';
import { spellOut } from '../spell-out.js';

/** Ignores the order of keys, which a database may change. */
export function fingerprint(value: object | string): string {
  return createHash('sha256')
    .update(stringify(value, spellOut) ?? '')
    .digest('base64url');
}
