// Mouse, pen, trackpad and fingers, as commands in the canvas's pixels.

/** @import { App, Pixel } from "./types.js" */

/** How long a touch waits for a second finger, which would make it a pinch and not a stroke. */
const SECOND_FINGER_MS = 90;
/** A stroke that a second finger joins within this time is taken back. */
const LATE_FINGER_MS = 600;
const DOUBLE_CLICK_MS = 400;
const CLICK_SLOP = 16;
const WHEEL_PAUSE_MS = 300;

/** @param {App} app */
export function followPointer(app) {
  const canvas = app.find("#canvas");
  /** @type {Map<number, Pixel>} */
  const down = new Map();
  /** @type {"tool" | "view" | null} */
  let gesture = null;
  /** @type {{path: Pixel[], timer: number} | null} */
  let undecided = null;
  /** The latest two presses of the main button, the newest last. @type {{at: Pixel, time: number}[]} */
  let presses = [];

  /** @param {MouseEvent} event @returns {Pixel} */
  function pixelOf(event) {
    const { left, top } = canvas.getBoundingClientRect();
    return [(event.clientX - left) * devicePixelRatio, (event.clientY - top) * devicePixelRatio];
  }

  function beginStroke() {
    if (!undecided) return;
    const { path, timer } = undecided;
    clearTimeout(timer);
    undecided = null;
    gesture = "tool";
    app.send({ do: "press", at: path[0] });
    if (path.length > 1) app.send({ do: "drag", path: path.slice(1) });
  }

  canvas.addEventListener("pointerdown", (event) => {
    canvas.focus({ preventScroll: true });
    canvas.setPointerCapture(event.pointerId);
    down.set(event.pointerId, pixelOf(event));
    if (down.size > 1 || event.button !== 0) {
      clearTimeout(undecided?.timer);
      const isPinch = event.timeStamp - (presses.at(-1)?.time ?? 0) < LATE_FINGER_MS;
      app.send({ do: gesture === "tool" && isPinch ? "take_back" : "leave" });
      [gesture, undecided, presses] = ["view", null, []];
      return;
    }
    presses = [...presses.slice(-1), { at: pixelOf(event), time: event.timeStamp }];
    undecided = { path: [pixelOf(event)], timer: setTimeout(beginStroke, SECOND_FINGER_MS) };
    if (event.pointerType !== "touch") beginStroke();
  });

  canvas.addEventListener("pointermove", (event) => {
    const before = [...down.values()];
    if (down.has(event.pointerId)) down.set(event.pointerId, pixelOf(event));
    if (gesture === "view") return moveView(app, before, [...down.values()]);
    const passed = (gesture && event.getCoalescedEvents?.()) || [];
    const path = [...passed.slice(-64, -1), event].map(pixelOf);
    if (undecided) undecided.path.push(...path);
    else app.send({ do: "drag", path });
  });

  canvas.addEventListener("pointerup", (event) => {
    beginStroke();
    down.delete(event.pointerId);
    if (gesture === "tool") {
      app.send({ do: "release", keeps_stamp: event.shiftKey });
      const { is_far, has_stamp, tool } = app.status ?? {};
      if (!has_stamp && (is_far || tool === "pan") && isDoubleClick(presses, pixelOf(event))) {
        app.send({ do: "zoom_to_cells", at: pixelOf(event) });
        presses = [];
      }
    }
    if (!down.size) gesture = null;
  });

  /** @param {PointerEvent} event */
  function onGone(event) {
    down.delete(event.pointerId);
    clearTimeout(undecided?.timer);
    undecided = null;
    if (!down.size) gesture = null;
    // Lifting a finger counts as leaving, but the "Why?" card should stay so that it can be read.
    const isLifted = event.type === "pointerleave" && event.pointerType === "touch";
    if (!isLifted || app.status?.tool !== "why") app.send({ do: "leave" });
  }
  canvas.addEventListener("pointercancel", onGone);
  canvas.addEventListener("pointerleave", onGone);
  canvas.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    event.stopPropagation();
  });

  let [lastTurn, isTrackpad] = [-Infinity, false];
  /** @param {WheelEvent & {wheelDeltaY?: number}} event */
  function onWheel(event) {
    // In a notebook the wheel scrolls past the app, until the app has been clicked.
    if (app.isEmbedded && !event.ctrlKey && !app.root.matches(":focus-within")) return;
    event.preventDefault();
    const { deltaX, deltaY, deltaMode, wheelDeltaY = 0, timeStamp } = event;
    const isNotched = deltaMode !== 0 || (wheelDeltaY !== 0 && wheelDeltaY % 120 === 0);
    if (timeStamp - lastTurn > WHEEL_PAUSE_MS) isTrackpad = !isNotched;
    lastTurn = timeStamp;
    if (!event.ctrlKey && (isTrackpad || !deltaY)) {
      app.send({ do: "pan", dx: -deltaX * devicePixelRatio, dy: -deltaY * devicePixelRatio });
    } else {
      const notch = app.status?.is_far ? 1 : 0.5;
      const levels = isNotched
        ? -Math.sign(deltaY) * notch
        : Math.max(-1, Math.min(1, -deltaY / 70));
      app.send({ do: "zoom", levels, at: pixelOf(event) });
    }
  }
  canvas.addEventListener("wheel", onWheel, { passive: false });
}

/** Used in place of the dblclick event, which browsers do not all send for taps on the canvas. @param {{at: Pixel, time: number}[]} presses @param {Pixel} end */
function isDoubleClick([first, second], end) {
  const isNear = (/** @type {Pixel} */ at) => spreadOf([at, end]) < CLICK_SLOP * devicePixelRatio;
  return (
    second && second.time - first.time < DOUBLE_CLICK_MS && isNear(first.at) && isNear(second.at)
  );
}

/** Pan and zoom so that the same cells stay under the fingers. @param {App} app @param {Pixel[]} before @param {Pixel[]} after */
function moveView(app, before, after) {
  if (!after.length) return;
  const [from, to] = [middleOf(before), middleOf(after)];
  app.send({ do: "pan", dx: to[0] - from[0], dy: to[1] - from[1] });
  if (after.length > 1) {
    app.send({ do: "zoom", levels: Math.log2(spreadOf(after) / spreadOf(before)), at: to });
  }
}

/** @param {Pixel[]} points @returns {Pixel} */
function middleOf(points) {
  const mean = (/** @type {number} */ axis) =>
    points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  return [mean(0), mean(1)];
}

/** @param {Pixel[]} points */
function spreadOf([first, second]) {
  return Math.max(1, Math.hypot(first[0] - second[0], first[1] - second[1]));
}
