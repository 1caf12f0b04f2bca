// A finite board under a rule that is looked up, with a byte for each cell.
// compiler/kernels/lookups.py describes the kernel.

import { Memory } from "./memory.js";

/** @import { Area, ByteLayout, Engine, Visit } from "./types.js" */

/** @implements {Engine} */
export class ByteBoard {
  #memory = new Memory();
  #layout;
  #area;
  /** The address of the buffer that holds the cells, and that of the other. */
  #buffers;
  /** For each phase, a function that steps from one buffer to the other. */
  #steps;

  /** @param {ByteLayout} layout @param {Area} area @param {number} generation */
  constructor(layout, area, generation) {
    const { size, interior } = layout;
    const memory = this.#memory;
    this.#layout = layout;
    this.#area = area;
    this.generation = generation;
    this.#buffers = [memory.allocate(size), memory.allocate(size)];

    const leadsTo = new Int32Array(size).map((_, at) => at);
    for (const [target, source, length] of layout.rim_runs)
      for (let at = 0; at < length; at++) leadsTo[target + at] = source + at;
    const changing = new Int32Array(interior.width * interior.height).map((_, at) =>
      this.#placeOf(
        interior.x + (at % interior.width),
        interior.y + Math.floor(at / interior.width),
      ),
    );
    const cells = [memory.store(leadsTo), memory.store(changing), BigInt(changing.length)];
    this.#steps = layout.kernels.map((kernel, phase) => {
      const { run, tables } = memory.load(kernel);
      const pairs = layout.taps[phase].flatMap((distance) => [BigInt(distance), 0n]);
      const taps = [memory.store(BigInt64Array.from(pairs)), BigInt(pairs.length / 2)];
      return () => changing.length && run(...this.#buffers, ...cells, ...taps, 0, 0, tables);
    });
  }

  /** @param {number} generations */
  advance(generations) {
    for (let done = 0; done < generations; done++) {
      this.#steps[this.generation++ & (this.#steps.length - 1)]();
      this.#buffers.reverse();
    }
  }

  /** @param {number} x @param {number} y */
  get(x, y) {
    return this.#memory.bytes[this.#buffers[0] + this.#placeOf(x, y)];
  }

  /** A frozen cell is never stepped, so both buffers need it. @param {number} x @param {number} y @param {number} state */
  set(x, y, state) {
    for (const buffer of this.#buffers) this.#memory.bytes[buffer + this.#placeOf(x, y)] = state;
  }

  /** @param {Visit} visit */
  forEach(visit) {
    for (let y = 0; y < this.#area.height; y++) {
      for (let x = 0; x < this.#area.width; x++) {
        const state = this.get(x, y);
        if (state) visit(x, y, state);
      }
    }
  }

  /** @param {number} x @param {number} y */
  #placeOf(x, y) {
    return this.#layout.first + y * this.#layout.row_bytes + x;
  }
}
