import type { Annotation, AnyContext, JsonObject } from 'kernel-filters';
import { all, andThen, type Later } from '../later.js';
import { type Content, toData, toShortText } from './content.js';
import type { AuditEvent, Draft } from './event.js';
import type { People } from './people.js';
import type { AuditApproval, AuditNote } from './record.js';

type ListField = 'rules' | 'wouldBlock' | 'approvalNeeded' | 'annotations';

const FIELD_OF_TYPE = new Map<string, ListField>([
  ['rule', 'rules'],
  ['would-block', 'wouldBlock'],
  ['approval-needed', 'approvalNeeded'],
]);

const isSimple = (value: unknown): boolean =>
  value === undefined || typeof value === 'string' || typeof value === 'boolean';

/** Most annotations are a few strings, which need no conversion. */
const dataOf = ({ data }: Annotation): JsonObject =>
  Object.values(data).every(isSimple) ? data : (toData(data) as JsonObject);

/** A retry has the same filters note the same things again. */
function withoutRepeats(notes: AuditNote[]): AuditNote[] {
  if (notes.length === 1) return notes;
  return [...new Map(notes.map((note) => [JSON.stringify(note), note])).values()];
}

/** Turns the annotations of filters into the fields of a record. */
export class Notes {
  readonly #content: Content;
  readonly #people: People;

  constructor(content: Content, people: People) {
    this.#content = content;
    this.#people = people;
  }

  addTo(draft: Draft, annotations: readonly Annotation[], context: AnyContext): void {
    if (annotations.length === 0) return;
    const lists = new Map<ListField, AuditNote[]>();
    const approvals: Later<AuditApproval>[] = [];
    for (const annotation of annotations) {
      const { type, by: filter } = annotation;
      if (type === 'approval') {
        approvals.push(...this.#approvalsOf(annotation.data, context));
      } else if (type === 'masked') {
        draft.masked = dataOf(annotation).counts as AuditEvent['masked'];
      } else {
        const field = FIELD_OF_TYPE.get(type) ?? 'annotations';
        const list = lists.get(field) ?? [];
        const data = dataOf(annotation);
        list.push(field === 'annotations' ? { ...data, type, filter } : { ...data, filter });
        lists.set(field, list);
      }
    }
    for (const [field, list] of lists) draft[field] = withoutRepeats(list);
    if (approvals.length > 0) draft.approvals = all(approvals);
  }

  /** One entry for each person. */
  #approvalsOf(data: JsonObject, context: AnyContext): Later<AuditApproval>[] {
    const approvers = [data.by].flat().filter((name) => typeof name === 'string');
    const names = approvers.map((name) => this.#people.nameOf(name, context));
    const given = this.#content.reason(data.reason, context);
    return (names.length > 0 ? names : [undefined]).map((name) =>
      andThen(all([name, given]), ([by, reason]) => ({
        approved: data.approved === true,
        by,
        reason,
        changedArguments: data.changedArguments ? true : undefined,
        id: toShortText(data.id),
      })),
    );
  }
}
