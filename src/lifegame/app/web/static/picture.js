// Draws a scene on the canvas. All positions come from the host, in the canvas's own pixels.

/** @import { Lattice, Layer, Pixel, Reply } from "./types.js" */

const SMALLEST_HEXAGON = 7;
const SMALLEST_LINED_SQUARE = 6;
const ACCENT = "#3d9bff";
const [LABEL_ON_LIGHT, LABEL_ON_DARK] = ["#1769d2", "#7dbdff"];
const COUNTED = "#f0a020";
/** @type {Record<string, {fill?: string, stroke?: string, width?: number, dash?: number}>} */
const MARKS = {
  row: { fill: `${ACCENT}30` },
  selection: { fill: `${ACCENT}24`, stroke: ACCENT, width: 1.5, dash: 5 },
  stamp: { stroke: ACCENT, width: 1, dash: 4 },
  pointer: { stroke: ACCENT, width: 1.5 },
  neighbour: { fill: `${ACCENT}20`, stroke: `${ACCENT}90`, width: 1 },
  counted: { fill: `${COUNTED}b0`, stroke: COUNTED, width: 1.5 },
  subject: { stroke: ACCENT, width: 3 },
};

/** A layer's codes, turned into pixels only if it gets drawn. */
class Sheet {
  #canvas = document.createElement("canvas");
  /** @type {ImageData | null} */ #image = null;
  /** @type {{layer: Layer, codes: Uint8Array} | null} */ #content = null;
  #isPainted = false;

  /** @param {Layer | null} layer @param {Uint8Array[]} blocks */
  set(layer, blocks) {
    const codes = layer && blocks[layer.block];
    this.#content = layer && codes?.length ? { layer, codes } : null;
    this.#isPainted = false;
  }

