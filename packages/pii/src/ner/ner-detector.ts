import { checkOptions, optionRule } from 'kernel-filters';
import type { PiiDetector } from '../filter/options.js';
import type { PiiSpan } from '../span.js';
import {
  type LabelledToken,
  loadClassifier,
  type TokenClassifier,
  unavailable,
} from './classifier.js';
import { type Word, windowsOf } from './windows.js';

export interface NerOptions {
  /** A model's name on the Hugging Face Hub, a folder, or a pipeline that you made. */
  readonly model?: string | TokenClassifier;
  /** For `pipeline()`, such as `{ dtype: 'q8' }`. */
  readonly modelOptions?: Readonly<Record<string, unknown>>;
  /** From the model's labels, without `B-` or `I-`, to types. Other labels are left alone. */
  readonly labels?: Readonly<Record<string, string>>;
  /** The least confidence in a word, from 0 to 1. Default 0.5. */
  readonly minScore?: number;
}

export interface NerDetector extends PiiDetector {
  detect(text: string, options?: { readonly signal?: AbortSignal }): Promise<PiiSpan[]>;
  /** Loads the model now, rather than during the first request. */
  load(): Promise<void>;
}

const { object, recordOf, string, where } = optionRule;
const OPTIONS = {
  model: where(
    'a name, a folder or a pipeline',
    (value) => typeof value === 'string' || (typeof value === 'function' && 'tokenizer' in value),
  ),
  modelOptions: object,
  labels: recordOf(string),
  minScore: where('a number from 0 to 1', (n) => typeof n === 'number' && n >= 0 && n <= 1),
};

const tagOf = (entity: string): string => entity.replace(/^[BIES]-/, '');

/** What may stand inside a name, as in "J. R. O'Neil-Smith". */
const INSIDE_NAME = /^[ '.-]?$/;

function joinWords(text: string, words: ReadonlyMap<Word, string>): PiiSpan[] {
  const spans: PiiSpan[] = [];
  for (const [{ start, end }, type] of [...words].sort(([a], [b]) => a.start - b.start)) {
    const last = spans.at(-1);
    const gap = last?.type === type ? text.slice(last.end, start) : '\n';
    const isInitial = last && !/\p{L}{3}$/u.test(text.slice(Math.max(0, last.end - 3), last.end));
    if (last && (INSIDE_NAME.test(gap) || (gap === '. ' && isInitial))) {
      spans[spans.length - 1] = { ...last, end };
    } else {
      spans.push({ type, start, end });
    }
  }
  return spans;
}

/**
 * Finds names and places with a model that runs in this process. It needs `@huggingface/transformers`.
 *
 * @example kernel.filters.push(piiFilter({ detectors: [nerDetector()] }));
 */
export function nerDetector(options: NerOptions = {}): NerDetector {
  checkOptions('nerDetector', options, OPTIONS);
  const { model = 'Xenova/bert-base-NER', modelOptions = {}, minScore = 0.5 } = options;
  const labels = new Map(Object.entries(options.labels ?? { PER: 'PERSON', LOC: 'LOCATION' }));
  let loading: Promise<TokenClassifier> | undefined;

  /** A label that the model lacks would find nothing, in silence. */
  async function open(): Promise<TokenClassifier> {
    const classifier =
      typeof model === 'string' ? await loadClassifier(model, modelOptions) : model;
    const { id2label = {} } = classifier.model.config as { id2label?: Record<string, string> };
    const known = new Set(Object.values(id2label).map(tagOf));
    const missing = [...labels.keys()].find((label) => !known.has(label));
    if (!missing) return classifier;
    throw unavailable(
      `has a model without the label "${missing}". Set "labels" from: ${[...known].join(', ')}.`,
    );
  }

  /** A failed download is tried again at the next request. */
  const ready = (): Promise<TokenClassifier> =>
    (loading ??= open().catch((error: unknown) => {
      loading = undefined;
      throw error;
    }));

  const detect: NerDetector['detect'] = async (text, { signal } = {}) => {
    const classify = await ready();
    const countTokens = (word: string): number =>
      classify.tokenizer.encode(word, { add_special_tokens: false }).length;
    const found = new Map<Word, string>();
    for (const words of windowsOf(text, countTokens)) {
      signal?.throwIfAborted();
      // The pipeline gives no offsets, so each token is traced to its word by counting.
      const owners = words.flatMap((word) => Array<Word>(word.tokens).fill(word));
      const tokens = (await classify(words.map((word) => word.text).join(''))) as LabelledToken[];
      for (const { entity, score, index } of tokens) {
        const word = owners[index - 1];
        const type = labels.get(tagOf(entity));
        if (!word || !type || score < minScore || found.has(word)) continue;
        if (/[\p{L}\p{N}]/u.test(word.text)) found.set(word, type);
      }
    }
    return joinWords(text, found);
  };

  return {
    types: [...new Set(labels.values())],
    detect,
    async load() {
      await ready();
    },
  };
}
