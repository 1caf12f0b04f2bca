// The keyboard, and the help that lists it.

import { make } from "./dom.js";
import { toClipboard } from "./files.js";
import { showPanel } from "./panels.js";

/** @import { App, Command } from "./types.js" */
/** @typedef {Command | ((app: App, event: KeyboardEvent) => unknown) | null} Action With null, the row is only listed in the help. */

const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.platform);
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {(held: string) => string[]} */
const arrowsWith = (held) => ["Arrows", ...Object.keys(ARROWS)].map((key) => held + key);
/** @type {(name: string) => Action} */
const panel = (name) => (app) => showPanel(app, name);

/**
 * The first of a row's keys is the one that the help shows.
 * @type {Record<string, [string[], string, Action][]>}
 */
const SHORTCUTS = {
  Time: [
    [["Space"], "Run or stop", { do: "run_or_stop" }],
    [["N", "."], "Step", { do: "step" }],
    [["B", ","], "Step back", { do: "back" }],
    [["Shift+B"], "Run backwards, if the rule can", { do: "run_backwards" }],
    [["Home", "0"], "Reset", { do: "reset" }],
    [["]"], "Faster", { do: "speed", by: 1 }],
    [["["], "Slower", { do: "speed", by: -1 }],
    [["G"], "Go to a generation", panel("go")],
  ],
  Tools: [
    [["D"], "Draw", { do: "tool", name: "draw" }],
    [["E"], "Erase", { do: "tool", name: "erase" }],
    [["S"], "Select", { do: "tool", name: "select" }],
    [["H"], "Pan", { do: "tool", name: "pan" }],
    [["W"], "Why?", { do: "tool", name: "why" }],
    [arrowsWith(""), "Move the cursor", moveCursor],
    [arrowsWith("Shift+"), "Drag with the cursor", moveCursor],
    [["Enter"], "Click at the cursor", { do: "click_cursor" }],
  ],
  View: [
    [arrowsWith("Ctrl+"), "Pan", panByKey],
    [["Right-drag"], "Pan with any tool", null],
    [["+", "="], "Zoom in", { do: "zoom", levels: 1 }],
    [["-", "_"], "Zoom out", { do: "zoom", levels: -1 }],
    [["Wheel, pinch"], "Zoom at the pointer", null],
    [["Double-click"], "From far, to the nearest cells", null],
    [["F"], "Fit", { do: "fit" }],
    [["Shift+F"], "Follow", { do: "follow" }],
  ],
  Editing: [
    [["Ctrl+Z"], "Undo", { do: "undo" }],
    [["Ctrl+Shift+Z", "Ctrl+Y"], "Redo", { do: "redo" }],
    [["Ctrl+A"], "Select all", { do: "select_all" }],
    [["Ctrl+C"], "Copy", (app) => toClipboard(app, "copy")],
    [["Ctrl+X"], "Cut", (app) => toClipboard(app, "cut")],
    [["Ctrl+V"], "Paste", null],
    [["Delete", "Backspace"], "Delete", { do: "delete" }],
    [["R"], "Rotate", { do: "turn", way: "right" }],
    [["Shift+R"], "Rotate back", { do: "turn", way: "left" }],
    [["X"], "Flip left to right", { do: "turn", way: "horizontal" }],
    [["Y"], "Flip top to bottom", { do: "turn", way: "vertical" }],
    [["Shift+click"], "Stamp again and again", null],
  ],
  World: [
    [["C"], "Clear", { do: "clear" }],
    [["M"], "Random", (app) => app.find("#random").click()],
    [["P"], "Patterns", panel("patterns")],
    [["I"], "Identify", panel("identify")],
    [["T"], "Solve: a past, or a still life", panel("solve")],
    [["U"], "Rule", panel("rule")],
    [["Ctrl+O"], "Open", (app) => app.find("#file").click()],
    [["Ctrl+S"], "Save", panel("save")],
    [["Escape"], "Cancel, or close", escape],
    [["?"], "Help", showHelp],
  ],
};
const GESTURES = [
  ["One finger", "Use the tool"],
  ["Two fingers", "Pan"],
  ["Pinch", "Zoom"],
  ["Double tap", "From far, to the nearest cells"],
  ["Drag the chart", "Go back or forward"],
];
const ROWS = Object.values(SHORTCUTS).flat();
let isDraggingByKeys = false;

