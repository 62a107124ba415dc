import { holdsAt } from '../../patterns.js';
import { type FoundSpan, mergeSpans, overlapOf } from '../../span.js';
import type { Field } from '../fields.js';
import { nameParts } from '../name-parts.js';
import type { Scan } from '../scan.js';
import { MID_SENTENCE } from '../words.js';
import { nameInField } from './in-fields.js';
import { findLowerCaseNames } from './in-lower-case.js';
import { nameAt } from './in-prose.js';
import { eachRun, particles, type Token } from './tokens.js';

const merge = <Type extends string>(spans: FoundSpan<Type>[]): FoundSpan<Type>[] =>
  mergeSpans(spans, () => 0);

/** An address's field may start with whom it is for. */
function isInOther(name: FoundSpan, others: readonly FoundSpan[]): boolean {
  const other = overlapOf(name, others);
  if (!other || name.end > other.end) return false;
  return other.type === 'ADDRESS' ? other.start < name.start : other.start <= name.start;
}

function addName(scan: Scan, start: number, end: number, isSure: boolean): void {
  scan.found.push({ type: 'PERSON', start, end, ...(isSure && { isSure }) });
}

/** Inside a sentence, a particle has a capital only as part of a name: "signora Di Maio". */
function particleBefore(text: string, run: readonly Token[], at: number): Token | undefined {
  const token = run[at - 1];
  if (!token || !particles().has(token.traits.plain)) return undefined;
  return holdsAt(MID_SENTENCE, text, token.start) ? token : undefined;
}

/** Returns the capitalised words that are in no name. */
function findInProse(scan: Scan): Token[] {
  const others: Token[] = [];
  eachRun(scan.text, (run) => {
    for (let at = 0; at < run.length; ) {
      const first = run[at] as Token;
      const name = nameAt(scan, run, at);
      const start = name ? (particleBefore(scan.text, run, at) ?? first).start : first.start;
      at += name?.length ?? 1;
      if (name) addName(scan, start, (run[at - 1] as Token).end, name.isSure);
      else if (!first.traits.isBarred) others.push(first);
    }
  });
  return others;
}

/** "Becker" is a name wherever "Tom Becker" is one. */
function findRepeats(scan: Scan, names: readonly FoundSpan[], others: readonly Token[]): void {
  const { text } = scan;
  const full = new Set(
    names.flatMap(({ start, end, isSure }) => {
      const name = text.slice(start, end);
      return isSure || name.includes(' ') ? name : [];
    }),
  );
  const parts = new Set([...full].flatMap(nameParts));
  if (parts.size === 0) return;
  for (const { start, end } of others) {
    if (parts.has(text.slice(start, end)) && scan.code.at(start) !== 'code')
      addName(scan, start, end, false);
  }
}

/** Finds people's names. It runs after the addresses, as a street may be named after someone. */
export function findNames(scan: Scan, fields: readonly Field[]): void {
  const { found } = scan;
  const firstName = found.length;
  for (const field of fields) {
    if (field.kind !== 'PERSON' && field.kind !== 'NAME' && field.kind !== 'ROLE') continue;
    const name = nameInField(scan, field);
    if (name) addName(scan, ...name, true);
  }
  findLowerCaseNames(scan);
  const others = findInProse(scan);
  if (found.length === firstName) return;
  const things = fields.flatMap(({ kind, start, end }) =>
    kind === 'THING' && /^[^,:;]{1,40}$/.test(scan.text.slice(start, end))
      ? { type: kind, start, end }
      : [],
  );
  const notNames = merge([...found.filter(({ type }) => type === 'ADDRESS'), ...things]);
  const names = merge(found.splice(firstName)).filter((name) => !isInOther(name, notNames));
  for (const name of names) found.push(name);
  findRepeats(scan, names, others);
}
