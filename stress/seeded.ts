/** Numbers from 0 to 1 that repeat for the same seed (Park and Miller's generator). */
export function seeded(seed: number): () => number {
  const modulus = 2 ** 31 - 1;
  let state = (Math.abs(seed) % (modulus - 1)) + 1;
  return () => (state = (state * 48271) % modulus) / modulus;
}
