// Draws a scene on the canvas. All its positions are in the canvas's own pixels.

/** @import { EncodedLayer, EncodedScene, LatticeGeometry, Mark, Pixel } from "./types.js" */
/** @typedef {Omit<EncodedScene, "overview" | "status"> & {status: {has_grid: boolean}}} Scene */
/** @typedef {{fill?: string, stroke?: string, width?: number, dash?: number}} MarkStyle */

const [SMALLEST_HEXAGON, SMALLEST_TRIANGLE] = [7, 3];
const SMALLEST_LINED_SQUARE = 6;
const ACCENT = "#3d9bff";
const [LABEL_ON_LIGHT, LABEL_ON_DARK] = ["#1769d2", "#7dbdff"];
const COUNTED = "#f0a020";
/** @type {Record<Mark["kind"], MarkStyle>} */
const MARKS = {
  row: { fill: `${ACCENT}30` },
  selection: { fill: `${ACCENT}24`, stroke: ACCENT, width: 1.5, dash: 5 },
  stamp: { stroke: ACCENT, width: 1, dash: 4 },
  pointer: { stroke: ACCENT, width: 1.5 },
  cursor: { stroke: COUNTED, width: 3 },
  neighbour: { fill: `${ACCENT}20`, stroke: `${ACCENT}90`, width: 1 },
  counted: { fill: `${COUNTED}b0`, stroke: COUNTED, width: 1.5 },
  copy: { fill: `${COUNTED}40`, stroke: COUNTED, width: 2 },
  subject: { stroke: ACCENT, width: 3 },
};

/** The cells or the stamp. Its codes are turned into pixels only if it gets drawn. */
class Layer {
  #canvas = document.createElement("canvas");
  /** @type {ImageData | null} */ #image = null;
  /** @type {{layer: EncodedLayer, codes: Uint8Array} | null} */ #content = null;
  #isPainted = false;

  /** @param {EncodedLayer | null} layer @param {Uint8Array[]} blocks */
  set(layer, blocks) {
    const codes = layer && blocks[layer.block];
    this.#content = layer && codes?.length ? { layer, codes } : null;
    this.#isPainted = false;
  }

