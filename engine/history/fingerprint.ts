/** Secret, so that nobody can write two lines that share a fingerprint. No view depends on it. */
const [LOW_SEED, HIGH_SEED] = crypto.getRandomValues(new Int32Array(2));
/** Large odd multipliers, from MurmurHash3. */
const LOW_FACTOR = 0x85ebca6b, HIGH_FACTOR = 0xc2b2ae35;

/**
 * A whole number of 53 bits that stands for a line, so that an index need not keep the text alive.
 * Two lines share one once in 10^15 comparisons.
 */
export function fingerprint(text: string): number {
  let low = LOW_SEED, high = HIGH_SEED;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    low = Math.imul(low ^ code, LOW_FACTOR);
    high = Math.imul(high ^ code, HIGH_FACTOR);
    low ^= low >>> 15;
    high ^= high >>> 13;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}
