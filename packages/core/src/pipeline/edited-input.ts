import { isPlain, isSameData } from '../data/json.js';
import { textIfAny } from '../data/value-text.js';

/** Where each item stood before an edit that may have removed or reordered some. A changed one keeps its index. */
function earlierPlaces(edited: readonly unknown[], earlier: readonly unknown[]): number[] {
  let places: Map<string | undefined, number> | undefined;
  return edited.map((item, index) => {
    if (isSameData(item, earlier[index])) return index;
    places ??= new Map(earlier.map((other, at) => [textIfAny(other), at]));
    const at = places.get(textIfAny(item));
    return at !== undefined && isSameData(item, earlier[at]) ? at : index;
  });
}

/**
 * The schema's input for edited arguments. A schema may convert, say dollars to cents, so a value
 * that is still the schema's `output` goes back to its `input`, and is not converted twice.
 */
export function toInput(edited: unknown, output: unknown, input: unknown): unknown {
  if (isSameData(edited, output)) return input;
  if (Array.isArray(edited) && Array.isArray(output) && Array.isArray(input)) {
    return earlierPlaces(edited, output).map((at, i) => toInput(edited[i], output[at], input[at]));
  }
  if (!isPlain(edited) || !isPlain(output) || !isPlain(input)) return edited;
  const entries = Object.keys(edited).map((key) => [
    key,
    toInput(edited[key], output[key], input[key]),
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/**
 * Keeps what the schema chose the first time, such as a random id. Such a value differs between
 * `first` and `again`, which were both made from one input.
 */
export function keepChoices(
  output: unknown,
  edited: unknown,
  first: unknown,
  again: unknown,
): unknown {
  if (isSameData(first, again)) return output;
  if (
    Array.isArray(output) &&
    Array.isArray(edited) &&
    Array.isArray(first) &&
    Array.isArray(again)
  ) {
    const places = earlierPlaces(edited, first);
    return output.map((item, i) => {
      const at = places[i] ?? i;
      return keepChoices(item, edited[i], first[at], again[at]);
    });
  }
  if (!isPlain(output) || !isPlain(edited) || !isPlain(first) || !isPlain(again)) {
    return isSameData(edited, first) ? edited : output;
  }
  const entries = Object.keys({ ...output, ...first }).map((key) => [
    key,
    keepChoices(output[key], edited[key], first[key], again[key]),
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
