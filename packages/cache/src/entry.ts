import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import type { Content } from 'kernel-filters';

export interface Entry {
  /** The answer as the model gave it, so with placeholders where the request was masked. */
  readonly content: Content;
  /** Milliseconds since the epoch. It holds even in a store that ignores `ttlMs`. */
  readonly expiresAt: number;
  /** In the semantic cache, the masked question. */
  readonly question?: string;
}

const VERSION = 'v1.';
const CIPHER = 'aes-256-gcm';
const IV_END = 12;
const TAG_END = IV_END + 16;

/** An answer can hold personal data that was in no prompt, and that masking therefore never saw. */
export function sealEntry(entry: Entry, key: string, cipherKey: Buffer): string {
  const iv = randomBytes(IV_END);
  const cipher = createCipheriv(CIPHER, cipherKey, iv).setAAD(Buffer.from(key));
  const body = [cipher.update(JSON.stringify(entry), 'utf8'), cipher.final()];
  return VERSION + Buffer.concat([iv, cipher.getAuthTag(), ...body]).toString('base64');
}

/** A later release's entry gives nothing. One that was changed, or moved to another key, throws. */
export function openEntry(sealed: string, key: string, cipherKey: Buffer): Entry | undefined {
  if (!sealed.startsWith(VERSION)) return undefined;
  const bytes = Buffer.from(sealed.slice(VERSION.length), 'base64');
  const cipher = createDecipheriv(CIPHER, cipherKey, bytes.subarray(0, IV_END), {
    authTagLength: TAG_END - IV_END,
  });
  cipher.setAAD(Buffer.from(key)).setAuthTag(bytes.subarray(IV_END, TAG_END));
  const json = cipher.update(bytes.subarray(TAG_END), undefined, 'utf8') + cipher.final('utf8');
  return JSON.parse(json) as Entry;
}
