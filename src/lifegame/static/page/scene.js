// A world as the scene that the app's Picture draws.

/** @import { Mark } from "../types.js" */
/** @import { Area, Visit } from "./types.js" */
/** @import { Viewport } from "./viewport.js" */
/** @import { World } from "./world.js" */

/**
 * @param {World} world @param {Viewport} viewport
 * @param {{board: Area | null, isDark: boolean, hasGrid: boolean, marks: Mark[]}} appearance
 * @returns {[import("../picture.js").Scene, Uint8Array[]]}
 */
export function sceneOf(world, viewport, { board, isDark, hasGrid, marks }) {
  const { rule, diagram } = world;
  const { area: seen, cellsPerSquare: side, square, dot } = viewport;
  const colours = rule.colours[isDark ? "dark" : "light"];
  const shown = !board ? seen : diagram ? { ...board, y: seen.y, height: seen.height } : board;
  const area = intersection(seen, diagram ? shown : world.bounds);
  const [left, top] = [area.x, area.y].map((at) => Math.floor(at / side) * side);
  const columns = area.width && Math.ceil((area.x + area.width - left) / side);
  const rows = area.height && Math.ceil((area.y + area.height - top) / side);

  // From far away, a square shows the density of two states, or else one of its cells' states.
  const showsDensity = side > 1 && rule.states === 2;
  const codes = new Uint8Array(columns * rows);
  const counts = new Uint32Array(showsDensity ? codes.length : 0);
  /** @type {Visit} */
  function paint(x, y, state) {
    const [column, row] = [Math.floor((x - left) / side), Math.floor((y - top) / side)];
    if (column < 0 || column >= columns || row < 0 || row >= rows) return;
    if (showsDensity) counts[row * columns + column]++;
    else codes[row * columns + column] = state;
  }
  if (diagram) diagram.forEach(area, paint);
  else world.cells(paint);
  for (let at = 0; at < counts.length; at++) codes[at] = Math.ceil((255 * counts[at]) / side ** 2);

  // The grid starts at a cell that points down, or that starts a Margolus block.
  const offset = rule.lattice.has_blocks ? world.generation & 1 : 0;
  const [gridX, gridY] = [seen.x, seen.y].map((at) => at - ((at + offset) & 1));
  const origin = viewport.pixelOf(gridX, gridY);
  const palette = showsDensity ? colours.densities : colours.states;
  const starts_odd = Boolean((left + top) & 1);
  /** @type {import("../picture.js").Scene} */
  const scene = {
    size: [viewport.width, viewport.height],
    lattice: { ...rule.lattice, square, dot, origin, is_far: side > 1 },
    colours,
    board: viewport.outline(intersection(seen, shown)),
    cells: { rows, columns, corner: viewport.pixelOf(left, top), starts_odd, palette, block: 0 },
    stamp: null,
    marks,
    labels: [],
    status: { has_grid: hasGrid },
  };
  return [scene, [codes]];
}

/** The cells that are in both. @param {Area} first @param {Area} second @returns {Area} */
export function intersection(first, second) {
  const [x, y] = [Math.max(first.x, second.x), Math.max(first.y, second.y)];
  const width = Math.min(first.x + first.width, second.x + second.width) - x;
  const height = Math.min(first.y + first.height, second.y + second.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : { x, y, width: 0, height: 0 };
}
