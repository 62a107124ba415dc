import { createHash, createHmac, hash } from 'node:crypto';
import type { Steps } from 'kernel-filters';
import { ownCopy } from '../large-map.js';

/** 96 bits. */
const KEY_LENGTH = 16;
/** How much of a text is hashed without a break. */
export const CHUNK = 250_000;

export const saltedHash = (salt: string, text: string): string =>
  hash('sha256', salt + text, 'base64url').slice(0, KEY_LENGTH);

/** Gives the same as `saltedHash`. */
export function* saltedHashInSteps(salt: string, text: string): Steps<string> {
  const digest = createHash('sha256').update(salt);
  for (let from = 0; from < text.length; ) {
    const splitsPair = (text.codePointAt(from + CHUNK - 1) ?? 0) > 0xffff;
    const to = from + CHUNK + Number(splitsPair);
    digest.update(text.slice(from, to));
    yield;
    from = to;
  }
  return digest.digest('base64url').slice(0, KEY_LENGTH);
}

/** The keys of one conversation's values. */
export class ValueHashes {
  readonly #salt: string;
  readonly #secret: string | undefined;

  constructor(salt: string, secret?: string) {
    this.#salt = salt;
    this.#secret = secret;
  }

  get keyId(): string | undefined {
    return this.#secret && this.of('');
  }

  of(value: string): string {
    return ownCopy(this.withSecret(saltedHash(this.#salt, value)));
  }

  /** The secret keys the salted hash, not the value, so it can be added to a saved history. */
  withSecret(key: string): string {
    if (!this.#secret) return key;
    return createHmac('sha256', this.#secret).update(key).digest('base64url').slice(0, KEY_LENGTH);
  }
}
