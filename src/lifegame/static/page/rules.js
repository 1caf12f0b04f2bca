// The rules that a reader can name: the page's own, and any that is Life-like.

/** @import { Rule, Settings } from "./types.js" */

const COUNTS = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const SPELLINGS = [
  /^b(?<birth>[0-8]*)[/_]?s(?<survival>[0-8]*)$/,
  /^s(?<survival>[0-8]*)[/_]?b(?<birth>[0-8]*)$/,
  /^(?<survival>[0-8]*)\/(?<birth>[0-8]*)$/,
];

/** The rule with this name or spelling. Throws if the page has none. @param {string} text @param {Settings} settings @returns {Rule} */
export function ruleNamed(text, { rule: own, lifelike, named_rules }) {
  const isTyped = (/** @type {string} */ name) => plain(name) === plain(text);
  if (isTyped(own.name) || isTyped(own.spelling)) return own;
  const typed = plain(named_rules.find(({ name }) => isTyped(name))?.spelling ?? text);
  const parts = SPELLINGS.map((form) => form.exec(typed)?.groups).find(Boolean);
  if (!parts) {
    const spelling =
      own.spelling.length > 40 || own.spelling === own.name ? "" : ` (${own.spelling})`;
    const others = `${own.name}${spelling} and Life-like rules, such as B36/S23`;
    throw new Error(
      `this page cannot run the rule "${text.trim().slice(0, 40)}": it runs ${others}`,
    );
  }
  const [birth, survival] = [parts.birth, parts.survival].map((digits) =>
    COUNTS.filter((count) => digits.includes(`${count}`)),
  );
  const spelling = `B${birth.join("")}/S${survival.join("")}`;
  if (spelling === own.spelling) return own;
  const name = named_rules.find((each) => each.spelling === spelling)?.name ?? spelling;
  const bits = [birth, survival].flatMap((counts) => COUNTS.map((n) => counts.includes(n)));
  return { ...lifelike, name, spelling, bits, fills_space: bits[0] };
}

/**
 * The bits to apply on the plane, from even and from odd generations. Endless live space cannot be
 * stored, so a generation in which space is alive is stored inverted, as `Dynamics.schedule` says.
 * @param {boolean[]} bits
 */
export function bitsOnPlane(bits) {
  const invertedAfter = (/** @type {boolean[]} */ rule) => rule.map((bit) => !bit);
  const invertedBefore = bits.toReversed();
  if (!bits[0]) return [bits, bits];
  if (!bits.at(-1)) return [invertedAfter(bits), invertedBefore];
  return [invertedAfter(invertedBefore), invertedAfter(invertedBefore)];
}

/** @param {string} text */
function plain(text) {
  return text.toLowerCase().replace(/\s/g, "");
}
