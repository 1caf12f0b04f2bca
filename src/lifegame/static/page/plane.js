// The endless plane, in tiles. compiler/kernels/blocks.py describes the kernel.
//
// A *round* takes each tile that is awake two generations on. A tile that has changed wakes those
// that the change can reach, and any other sleeps. Each tile has four blocks of memory: two that
// rounds read and write in turn, one for the generation in between, and one for its links to its
// neighbours. For an odd number of generations the plane goes one too far, and shows the third.
// Tile 0 is blank, and stands for every tile that does not exist.

import { Memory, OUTGROWN } from "./memory.js";

/** @import { Engine, PlaneLayout, Visit } from "./types.js" */

const [BETWEEN, LINKS, BLOCKS] = [2, 3, 4];
const PLANE_WORDS = 32;
const DIRECTIONS = [-1, 0, 1].flatMap((dy) => [-1, 0, 1].map((dx) => [dx, dy]));
const FEW_TILES = 256;

/** @implements {Engine} */
export class Plane {
  #memory = new Memory();
  #layout;
  #kernels;
  #firstKernel;
  #parameters;
  #blockWords;
  #maxTiles;
  /** The word at which tile 0 starts. */
  #start;
  #allocated = 1;
  /** @type {Map<string, number>} */ #tileAt = new Map();
  #columns = [NaN];
  #rows = [NaN];
  /** @type {number[]} */ #awake = [];
  /** The round for which each tile was last woken. */
  #wokenFor = [0];
  #round = 1;
  #current = 0;
  #isAhead = false;
  #rebuildAt = FEW_TILES;
  #lastFound = 0;

