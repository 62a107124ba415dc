import { type ContentOptions, errorMessageOf, shownAnnotation } from '../content.js';
import { knownToolName } from '../observer.js';
import { errorTypeOf } from '../outcome.js';
import { type Detail, DetailWriter } from './details.js';
import type { TraceNode } from './node.js';
import type { Pass } from './pass.js';
import { type Refusal, StageRecord } from './stage-record.js';

type Period = readonly [start: number, end: number];
type Draft = { -readonly [Key in keyof TraceNode]: TraceNode[Key] };

const round = (ms: number): number => Math.round(ms * 1000) / 1000;

/** Copies the records as they stand now into plain data. */
export async function toTree(root: StageRecord, options: ContentOptions): Promise<TraceNode> {
  const writer = new DetailWriter(options);
  const origin = (root.passes[0] as Pass).start;
  const now = performance.now();

  function newNode(
    type: TraceNode['type'],
    stage: TraceNode['stage'],
    name: string,
    [start, end]: Period,
    busy: readonly Period[] = [[start, end]],
  ): Draft {
    return {
      type,
      stage,
      name,
      start: round(start - origin),
      duration: round(end - start),
      busy: busy.map(([from, to]) => [round(from - origin), round(to - origin)]),
      ownTime: round(busy.reduce((sum, [from, to]) => sum + to - from, 0)),
      actions: [],
      content: {},
      children: [],
    };
  }

  function stageNode(record: StageRecord): TraceNode {
    const [whole, ...passes] = record.passes as [Pass, ...Pass[]];
    const children: TraceNode[] = [];
    const partsByOwner = new Map<Pass, Pass[]>();
    const rows = passes.filter((pass) => {
      const owner = ownerOfQuietPart(pass);
      if (owner) partsByOwner.set(owner, [...(partsByOwner.get(owner) ?? []), pass]);
      return !owner;
    });
    for (const pass of rows) {
      const nested = pass.nested.map((inner) =>
        inner instanceof StageRecord ? stageNode(inner) : refusalNode(inner),
      );
      if (pass.role === 'filter') {
        children.push(filterNode(record, pass, nested, partsByOwner.get(pass)));
      } else if (passes.length > 1 && hasOwnWork(record)) {
        children.push(spanNode(record, pass, nested));
      } else {
        for (const node of nested) children.push(node);
      }
    }
    return spanNode(record, whole, children);
  }

  function filterNode(
    { context, stage }: StageRecord,
    pass: Pass,
    children: TraceNode[],
    parts?: readonly Pass[],
  ): TraceNode {
    const { name, start, exit, busySince, errorType, annotations } = pass;
    const actions = pass.actions.slice();
    let busy: readonly Period[] = pass.busy;
    if (parts) busy = busy.concat(...parts.map((part) => part.busy)).sort(([a], [b]) => a - b);
    if (busySince !== undefined) {
      actions.push('unfinished');
      busy = [...busy, [busySince, now]];
    }
    pass.claimAnnotations();
    const node = newNode('filter', stage, name, [start, exit?.time ?? now], busy);
    node.actions = actions.length > 0 ? actions : ['passed'];
    node.children = children;
    if (errorType) node.errorType = errorType;
    if (annotations.length > 0) node.annotations = annotations.map(shownAnnotation);
    writer.fill(node.content, pass.details, context);
    return node;
  }

  function spanNode(record: StageRecord, pass: Pass, children: TraceNode[]): TraceNode {
    const { time = now, outcome = 'aborted', blockedBy, failure, usage, outputs } = pass.exit ?? {};
    const node = newNode(pass.role, record.stage, pass.name, [pass.start, time]);
    node.outcome = outcome;
    node.children = children;
    if (blockedBy) node.blockedBy = blockedBy;
    if (failure) node.errorType = errorTypeOf(failure.error);
    if (usage) node.usage = usage;
    const showsData = options.content && pass.role === 'stage';
    const details = showsData ? [...record.details, ...record.outputs.details(outputs ?? [])] : [];
    if (failure) details.push({ label: 'error', value: errorMessageOf(failure.error) });
    writer.fill(node.content, details, record.context);
    return node;
  }

  function refusalNode({ call, time }: Refusal): TraceNode {
    const { toolCall, outcome, blockedBy, reason } = call;
    const name = knownToolName(call);
    const node = newNode('stage', 'auto-function-invocation', name ?? '(unknown)', [time, time]);
    node.outcome = outcome;
    if (blockedBy) node.blockedBy = blockedBy;
    const details: Detail[] = [
      ...(name ? [] : [{ label: 'name', value: toolCall.name }]),
      { label: 'arguments', value: toolCall.arguments },
      { label: 'reason', value: reason },
    ];
    writer.fill(node.content, details, call.parent);
    return node;
  }

  const tree = stageNode(root);
  await writer.finish();
  return tree;
}

/** The work of a prompt or a tool call is nothing but further stages. */
function hasOwnWork({ stage, context }: StageRecord): boolean {
  if (stage === 'function-invocation') return context.function.kind === 'native';
  return stage !== 'auto-function-invocation';
}

/** For an inner part of a filter that did nothing: the outermost part, whose row takes its time. */
function ownerOfQuietPart(pass: Pass): Pass | undefined {
  const { role, exit, actions, nested, annotations } = pass;
  const hasActed = actions.length + nested.length + annotations.length > 0;
  if (role !== 'filter' || !exit || hasActed) return undefined;
  let owner: Pass | undefined;
  for (let at = pass.outer; at?.role === 'filter'; at = at.outer) {
    if (at.name === pass.name) owner = at;
  }
  return owner;
}