  /** @param {CanvasRenderingContext2D} pen @param {Lattice} lattice */
  draw(pen, lattice) {
    if (!this.#content) return;
    const { layer, codes } = this.#content;
    if (hasHexagons(lattice)) return drawHexagons(pen, lattice, layer, codes);
    if (!this.#isPainted) this.#paint(layer, codes);
    const { square, lean, row_height } = lattice;
    pen.save();
    pen.imageSmoothingEnabled = false;
    pen.transform(square, 0, -lean * square, row_height * square, ...layer.corner);
    pen.drawImage(this.#canvas, 0, 0);
    pen.restore();
  }

  /** @param {Layer} layer @param {Uint8Array} codes */
  #paint({ columns, rows, palette }, codes) {
    if (this.#image?.width !== columns || this.#image.height !== rows) {
      this.#image = new ImageData(columns, rows);
      Object.assign(this.#canvas, { width: columns, height: rows });
    }
    const bytes = new Uint8Array(1024);
    for (let code = 1; 6 * code < palette.length; code++) {
      const rgb = parseInt(colourOf(palette, code).slice(1), 16);
      bytes.set([rgb >> 16, rgb >> 8, rgb, 255], 4 * code);
    }
    const colours = new Uint32Array(bytes.buffer);
    const pixels = new Uint32Array(this.#image.data.buffer);
    for (let at = 0; at < codes.length; at++) pixels[at] = colours[codes[at]];
    this.#canvas.getContext("2d")?.putImageData(this.#image, 0, 0);
    this.#isPainted = true;
  }
}

export class Picture {
  #cells = new Sheet();
  #stamp = new Sheet();
  /** @type {Reply | null} */ #scene = null;
  #pen;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
  }

  /** @param {Reply} scene @param {Uint8Array[]} blocks */
  take(scene, blocks) {
    if (scene.cells) this.#cells.set(scene.cells, blocks);
    this.#stamp.set(scene.stamp, blocks);
    this.#scene = scene;
  }

  draw() {
    if (!this.#scene) return;
    const { size, lattice, colours, board, marks, labels, status } = this.#scene;
    const [width, height] = size;
    const pen = this.#pen;
    const { canvas } = pen;
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    canvas.style.width = `${width / devicePixelRatio}px`;
    canvas.style.height = `${height / devicePixelRatio}px`;

    // Rectangles on whole pixels are many times quicker to draw than paths are.
    const [left, top] = (board[0] ?? [0, 0]).map((at) => Math.max(at, 0));
    const [right, bottom] = (board[2] ?? [0, 0]).map((at, axis) => Math.min(at, size[axis]));
    const outline = lattice.lean ? polygon(board) : null;
    pen.fillStyle = `#${colours.lines}`;
    if (outline || right - left < width || bottom - top < height) pen.fillRect(0, 0, width, height);
    pen.fillStyle = `#${colours.ground}`;
    if (outline) pen.fill(outline);
    else pen.fillRect(left, top, right - left, bottom - top);
    this.#cells.draw(pen, lattice);
    if (status.has_grid && !lattice.is_far) {
      pen.fillStyle = `#${colours.lines}`;
      if (outline) drawHexagonalGrid(pen, lattice, outline);
      else drawGrid(pen, lattice, size);
    }
    pen.globalAlpha = 0.6;
    this.#stamp.draw(pen, lattice);
    pen.globalAlpha = 1;
    for (const { kind, corners } of marks)
      drawMark(pen, polygon(corners), MARKS[kind], lattice.dot);
    drawLabels(pen, labels, `#${colours.ground}`);
  }
}

/** @param {string} palette Six hexadecimal digits for each code. @param {number} code */
export function colourOf(palette, code) {
  return `#${palette.slice(6 * code, 6 * code + 6)}`;
}

/** One that would cover another is left out. @param {CanvasRenderingContext2D} pen @param {Reply["labels"]} labels @param {string} ground */
function drawLabels(pen, labels, ground) {
  const height = 13 * devicePixelRatio;
  /** @type {[number, number, number][]} */
  const taken = [];
  if (labels.length) pen.font = `500 ${11 * devicePixelRatio}px Inter, system-ui, sans-serif`;
  for (const [text, [middle, bottom]] of labels) {
    const width = pen.measureText(text).width + height / 2;
    const [x, y] = [middle - width / 2, bottom - height - devicePixelRatio];
    if (
      taken.some(
        ([left, top, right]) => x < right && x + width > left && Math.abs(y - top) < height,
      )
    )
      continue;
    taken.push([x, y, x + width]);
    pen.fillStyle = `${ground}d0`;
    pen.fillRect(x, y, width, height);
    pen.fillStyle = parseInt(ground.slice(3, 5), 16) > 128 ? LABEL_ON_LIGHT : LABEL_ON_DARK;
    pen.fillText(text, x + height / 4, y + 0.78 * height);
  }
}

/** @param {Lattice} lattice */
function hasHexagons({ lean, square, dot, is_far }) {
  return lean > 0 && !is_far && square >= SMALLEST_HEXAGON * dot;
}

/** @param {Pixel[]} corners */
function polygon(corners) {
  const path = new Path2D();
  for (const corner of corners) path.lineTo(...corner);
  path.closePath();
  return path;
}

/** @param {CanvasRenderingContext2D} pen @param {Path2D} path @param {typeof MARKS[string]} style @param {number} dot */
function drawMark(pen, path, { fill, stroke, width = 1, dash }, dot) {
  pen.save();
  if (fill) {
    pen.fillStyle = fill;
    pen.fill(path);
  }
  if (stroke) {
    Object.assign(pen, { strokeStyle: stroke, lineWidth: width * dot, lineJoin: "round" });
    pen.setLineDash(dash ? [dash * dot, dash * dot] : []);
    pen.stroke(path);
  }
  pen.restore();
}

/** Off the board the lines do not show, since that has their colour. @param {CanvasRenderingContext2D} pen @param {Lattice} lattice @param {Pixel} size */
function drawGrid(pen, { square, dot, origin }, [width, height]) {
  if (square < SMALLEST_LINED_SQUARE * dot) return;
  const line = Math.round(dot / 2 + square / 96);
  for (let x = origin[0] - line; x < width; x += square) pen.fillRect(x, 0, line, height);
  for (let y = origin[1] - line; y < height; y += square) pen.fillRect(0, y, width, line);
}

/** @param {CanvasRenderingContext2D} pen @param {Lattice} lattice @param {Path2D} board */
function drawHexagonalGrid(pen, lattice, board) {
  if (!hasHexagons(lattice)) return;
  const { square, dot, origin, row_height } = lattice;
  // Two rows make a tile, which is drawn at whole pixels and then squeezed to its true height.
  const tile = Object.assign(document.createElement("canvas"), {
    width: square,
    height: 2 * square,
  });
  const tilePen = /** @type {CanvasRenderingContext2D} */ (tile.getContext("2d"));
  for (let row = -1; row < 3; row++) {
    for (let column = -1; column < 3; column++)
      traceHexagon(tilePen, { ...lattice, row_height: 1 }, [0, 0], column, row);
  }
  Object.assign(tilePen, { strokeStyle: pen.fillStyle, lineWidth: dot }).stroke();
  const pattern = /** @type {CanvasPattern} */ (pen.createPattern(tile, "repeat"));
  pattern.setTransform(new DOMMatrix([1, 0, 0, row_height, ...origin]));
  pen.fillStyle = pattern;
  pen.fill(board);
}

/** @param {CanvasRenderingContext2D} pen @param {Lattice} lattice @param {Layer} layer @param {Uint8Array} codes */
function drawHexagons(pen, lattice, { columns, corner, palette }, codes) {
  let last = 0;
  codes.forEach((code, at) => {
    if (!code) return;
    if (code !== last) pen.fillStyle = colourOf(palette, (last = code));
    pen.beginPath();
    traceHexagon(pen, lattice, corner, at % columns, Math.floor(at / columns));
    pen.fill();
  });
}

/** @param {CanvasRenderingContext2D} pen @param {Lattice} lattice @param {Pixel} corner @param {number} column @param {number} row */
function traceHexagon(pen, { square, lean, row_height }, corner, column, row) {
  const x = corner[0] + (column + 0.5 - lean * (row + 0.5)) * square;
  const y = corner[1] + (row + 0.5) * row_height * square;
  const [half, third] = [square / 2, (row_height * square) / 3];
  pen.moveTo(x, y - 2 * third);
  pen.lineTo(x + half, y - third);
  pen.lineTo(x + half, y + third);
  pen.lineTo(x, y + 2 * third);
  pen.lineTo(x - half, y + third);
  pen.lineTo(x - half, y - third);
  pen.closePath();
}
