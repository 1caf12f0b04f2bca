// RLE's symbols for states: b and o if there are two, and otherwise ".", A to X, pA to pX, qA and so on.

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWX";
const PREFIXES = ["", ..."pqrstuvwxy"];

/** @param {string | undefined} prefix @param {string} letter */
export function stateOf(prefix, letter) {
  if (letter === "b" || letter === ".") return 0;
  if (letter === "o") return 1;
  if (!LETTERS.includes(letter)) throw new Error(`"${letter}" has no meaning in RLE`);
  return LETTERS.length * PREFIXES.indexOf(prefix ?? "") + LETTERS.indexOf(letter) + 1;
}

/** @param {number} state @param {number} states How many the rule has. */
export function symbolOf(state, states) {
  if (states === 2) return state ? "o" : "b";
  if (!state) return ".";
  return PREFIXES[Math.floor((state - 1) / LETTERS.length)] + LETTERS[(state - 1) % LETTERS.length];
}
