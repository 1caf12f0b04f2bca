// Plain RLE, for the clipboard, links and the page's own pattern.

import { ruleNamed } from "./rules.js";
import { cellsOf, extentOf, snapshotOf } from "./world.js";

/** @import { Cell, Cells, Rule, Settings, Snapshot } from "./types.js" */

const HEADER = /^[^#\n]*?\bx\s*=\s*\d+\s*,\s*y\s*=\s*\d+(?:\s*,\s*rule\s*=(?<rule>.*))?/im;
const RUN = /(\d*)([p-y](?=[A-X]))?([^\d])/g;
const LETTERS = 24;
const LINE_LENGTH = 70;

/**
 * The world that a text describes. Throws an error that names the fault if it is not RLE.
 * @param {string} text @param {Rule} usualRule For a text that names none. @param {Settings} settings
 * @returns {Snapshot}
 */
export function readRle(text, usualRule, settings) {
  const { board, limits } = settings;
  const lines = text.replace(/\r\n?/g, "\n");
  const header = HEADER.exec(lines);
  const [name, boardName = ""] = (header?.groups?.rule ?? "").trim().split(":");
  const rule = name ? ruleNamed(name, settings) : usualRule;
  if (boardName && `:${boardName}`.toUpperCase() !== board.suffix.toUpperCase())
    throw new Error(
      `it is for the board ${boardName.slice(0, 30)}, and this page's is ${board.name}`,
    );

  const rest = lines.slice(header ? header.index + header[0].length : 0);
  const [body, ...after] = rest.replace(/^[^\S\n]*#.*/gm, "").split("!", 2);
  if (!after.length)
    throw new Error(
      header ? "it is cut short: RLE ends in !" : "it is not RLE, such as bo$2bo$3o!",
    );
  const cells = cellsIn(body, rule, settings);
  const { bounds } = extentOf(cells);
  if (rule.has_diagram && bounds.height > 1)
    throw new Error(`it has several rows, and ${rule.name} is a rule on a line`);

  const extension = /^\s*#CXRLE.*/im.exec(lines)?.[0] ?? "";
  const generation = Number(/Gen\s*=\s*(-?\d+)/i.exec(extension)?.[1] ?? 0);
  const position = /Pos\s*=\s*(-?\d+)\s*,\s*(-?\d+)/i.exec(extension)?.slice(1).map(Number);
  let corner = position?.map((at, axis) => at - board.file_origin[axis]) ?? [0, 0];
  if ([generation, ...corner].some((number) => Math.abs(number) > 2 * limits.number))
    throw new Error("its generation or its position is past this page's limit of 10^15");
  const { has_triangles, has_blocks } = rule.lattice;
  const offset = has_blocks ? generation & 1 : 0;
  if (rule.counts_parity_from_corner && !(has_triangles && (corner[0] + corner[1]) % 2 === 0))
    corner = corner.map((at) => at + ((at + offset) & 1));

  if (board.area && bounds.width) {
    const { width, height } = board.area;
    const sides = [
      [bounds.x, bounds.width, width],
      [bounds.y, bounds.height, height],
    ];
    const fits = () =>
      sides.every(
        ([at, size, side], axis) => corner[axis] + at >= 0 && corner[axis] + at + size <= side,
      );
    // Where cells have a parity, they move only by even numbers.
    const unit = has_triangles || has_blocks ? 2 : 1;
    if (!position || !fits()) {
      corner = sides.map(([at, size, side], axis) => {
        const move = (side - size) / 2 - at - corner[axis];
        return corner[axis] + unit * Math.round(move / unit - 0.01);
      });
    }
    if (!fits())
      throw new Error(`it is ${bounds.width} by ${bounds.height} and does not fit ${board.name}`);
  }
  return placed(cells, /** @type {Cell} */ (corner), rule, generation);
}

/** The page's own pattern. @param {Settings} settings */
export function openingSnapshot(settings) {
  const { rule, start } = settings;
  const cells = cellsIn(start.body.replace("!", ""), rule, settings);
  return placed(cells, start.corner, rule, start.generation);
}

/** RLE with the position, the generation and the rule. @param {Snapshot} snapshot @param {Settings} settings */
export function writeRle(snapshot, { board }) {
  const { rule, generation, cells } = snapshot;
  const { bounds } = extentOf(cellsOf(snapshot));
  const { has_triangles, has_blocks } = rule.lattice;
  // A reader may count parity from the corner, so that must start a block or point down.
  const offset = has_blocks ? generation & 1 : 0;
  const [left, top] = [bounds.x, bounds.y].map((at) =>
    has_triangles || has_blocks ? at - ((at + offset) & 1) : at,
  );
  const order = new Int32Array(cells.length / 3).map((_, index) => 3 * index);
  order.sort((a, b) => cells[a + 1] - cells[b + 1] || cells[a] - cells[b]);

  /** @type {string[]} */
  const lines = [];
  let [line, symbol, count] = ["", "", 0];
  /** @param {string} next @param {number} more */
  function add(next, more) {
    if (!more) return;
    if (next !== symbol) {
      const run = count > 1 ? count + symbol : symbol;
      if (line.length + run.length >= LINE_LENGTH) (lines.push(line), (line = ""));
      [line, symbol, count] = [line + run, next, 0];
    }
    count += more;
  }
  let [x, y] = [left, top];
  for (const at of order) {
    add("$", cells[at + 1] - y);
    add(symbolOf(0, rule), cells[at] - (cells[at + 1] > y ? left : x));
    add(symbolOf(cells[at + 2], rule), 1);
    x = cells[at] + 1;
    y = cells[at + 1];
  }
  add("!", 1);

  const [dx, dy] = board.file_origin;
  const size = `x = ${bounds.x + bounds.width - left}, y = ${bounds.y + bounds.height - top}`;
  return [
    `#CXRLE Pos=${left + dx},${top + dy}${generation ? ` Gen=${generation}` : ""}`,
    `${size}, rule = ${rule.spelling}${board.suffix}`,
    ...lines,
    `${line}!\n`,
  ].join("\n");
}

/** The cells of a body, counted from its corner. @param {string} body @param {Rule} rule @param {Settings} settings @returns {Cells} */
function cellsIn(body, rule, { limits }) {
  const runs = body.replace(/\s/g, "");
  if (/\d$/.test(runs)) throw new Error("it ends in a count with nothing after it");
  return (visit) => {
    let [x, y, population] = [0, 0, 0];
    for (const [, digits, prefix, letter] of runs.matchAll(RUN)) {
      const count = digits ? Number(digits) : 1;
      const state = letter === "$" ? 0 : stateOf(prefix, letter);
      if (state >= rule.states) throw new Error(`it has state ${state}, which ${rule.name} lacks`);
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

/** @param {Cells} cells @param {Cell} corner @param {Rule} rule @param {number} generation */
function placed(cells, [left, top], rule, generation) {
  return snapshotOf(rule, generation, (visit) =>
    cells((x, y, state) => visit(left + x, top + y, state)),
  );
}

/** @param {string | undefined} prefix @param {string} letter */
function stateOf(prefix, letter) {
  if (letter === "b" || letter === ".") return 0;
  if (letter === "o") return 1;
  if (letter < "A" || letter > "X") throw new Error(`"${letter}" has no meaning in RLE`);
  return (prefix ? LETTERS * (prefix.charCodeAt(0) - 111) : 0) + letter.charCodeAt(0) - 64;
}

/** @param {number} state @param {Rule} rule */
function symbolOf(state, { states }) {
  if (states === 2) return state ? "o" : "b";
  if (!state) return ".";
  const [prefix, letter] = [Math.floor((state - 1) / LETTERS), (state - 1) % LETTERS];
  return (prefix ? String.fromCharCode(111 + prefix) : "") + String.fromCharCode(65 + letter);
}
