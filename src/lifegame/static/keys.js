// The app's keys, and its help.

import { toClipboard } from "./files.js";
import { arrowsWith, moveCursor, panByKey, wireShortcuts } from "./keyboard.js";
import { focusWorld, showPanel } from "./panels.js";

/** @import { App } from "./types.js" */
/** @import { Action, Shortcuts } from "./keyboard.js" */

/** @type {(name: string) => Action} */
const panel = (name) => (app) => showPanel(app, name);

/** @type {Shortcuts} */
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

/** @param {App} app */
export function wireKeys(app) {
  wireShortcuts(app, SHORTCUTS, GESTURES);
  app.find("#show-help").onclick = () => showHelp(app);
  const help = /** @type {HTMLDialogElement} */ (app.find("#help"));
  help.onclose = () => focusWorld(app);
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