  /** @param {CanvasRenderingContext2D} context @param {LatticeGeometry} lattice */
  draw(context, lattice) {
    if (!this.#content) return;
    const { layer, codes } = this.#content;
    if (hasPolygons(lattice)) return drawPolygons(context, lattice, layer, codes);
    if (!this.#isPainted) this.#paint(layer, codes);
    const { square, lean, row_height } = lattice;
    context.save();
    context.imageSmoothingEnabled = false;
    context.transform(square, 0, -lean * square, row_height * square, ...layer.corner);
    context.drawImage(this.#canvas, 0, 0);
    context.restore();
  }

  /** @param {EncodedLayer} layer @param {Uint8Array} codes */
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

/** The canvas, which draws the latest scene that it has taken. */
export class Picture {
  #cells = new Layer();
  #stamp = new Layer();
  /** @type {Scene | null} */ #scene = null;
  #context;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#context = /** @type {CanvasRenderingContext2D} */ (
      canvas.getContext("2d", { alpha: false })
    );
  }

  /** @param {Scene} scene @param {Uint8Array[]} blocks */
  take(scene, blocks) {
    if (scene.cells) this.#cells.set(scene.cells, blocks);
    this.#stamp.set(scene.stamp, blocks);
    this.#scene = scene;
  }

  draw() {
    if (!this.#scene) return;
    const { size, lattice, colours, board, marks, labels, status } = this.#scene;
    const [width, height] = size;
    const context = this.#context;
    const { canvas } = context;
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    canvas.style.width = `${width / devicePixelRatio}px`;
    canvas.style.height = `${height / devicePixelRatio}px`;

    // Rectangles on whole pixels are many times quicker to draw than paths are.
    const [left, top] = (board[0] ?? [0, 0]).map((at) => Math.max(at, 0));
    const [right, bottom] = (board[2] ?? [0, 0]).map((at, axis) => Math.min(at, size[axis]));
    const outline = lattice.lean || lattice.has_triangles ? polygon(board) : null;
    context.fillStyle = `#${colours.lines}`;
    if (outline || right - left < width || bottom - top < height)
      context.fillRect(0, 0, width, height);
    context.fillStyle = `#${colours.ground}`;
    if (outline) context.fill(outline);
    else context.fillRect(left, top, right - left, bottom - top);
    this.#cells.draw(context, lattice);
    if (status.has_grid && !lattice.is_far) {
      context.fillStyle = `#${colours.lines}`;
      if (outline) drawPolygonGrid(context, lattice, outline);
      else drawGrid(context, lattice, size, 1);
      context.fillStyle = `#${colours.ink}50`;
      if (lattice.has_blocks) drawBlocks(context, lattice, size, [left, top], [right, bottom]);
    }
    context.globalAlpha = 0.6;
    this.#stamp.draw(context, lattice);
    context.globalAlpha = 1;
    for (const { kind, corners } of marks)
      drawMark(context, polygon(corners), MARKS[kind], lattice.dot);
    drawLabels(context, labels, `#${colours.ground}`);
  }
}

/** @param {string} palette Six hexadecimal digits for each code. @param {number} code */
export function colourOf(palette, code) {
  return `#${palette.slice(6 * code, 6 * code + 6)}`;
}

/** Draw the names of objects, except any that would cover another. @param {CanvasRenderingContext2D} context @param {EncodedScene["labels"]} labels @param {string} ground */
function drawLabels(context, labels, ground) {
  const height = 13 * devicePixelRatio;
  /** @type {[number, number, number][]} */
  const taken = [];
  if (labels.length) context.font = `500 ${11 * devicePixelRatio}px Inter, system-ui, sans-serif`;
  for (const [text, [middle, bottom]] of labels) {
    const width = context.measureText(text).width + height / 2;
    const [x, y] = [middle - width / 2, bottom - height - devicePixelRatio];
    if (
      taken.some(
        ([left, top, right]) => x < right && x + width > left && Math.abs(y - top) < height,
      )
    )
      continue;
    taken.push([x, y, x + width]);
    context.fillStyle = `${ground}d0`;
    context.fillRect(x, y, width, height);
    context.fillStyle = parseInt(ground.slice(3, 5), 16) > 128 ? LABEL_ON_LIGHT : LABEL_ON_DARK;
    context.fillText(text, x + height / 4, y + 0.78 * height);
  }
}

/** @param {LatticeGeometry} lattice */
function hasPolygons({ lean, has_triangles, square, dot, is_far }) {
  const smallest = has_triangles ? SMALLEST_TRIANGLE : SMALLEST_HEXAGON;
  return (lean > 0 || has_triangles) && !is_far && square >= smallest * dot;
}

/** @param {Pixel[]} corners */
function polygon(corners) {
  const path = new Path2D();
  for (const corner of corners) path.lineTo(...corner);
  path.closePath();
  return path;
}

/** @param {CanvasRenderingContext2D} context @param {Path2D} path @param {MarkStyle} style @param {number} dot */
function drawMark(context, path, { fill, stroke, width = 1, dash }, dot) {
  context.save();
  if (fill) {
    context.fillStyle = fill;
    context.fill(path);
  }
  if (stroke) {
    Object.assign(context, { strokeStyle: stroke, lineWidth: width * dot, lineJoin: "round" });
    context.setLineDash(dash ? [dash * dot, dash * dot] : []);
    context.stroke(path);
  }
  context.restore();
}

/** The lines cross the whole canvas, whose background beyond the board has their colour. @param {CanvasRenderingContext2D} context @param {LatticeGeometry} lattice @param {Pixel} size @param {number} cells Between two lines. */
function drawGrid(context, { square, dot, origin }, [width, height], cells) {
  if (square < SMALLEST_LINED_SQUARE * dot) return;
  const line = Math.round(dot / 2 + square / 96);
  for (let x = origin[0] - line; x < width; x += cells * square)
    context.fillRect(x, 0, line, height);
  for (let y = origin[1] - line; y < height; y += cells * square)
    context.fillRect(0, y, width, line);
}

/** The lines round Margolus blocks, between two corners of the board. @param {CanvasRenderingContext2D} context @param {LatticeGeometry} lattice @param {Pixel} size @param {Pixel} first @param {Pixel} last */
function drawBlocks(context, lattice, size, first, last) {
  context.save();
  context.clip(polygon([first, [last[0], first[1]], last, [first[0], last[1]]]));
  drawGrid(context, lattice, size, 2);
  context.restore();
}

/** @param {CanvasRenderingContext2D} context @param {LatticeGeometry} lattice @param {Path2D} board */
function drawPolygonGrid(context, lattice, board) {
  if (!hasPolygons(lattice) || lattice.square < SMALLEST_LINED_SQUARE * lattice.dot) return;
  const { square, dot, origin, row_height } = lattice;
  // A tile of 2x2 cells is drawn at whole pixels, and then stretched to its true height.
  const rows = Math.round(row_height * square);
  const tile = Object.assign(document.createElement("canvas"), {
    width: 2 * square,
    height: 2 * rows,
  });
  const tileContext = /** @type {CanvasRenderingContext2D} */ (tile.getContext("2d"));
  for (let row = -1; row < 3; row++) {
    for (let column = -1; column < 4; column++)
      traceCell(tileContext, { ...lattice, row_height: rows / square }, [0, 0], column, row, false);
  }
  Object.assign(tileContext, { strokeStyle: context.fillStyle, lineWidth: dot }).stroke();
  const pattern = /** @type {CanvasPattern} */ (context.createPattern(tile, "repeat"));
  pattern.setTransform(new DOMMatrix([1, 0, 0, (row_height * square) / rows, ...origin]));
  context.fillStyle = pattern;
  context.fill(board);
}

/** @param {CanvasRenderingContext2D} context @param {LatticeGeometry} lattice @param {EncodedLayer} layer @param {Uint8Array} codes */
function drawPolygons(context, lattice, { columns, corner, palette, starts_odd }, codes) {
  let last = 0;
  codes.forEach((code, at) => {
    if (!code) return;
    if (code !== last) context.fillStyle = colourOf(palette, (last = code));
    context.beginPath();
    traceCell(context, lattice, corner, at % columns, Math.floor(at / columns), starts_odd);
    context.fill();
  });
}

/**
 * Add one cell's outline to the path. `corner` is where column 0 and row 0 begin.
 * @param {CanvasRenderingContext2D} context @param {LatticeGeometry} lattice
 * @param {Pixel} corner @param {number} column @param {number} row @param {boolean} startsOdd
 */
function traceCell(context, lattice, corner, column, row, startsOdd) {
  const { square, lean, row_height, corners, has_triangles } = lattice;
  const isUpsideDown = has_triangles && (column + row + Number(startsOdd)) % 2 !== 0;
  const x = corner[0] + (column + 0.5 - lean * (row + 0.5)) * square;
  const y = corner[1] + (row + 0.5) * row_height * square;
  const height = (isUpsideDown ? -row_height : row_height) * square;
  context.moveTo(x + corners[0][0] * square, y + corners[0][1] * height);
  for (let at = 1; at < corners.length; at++)
    context.lineTo(x + corners[at][0] * square, y + corners[at][1] * height);
  context.closePath();
}
