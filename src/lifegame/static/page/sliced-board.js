// A finite board under a rule with a circuit. compiler/kernels/rows.py describes the kernel.
// The board is cut into eight layers, and each byte has one cell of each.

import { bytesOf } from "./compression.js";
import { Memory } from "./memory.js";

/** @import { Area, Engine, SlicedLayout, Visit } from "./types.js" */

const LAYERS = 8;

/** @implements {Engine} */
export class SlicedBoard {
  #memory = new Memory();
  #layout;
  #area;
  #rowBytes;
  /** The address of the cell (0, 0) in the buffer that holds the cells, and in the other. */
  #buffers;
  #step;

  /** @param {SlicedLayout} layout @param {Area} area @param {number} generation @param {boolean[]} bits */
  constructor(layout, area, generation, bits) {
    const { rows, spare_rows, line_bytes, ring_stitches, frozen_stitches } = layout;
    const memory = this.#memory;
    this.#layout = layout;
    this.#area = area;
    this.generation = generation;
    const rowBytes = (this.#rowBytes = layout.planes * line_bytes);
    this.#buffers = [0, 1].map(
      () => memory.allocate((rows + 2 * spare_rows) * rowBytes) + spare_rows * rowBytes,
    );
    const [stepper, stitcher] = layout.kernels.map((kernel) => memory.load(kernel));
    const [ring, frozen] = [ring_stitches, frozen_stitches].map(({ bytes, count }) => [
      memory.store(bytesOf(bytes)),
      BigInt(count),
    ]);
    const shape = [...[line_bytes, layout.vectors, rows].map(BigInt), ...ring];
    const parameters = memory.store(BigInt64Array.from(bits, (bit) => -BigInt(bit)));
    this.#step = (/** @type {number} */ generations) => {
      const [source, target] = this.#buffers;
      const phase = this.generation & (layout.phases - 1);
      const when = [layout.odd_layers, generations, phase].map(BigInt);
      stepper.run(source, target, ...shape, ...when, 0, parameters, stepper.tables);
      stitcher?.run(target, source, ...frozen, stitcher.tables);
      if (generations % 2) this.#buffers.reverse();
      this.generation += generations;
    };
  }

  /** @param {number} generations */
  advance(generations) {
    // Frozen cells must be put back after each generation.
    const atOnce = this.#layout.frozen_stitches.count ? 1 : generations;
    for (let done = 0; done < generations; done += atOnce) this.#step(atOnce);
  }

  /** @param {number} x @param {number} y */
  get(x, y) {
    const { rows } = this.#layout;
    return this.#stateAt(this.#addressOf(x, y % rows), Math.floor(y / rows));
  }

  /** @param {number} x @param {number} y @param {number} state */
  set(x, y, state) {
    const { rows, planes, line_bytes } = this.#layout;
    const [{ bytes }, bit] = [this.#memory, 1 << Math.floor(y / rows)];
    for (let plane = 0; plane < planes; plane++) {
      const at = this.#addressOf(x, y % rows) + plane * line_bytes;
      bytes[at] = (state >> plane) & 1 ? bytes[at] | bit : bytes[at] & ~bit;
    }
  }

  /** @param {Visit} visit */
  forEach(visit) {
    const { rows, planes, line_bytes } = this.#layout;
    const [{ bytes }, { width, height }] = [this.#memory, this.#area];
    for (let row = 0; row < rows; row++) {
      // The last layers may reach past the board, and hold anything there.
      const onBoard = (1 << Math.min(Math.ceil((height - row) / rows), LAYERS)) - 1;
      const first = this.#addressOf(0, row);
      for (let x = 0; x < width; x++) {
        let layers = 0;
        for (let plane = 0; plane < planes; plane++)
          layers |= bytes[first + x + plane * line_bytes];
        for (layers &= onBoard; layers; layers &= layers - 1) {
          const layer = 31 - Math.clz32(layers & -layers);
          visit(x, layer * rows + row, planes > 1 ? this.#stateAt(first + x, layer) : 1);
        }
      }
    }
  }

  /** @param {number} x @param {number} row */
  #addressOf(x, row) {
    return this.#buffers[0] + row * this.#rowBytes + x;
  }

  /** @param {number} address @param {number} layer */
  #stateAt(address, layer) {
    const { planes, line_bytes } = this.#layout;
    let state = 0;
    for (let plane = 0; plane < planes; plane++)
      state |= ((this.#memory.bytes[address + plane * line_bytes] >> layer) & 1) << plane;
    return state;
  }
}
