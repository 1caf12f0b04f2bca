// The page's commands. Those that the pointer and the keys send have the same names as the app's.

import { readRle } from "./rle-reading.js";
import { ruleNamed } from "./rules.js";
import { cellsOf, snapshotOf } from "./world.js";

/** @import { Pixel } from "../types.js" */
/** @import { Parts } from "./main.js" */
/** @import { Area, Cell, Cells, Snapshot } from "./types.js" */

const DENSITY = 0.25;
const LARGEST_SOUP = 512;
const DRAWING_LEVEL = 3;

/** @param {Parts} parts @returns {Record<string, (given: any) => void>} */
export function commandsOf({ settings, history, player, camera, pen, say }) {
  const { viewport } = camera;
  const board = settings.board.area;
  /** The pixel from which the Pan tool is dragging. @type {Pixel | null} */
  let grip = null;

  /** @param {{dx: number, dy: number}} move */
  function pan({ dx, dy }) {
    camera.stopFraming();
    viewport.pan(dx, dy);
    camera.isFollowing = false;
  }

  /** Start a stroke, unless the tool pans here. A running world waits until it ends. @param {Cell} cell */
  function beginStroke(cell) {
    if (pen.tool === "pan") return;
    if (viewport.isFar) return say("Zoom in to draw.");
    pen.press(cell, player.isRunning);
    player.hold("drawing", true);
  }

  function release() {
    grip = null;
    pen.release();
    player.hold("drawing", false);
  }

  /** @param {Cells} cells */
  function startWith(cells) {
    release();
    history.replace(snapshotOf(history.world.rule, 0, cells));
    camera.isFollowing = Boolean(history.world.diagram);
  }

  /** @param {{snapshot: Snapshot}} given */
  function show({ snapshot }) {
    release();
    history.replace(snapshot);
    camera.fit(history.world);
  }

  /** Stop, go to another world, and show it if it would be out of sight. @param {() => void} change */
  function goBack(change) {
    const before = history.world.rule;
    release();
    player.stop();
    change();
    const { rule, bounds, diagram } = history.world;
    const [x, y] = viewport.pixelOf(bounds.x + bounds.width / 2, bounds.y + bounds.height / 2);
    const isOutOfView = x < 0 || x > viewport.width || y < 0 || y > viewport.height;
    const isTiny = viewport.isFar && bounds.width * viewport.scale < viewport.width / 8;
    const isHardToSee =
      bounds.width && (isTiny || (isOutOfView && bounds.width < viewport.area.width));
    if (diagram) camera.isFollowing = true;
    if (rule.has_diagram !== before.has_diagram || (isHardToSee && !diagram))
      camera.fit(history.world);
  }

  return {
    run_or_stop() {
      if (player.isRunning) return player.stop();
      history.world.checkRoom();
      if (!history.world.staysEmpty) player.run();
    },
    stop: () => player.stop(),
    step() {
      release();
      player.stop();
      history.world.checkRoom();
      history.advance(1);
    },
    speed: ({ by = 0, notch = player.notch }) => (player.notch = notch + by),
    reset: () => goBack(() => history.reset()),
    undo: () => goBack(() => history.undo()),
    clear() {
      player.stop();
      startWith(() => {});
      pen.tool = "draw";
      if (viewport.level < DRAWING_LEVEL) camera.fit(history.world);
    },
    random() {
      const isLine = Boolean(history.world.diagram);
      const area = board ?? middleOf(viewport.area, LARGEST_SOUP);
      const [top, height] = isLine ? [0, 1] : [area.y, area.height];
      const isAlive = new Uint8Array(area.width * height).map(() =>
        Number(Math.random() < DENSITY),
      );
      startWith((visit) =>
        isAlive.forEach((state, at) => {
          if (state) visit(area.x + (at % area.width), top + Math.floor(at / area.width), state);
        }),
      );
      if (viewport.isFar) camera.fit(history.world);
    },
    open({ text }) {
      const snapshot = readRle(text, history.world.rule, settings);
      if (!snapshot.cells.length) throw new Error("there are no cells in it");
      show({ snapshot });
    },
    show,
    rule({ text }) {
      const [before, rule] = [history.world.snapshot(), ruleNamed(text, settings)];
      if (rule.spelling === before.rule.spelling) return;
      if (rule.has_diagram && history.world.bounds.height > 1)
        throw new Error(`${rule.name} is a rule on a line, so Clear the rows first`);
      /** @type {Cells} */
      const alive = (visit) =>
        cellsOf(before)((x, y, state) => before.rule.is_alive[state] && visit(x, y, 1));
      release();
      history.replace(snapshotOf(rule, before.generation, alive));
      const isAlike = rule.has_diagram === before.rule.has_diagram;
      if (!isAlike || rule.lattice.row_height !== viewport.lattice.row_height)
        camera.fit(history.world);
    },

    tool: ({ name }) => (pen.tool = name),
    state({ state }) {
      [pen.state, pen.tool] = [state, "draw"];
    },
    press({ at }) {
      pen.cursor = null;
      if (pen.tool === "pan" || viewport.isFar) grip = at;
      beginStroke(viewport.cellAt(at));
    },
    drag(/** @type {{path: Pixel[]}} */ { path }) {
      for (const at of path) {
        if (grip) pan({ dx: at[0] - grip[0], dy: at[1] - grip[1] });
        grip &&= at;
        pen.drag((pen.pointed = viewport.cellAt(at)));
      }
    },
    release,
    end_drag: release,
    leave() {
      release();
      pen.pointed = null;
    },
    take_back() {
      pen.takeBack();
      release();
    },
    move_cursor({ dx, dy, is_pressed }) {
      const cell = pen.cursorInView;
      if (is_pressed && cell && !pen.isDown) beginStroke(cell);
      if (!is_pressed) release();
      pen.drag(pen.moveCursor(dx, dy));
    },
    click_cursor() {
      beginStroke(pen.moveCursor(0, 0));
      release();
    },

    pan,
    zoom({ levels, at }) {
      camera.stopFraming();
      viewport.zoom(levels, at);
    },
    zoom_to_cells({ at }) {
      pan({ dx: viewport.width / 2 - at[0], dy: viewport.height / 2 - at[1] });
      viewport.zoom(Math.max(1, DRAWING_LEVEL - viewport.level));
    },
    fit: () => camera.fit(history.world),
    follow: () => (camera.isFollowing = !camera.isFollowing),
  };
}

/** The middle of an area, with at most so many cells a side. @param {Area} area @param {number} side @returns {Area} */
function middleOf(area, side) {
  const [width, height] = [Math.min(area.width, side), Math.min(area.height, side)];
  const x = area.x + Math.floor((area.width - width) / 2);
  return { x, y: area.y + Math.floor((area.height - height) / 2), width, height };
}
