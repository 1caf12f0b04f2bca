// Decides what the viewport shows, until the reader moves it.

import { Viewport } from "./viewport.js";

/** @import { Settings } from "./types.js" */
/** @import { World } from "./world.js" */

const [PATTERN_SHARE, BOARD_SHARE] = [0.7, 0.96];
/** An endless line is given this much room to grow on each side, if a cell is still 3 dots wide. */
const LINE_MARGIN = 100;

export class Camera {
  #board;
  /** Sets the view again when the canvas changes size. It is null once the reader has moved. @type {(() => void) | null} */
  #framing = null;
  /** The view in the last picture, or "" if that showed no cells. */
  #viewOfCells = "";
  /** @type {number | null} */ #followedGeneration = null;

  /** @param {World} world @param {Settings} settings */
  constructor(world, { board }) {
    this.#board = board.area;
    this.viewport = new Viewport(world.rule.lattice);
    this.isFollowing = Boolean(world.diagram);
  }

  /** @param {number} width @param {number} height In the canvas's pixels. */
  resize(width, height) {
    Object.assign(this.viewport, { width, height, dot: Math.max(1, Math.round(devicePixelRatio)) });
    if (width && height) this.#framing?.();
    this.#followedGeneration = null;
  }

  /** Show a finite board, or else all the cells. @param {World} world */
  fit({ rule, diagram, bounds }) {
    const { viewport } = this;
    const area = this.#board ?? diagram?.extent ?? bounds;
    [viewport.lattice, this.isFollowing] = [rule.lattice, Boolean(diagram)];
    this.#frame(() => {
      if (!diagram) return viewport.fit(area, this.#board ? BOARD_SHARE : PATTERN_SHARE);
      const margin = this.#board ? 0 : Math.min(LINE_MARGIN, viewport.width / viewport.dot / 7);
      viewport.fit(
        { x: area.x - margin, y: 0, width: area.width + 2 * margin, height: 1 },
        BOARD_SHARE,
      );
    });
  }

  /** Show what the page's author asked for. @param {World} world @param {Settings["view"]} view */
  open(world, { area, middle, level, follows }) {
    this.fit(world);
    const [fit, { viewport }] = [this.#framing, this];
    this.isFollowing ||= follows;
    this.#frame(() => {
      fit?.();
      if (area) viewport.fit(area, 1);
      if (middle) viewport.centre(...middle);
      if (level !== null)
        viewport.zoom(level + Math.log2(devicePixelRatio / viewport.dot) - viewport.level);
    });
  }

  /** The reader has moved the view or drawn in it, so a change of size must no longer fit it again. */
  stopFraming() {
    this.#framing = null;
  }

  /**
   * Call this after each picture. If the cells have left a view that did not move, it follows them.
   * @param {boolean} areCellsSeen @param {boolean} areCellsRunning
   */
  followIfLeft(areCellsSeen, areCellsRunning) {
    const { across, down, level } = this.viewport;
    const view = `${across},${down},${level}`;
    if (areCellsRunning && !areCellsSeen && view === this.#viewOfCells) this.isFollowing = true;
    this.#viewOfCells = areCellsSeen ? view : "";
  }

  /** Keep up with the world, if it is being followed. @param {World} world @param {boolean} isDrawing */
  keepUp({ rule, diagram, bounds, generation }, isDrawing) {
    this.viewport.lattice = rule.lattice;
    // Following an edit would move the cells from under the pointer.
    const isNew = generation !== this.#followedGeneration && !isDrawing;
    this.#followedGeneration = this.isFollowing ? generation : null;
    if (!this.isFollowing) return;
    if (diagram) this.viewport.showLastRow(diagram.extent);
    else if (bounds.width && isNew) this.viewport.follow(bounds);
  }

  /** @param {() => void} framing */
  #frame(framing) {
    this.#framing = framing;
    if (this.viewport.width && this.viewport.height) framing();
  }
}
