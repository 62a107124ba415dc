import type { Steps } from 'kernel-filters';
import { type Accepted, isKind } from '../labels.js';
import { isDateOrTime } from '../sources/dates.js';
import { findDestinations } from '../sources/destinations.js';
import { SHORTEST_PRIVATE } from '../sources/private-values.js';
import { keyOf } from '../sources/values.js';
import type { ArgumentValue } from './argument-values.js';
import type { Evidence } from './evidence.js';

/** No model writes longer arguments, and searching them for destinations would hold the event loop. */
const LONGEST_CHECKED = 512 * 1024;

/** So few are checked without a look at the clock. */
const FEW_VALUES = 4;

const SHORTEST_DESTINATION = 'a.io'.length;

const isExempt = ({ text, accepts, isFieldName }: ArgumentValue): boolean =>
  isFieldName || accepts.includes('any') || text.trim() === '' || isDateOrTime(text);

/** Each value counts one more than its length, since a list of empty ones takes time too. */
const areTooLong = (values: readonly ArgumentValue[]): boolean =>
  values.reduce((length, { text }) => length + text.length + 1, 0) > LONGEST_CHECKED;

const mentionKey = (destination: string): string => `text ${keyOf(destination)}`;

/** An approved value counts for the kinds that its argument accepts, or else for that argument alone. */
function approvalKeys({ tool, argument, accepts, text }: ArgumentValue): string[] {
  const kinds = accepts.filter(isKind);
  const places = kinds.length > 0 ? kinds.map((kind) => [kind]) : [[tool, argument]];
  return places.map((place) => JSON.stringify([...place, keyOf(text)]));
}

/** What to remember of a call that a person approved. */
export function approvedKeys(values: readonly ArgumentValue[]): string[] {
  if (areTooLong(values)) return [];
  return values.flatMap((value) => {
    const { accepts, text } = value;
    if (isExempt(value) || accepts.includes('ask')) return [];
    const mentions = findDestinations(text).map(mentionKey);
    return accepts.includes('text') ? mentions : [...approvalKeys(value), ...mentions];
  });
}

/** "eve@evil.example, bob@acme.com" ends as `/@acme\.com$/` asks, so each address must match. */
function fitsPattern(text: string, accepts: readonly Accepted[]): boolean {
  const fits = (part: string): boolean =>
    accepts.some((accepted) => typeof accepted !== 'string' && part.search(accepted) >= 0);
  if (!fits(text)) return false;
  const destinations = findDestinations(text);
  return destinations.length < 2 || destinations.every(fits);
}

function* isTraced(value: ArgumentValue, evidence: Evidence): Steps<boolean> {
  const { accepts, text } = value;
  if (evidence.isVouchedAs(text, accepts) || fitsPattern(text, accepts)) return true;
  if (yield* evidence.isInPrompt(text)) return true;
  if (approvalKeys(value).some((key) => evidence.isApproved(key))) return true;
  if (!accepts.some(isKind)) return false;
  yield* evidence.catchUp();
  return evidence.isVouchedAs(text, accepts);
}

/** The links, addresses and account numbers in a text that nobody trusted or approved. */
function* strayDestinations(text: string, evidence: Evidence): Steps<string[]> {
  const strays: string[] = [];
  for (const destination of findDestinations(text)) {
    if (evidence.isApproved(mentionKey(destination))) continue;
    if (!(yield* evidence.hasTrustedSource(destination))) strays.push(destination);
    yield;
  }
  return strays;
}

/** The first argument with a destination that an earlier answer gave, and no trusted source did. */
export function* findUnexplained(
  values: readonly ArgumentValue[],
  evidence: Evidence,
): Steps<string | undefined> {
  for (const value of values) {
    if (values.length > FEW_VALUES) yield;
    if (isExempt(value)) continue;
    for (const destination of findDestinations(value.text.slice(0, LONGEST_CHECKED))) {
      if (!(yield* evidence.isInEarlierAnswer(destination))) continue;
      if (yield* isTraced(value, evidence)) break;
      const strays = yield* strayDestinations(destination, evidence);
      if (strays.length > 0) return value.argument;
    }
  }
  return undefined;
}

/** What is wrong with a value that needs a source and does not trace to one, if anything. */
function* faultOfUntraced(value: ArgumentValue, evidence: Evidence): Steps<string | undefined> {
  if (!value.accepts.includes('text')) return 'has no trusted source';
  const strays = yield* strayDestinations(value.text, evidence);
  if (strays.length === 0) return undefined;
  return 'holds a link, address or account number with no trusted source';
}

const mayBeLostPrivate = ({ text, isFieldName }: ArgumentValue, evidence: Evidence): boolean =>
  !isFieldName && text.length >= SHORTEST_PRIVATE && evidence.hasLostPrivate && !isDateOrTime(text);

/** Free text and exempt values need no source, but one that has a source anchors the call. */
function* isAnyTrusted(values: readonly ArgumentValue[], evidence: Evidence): Steps<boolean> {
  for (const { text, isFieldName } of values) {
    if (!isFieldName && text.trim() !== '' && (yield* evidence.hasTrustedSource(text))) return true;
    yield;
  }
  return false;
}

const objection = (argument: string, fault: string): string =>
  `the argument "${argument}" ${fault}`;

/** Why a call with side effects must be asked about, after untrusted text. It quotes no value. */
export function* findObjection(
  values: readonly ArgumentValue[],
  evidence: Evidence,
): Steps<string | undefined> {
  if (areTooLong(values)) return 'the arguments are too long to check';
  const untraced: ArgumentValue[] = [];
  for (const value of values) {
    if (values.length > FEW_VALUES) yield;
    const { argument, accepts, text } = value;
    if (accepts.includes('ask')) return objection(argument, 'always needs approval');
    if (evidence.hasPrivate && (yield* evidence.holdsPrivate(text))) {
      return objection(argument, 'holds a private value');
    }
    const needsSource = !isExempt(value);
    if (needsSource && (yield* isTraced(value, evidence))) continue;
    if (mayBeLostPrivate(value, evidence)) {
      return objection(
        argument,
        'may hold a value from a private result that has left the history',
      );
    }
    const fault = needsSource && (yield* faultOfUntraced(value, evidence));
    if (fault) return objection(argument, fault);
    untraced.push(value);
  }
  const isAnchored = untraced.length < values.length || (yield* isAnyTrusted(untraced, evidence));
  if (!isAnchored) return 'no argument has a trusted source';
  for (const { accepts, text } of untraced) {
    const isUnchecked = accepts.includes('any') && text.length >= SHORTEST_DESTINATION;
    if (isUnchecked) evidence.notePlanted(yield* strayDestinations(text, evidence));
  }
  return undefined;
}
