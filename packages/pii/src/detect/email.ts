import { holdsAt, matchAt, matchBefore } from '../patterns.js';
import type { Scan } from './scan.js';

/** Scripts written without spaces, where the words around an address touch it. */
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{scx=Hang}\p{scx=Thai}`;
const LETTER = String.raw`[[\p{L}\p{M}]--[${UNSPACED}]]`;
const LABEL = String.raw`[\p{L}\p{M}\d_\-]{1,63}`;

const LOCAL_PART = new RegExp(
  String.raw`(?<=([${LETTER}\d._%+'\-]{1,128}|[\p{L}\d]{1,32}|"[^"@\n,:]{1,64}"))@`,
  'vy',
);
const DOMAIN = new RegExp(
  String.raw`(?:${LABEL}\.){1,8}(?:xn--[a-z\d]{2,59}|${LETTER}{2,24}|中国|日本|한국|ไทย)`,
  'vy',
);
/** Most addresses, without the cost of the Unicode classes. */
const ASCII_DOMAIN = /(?:[\w-]{1,63}\.){1,8}[a-z]{2,24}(?=\.?(?:[\s"',;:<>)\]]|$))/iy;

/** None is a top-level domain: `logo@2x.png`, `getty@tty1.service`. */
const FILE_ENDING = /\.(?:png|jpe?g|gif|svg|webp|avif|ico|js|ts|css|json|html|pdf|txt|service)$/i;
const NEXT_SENTENCE = /(?<=\.(?:com|org|net|edu|gov))\.[A-Z][a-z]{2,}$/;
/** An ellipsis, stray marks, or a Hebrew or Arabic preposition. */
const BEFORE_ADDRESS = /^.*\.{3}|^[.'%+-]+|^[\u0590-\u06ff]+-?(?=[a-z\d])/i;
/** Nobody has an address at these. */
const RESERVED = /(?:^|\.)example\.(?:com|org|net)$|\.(?:example|test|invalid|localhost)$/i;
const VERSION = /^v?\d+\.[\dx]+\./;
const GIT_REMOTE = /(?<=(?<![\w.+-])git)@[\w.-]{1,64}[:/]\w/y;
const URL_PASSWORD = /(?<=:\/\/(?:[^\s/:]{0,64}:[^\s/"',]{1,128}|[a-zA-Z\d]{32,256}))@/y;

export function findEmails(scan: Scan): void {
  const { text } = scan;
  for (let at = text.indexOf('@'); at >= 0; at = text.indexOf('@', at + 1)) {
    const host = matchAt(ASCII_DOMAIN, text, at + 1) || matchAt(DOMAIN, text, at + 1);
    const domain = host.replace(FILE_ENDING, '').replace(NEXT_SENTENCE, '');
    if (!domain.includes('.') || VERSION.test(domain)) continue;
    const local = matchBefore(LOCAL_PART, text, at).replace(BEFORE_ADDRESS, '');
    if (!local || holdsAt(GIT_REMOTE, text, at) || holdsAt(URL_PASSWORD, text, at)) continue;
    if (RESERVED.test(domain) && scan.code.isSampleAt(at)) continue;
    scan.add('EMAIL', at - local.length, at + 1 + domain.length);
  }
}
