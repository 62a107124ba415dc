const CHECKED_DEPTH = 2;

/** Reaches a list's tools and their schemas. */
function isImmutable(value: unknown, depth = CHECKED_DEPTH): boolean {
  if (typeof value !== 'object' || value === null) return true;
  if (!Object.isFrozen(value)) return false;
  return depth === 0 || Object.values(value).every((item) => isImmutable(item, depth - 1));
}

/** Every request resends the tools, so the wire form of what cannot change is kept beside it. */
export function encodeOnce<Value extends object, Encoded>(
  encode: (value: Value) => Encoded,
): (value: Value) => Encoded {
  const cache = new WeakMap<Value, Encoded>();
  return (value) => {
    let encoded = cache.get(value);
    if (encoded === undefined) {
      encoded = encode(value);
      if (isImmutable(value)) cache.set(value, encoded);
    }
    return encoded;
  };
}
