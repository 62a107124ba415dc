import {
  checkOptions,
  type FunctionSelector,
  invalidOption,
  type KernelState,
  type OptionRule,
  optionRule,
  selectFunctions,
} from 'kernel-filters';
import { fold } from '../detect/fold.js';
import { PII_TYPES, type PiiSpan } from '../span.js';
import { TYPE_NAME } from './placeholder.js';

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

export interface RevealEntry {
  /** A tool's full name, in which `*` is any run of characters. */
  readonly name: string;
  /** The default is every type. */
  readonly types?: readonly string[];
  /** Also puts values into URLs that the model composed, whatever host they point to. */
  readonly inUrls?: boolean;
  /** The name may match no tool. */
  readonly optional?: boolean;
}

/** What to find and what to do with it. */
export interface MaskOptions<State = KernelState> {
  /** By type. The default is `mask`, and for `SECRET` `redact`. */
  readonly actions?: Readonly<Record<string, PiiAction>>;
  /** By type: the JSON keys and table columns whose values are of that type. */
  readonly fields?: Readonly<Record<string, string | readonly string[]>>;
  /** More types, or more forms of a type. */
  readonly patterns?: Readonly<Record<string, RegExp | readonly RegExp[]>>;
  /** By type, such as `{ PERSON: (state) => [state.customerName] }`. */
  readonly values?: Readonly<Record<string, KnownValues<State>>>;
  readonly detectors?: readonly PiiDetector[];
  /** Values that are sent as they are. A pattern must match the whole value. */
  readonly allow?: readonly (string | RegExp)[];
}

export interface PiiOptions<State = KernelState> extends MaskOptions<State> {
  /** The tools that get real values. A call that would give any other a placeholder is blocked. */
  readonly revealTo?: readonly (string | RevealEntry)[];
  /** Sends what cannot be scanned: images, and files that are not text. */
  readonly allowImages?: boolean;
  /** Also hides values that the model writes itself. */
  readonly maskOutput?: boolean;
  /** A secret key for the hashes in `history.metadata`. New conversations use the first of several. */
  readonly secret?: string | readonly string[];
}

export interface RevealRule extends Omit<RevealEntry, 'name' | 'optional'> {
  readonly tools: FunctionSelector;
}

/** The options, checked and compiled. */
export interface Rules {
  readonly revealTo: readonly RevealRule[];
  /** Has every type. */
  readonly actions: ReadonlyMap<string, PiiAction>;
  /** From a key, as `fieldName` spells it, to its type. */
  readonly fields: ReadonlyMap<string, string>;
  readonly patterns: readonly (readonly [type: string, pattern: RegExp])[];
  readonly values: readonly (readonly [type: string, values: KnownValues])[];
  readonly detectors: readonly PiiDetector[];
  readonly isAllowed: ((value: string) => boolean) | undefined;
  readonly allowImages: boolean;
  readonly maskOutput: boolean;
  readonly secrets: readonly string[];
}

const MIN_SECRET_BYTES = 16;
const { anyOf, arrayOf, boolean, defined, name, oneOf, recordOf, required, shape, where } =
  optionRule;

const isPattern = (value: unknown): value is RegExp =>
  Object.prototype.toString.call(value) === '[object RegExp]';

export const isForGood = (action?: PiiAction): boolean => action === 'redact' || action === 'block';

export const isValueList = (list: unknown): boolean =>
  Array.isArray(list) && list.every((value) => value == null || typeof value === 'string');

