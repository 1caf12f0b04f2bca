// A line's space-time diagram: its latest generations, each under the one before.

/** @import { Area, DiagramRow, Engine, Rule, Visit } from "./types.js" */

const ROWS = 1024;
/** Of a longer line, only the cells within this distance of its middle are shown. */
const HALF_WIDTH = 4096;

export class Diagram {
  #rows;
  #backgrounds;

  /**
   * @param {Rule} rule @param {number} y The row of the world in which the line lies.
   * @param {DiagramRow[]} rows Those to start with.
   */
  constructor(rule, y, rows = []) {
    this.#backgrounds = rule.backgrounds;
    this.y = y;
    this.#rows = [...rows];
  }

  get rows() {
    return [...this.#rows];
  }

  /** The area that holds its cells. Its y is a generation. @returns {Area} */
  get extent() {
    const filled = this.#rows.filter(({ states }) => states.length);
    const left = Math.min(...filled.map((row) => row.left));
    const right = Math.max(...filled.map((row) => row.left + row.states.length));
    const [x, width] = filled.length ? [left, right - left] : [0, 1];
    return { x, y: this.#rows[0].generation, width, height: this.#rows.length };
  }

  /** Step the engine, and keep the rows that there is room for. @param {Engine} engine @param {number} generations */
  advance(engine, generations) {
    if (generations > ROWS) {
      engine.advance(generations - ROWS);
      this.#rows = [];
      this.record(engine);
    }
    for (let left = Math.min(generations, ROWS); left; left--) {
      engine.advance(1);
      this.record(engine);
    }
  }

  /** Add the engine's generation, or replace it if it is there. @param {Engine} engine */
  record(engine) {
    let [left, right] = [Infinity, -Infinity];
    engine.forEach((x) => {
      left = Math.min(left, x);
      right = Math.max(right, x + 1);
    });
    const width = Math.max(right - left, 0);
    left += Math.max(Math.floor(width / 2) - HALF_WIDTH, 0);
    const states = new Uint8Array(Math.min(width, 2 * HALF_WIDTH));
    engine.forEach((x, _, state) => (states[x - left] = state));
    if (this.#rows.at(-1)?.generation === engine.generation) this.#rows.pop();
    this.#rows.push({ generation: engine.generation, left, states });
    if (this.#rows.length > ROWS) this.#rows.shift();
  }

  /** Visit the cells in an area that are not dead. @param {Area} area @param {Visit} visit */
  forEach(area, visit) {
    for (const { generation, left, states } of this.#rows) {
      if (generation < area.y || generation >= area.y + area.height) continue;
      // Cells are stored as their differences from the background.
      const background = generation && this.#backgrounds[generation & 1];
      const margin = background ? HALF_WIDTH : 0;
      const first = states.length ? left : area.x;
      const end = Math.min(area.x + area.width, first + states.length + margin);
      for (let x = Math.max(area.x, first - margin); x < end; x++) {
        const state = (states[x - first] ?? 0) ^ background;
        if (state) visit(x, generation, state);
      }
    }
  }
}
