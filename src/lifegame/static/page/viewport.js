// Which cells are on the canvas. Pixels are the canvas's own, and space/lattices.py has the geometry.

/** @import { Pixel } from "../types.js" */
/** @import { Area, Cell, Rule } from "./types.js" */

const [FARTHEST, CLOSEST, CLOSEST_FIT] = [-45, 6, 4];
const FOLLOW_SLACK = 4;

export class Viewport {
  width = 0;
  height = 0;
  /** The pixels across the smallest thing worth drawing. */
  dot = 1;
  /** The middle of the canvas, in columns as they are drawn. */
  across = 0;
  down = 0;
  /** A cell is about 2^level dots wide. */
  level = CLOSEST_FIT;

  /** @param {Rule["lattice"]} lattice */
  constructor(lattice) {
    this.lattice = lattice;
  }

  /** A square on the canvas stands for so many cells a side. */
  get cellsPerSquare() {
    return 2 ** Math.max(0, Math.round(-this.level));
  }

  /** Whether it is zoomed out too far to show single cells. */
  get isFar() {
    return this.cellsPerSquare > 1;
  }

  /** A square's width, in whole pixels so that its edges are sharp. */
  get square() {
    return Math.round(this.dot * 2 ** Math.max(this.level, 0));
  }

  /** Pixels for each cell. */
  get scale() {
    return this.square / this.cellsPerSquare;
  }

  /** A rectangle that holds every cell in view. @returns {Area} */
  get area() {
    const [left, top] = this.#cellsAt([0, 0]).map((at) => Math.floor(at) - 1);
    const [right, bottom] = this.#cellsAt([this.width, this.height]).map((at) => Math.ceil(at) + 1);
    return { x: left, y: top, width: right - left, height: bottom - top };
  }

  /** Where a cell's top left corner lies. @param {number} x @param {number} y @returns {Pixel} */
  pixelOf(x, y) {
    const { lattice, scale } = this;
    const [left, top] = this.#corner;
    return [(x - lattice.lean * y) * scale - left, lattice.row_height * y * scale - top];
  }

  /** The cell under a pixel. @param {Pixel} pixel @returns {Cell} */
  cellAt(pixel) {
    const [across, down] = this.#cellsAt(pixel);
    const [x, y] = [Math.floor(across), Math.floor(down)];
    if (this.lattice.has_triangles) {
      const strip = (/** @type {number} */ at) => Math.floor((2 * at + 1) / 4);
      return [strip(across - down) + strip(across + down), y];
    }
    if (!this.lattice.lean) return [x, y];
    const distance = (/** @type {Cell} */ [column, row]) => {
      const middle = this.pixelOf(column + 0.5, row + 0.5);
      return Math.hypot(middle[0] - pixel[0], middle[1] - pixel[1]);
    };
    /** @type {Cell[]} */
    const near = [0, -1, 1].flatMap((dx) =>
      [0, -1, 1].map((dy) => /** @type {Cell} */ ([x + dx, y + dy])),
    );
    return near.sort((a, b) => distance(a) - distance(b))[0];
  }

  /** The corners of an area. @param {Area} area @returns {Pixel[]} */
  outline({ x, y, width, height }) {
    const [right, bottom] = [x + width, y + height];
    return [
      this.pixelOf(x, y),
      this.pixelOf(right, y),
      this.pixelOf(right, bottom),
      this.pixelOf(x, bottom),
    ];
  }

  /** The corners of a cell, in its own shape. @param {Cell} cell @returns {Pixel[]} */
  outlineOfCell([x, y]) {
    const { corners, has_triangles, row_height } = this.lattice;
    const [across, down] = this.pixelOf(x + 0.5, y + 0.5);
    const height = (has_triangles && (x + y) & 1 ? -row_height : row_height) * this.scale;
    return corners.map(([dx, dy]) => [across + dx * this.scale, down + dy * height]);
  }

  /** Move the cells by so many pixels. @param {number} dx @param {number} dy */
  pan(dx, dy) {
    this.across -= dx / this.scale;
    this.down -= dy / this.scale;
  }

  /** Zoom by 2^levels about a pixel, or else about the middle. @param {number} levels @param {Pixel} [at] */
  zoom(levels, at = [this.width / 2, this.height / 2]) {
    const [dx, dy] = [at[0] - this.width / 2, at[1] - this.height / 2];
    this.pan(-dx, -dy);
    this.level = Math.min(Math.max(this.level + levels, FARTHEST), CLOSEST);
    this.pan(dx, dy);
  }

  /** Put this point, in cells, in the middle. @param {number} x @param {number} y */
  centre(x, y) {
    this.across = x - this.lattice.lean * y;
    this.down = this.lattice.row_height * y;
  }

  /** Show an area across at most this share of the canvas. @param {Area} area @param {number} share */
  fit(area, share) {
    this.level = Math.min(this.#levelFor(area, share), CLOSEST_FIT);
    this.centre(area.x + area.width / 2, area.y + area.height / 2);
  }

  /** Keep up with an area, with some slack so that oscillators stay put. @param {Area} area */
  follow(area) {
    const [across, down, slack] = [this.across, this.down, FOLLOW_SLACK * this.cellsPerSquare];
    if (this.#levelFor(area, 1) < this.level - 0.01) return this.fit(area, 0.8);
    this.centre(area.x + area.width / 2, area.y + area.height / 2);
    this.across = Math.min(Math.max(across, this.across - slack), this.across + slack);
    this.down = Math.min(Math.max(down, this.down - slack), this.down + slack);
  }

  /** Scroll a diagram. Its first row stays near the top until its last nears the bottom. @param {Area} extent */
  showLastRow({ y, height }) {
    const reach = (0.36 * this.height) / this.scale;
    this.down = Math.max(y + reach, y + height - reach);
  }

  /** The canvas's first pixel, counted from the cell (0, 0). @returns {Pixel} */
  get #corner() {
    const { across, down, scale, width, height } = this;
    return [Math.round(across * scale - width / 2), Math.round(down * scale - height / 2)];
  }

  /** @param {Pixel} pixel @returns {Cell} */
  #cellsAt(pixel) {
    const [across, down] = this.#corner.map((first, axis) => (first + pixel[axis]) / this.scale);
    const y = down / this.lattice.row_height;
    return [across + this.lattice.lean * y, y];
  }

  /** @param {Area} area @param {number} share */
  #levelFor({ width, height }, share) {
    const { lean, row_height } = this.lattice;
    const scale =
      share * Math.min(this.width / (width + lean * height), this.height / (row_height * height));
    if (scale >= this.dot) return Math.log2(Math.floor(scale) / this.dot);
    return Math.max(-Math.ceil(Math.log2(this.dot / scale)), FARTHEST);
  }
}