/** `customerName`, `customer_name` and "Customer Name" are one field. */
export const fieldName = (key: string): string =>
  key
    .normalize()
    .toLowerCase()
    .replace(/[\s_*`"-]/g, '');

const pattern = where('a RegExp', isPattern);
const secret = where(
  `a string of at least ${MIN_SECRET_BYTES} bytes`,
  (value) => typeof value === 'string' && Buffer.byteLength(value) >= MIN_SECRET_BYTES,
);
const listOf = (item: OptionRule): OptionRule => ({
  ...arrayOf(item),
  expected: `an array that is not empty, each item of which is ${item.expected}`,
  test: (list) => Array.isArray(list) && list.length > 0,
});

export const MASK_OPTIONS = {
  actions: recordOf(
    where('one of mask, redact, block, ignore', oneOf('mask', 'redact', 'block', 'ignore').test),
  ),
  fields: recordOf(anyOf(name, arrayOf(name))),
  patterns: recordOf(anyOf(pattern, arrayOf(pattern))),
  values: recordOf(anyOf(where('an array of strings', isValueList), optionRule.function)),
  detectors: arrayOf(
    where('{ types, detect }', (given) => {
      const { types, detect } = (given ?? {}) as Partial<Record<keyof PiiDetector, unknown>>;
      return Array.isArray(types) && typeof detect === 'function';
    }),
  ),
  allow: arrayOf(anyOf(optionRule.string, pattern)),
};

const OPTIONS = {
  ...MASK_OPTIONS,
  revealTo: arrayOf(
    anyOf(
      name,
      shape({
        name: required(name),
        types: defined(listOf(name)),
        inUrls: boolean,
        optional: boolean,
      }),
    ),
  ),
  allowImages: boolean,
  maskOutput: boolean,
  secret: defined(anyOf(secret, listOf(secret))),
};

function checkTypes(named: readonly string[], option: string, actions: Rules['actions']): void {
  const typo = named.find((type) => !actions.has(type));
  if (!typo) return;
  const types = [...actions.keys()].join(', ');
  throw invalidOption(`"${typo}" in "${option}" is no type. Types: ${types}.`);
}

function actionsFor(types: readonly string[], given: PiiOptions['actions'] = {}): Rules['actions'] {
  const isName = new RegExp(`^${TYPE_NAME}$`);
  if (!types.every((type) => isName.test(type))) {
    throw invalidOption(
      'Name a type in capitals, digits and "_", at most 40, such as EMPLOYEE_ID.',
    );
  }
  const actions = new Map(types.map((t) => [t, given[t] ?? (t === 'SECRET' ? 'redact' : 'mask')]));
  checkTypes(Object.keys(given), 'actions', actions);
  if (given.SECRET === 'mask') {
    throw invalidOption('Secrets are never restored. Give SECRET redact, block or ignore.');
  }
  return actions;
}

function revealRule(entry: string | RevealEntry, actions: Rules['actions']): RevealRule {
  const given: RevealEntry = typeof entry === 'string' ? { name: entry } : entry;
  const { types, inUrls, ...tool } = given;
  checkTypes(types ?? [], 'revealTo', actions);
  const lost = types?.find((type) => isForGood(actions.get(type)));
  if (lost) {
    throw invalidOption(`No tool in "revealTo" can get ${lost}, since it is masked for good.`);
  }
  return { tools: selectFunctions([tool], 'the "revealTo" of piiFilter'), types, inUrls };
}

function allowList(allow: readonly (string | RegExp)[]): Rules['isAllowed'] {
  if (allow.length === 0) return undefined;
  const values = new Set(allow.flatMap((v) => (isPattern(v) ? [] : fold(v).text.toLowerCase())));
  const patterns = allow
    .filter(isPattern)
    .map(({ source, flags }) => new RegExp(`^(?:${source})$`, flags.replace(/[gym]/g, '')));
  return (written) => {
    const { text } = fold(written);
    return values.has(text.toLowerCase()) || patterns.some((allowed) => allowed.test(text));
  };
}

/** `{ A: [x, y] }` as `[['A', x], ['A', y]]`. */
const pairsOf = <Item>(
  byType: Readonly<Record<string, Item | readonly Item[]>>,
): [string, Item][] =>
  Object.entries(byType).flatMap(([type, given]) =>
    ([given].flat() as Item[]).map((item): [string, Item] => [type, item]),
  );

function fieldTypes(fields: NonNullable<MaskOptions['fields']>): Rules['fields'] {
  const types = new Map<string, string>();
  for (const [type, key] of pairsOf<string>(fields)) {
    const other = types.get(fieldName(key)) ?? type;
    if (other !== type) throw invalidOption(`"${key}" in "fields" is both ${other} and ${type}.`);
    types.set(fieldName(key), type);
  }
  return types;
}

const asGlobal = ({ source, flags }: RegExp): RegExp =>
  new RegExp(source, `${flags.replace(/[gy]/g, '')}g`);

export function compileRules(options: PiiOptions, owner = 'piiFilter'): Rules {
  checkOptions(owner, options, OPTIONS);
  const { fields = {}, patterns = {}, values = {}, detectors = [], revealTo = [] } = options;
  const ownTypes = [
    ...[values, fields, patterns].flatMap((byType) => Object.keys(byType)),
    ...detectors.flatMap(({ types }) => types),
  ];
  const actions = actionsFor([...PII_TYPES, ...ownTypes], options.actions);
  return {
    revealTo: revealTo.map((entry) => revealRule(entry, actions)),
    actions,
    fields: fieldTypes(fields),
    patterns: pairsOf<RegExp>(patterns).map(([type, given]) => [type, asGlobal(given)]),
    values: Object.entries(values),
    detectors: [...detectors],
    isAllowed: allowList(options.allow ?? []),
    allowImages: options.allowImages ?? false,
    maskOutput: options.maskOutput ?? false,
    secrets: [options.secret ?? []].flat(),
  };
}
