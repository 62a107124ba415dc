/** A replacer. A schema may turn arguments into values that JSON would flatten to `{}`. */
export function spellOut(_key: string, value: unknown): unknown {
  if (value instanceof Map) return { $map: [...value] };
  if (value instanceof Set) return { $set: [...value] };
  return value instanceof RegExp ? { $regexp: String(value) } : value;
}