/** @param {App} app */
export function wireKeys(app) {
  const keyboard = app.isEmbedded ? app.root : document.documentElement;
  keyboard.addEventListener("keydown", (event) => {
    if (event.key === "Tab") app.root.classList.add("tabbing");
    const action = ROWS.find(([keys]) => keys.includes(nameOf(event)))?.[2];
    if (!action || isTaken(app, event)) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat && event.key === " ") return;
    if (typeof action === "function") action(app, event);
    else app.send({ ...action });
  });
  keyboard.addEventListener("keyup", (event) => {
    if (event.key === "Shift" && isDraggingByKeys) app.send({ do: "end_drag" });
    isDraggingByKeys &&= event.key !== "Shift";
  });
  app.root.addEventListener("pointerdown", () => app.root.classList.remove("tabbing"));

  const shown = (/** @type {string} */ key) => (IS_APPLE ? key.replace("Ctrl+", "⌘") : key);
  const sections = Object.entries(SHORTCUTS).map(([title, rows]) => {
    const lines = rows.map(([[key], what]) => make("p", {}, what, make("kbd", {}, shown(key))));
    return make("section", {}, make("h3", {}, title), ...lines);
  });
  const gestures = GESTURES.map(([how, what]) => make("p", {}, what, make("kbd", {}, how)));
  const touch = make("section", {}, make("h3", {}, "Touch"), ...gestures);
  const hasMouse = matchMedia("(hover: hover)").matches;
  app
    .find("#shortcuts")
    .replaceChildren(...(hasMouse ? [...sections, touch] : [touch, ...sections]));
  for (const button of app.root.querySelectorAll("button")) {
    const name = button.ariaLabel ?? button.querySelector("span")?.textContent;
    const key = ROWS.findLast(([, what]) => what === name && name !== "Pan")?.[0][0];
    if (name) button.title ||= key ? `${name} (${shown(key)})` : name;
  }
  app.find("#run").title = "Run or stop (Space)";
  app.find("#show-help").onclick = () => showHelp(app);
  const help = /** @type {HTMLDialogElement} */ (app.find("#help"));
  help.onclose = () => app.find("#canvas").focus({ preventScroll: true });
}

/** Such as "Ctrl+Shift+Z". Shift is not named for signs, since keyboards differ on which need it. @param {KeyboardEvent} event */
function nameOf(event) {
  const { key = "", ctrlKey, metaKey, altKey, shiftKey } = event;
  const isSign = key.length === 1 && key.toLowerCase() === key.toUpperCase();
  if (isSign && (event.getModifierState("AltGraph") || (IS_APPLE && altKey))) return key;
  const held = `${ctrlKey || metaKey ? "Ctrl+" : ""}${altKey ? "Alt+" : ""}${shiftKey && !isSign ? "Shift+" : ""}`;
  return held + (key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key);
}

/** Whether the focused element needs this key itself. @param {App} app @param {KeyboardEvent} event */
function isTaken(app, event) {
  const target = /** @type {Element} */ (event.composedPath()[0]);
  if (app.root.querySelector("dialog[open]")) return true;
  if (event.key === "Escape") return false;
  if (target.matches("[type=range]")) return /^(Arrow|Home|Page)/.test(event.key);
  if (target.matches("button, [type=checkbox]")) return event.key === " " || event.key === "Enter";
  const isCopyingText =
    nameOf(event) === "Ctrl+C" && !target.matches("canvas") && Boolean(`${getSelection()}`);
  return target.matches("input, select") || isCopyingText;
}

/** @param {App} app @param {KeyboardEvent} event */
function moveCursor(app, { key, shiftKey }) {
  const [dx, dy] = ARROWS[key];
  isDraggingByKeys = shiftKey;
  app.send({ do: "move_cursor", dx, dy, is_pressed: shiftKey });
}

/** @param {App} app @param {KeyboardEvent} event */
function panByKey(app, { key }) {
  const { width, height } = /** @type {HTMLCanvasElement} */ (app.find("#canvas"));
  const [dx, dy] = ARROWS[key].map((direction) => (-direction * Math.min(width, height)) / 8);
  app.send({ do: "pan", dx, dy });
}

/** @param {App} app */
function escape(app) {
  if (app.status?.has_stamp || !app.root.querySelector("aside:not([hidden])"))
    app.send({ do: "cancel" });
  else showPanel(app, null);
}

/** @param {App} app */
function showHelp(app) {
  /** @type {HTMLDialogElement} */ (app.find("#help")).showModal();
}
