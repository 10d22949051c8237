// SHA-256 (FIPS 180-4) of one block. A page on plain HTTP has no `crypto.subtle`.

/** @type {number[]} */
const PRIMES = [];
for (let n = 2; PRIMES.length < 64; n++) if (PRIMES.every((prime) => n % prime)) PRIMES.push(n);

/** @param {number} root */
const fraction = (root) => ((root % 1) * 2 ** 32) | 0;
const INITIAL = PRIMES.slice(0, 8).map(Math.sqrt).map(fraction);
const ROUNDS = PRIMES.map(Math.cbrt).map(fraction);
/** @type {(word: number, bits: number) => number} */
const turn = (word, bits) => (word >>> bits) | (word << (32 - bits));

/** @param {Iterable<number>} words */
export const hex = (words) =>
  Array.from(words, (word) => (word >>> 0).toString(16).padStart(8, "0")).join("");

/** In hex, of at most 55 ASCII characters. @param {string} text */
export function sha256(text) {
  const w = new Int32Array(64);
  for (const [at, letter] of [...`${text}\x80`].entries())
    w[at >> 2] |= letter.charCodeAt(0) << (24 - 8 * (at % 4));
  w[15] = 8 * text.length;
  for (let i = 16; i < 64; i++) {
    const [x, y] = [w[i - 15], w[i - 2]];
    w[i] = w[i - 16] + (turn(x, 7) ^ turn(x, 18) ^ (x >>> 3)) + w[i - 7]
      + (turn(y, 17) ^ turn(y, 19) ^ (y >>> 10));
  }
  const last = ROUNDS.reduce(([a, b, c, d, e, f, g, h], k, i) => {
    const first = h + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g)) + k + w[i];
    const second = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    return [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
  }, INITIAL);
  return hex(last.map((word, i) => word + INITIAL[i]));
}
