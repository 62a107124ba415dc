import type {
  AnyContext,
  ChatCompletionContext,
  ChatMessage,
  ContentPart,
  FunctionInvocationContext,
  PromptRenderContext,
  Stage,
  ToolDefinition,
} from 'kernel-filters';
import { asText, copyOf } from '../content.js';
import type { Detail } from './details.js';
import type { Change } from './node.js';
import { Snapshot } from './snapshot.js';

/** Messages and tools are immutable, so a list of them will do. Its last item holds the settings. */
type RequestFacet = readonly (ChatMessage | ToolDefinition | Snapshot)[];

/** One thing that a filter can change, as it stood at one moment. */
type Facet = Snapshot | RequestFacet | undefined;

/** In the order of a recorder's readers. */
export type Facets = readonly Facet[];

type ChangeDetail = Detail & { readonly label: Change };

interface Reader {
  readonly change: Change;
  /** It may give `last` again, if nothing has changed. */
  read(context: AnyContext, last: Facet, keepsContent: boolean): Facet;
}

const valueReader = <Context>(change: Change, valueOf: (context: Context) => unknown): Reader => ({
  change,
  read(context, last, keepsContent) {
    const value = valueOf(context as Context);
    return value === undefined ? undefined : Snapshot.of(value, keepsContent, last as Snapshot);
  },
});

const ARGUMENTS = valueReader<AnyContext>('arguments', (context) => context.arguments);
const MODEL = valueReader<FunctionInvocationContext>('model', ({ model }) => model?.name);
const RESULT = valueReader<PromptRenderContext>('result', ({ result }) => result?.value);
const PROMPT = valueReader<PromptRenderContext>(
  'prompt',
  ({ renderedPrompt }) => renderedPrompt || undefined,
);
const RESPONSE = valueReader<ChatCompletionContext>(
  'response',
  ({ response }) => response && describeMessage(response.message),
);
const REQUEST: Reader = {
  change: 'request',
  read({ request }: ChatCompletionContext, _last, keepsContent) {
    const { messages, tools, settings, toolChoice, output } = request;
    return [...messages, ...tools, Snapshot.of({ settings, toolChoice, output }, keepsContent)];
  },
};

export const READERS: Record<Stage, Record<'inputs' | 'outputs', readonly Reader[]>> = {
  'function-invocation': { inputs: [ARGUMENTS, MODEL], outputs: [RESULT] },
  'prompt-render': { inputs: [ARGUMENTS, RESULT], outputs: [PROMPT, RESULT] },
  'auto-function-invocation': { inputs: [ARGUMENTS], outputs: [RESULT] },
  'chat-completion': { inputs: [MODEL, REQUEST], outputs: [RESPONSE] },
};

/** Records the inputs or the outputs of one context, each time that a filter may have changed them. */
export class FacetRecorder {
  readonly #context: AnyContext;
  readonly #readers: readonly Reader[];
  readonly #keepsContent: boolean;
  #last: Facets = [];

  constructor(context: AnyContext, readers: readonly Reader[], keepsContent: boolean) {
    this.#context = context;
    this.#readers = readers;
    this.#keepsContent = keepsContent;
  }

  /** The same array for as long as nothing changes, so that most comparisons cost nothing. */
  take(): Facets {
    for (let at = 0; at < this.#readers.length; at++) {
      const last = this.#last[at];
      const facet = (this.#readers[at] as Reader).read(this.#context, last, this.#keepsContent);
      if (facet === last) continue;
      const changed = this.#last.slice();
      changed[at] = facet;
      this.#last = changed;
    }
    return this.#last;
  }

  /** What differs in `after`, both from `before` and from `alsoFrom`. Its sides are empty without content. */
  changes(before: Facets, after: Facets, alsoFrom = before): ChangeDetail[] {
    return this.#readers.flatMap(({ change }, at) => {
      const [was, is] = [before[at], after[at]];
      if (!differs(was, is) || !differs(alsoFrom[at], is)) return [];
      if (!this.#keepsContent) return { label: change, before: '', after: '' };
      return { label: change, before: sideOf(was, is), after: sideOf(is, was) };
    });
  }

  details(facets: Facets): Detail[] {
    return this.#readers.flatMap(({ change }, at) => {
      const facet = facets[at];
      return facet instanceof Snapshot ? { label: change, value: facet.content } : [];
    });
  }
}

/** What a stage was given. A tool's invocation and a render repeat the stage around them. */
export function detailsAtEntry(context: AnyContext): Detail[] {
  if (context.stage === 'chat-completion') {
    const last = context.request.messages.at(-1);
    return last ? [{ label: 'last message', value: describeMessage(last) }] : [];
  }
  const isTool = context.stage === 'function-invocation' && context.toolCall;
  if (context.stage === 'prompt-render' || isTool) return [];
  return [{ label: 'arguments', value: copyOf(context.arguments) }];
}

function describePart(part: ContentPart): string {
  if (part.type === 'text') return part.text;
  if (part.type === 'image') return '[image]';
  return `[file: ${[part.filename, part.mediaType].filter(Boolean).join(', ')}]`;
}

function describeMessage({ content, toolCalls = [] }: ChatMessage): string {
  const parts = typeof content === 'string' ? [content] : content.map(describePart);
  const calls = toolCalls.map((call) => `${call.name}(${asText(call.arguments)})`);
  return [...parts, ...calls].filter(Boolean).join('\n');
}

const toSnapshot = (item: unknown): Snapshot =>
  item instanceof Snapshot ? item : Snapshot.of(item, false);

const isSame = (a: unknown, b: unknown): boolean => a === b || toSnapshot(a).equals(toSnapshot(b));

function differs(a: Facet, b: Facet): boolean {
  if (!Array.isArray(a) || !Array.isArray(b)) return !isSame(a, b);
  return a.length !== b.length || a.some((item, index) => !isSame(item, b[index]));
}

function describeItem(item: RequestFacet[number]): string | undefined {
  if (item instanceof Snapshot) return JSON.stringify(item.content);
  if (!('role' in item)) return `offered: ${item.name}`;
  return `${item.role}: ${asText(copyOf(describeMessage(item)))}`;
}

/** One side of a change. Of a request, that is what the other side does not have. */
function sideOf(facet: Facet, other: Facet): unknown {
  if (!facet || facet instanceof Snapshot) return facet?.content ?? '';
  const others = other as RequestFacet;
  const shared = new Set(others);
  if (isSame(facet.at(-1), others.at(-1))) shared.add(facet.at(-1) as Snapshot);
  const own = facet.filter((item) => !shared.has(item));
  return own.map(describeItem).join('\n');
}
