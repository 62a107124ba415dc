import { KernelError } from 'kernel-filters';

/** What we use of a token-classification pipeline of `@huggingface/transformers`. */
export interface TokenClassifier {
  (text: string): Promise<unknown>;
  readonly tokenizer: { encode(text: string, options: { add_special_tokens: false }): number[] };
  readonly model: { readonly config: object };
}

/** A token that the model did not label as outside any entity. */
export interface LabelledToken {
  /** Such as `B-PER`. */
  readonly entity: string;
  readonly score: number;
  /** Counts the start token that the tokenizer adds. */
  readonly index: number;
}

interface Transformers {
  pipeline(task: string, model: string, options: object): Promise<TokenClassifier>;
}

/** In a variable, so that neither TypeScript nor a bundler needs the package. */
const PACKAGE: string = '@huggingface/transformers';

export const unavailable = (problem: string, cause?: unknown): KernelError =>
  new KernelError('ner-unavailable', `nerDetector ${problem}`, { cause });

export async function loadClassifier(model: string, options: object): Promise<TokenClassifier> {
  let transformers: Transformers;
  try {
    transformers = (await import(PACKAGE)) as Transformers;
  } catch (cause) {
    throw unavailable(`could not load its library. Run: npm install ${PACKAGE}`, cause);
  }
  try {
    return await transformers.pipeline('token-classification', model, options);
  } catch (cause) {
    throw unavailable(`could not load the model "${model}": ${(cause as Error).message}`, cause);
  }
}