  /**
   * @param {PlaneLayout} layout @param {number} generation @param {number} maxBytes
   * @param {boolean[][]} bits The kernel's parameters, for even and for odd generations.
   */
  constructor(layout, generation, maxBytes, bits) {
    const memory = this.#memory;
    this.#layout = layout;
    this.generation = generation;
    this.#kernels = layout.kernels.map((kernel) => memory.load(kernel));
    this.#firstKernel = layout.first_kernel && memory.load(layout.first_kernel);
    this.#parameters = bits.map((first, phase) =>
      memory.store(Int32Array.from([...first, ...bits[1 - phase]], (bit) => -bit)),
    );
    this.#blockWords = layout.planes * PLANE_WORDS;
    this.#maxTiles = maxBytes / (4 * BLOCKS * this.#blockWords);
    this.#start = memory.allocate(4 * BLOCKS * this.#blockWords) / 4;
  }

  /** @param {number} generations */
  advance(generations) {
    const goal = this.generation + generations;
    while (this.generation < goal) {
      if (this.#isAhead) {
        this.generation = this.generation + 1;
        this.#isAhead = false;
      } else if (!this.#awake.length && goal - this.generation > 1) {
        this.generation = goal - ((goal - this.generation) % 2);
      } else {
        // The first round may have had a kernel of its own, and then every tile must be woken.
        if (this.#rows.length > this.#rebuildAt || (this.#firstKernel && this.generation === 2))
          this.#rebuild();
        if (this.#rows.length > this.#maxTiles) throw new Error(OUTGROWN);
        this.#stepTiles();
        this.generation = this.generation + 1;
        this.#isAhead = true;
      }
    }
  }

  /** @param {number} x @param {number} y */
  get(x, y) {
    const { tile, rim, word_of_row } = this.#layout;
    const [column, row] = [Math.floor(x / tile), Math.floor(y / tile)];
    const block = this.#shownBlock(this.#find(column, row));
    return this.#stateAt(block + word_of_row[y - row * tile + rim], x - column * tile + rim);
  }

  /** @param {number} x @param {number} y @param {number} state */
  set(x, y, state) {
    if (this.#isAhead) this.#rebuild();
    const { tile, rim, planes, word_of_row } = this.#layout;
    this.#wakeAround(x, y, x, y);
    const [column, row] = [Math.floor(x / tile), Math.floor(y / tile)];
    const first = this.#shownBlock(this.#find(column, row)) + word_of_row[y - row * tile + rim];
    const [{ words }, bit] = [this.#memory, 1 << (x - column * tile + rim)];
    for (let plane = 0, at = first; plane < planes; plane++, at += PLANE_WORDS)
      words[at] = (state >> plane) & 1 ? words[at] | bit : words[at] & ~bit;
  }

  /** @param {Visit} visit */
  forEach(visit) {
    const { tile, rim, planes, word_of_row } = this.#layout;
    const [{ words }, inside] = [this.#memory, ((1 << tile) - 1) << rim];
    for (let each = 1; each < this.#rows.length; each++) {
      const block = this.#shownBlock(each);
      const [left, top] = [this.#columns[each] * tile - rim, this.#rows[each] * tile - rim];
      for (let row = rim; row < rim + tile; row++) {
        const first = block + word_of_row[row];
        let bits = 0;
        for (let plane = 0; plane < planes; plane++) bits |= words[first + plane * PLANE_WORDS];
        for (bits &= inside; bits; bits &= bits - 1) {
          const bit = 31 - Math.clz32(bits & -bits);
          visit(left + bit, top + row, planes > 1 ? this.#stateAt(first, bit) : 1);
        }
      }
    }
  }

  #stepTiles() {
    const { run, tables } =
      (this.generation === 0 && this.#firstKernel) ||
      this.#kernels[this.generation & (this.#kernels.length - 1)];
    // A kernel without parameters takes its tables in their place.
    const parameters = this.#parameters[this.generation & 1] ?? tables;
    const [awake, source, target] = [this.#awake, this.#current, 1 - this.#current];
    this.#awake = [];
    this.#round = this.#round + 1;
    for (const tile of awake) {
      const links = this.#block(tile, LINKS);
      const changed = run(
        4 * this.#block(0, source),
        4 * links,
        4 * this.#block(tile, target),
        4 * this.#block(tile, BETWEEN),
        parameters,
        tables,
      );
      for (let reached = Number(changed); reached; reached &= reached - 1) {
        const direction = 31 - Math.clz32(reached & -reached);
        const neighbour = this.#memory.words[links + direction] / BLOCKS;
        this.#wake(neighbour || this.#createBeside(tile, direction));
      }
    }
    this.#current = target;
  }

  /** Start afresh from the cells that show. That drops blank tiles, and wakes all the others. */
  #rebuild() {
    const { tile, rim, word_of_row } = this.#layout;
    const inside = new Int32Array(PLANE_WORDS);
    for (let row = rim; row < rim + tile; row++)
      inside[word_of_row[row]] = ((1 << tile) - 1) << rim;
    const kept = [];
    for (let each = 1; each < this.#rows.length; each++) {
      const first = this.#shownBlock(each);
      const block = this.#memory.words.slice(first, first + this.#blockWords);
      let columns = 0;
      for (let at = 0; at < block.length; at++) columns |= block[at] &= inside[at % PLANE_WORDS];
      if (columns)
        kept.push({ column: this.#columns[each], row: this.#rows[each], block, columns });
    }
    this.#memory.words.fill(0, this.#start, this.#block(this.#rows.length, 0));
    this.#tileAt.clear();
    this.#columns = [NaN];
    this.#rows = [NaN];
    this.#wokenFor = [0];
    this.#awake = [];
    this.#isAhead = false;
    this.#lastFound = 0;
    for (const { column, row, block, columns } of kept) {
      const [left, top] = [column * tile - rim, row * tile];
      const [first, last] = [columns & -columns, columns].map((bits) => 31 - Math.clz32(bits));
      this.#wakeAround(left + first, top, left + last, top + tile - 1);
      this.#memory.words.set(block, this.#shownBlock(this.#find(column, row)));
    }
    this.#rebuildAt = Math.max(FEW_TILES, 2 * this.#rows.length);
  }

  /**
   * Wake each tile that the cells between two corners can reach in a round.
   * @param {number} left @param {number} top @param {number} right @param {number} bottom
   */
  #wakeAround(left, top, right, bottom) {
    const { tile, rim, spread } = this.#layout;
    for (let row = Math.floor((top - rim) / tile); row * tile <= bottom + rim; row++)
      for (
        let column = Math.floor((left - spread) / tile);
        column * tile <= right + spread;
        column++
      )
        this.#wake(this.#find(column, row) || this.#create(column, row));
  }

  /** @param {number} tile */
  #wake(tile) {
    if (this.#wokenFor[tile] === this.#round) return;
    this.#wokenFor[tile] = this.#round;
    this.#awake.push(tile);
  }

  /** The tile in this place, or 0. @param {number} column @param {number} row */
  #find(column, row) {
    if (this.#columns[this.#lastFound] !== column || this.#rows[this.#lastFound] !== row)
      this.#lastFound = this.#tileAt.get(`${column},${row}`) ?? 0;
    return this.#lastFound;
  }

  /** @param {number} tile @param {number} direction */
  #createBeside(tile, direction) {
    const [dx, dy] = DIRECTIONS[direction];
    return this.#create(this.#columns[tile] + dx, this.#rows[tile] + dy);
  }

  /** @param {number} column @param {number} row */
  #create(column, row) {
    const tile = this.#rows.length;
    for (; this.#allocated <= tile; this.#allocated++)
      this.#memory.allocate(4 * BLOCKS * this.#blockWords);
    this.#tileAt.set(`${column},${row}`, tile);
    this.#columns.push(column);
    this.#rows.push(row);
    this.#wokenFor.push(0);
    DIRECTIONS.forEach(([dx, dy], direction) => {
      const [{ words }, neighbour] = [this.#memory, this.#find(column + dx, row + dy)];
      words[this.#block(tile, LINKS) + direction] = BLOCKS * neighbour;
      if (neighbour) words[this.#block(neighbour, LINKS) + 8 - direction] = BLOCKS * tile;
    });
    return tile;
  }

  /** The word at which one of a tile's blocks starts. @param {number} tile @param {number} block */
  #block(tile, block) {
    return this.#start + (BLOCKS * tile + block) * this.#blockWords;
  }

  /** @param {number} tile */
  #shownBlock(tile) {
    return this.#block(tile, this.#isAhead ? BETWEEN : this.#current);
  }

  /** @param {number} word That of the first plane. @param {number} bit */
  #stateAt(word, bit) {
    let state = 0;
    for (let plane = 0; plane < this.#layout.planes; plane++)
      state |= ((this.#memory.words[word + plane * PLANE_WORDS] >> bit) & 1) << plane;
    return state;
  }
}
