// Drawing with the pointer or with the keyboard's cursor.

import { intersection } from "./scene.js";

/** @import { Mark } from "../types.js" */
/** @import { Camera } from "./camera.js" */
/** @import { History } from "./history.js" */
/** @import { Area, Cell } from "./types.js" */

export class Pen {
  /** @type {"draw" | "erase" | "pan"} */ tool = "draw";
  state = 1;
  /** The cell under the mouse, and the keyboard's. @type {Cell | null} */ pointed = null;
  /** @type {Cell | null} */ cursor = null;
  /** @type {{last: Cell, state: number, hasEdited: boolean} | null} */ #stroke = null;
  #history;
  #camera;
  #board;

  /** @param {History} history @param {Camera} camera @param {Area | null} board */
  constructor(history, camera, board) {
    this.#history = history;
    this.#camera = camera;
    this.#board = board;
  }

  get isDown() {
    return this.#stroke !== null;
  }

  /** The keyboard's cell, or null if it is not on the canvas. */
  get cursorInView() {
    const { viewport } = this.#camera;
    if (!this.cursor) return null;
    const [x, y] = viewport.pixelOf(this.cursor[0] + 0.5, this.cursor[1] + 0.5);
    return x > 0 && x < viewport.width && y > 0 && y < viewport.height ? this.cursor : null;
  }

  /** The outlines of the cells that a click or Enter would change. @returns {Mark[]} */
  get marks() {
    const [{ viewport }, { diagram, generation }] = [this.#camera, this.#history.world];
    const pointed = this.tool === "pan" || viewport.isFar ? null : this.pointed;
    /** @type {[Mark["kind"], Cell | null][]} */
    const cells = [
      ["pointer", pointed],
      ["cursor", this.cursor],
    ];
    return cells.flatMap(([kind, cell]) => {
      if (!cell || !this.#isOnBoard(this.#inWorld(cell))) return [];
      return { kind, corners: viewport.outlineOfCell(diagram ? [cell[0], generation] : cell) };
    });
  }

  /**
   * Start a stroke. In a stopped world, one that starts on a cell of the pen's state erases.
   * @param {Cell} cell @param {boolean} isRunning
   */
  press(cell, isRunning) {
    const { world } = this.#history;
    const [first, state] = [this.#inWorld(cell), Math.min(this.state, world.rule.states - 1)];
    const isSet = !isRunning && this.#isOnBoard(first) && world.get(...first) === state;
    this.#stroke = {
      last: first,
      state: this.tool === "erase" || isSet ? 0 : state,
      hasEdited: false,
    };
    this.#camera.stopFraming();
    this.drag(cell);
  }

  /** Go on with the stroke, if there is one, in a straight line to this cell. @param {Cell} cell */
  drag(cell) {
    const [stroke, { world }] = [this.#stroke, this.#history];
    if (!stroke) return;
    // After zooming out, a short move could cross billions of cells.
    if (this.#camera.viewport.isFar) return this.release();
    const [[x, y], end] = [stroke.last, this.#inWorld(cell)];
    const [dx, dy] = [end[0] - x, end[1] - y];
    const steps = Math.max(Math.abs(dx), Math.abs(dy), 1);
    /** @type {Cell[]} */
    const line = Array.from({ length: steps + 1 }, (_, at) => [
      x + Math.round((dx * at) / steps),
      y + Math.round((dy * at) / steps),
    ]);
    const changed = line.filter(
      (each) => this.#isOnBoard(each) && world.get(...each) !== stroke.state,
    );
    stroke.last = end;
    if (!changed.length) return;
    if (!stroke.hasEdited) this.#history.beginEdit();
    stroke.hasEdited = true;
    world.set(changed, stroke.state);
  }

  release() {
    this.#stroke = null;
  }

  /** End the stroke, and leave no trace of it. */
  takeBack() {
    if (this.#stroke?.hasEdited) this.#history.undo();
    this.release();
  }

  /** Move the cursor, which starts in the middle, and keep it in view. @param {number} dx @param {number} dy */
  moveCursor(dx, dy) {
    const { viewport } = this.#camera;
    this.#camera.stopFraming();
    const from = this.cursorInView;
    if (!from) return (this.cursor = viewport.cellAt([viewport.width / 2, viewport.height / 2]));
    this.cursor = [from[0] + dx, from[1] + dy];
    if (!this.cursorInView) viewport.centre(...this.cursor);
    return this.cursor;
  }

  /** In a diagram, every row stands for the line as it is now. @param {Cell} cell @returns {Cell} */
  #inWorld([x, y]) {
    return [x, this.#history.world.diagram?.y ?? y];
  }

  /** @param {Cell} cell */
  #isOnBoard([x, y]) {
    return !this.#board || intersection(this.#board, { x, y, width: 1, height: 1 }).width > 0;
  }
}
