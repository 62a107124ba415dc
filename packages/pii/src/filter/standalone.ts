import {
  ChatHistory,
  checkOptions,
  finishSteps,
  invalidOption,
  KernelError,
  optionRule,
  runSteps,
  type Steps,
} from 'kernel-filters';
import { Restorer } from './answer/restorer.js';
import { SentValues } from './answer/sent-values.js';
import { Spellings } from './answer/spellings.js';
import { Scanner } from './find/scanner.js';
import { isJson } from './json-reader.js';
import { Ledger } from './ledger/ledger.js';
import { compileRules, MASK_OPTIONS, type MaskOptions } from './options.js';
import type { MaskedText } from './request/replacement.js';
import { TextMasker } from './request/text-masker.js';

/** The options of `piiFilter` that need no kernel. There is no `state`, so `values` are lists. */
export interface MaskerOptions extends MaskOptions {
  readonly values?: Readonly<Record<string, readonly (string | null | undefined)[]>>;
}

/** Masks texts that belong together, and keeps their values in memory for as long as it lives. */
export interface PiiMasker {
  /** Throws if there are `detectors`, which may be async. */
  mask(text: string): string;
  /** Also asks the `detectors`, and lets other work run while it reads a long text. */
  maskAsync(text: string, options?: { readonly signal?: AbortSignal }): Promise<string>;
  /** Puts back the values of all the texts that it has masked, as `piiFilter` does in an answer. */
  restore(text: string): string;
}

const OPTIONS = { ...MASK_OPTIONS, values: optionRule.recordOf(optionRule.array) };
const DEFAULTS: MaskerOptions = {};

function checkText(text: unknown, method: string): void {
  if (typeof text === 'string') return;
  throw new KernelError('invalid-arguments', `${method}() takes a string.`);
}

function scannerFor(owner: string, options: MaskerOptions): Scanner {
  checkOptions(owner, options, OPTIONS);
  return new Scanner(compileRules(options, owner));
}

function* maskWith(masker: TextMasker, text: string, signal?: AbortSignal): Steps<MaskedText> {
  if (!signal && masker.scanner.rules.detectors.length > 0) {
    throw invalidOption('With "detectors", mask through piiMasker(options).maskAsync(text).');
  }
  return yield* masker.mask(yield* masker.read({ text, place: 'request' }, signal));
}

const newMasker = (scanner: Scanner): TextMasker =>
  new TextMasker(scanner, Ledger.of(new ChatHistory()));

let defaultScanner: Scanner | undefined;

/**
 * Masks one text for good, as for a log. It keeps nothing, so each text counts from 1.
 *
 * @example maskPii('Mail ann@example.com'); // 'Mail <EMAIL_1>'
 */
export function maskPii(text: string, options?: MaskerOptions): string {
  checkText(text, 'maskPii');
  defaultScanner ??= scannerFor('maskPii', DEFAULTS);
  const scanner = options === undefined ? defaultScanner : scannerFor('maskPii', options);
  return finishSteps(maskWith(newMasker(scanner), text)).sent;
}

/**
 * Masks and restores without a kernel. Make one for each conversation or document.
 *
 * @example const masker = piiMasker(); masker.restore(await translate(masker.mask(letter)));
 */
export function piiMasker(options: MaskerOptions = DEFAULTS): PiiMasker {
  const scanner = scannerFor('piiMasker', options);
  const masker = newMasker(scanner);
  const sentTexts: string[] = [];
  const values = new SentValues(new Spellings(scanner.rules), masker.ledger, () => sentTexts);

  function* mask(text: string, signal?: AbortSignal): Steps<string> {
    checkText(text, 'mask');
    const masked = yield* maskWith(masker, text, signal);
    yield* values.add(masked, false);
    if (masked.sent.includes('_')) sentTexts.push(masked.sent);
    return masked.sent;
  }

  return {
    mask: (text) => finishSteps(mask(text)),
    maskAsync: async (text, { signal = new AbortController().signal } = {}) =>
      runSteps(mask(text, signal), { signal }),
    restore(text) {
      checkText(text, 'restore');
      return new Restorer(values, { isJson: isJson(text) }).flush(text);
    },
  };
}
