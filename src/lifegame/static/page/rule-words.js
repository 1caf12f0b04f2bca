// A rule in plain sentences, for a reader who is new to Life.

/** @import { Rule } from "./types.js" */

const LIFELIKE = /^B([0-8]*)\/S([0-8]*)$/;

/** @param {Rule} rule */
export function ruleInWords(rule) {
  const counts = LIFELIKE.exec(rule.spelling);
  return (counts ? lifelikeSentences(counts[1], counts[2]) : generalSentences(rule)).join(" ");
}

/** @param {string} birth @param {string} survival The counts of neighbours, as digits. */
function lifelikeSentences(birth, survival) {
  const born = birth ? `a dead cell comes alive if it has ${neighbours(birth)}` : "no cell is born";
  const survives = survival
    ? `a live cell stays alive if it has ${neighbours(survival)}`
    : "no live cell stays alive";
  return [
    "Each square is a cell, alive or dead, and its neighbours are the 8 cells round it.",
    `In each generation, ${born}, and ${survives}.`,
    "Every other cell dies or stays dead.",
  ];
}

/** For example, "2 or 3 live neighbours". @param {string} digits */
function neighbours(digits) {
  const others = [...digits.slice(0, -1)].join(", ");
  const counts = others ? `${others} or ${digits.at(-1)}` : `exactly ${digits}`;
  return `${counts} live neighbour${digits === "1" ? "" : "s"}`;
}

/** @param {Rule} rule */
function generalSentences({ name, states, has_diagram, description }) {
  const kinds = states === 2 ? "alive or dead" : `in one of ${states} states`;
  return [
    has_diagram
      ? `The world is one row of cells, each ${kinds}, drawn under the rows that came before it.`
      : `Each cell is ${kinds}.`,
    "In each generation, the rule gives every cell its next state, from the cells near it and its own state.",
    ...(description ? [`The rule is ${name} (${description}).`] : []),
  ];
}
