// Writing plain RLE, for the clipboard and for links.

import { symbolOf } from "./rle-symbols.js";
import { cellsOf, extentOf } from "./world.js";

/** @import { Settings, Snapshot } from "./types.js" */

const LINE_LENGTH = 70;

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
      if (line.length + run.length >= LINE_LENGTH) {
        lines.push(line);
        line = "";
      }
      [line, symbol, count] = [line + run, next, 0];
    }
    count += more;
  }
  let [x, y] = [left, top];
  for (const at of order) {
    add("$", cells[at + 1] - y);
    add(symbolOf(0, rule.states), cells[at] - (cells[at + 1] > y ? left : x));
    add(symbolOf(cells[at + 2], rule.states), 1);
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
