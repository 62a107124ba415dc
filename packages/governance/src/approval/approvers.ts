import type { Decision } from 'kernel-filters';

export function namesIn({ by }: Decision): string[] {
  if (!by) return [];
  return typeof by === 'string' ? [by] : [...by];
}

/** "Ann" and "ann " are not two people. */
const personOf = (name: string): string => name.normalize('NFKC').trim().toLowerCase();

/** The different people among these names, without the requester. */
export function otherPeople(names: readonly string[], requester: string): string[] {
  const seen = new Set(['', personOf(requester)]);
  return names.filter((name) => {
    const person = personOf(name);
    const isNew = !seen.has(person);
    seen.add(person);
    return isNew;
  });
}

export function describeMissing(count: number, hasSome: boolean): string {
  const more = hasSome ? ' more' : '';
  const approvers = count === 1 ? 'approver' : 'approvers';
  return `It needs ${count}${more} named ${approvers}, other than the requester.`;
}
