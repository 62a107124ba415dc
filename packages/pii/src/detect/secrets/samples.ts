import { holdsAt } from '../../patterns.js';
import type { Scan } from '../scan.js';

/** What people type when any value will do. */
const MADE_UP =
  /^[a-z _-]+$|^(.{1,4})\1+$|test|fake|dummy|mock|sample|example|foo|s[e3]cr[e3]t|p[a4@]ssw|12345|abcde/i;
/** Docs of web clients quote the requests and replies of the standards. */
const IN_HTTP_EXAMPLE = /(?<=(?:Bearer |Basic |token=|token": ?"))/y;
/** Test vectors of ciphers and key exchanges. */
const VECTOR =
  /(?<=(?:private|priv|shared|master|traffic)_?(?:key|secret)\W{1,8})[\da-f]{32}|(?<=\bsalt\W{1,8})/iy;

/**
 * A secret cannot be restored, so the made-up ones of tests and doc comments stay as they are.
 * A value that looks real is hidden there too.
 */
export function addUnlessSample(scan: Scan, start: number, end: number): void {
  const value = scan.text.slice(start, Math.min(end, start + 120));
  const isRandom = /^[A-Za-z]{16,}$/.test(value) && /[a-z][A-Z]{2}/.test(value);
  const isMadeUp = (MADE_UP.test(value) && !isRandom) || holdsAt(VECTOR, scan.text, start);
  const isExample = scan.code.isDocAt(start) && holdsAt(IN_HTTP_EXAMPLE, scan.text, start);
  if (!(isMadeUp || isExample) || !scan.code.isSampleAt(start)) scan.add('SECRET', start, end);
}
