import {
  checkOptions,
  type FunctionPattern,
  type FunctionSelector,
  invalidOption,
  isRecord,
  type KernelState,
  optionRule,
  selectFunctions,
} from 'kernel-filters';
import { fold } from '../detect/fold.js';
import { PII_TYPES, type PiiSpan } from '../span.js';

/** `mask` is undone for the caller, `redact` is for good, `block` ends the run, `ignore` sends it. */
export type PiiAction = 'mask' | 'redact' | 'block' | 'ignore';

export interface PiiDetector {
  /** Every type that it may report. */
  readonly types: readonly string[];
  /** If it throws, the request is not sent. */
  detect(
    text: string,
    options: { readonly signal: AbortSignal },
  ): readonly PiiSpan[] | Promise<readonly PiiSpan[]>;
}

/** Values to find as whole words, in any letter case. An absent value is skipped. */
export type KnownValues<State = KernelState> =
  | readonly (string | null | undefined)[]
  | ((state: State) => readonly (string | null | undefined)[]);

export interface PiiOptions<State = KernelState> {
  /** The tools that get real values. A call that would give any other a placeholder is blocked. */
  readonly revealTo?: readonly FunctionPattern[];
  /** By type. The default is `mask`, and for `SECRET` `redact`. */
  readonly actions?: Readonly<Record<string, PiiAction>>;
  /** More types, or more forms of a type. */
  readonly patterns?: Readonly<Record<string, RegExp | readonly RegExp[]>>;
  /** By type, such as `{ PERSON: (state) => [state.customerName] }`. */
  readonly values?: Readonly<Record<string, KnownValues<State>>>;
  readonly detectors?: readonly PiiDetector[];
  /** Values that are sent as they are. A pattern must match the whole value. */
  readonly allow?: readonly (string | RegExp)[];
  /** Sends images, which cannot be scanned. */
  readonly allowImages?: boolean;
  /** Also hides values that the model writes itself. */
  readonly maskOutput?: boolean;
}

/** The options, checked and compiled. */
export interface Rules {
  readonly revealTo: FunctionSelector;
  /** Has every type. */
  readonly actions: ReadonlyMap<string, PiiAction>;
  readonly patterns: readonly (readonly [type: string, pattern: RegExp])[];
  readonly values: readonly (readonly [type: string, values: KnownValues])[];
  readonly detectors: readonly PiiDetector[];
  readonly isAllowed: ((value: string) => boolean) | undefined;
  readonly allowImages: boolean;
  readonly maskOutput: boolean;
}

const ACTIONS: readonly unknown[] = ['mask', 'redact', 'block', 'ignore'];
export const TYPE_NAME = '[A-Z][A-Z0-9_]{0,39}';

const isPattern = (value: unknown): value is RegExp =>
  Object.prototype.toString.call(value) === '[object RegExp]';
const listOf = (test: (item: unknown) => boolean) => (value: unknown) =>
  Array.isArray(value) && value.every(test);
const recordOf = (test: (item: unknown) => boolean) => (value: unknown) =>
  isRecord(value) &&
  !(Symbol.iterator in value) &&
  !isPattern(value) &&
  Object.values(value).every(test);

export const isValueList = listOf((value) => value == null || typeof value === 'string');

const OPTIONS = {
  revealTo: optionRule.array,
  actions: {
    expected: `{ TYPE: action }, with the actions ${ACTIONS.join(', ')}`,
    test: recordOf((v) => ACTIONS.includes(v)),
  },
  patterns: { expected: '{ TYPE: /pattern/ }', test: recordOf((v) => [v].flat().every(isPattern)) },
  values: {
    expected: '{ TYPE: strings } or { TYPE: (state) => strings }',
    test: recordOf((v) => typeof v === 'function' || isValueList(v)),
  },
  detectors: {
    expected: 'an array of { types, detect }',
    test: listOf((v) => isRecord(v) && Array.isArray(v.types) && typeof v.detect === 'function'),
  },
  allow: {
    expected: 'an array of strings and patterns',
    test: listOf((v) => typeof v === 'string' || isPattern(v)),
  },
  allowImages: optionRule.boolean,
  maskOutput: optionRule.boolean,
};

function actionsFor(types: readonly string[], given: PiiOptions['actions'] = {}): Rules['actions'] {
  const isName = new RegExp(`^${TYPE_NAME}$`);
  if (!types.every((type) => isName.test(type))) {
    throw invalidOption(
      'Name a type in capitals, digits and "_", at most 40, such as EMPLOYEE_ID.',
    );
  }
  const actions = new Map(types.map((t) => [t, given[t] ?? (t === 'SECRET' ? 'redact' : 'mask')]));
  const typo = Object.keys(given).find((type) => !actions.has(type));
  if (typo) {
    throw invalidOption(
      `"${typo}" in "actions" is no type. Types: ${[...actions.keys()].join(', ')}.`,
    );
  }
  if (given.SECRET === 'mask') {
    throw invalidOption('Secrets are never restored. Give SECRET redact, block or ignore.');
  }
  return actions;
}

function allowList(allow: readonly (string | RegExp)[]): Rules['isAllowed'] {
  if (allow.length === 0) return undefined;
  const values = new Set(allow.flatMap((v) => (isPattern(v) ? [] : fold(v).text.toLowerCase())));
  const patterns = allow
    .filter(isPattern)
    .map(({ source, flags }) => new RegExp(`^(?:${source})$`, flags.replace(/[gym]/g, '')));
  return (written) => {
    const { text } = fold(written);
    return values.has(text.toLowerCase()) || patterns.some((pattern) => pattern.test(text));
  };
}

export function compileRules(options: PiiOptions): Rules {
  checkOptions('piiFilter', options, OPTIONS);
  const { patterns = {}, values = {}, detectors = [] } = options;
  const ownTypes = [
    ...Object.keys(values),
    ...Object.keys(patterns),
    ...detectors.flatMap((d) => d.types),
  ];
  return {
    revealTo: selectFunctions(options.revealTo ?? [], 'the "revealTo" of piiFilter'),
    actions: actionsFor([...PII_TYPES, ...ownTypes], options.actions),
    patterns: Object.entries(patterns).flatMap(([type, given]) =>
      [given]
        .flat()
        .map(
          ({ source, flags }) =>
            [type, new RegExp(source, `${flags.replace(/[gy]/g, '')}g`)] as const,
        ),
    ),
    values: Object.entries(values),
    detectors: [...detectors],
    isAllowed: allowList(options.allow ?? []),
    allowImages: options.allowImages ?? false,
    maskOutput: options.maskOutput ?? false,
  };
}
