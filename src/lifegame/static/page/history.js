// The world that shows, and those that Reset and Undo lead back to.

import { World } from "./world.js";

/** @import { Settings, Snapshot } from "./types.js" */

const MAX_UNDO_STEPS = 100;

export class History {
  #settings;
  #start;
  /** The latest edit. It is null while that is the world that shows. @type {Snapshot | null} */
  #lastEdit;
  /** @type {{world: Snapshot, lastEdit: Snapshot | null}[]} */ #undone = [];

  /** @param {Snapshot} start @param {Settings} settings */
  constructor(start, settings) {
    this.#settings = settings;
    this.#start = start;
    this.#lastEdit = start;
    this.world = new World(start, settings);
  }

  get canUndo() {
    return this.#undone.length > 0;
  }

  get canReset() {
    return this.#lastEdit !== this.#start || this.world.generation !== this.#start.generation;
  }

  /** Call this before changing the world's cells, once for all that one Undo should take back. */
  beginEdit() {
    this.#undone.push({ world: this.world.snapshot(), lastEdit: this.#lastEdit });
    this.#lastEdit = null;
    const numbers = () => this.#undone.reduce((sum, { world }) => sum + world.cells.length, 0);
    const most = 3 * this.#settings.limits.cells;
    while (this.#undone.length > MAX_UNDO_STEPS || (this.#undone.length > 1 && numbers() > most))
      this.#undone.shift();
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
    const hasRun = this.#lastEdit && this.#lastEdit.generation !== this.world.generation;
    if (this.canReset) this.replace((hasRun && this.#lastEdit) || this.#start);
  }

  undo() {
    const state = this.#undone.pop();
    if (state)
      [this.world, this.#lastEdit] = [new World(state.world, this.#settings), state.lastEdit];
  }
}
