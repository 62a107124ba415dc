import { isIPv4, isIPv6 } from 'node:net';
import { eachMatch, holdsAt, matchAt, type PiiSpan, type PiiType } from '../span.js';

const DOTTED = /\d{1,3}\.\d{1,3}\.\d{1,3}\.\d{1,3}(?!\d)/g;
const INSIDE_TOKEN = /(?<=\d|\d\.|[a-z](?<!\bip))/iy;
/** tcpdump writes a port as a fifth number. */
const GOES_ON = /[a-z]|\.\d{1,3}(?!\d)(?<!\.(?:22|53|80|443))|-(?:alpha|beta|rc|snapshot)/iy;
const AFTER_VERSION_WORD =
  /(?<=(?:version|\b(?:ver|v|rv|build|release|firmware|rev|revision|patch|section|clause|chapter|paragraph|oid|sdk|driver|kernel))s?(?: is| to| was| of| number)?[\s"'*:=.(>]{1,6}|§ ?|[a-z](?<!ip|addr|host)[=~>]=)/iy;
/** As in `Chrome/120.0.0.0`. */
const AFTER_PRODUCT = /(?<=(?:^|\s)[A-Z][A-Za-z]{1,20}\/)/y;
/** A netmask and the unspecified address are nobody's. */
const NO_HOST = /^(?:255\.|0\.)/;

export function findIPv4(text: string, found: PiiSpan<PiiType>[]): void {
  eachMatch(DOTTED, text, ({ 0: address, index: start }) => {
    const end = start + address.length;
    if (holdsAt(INSIDE_TOKEN, text, start) || holdsAt(GOES_ON, text, end)) return;
    const isPadded = address.length === 15;
    const plain = isPadded ? address.replace(/\b0{1,2}(?=\d)/g, '') : address;
    if (!isIPv4(plain) || NO_HOST.test(plain)) return;
    if (holdsAt(AFTER_VERSION_WORD, text, start) || holdsAt(AFTER_PRODUCT, text, start)) return;
    found.push({ type: 'IP_ADDRESS', start, end });
  });
}

/** Every IPv6 address has "::" or six colons. */
const COLONS = /::|(?::[\da-f]{1,4}){5}:/gi;
const HEAD = /(?<=((?<!\w)(?:[\da-f]{1,4}:){0,7}[\da-f]{1,4}|))/iy;
const TAIL = /[\da-f:]{0,45}(?:(?:\.\d{1,3}){3})?/iy;
const WORD = /\w/;
/** `a[1::2]`, `dead::beef` and a key's fingerprint have the syntax too. */
const HAS_LONG_GROUP = /^(?=.*\d).*[\da-f]{3}/i;

export function findIPv6(text: string, found: PiiSpan<PiiType>[]): void {
  eachMatch(COLONS, text, ({ index }) => {
    HEAD.lastIndex = index;
    const head = HEAD.exec(text)?.[1] ?? '';
    const tail = matchAt(TAIL, text, index);
    COLONS.lastIndex = index + tail.length;
    const start = index - head.length;
    const before = text.slice(Math.max(0, start - 2), start);
    if (WORD.test(before.slice(-1))) {
      // The first colon closes a label, as in "host:2001:db8:0:1:2:3:4:5".
      COLONS.lastIndex = index + 2;
      return;
    }
    const whole = head + tail;
    const address = [whole, whole.replace(/:\w{0,5}$/, '')].find(isIPv6);
    if (
      !address ||
      WORD.test(text[start + address.length] ?? '') ||
      (/\w\[/.test(before) && address.length < 10)
    )
      return;
    if (address !== '::1' && !HAS_LONG_GROUP.test(address)) return;
    found.push({ type: 'IP_ADDRESS', start, end: start + address.length });
  });
}
