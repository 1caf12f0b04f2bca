// The world that shows, and those that Reset and Undo lead back to.

import { World } from "./world.js";

/** @import { Settings, Snapshot } from "./types.js" */

const MAX_UNDO_STEPS = 100;

export class History {
  #settings;
  #start;
  /** The latest edit. It is null while that is the world that shows. @type {Snapshot | null} */
  #lastEdit;
  /** @type {{world: Snapshot, lastEdit: Snapshot | null}[]} */ #earlier = [];

  /** @param {Snapshot} start @param {Settings} settings */
  constructor(start, settings) {
    this.#settings = settings;
    this.#start = start;
    this.#lastEdit = start;
    this.world = new World(start, settings);
  }

  /** Go on by so many generations, and make that the start. @param {number} generations */
  startLater(generations) {
    this.world.advance(generations);
    this.#start = this.#lastEdit = this.world.snapshot();
  }

  get canUndo() {
    return this.#earlier.length > 0;
  }

  get canReset() {
    return this.#lastEdit !== this.#start || this.world.generation !== this.#start.generation;
  }

  /** The reader's latest edit, if the world has run on from it. */
  get drawing() {
    const edit = this.#lastEdit;
    return edit && edit !== this.#start && edit.generation !== this.world.generation ? edit : null;
  }

  /** Call this before changing the world's cells, once for all that one Undo should take back. */
  beginEdit() {
    const most = this.#settings.limits.cells;
    // If the world has grown very large, keep only its last edit, from which it can be run again.
    const isLarge = this.world.population > most / 4;
    const world = (isLarge && this.#lastEdit) || this.world.snapshot();
    this.#earlier = [
      ...this.#earlier.slice(1 - MAX_UNDO_STEPS),
      { world, lastEdit: this.#lastEdit },
    ];
    this.#lastEdit = null;
    // Over the limit, the largest worlds are dropped first, so that small drawings are kept.
    const sizes = () => this.#earlier.map((each) => each.world.cells.length / 3);
    while (sizes().reduce((sum, size) => sum + size, 0) > 2 * most)
      this.#earlier.splice(sizes().indexOf(Math.max(...sizes())), 1);
  }

  /** Show another world, as an edit. If it cannot be made, nothing changes. @param {Snapshot} snapshot */
  replace(snapshot) {
    const world = new World(snapshot, this.#settings);
    this.beginEdit();
    this.world = world;
    this.#lastEdit = snapshot;
  }

  /** @param {number} generations */
  advance(generations) {
    this.#lastEdit ??= this.world.snapshot();
    this.world.advance(generations);
  }

  /** Go back to the latest edit, and from there to the start. */
  reset() {
    if (this.canReset) this.replace(this.drawing ?? this.#start);
  }

  undo() {
    const state = this.#earlier.pop();
    if (state)
      [this.world, this.#lastEdit] = [new World(state.world, this.#settings), state.lastEdit];
  }
}
