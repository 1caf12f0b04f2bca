// Reading plain RLE: a paste, a link, or the page's own pattern.

import { stateOf } from "./rle-symbols.js";
import { ruleNamed } from "./rules.js";
import { extentOf, snapshotOf } from "./world.js";

/** @import { Area, Cells, Rule, Settings, Snapshot } from "./types.js" */

// Runs may follow on the header's own line, as they do when a chat has joined the lines.
const HEADER =
  /^[^#\n]*?\bx\s*=\s*\d+\s*,\s*y\s*=\s*(?<rows>\d+)(?: *, *rule *= *(?<rule>.*?)(?= +[\dbo.A-X$ ]+!|$))?/im;
const NOT_RLE = "it is not RLE, in which a glider is bo$2bo$3o!";
/** In History and Super, odd states are alive. States from this one on change how cells evolve. */
const FIRST_WALL = 6;
const RUN = /(\d*)([p-y](?=[A-X]))?([^\d])/g;

/**
 * The world that a text describes. Throws an error that names the fault if it is not RLE.
 * @param {string} text @param {Rule} usualRule For a text that names none. @param {Settings} settings
 * @returns {Snapshot}
 */
export function readRle(text, usualRule, settings) {
  const lines = text.replace(/\r\n?/g, "\n");
  const header = HEADER.exec(lines);
  const named = header?.groups?.rule ?? /^#r (.*)/m.exec(lines)?.[1] ?? "";
  const [name, boardName] = named.trim().split(":");
  if (boardName) checkBoard(boardName, settings);
  const [rule, hasMarks] = name ? ruleOfPattern(name, settings) : [usualRule, false];

  const rest = lines.slice(header ? header.index + header[0].length : 0);
  const [body, ...after] = rest.replace(/^[^\S\n]*#.*/gm, "").split("!", 2);
  const looksLikeRuns = rule.states > 2 ? /^[\dbo$.A-Xp-y\s]+$/ : /^[\dbo$.A\s]+$/;
  if (!header && !(after.length && looksLikeRuns.test(body))) throw new Error(NOT_RLE);
  const cells = hasMarks
    ? withoutMarks(cellsIn(body, { name, states: FIRST_WALL }, settings))
    : cellsIn(body, rule, settings);
  const { bounds } = extentOf(cells);
  if (!after.length && bounds.y + bounds.height !== Number(header?.groups?.rows))
    throw new Error("it is cut short: it has too few rows, and no ! at its end");
  if (rule.has_diagram && bounds.height > 1)
    throw new Error(`it has several rows, and ${rule.name} is a rule on a line`);

  const extension = /^\s*#CXRLE.*/im.exec(lines)?.[0] ?? "";
  const generation = Number(/Gen\s*=\s*(-?\d+)/i.exec(extension)?.[1] ?? 0);
  const position = /Pos\s*=\s*(-?\d+)\s*,\s*(-?\d+)/i.exec(extension)?.slice(1).map(Number);
  if ([generation, ...(position ?? [])].some((each) => Math.abs(each) > 2 * settings.limits.number))
    throw new Error("its generation or its position is past this page's limit of 10^15");
  return placed(cells, cornerFor(bounds, position, rule, generation, settings), rule, generation);
}

/** @param {string} name As after a rule's colon. @param {Settings} settings */
function checkBoard(name, { board }) {
  const withBothSides = `:${name.trim().replace(/^([TP])(\d+)$/i, "$1$2,$2")}`;
  if (withBothSides.toUpperCase() === board.suffix.toUpperCase()) return;
  const own = board.suffix ? `${board.name} (${board.suffix})` : "the plane";
  throw new Error(`its rule ends in :${name.slice(0, 30)}, but this page's board is ${own}`);
}

/**
 * The rule to run a pattern under, and whether it has History's trails and marks on top of that.
 * @param {string} name @param {Settings} settings @returns {[Rule, boolean]}
 */
function ruleOfPattern(name, settings) {
  const base = name.replace(/(History|Super)$/i, "");
  try {
    return [ruleNamed(name, settings), false];
  } catch (error) {
    if (base === name) throw error;
    return [ruleNamed(base, settings), true];
  }
}

/** @param {Cells} cells @returns {Cells} */
function withoutMarks(cells) {
  return (visit) => cells((x, y, state) => state % 2 && visit(x, y, 1));
}

/**
 * Where the body's corner goes: to its own position, or on a finite board else in the middle.
 * @param {Area} bounds @param {number[] | undefined} position
 * @param {Rule} rule @param {number} generation @param {Settings} settings
 */
function cornerFor(bounds, position, rule, generation, { board }) {
  let corner = position?.map((at, axis) => at - board.file_origin[axis]) ?? [0, 0];
  const { has_triangles, has_blocks } = rule.lattice;
  const offset = has_blocks ? generation & 1 : 0;
  if (rule.counts_parity_from_corner && !(has_triangles && (corner[0] + corner[1]) % 2 === 0))
    corner = corner.map((at) => at + ((at + offset) & 1));
  if (!board.area || !bounds.width) return corner;

  const axes = [
    [bounds.x, bounds.width, board.area.width],
    [bounds.y, bounds.height, board.area.height],
  ];
  const fits = () =>
    axes.every(([at, size, side], n) => corner[n] + at >= 0 && corner[n] + at + size <= side);
  // Where cells have a parity, they move only by even numbers.
  const unit = has_triangles || has_blocks ? 2 : 1;
  if (!position || !fits()) {
    corner = axes.map(([at, size, side], n) => {
      const move = (side - size) / 2 - at - corner[n];
      return corner[n] + unit * Math.round(move / unit - 0.01);
    });
  }
  if (fits()) return corner;
  throw new Error(`it is ${bounds.width} by ${bounds.height} and does not fit ${board.name}`);
}

/** The page's own pattern. @param {Settings} settings */
export function openingSnapshot(settings) {
  const { rule, start } = settings;
  const cells = cellsIn(start.body.replace("!", ""), rule, settings);
  return placed(cells, start.corner, rule, start.generation);
}

/** The cells of a body, counted from its corner. @param {string} body @param {{name: string, states: number}} rule @param {Settings} settings @returns {Cells} */
function cellsIn(body, rule, { limits }) {
  const runs = body.replace(/\s/g, "");
  if (/\d$/.test(runs)) throw new Error("it ends in a count with nothing after it");
  return (visit) => {
    let [x, y, population] = [0, 0, 0];
    for (const [, digits, prefix, letter] of runs.matchAll(RUN)) {
      const count = digits ? Number(digits) : 1;
      const state = letter === "$" ? 0 : stateOf(prefix, letter);
      if (state >= rule.states)
        throw new Error(`it has state ${state}, which this page cannot run in ${rule.name}`);
      if (state && (population += count) > limits.cells)
        throw new Error(
          `it is past this page's limit of ${limits.cells.toLocaleString("en")} cells`,
        );
      for (let at = 0; state && at < count; at++) visit(x + at, y, state);
      x = letter === "$" ? 0 : x + count;
      y += letter === "$" ? count : 0;
      if (Math.max(x, y) > 2 * limits.number) throw new Error("it is too wide or too tall");
    }
  };
}

/** @param {Cells} cells @param {number[]} corner @param {Rule} rule @param {number} generation */
function placed(cells, [left, top], rule, generation) {
  return snapshotOf(rule, generation, (visit) =>
    cells((x, y, state) => visit(left + x, top + y, state)),
  );
}
