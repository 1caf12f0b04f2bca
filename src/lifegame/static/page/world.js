// A world: cells that evolve under a rule, on the page's board.

import { ByteBoard } from "./byte-board.js";
import { Diagram } from "./diagram.js";
import { OUTGROWN } from "./memory.js";
import { Plane } from "./plane.js";
import { bitsOnPlane } from "./rules.js";
import { SlicedBoard } from "./sliced-board.js";

/** @import { Area, Cells, Engine, Rule, Settings, Snapshot } from "./types.js" */

export class World {
  #engine;
  #limits;
  /** @type {{population: number, bounds: Area} | null} */ #extent = null;

  /** @param {Snapshot} snapshot @param {Settings} settings */
  constructor(snapshot, settings) {
    const engine = (this.#engine = engineFor(snapshot, settings));
    this.rule = snapshot.rule;
    this.#limits = settings.limits;
    cellsOf(snapshot)((x, y, state) => engine.set(x, y, state));
    /** A line's recent generations. */
    this.diagram = this.rule.has_diagram
      ? new Diagram(this.rule, this.bounds.y, snapshot.rows)
      : null;
    this.diagram?.record(engine);
  }

  get generation() {
    return this.#engine.generation;
  }

  get population() {
    return (this.#extent ??= extentOf(this.cells)).population;
  }

  get bounds() {
    return (this.#extent ??= extentOf(this.cells)).bounds;
  }

  /** Whether it has no cells, and will have none however long it runs. */
  get staysEmpty() {
    return !this.population && !this.rule.fills_space;
  }

  /** @type {Cells} */
  cells = (visit) => this.#engine.forEach(visit);

  /** @param {number} x @param {number} y */
  get(x, y) {
    return this.#engine.get(x, y);
  }

  /** @param {import("./types.js").Cell[]} cells @param {number} state */
  set(cells, state) {
    for (const [x, y] of cells) this.#engine.set(x, y, state);
    this.#extent = null;
    this.diagram?.record(this.#engine);
  }

  /** Throws if the world has grown too large to go on. Counting is slow, so `advance` does not. */
  checkRoom() {
    if (this.population > this.#limits.cells) throw new Error(OUTGROWN);
  }

  /** @param {number} generations */
  advance(generations) {
    if (this.generation + generations > 2 * this.#limits.number)
      throw new Error("this page cannot count any more generations");
    this.#extent = null;
    if (this.diagram) this.diagram.advance(this.#engine, generations);
    else this.#engine.advance(generations);
  }

  /** @returns {Snapshot} */
  snapshot() {
    return { ...snapshotOf(this.rule, this.generation, this.cells), rows: this.diagram?.rows };
  }
}

/** @param {Rule} rule @param {number} generation @param {Cells} cells It is called twice. @returns {Snapshot} */
export function snapshotOf(rule, generation, cells) {
  let at = 0;
  cells(() => (at += 3));
  const listed = new Float64Array(at);
  at = 0;
  cells((x, y, state) => {
    listed[at++] = x;
    listed[at++] = y;
    listed[at++] = state;
  });
  return { rule, generation, cells: listed };
}

/** @param {Snapshot} snapshot @returns {Cells} */
export function cellsOf({ cells }) {
  return (visit) => {
    for (let at = 0; at < cells.length; at += 3) visit(cells[at], cells[at + 1], cells[at + 2]);
  };
}

/** The number of cells, and the smallest area round them. @param {Cells} cells */
export function extentOf(cells) {
  // A typed array is quicker here than variables, whose numbers would each be allocated.
  const edges = Float64Array.of(Infinity, Infinity, -Infinity, -Infinity);
  let population = 0;
  cells((x, y) => {
    population++;
    if (x < edges[0]) edges[0] = x;
    if (y < edges[1]) edges[1] = y;
    if (x > edges[2]) edges[2] = x;
    if (y > edges[3]) edges[3] = y;
  });
  const [x, y, right, bottom] = population ? edges : [0, 0, -1, -1];
  return { population, bounds: { x, y, width: right - x + 1, height: bottom - y + 1 } };
}

/** @param {Snapshot} snapshot @param {Settings} settings @returns {Engine} */
function engineFor({ rule: { engine, bits }, generation }, { board, limits }) {
  if (engine.kind === "plane")
    return new Plane(engine, generation, limits.tile_bytes, bits ? bitsOnPlane(bits) : []);
  const area = /** @type {Area} */ (board.area);
  if (engine.kind === "bytes") return new ByteBoard(engine, area, generation);
  return new SlicedBoard(engine, area, generation, bits ?? []);
}
