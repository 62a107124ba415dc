import { isDeepStrictEqual } from 'node:util';
import { type Arguments, type KernelFunction, toJsonData } from 'kernel-filters';
import { type Accepted, listOf, type ToolLabel } from '../labels.js';
import { declaredFields } from '../schema-fields.js';

interface Argument {
  /** Its dotted path. It has only names from the schema, so it is safe to show. */
  readonly argument: string;
  readonly accepts: readonly Accepted[];
}

/** One value somewhere in a call's arguments. */
export interface ArgumentValue extends Argument {
  /** The full name of the function. */
  readonly tool: string;
  /** `''` for a boolean, for anything empty, and for the schema's own default. */
  readonly text: string;
  /** It is the name of a field in an open object, which needs no source and is none. */
  readonly isFieldName: boolean;
}

const FIELD_NAME = /^[a-z][a-z_-]{0,39}$/i;

const isScalar = (data: unknown): data is string | number =>
  typeof data === 'string' || typeof data === 'number';

const isEmpty = (data: unknown): boolean =>
  typeof data !== 'object' || data === null || Object.keys(data).length === 0;

/** Nothing if the arguments have no JSON form. */
export function argumentValues(
  args: Arguments,
  { fn, label }: { readonly fn: KernelFunction; readonly label: ToolLabel },
): ArgumentValue[] | undefined {
  const declared = declaredFields(fn.jsonSchema);
  const labelled = label.accepts ?? {};
  const values: ArgumentValue[] = [];

  function add({ argument, accepts }: Argument, text: string, isFieldName = false): void {
    values.push({ tool: fn.fullName, argument, accepts, text, isFieldName });
  }

  function visit(data: unknown, place: Argument): void {
    if (isScalar(data)) add(place, String(data));
    else if (isEmpty(data)) add(place, '');
    else if (Array.isArray(data)) for (const item of data) visit(item, place);
    else for (const [key, item] of Object.entries(data as object)) visitField(key, item, place);
  }

  function visitField(key: string, data: unknown, outer: Argument): void {
    if (data === undefined) return;
    const argument = outer.argument ? `${outer.argument}.${key}` : key;
    const accepted = Object.hasOwn(labelled, argument) ? labelled[argument] : undefined;
    const defaults = declared.get(key);
    if (accepted === undefined && !defaults) return visitOpenField(key, data, outer);
    const accepts = accepted === undefined ? outer.accepts : listOf(accepted);
    const isDefault = defaults?.some((value) => isDeepStrictEqual(value, data));
    visit(isDefault ? null : data, { argument, accepts });
  }

  /** A key of the model's own choice can be a destination, as in `{ "eve@evil.example": "edit" }`. */
  function visitOpenField(key: string, data: unknown, outer: Argument): void {
    const place = { argument: outer.argument || '*', accepts: outer.accepts };
    const hasValue = isScalar(data) ? data !== '' : !isEmpty(data);
    add(place, key, hasValue && FIELD_NAME.test(key));
    visit(data, place);
  }

  try {
    visit(toJsonData(args), { argument: '', accepts: [] });
    return values;
  } catch (error) {
    if (error instanceof TypeError) return undefined;
    throw error;
  }
}
