import { isIPv4, isIPv6 } from 'node:net';
import { eachMatch, holdsAt, matchAt, matchBefore } from '../patterns.js';
import type { Scan } from './scan.js';

const DOTTED = /\d{1,3}\.\d{1,3}\.\d{1,3}\.\d{1,3}(?!\d)/g;
const INSIDE_TOKEN = /(?<=\d|\d\.|[a-z](?<!\bip))/iy;
/** tcpdump writes a port as a fifth number. */
const GOES_ON = /[a-z]|\.\d{1,3}(?!\d)(?<!\.(?:22|53|80|443))|-(?:alpha|beta|rc|snapshot)/iy;
const AFTER_COMPARISON =
  /(?<=§ ?|doi[=:]|[a-z](?<!ip|addr|host)[=~>]=|OBJECT {1,16}:|ObjectIdentifier\("|\b(?:build|driver)[ :="]{1,4})/iy;
/** As in `Chrome/120.0.0.0`. */
const AFTER_PRODUCT = /(?<=(?:^|\s)[A-Z][A-Za-z]{1,20}\/)/y;
/** As in `libfoo~~1.2.3.4`, `foo_1.2.3.4_amd64`, `foo-1.2.3.4.jar` and `"foo": "^1.2.3.4"`. */
const IN_PACKAGE_NAME =
  /(?<=[~^]|[<>]= ?|~> )|[\d.]{7,15}(?:[_+~][a-z]|-\d{1,2}(?![\d.])|\.[a-z]{3}\b)/iy;
/** As in a Gemfile.lock's `rails (7.0.4.3)` and a POM's `group:artifact:1.2.3.4`. */
const AFTER_PACKAGE =
  /(?<=^ {2,8}[a-z][\w-]{1,60} \((?:= )?|\.[a-z]{2,20}:[a-z][\w.-]{1,60}:|[a-z]-(?=\d\d?\.\d\d?\.))/my;
/** Netmasks, and the unspecified, loopback and multicast addresses are nobody's. */
const NO_HOST = /^(?:0|127|22[4-9]|2[3-5]\d)\./;
/** Private and documentation ranges, public resolvers, and what reads as a clause or an OID. */
const EXAMPLE =
  /^(?:10\.|192\.(?:168|0)\.|172\.(?:1[6-9]|2\d|3[01])\.|169\.254\.|198\.51\.100\.|203\.0\.113\.|[12]?\d(?:\.[12]?\d){3}$|2\.5\.\d\d?\.|2001:0?db8:|f[c-f]|:)|\.0$|::$/i;

function isVersion(scan: Scan, start: number): boolean {
  const { text } = scan;
  if (holdsAt(AFTER_PRODUCT, text, start) || holdsAt(AFTER_COMPARISON, text, start)) return true;
  if (holdsAt(IN_PACKAGE_NAME, text, start) || holdsAt(AFTER_PACKAGE, text, start)) return true;
  const [label] = scan.labelsAt(start, 0);
  return label?.kind === 'VERSION' && !/[\d\n]/.test(label.gap);
}

const isNobodysInCode = (scan: Scan, start: number, address: string): boolean =>
  EXAMPLE.test(address) ? scan.code.at(start) === 'code' : scan.code.isSampleAt(start);

export function findIPv4(scan: Scan): void {
  const { text } = scan;
  eachMatch(DOTTED, text, ({ 0: address, index: start }) => {
    const end = start + address.length;
    if (holdsAt(INSIDE_TOKEN, text, start) || holdsAt(GOES_ON, text, end)) return;
    const isPadded = address.length === 15;
    const plain = isPadded ? address.replace(/\b0{1,2}(?=\d)/g, '') : address;
    if (!isIPv4(plain) || NO_HOST.test(plain)) return;
    if (isVersion(scan, start) || isNobodysInCode(scan, start, plain)) return;
    scan.add('IP_ADDRESS', start, end);
  });
}

/** Every IPv6 address has "::" or six colons. */
const COLONS = /::|(?::[\da-f]{1,4}){5}:/gi;
const HEAD = /(?<=((?<!\w)(?:[\da-f]{1,4}:){0,7}[\da-f]{1,4}|))/iy;
const TAIL = /[\da-f:]{0,45}(?:(?:\.\d{1,3}){3})?/iy;
const WORD = /\w/;
/** `a[1::2]`, `dead::beef` and a key's fingerprint have the syntax too. */
const HAS_LONG_GROUP = /^(?=.*\d).*[\da-f]{3}/i;
const LOOPBACK = /^(?:0{0,4}:){2,7}0{0,3}1?$|ffff:127\./i;

export function findIPv6(scan: Scan): void {
  const { text } = scan;
  eachMatch(COLONS, text, ({ index }) => {
    const head = matchBefore(HEAD, text, index);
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
    if (!address || WORD.test(text[start + address.length] ?? '')) return;
    const isIndex = /\w\[/.test(before) && address.length < 10;
    if (isIndex || !HAS_LONG_GROUP.test(address) || LOOPBACK.test(address)) return;
    if (!isNobodysInCode(scan, start, address))
      scan.add('IP_ADDRESS', start, start + address.length);
  });
}
