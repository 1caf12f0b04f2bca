// The page's keys. They are the app's, where both have the command.

import { arrowsWith, moveCursor, panByKey, wireShortcuts } from "../keyboard.js";
import { showPanel } from "../panels.js";

/** @import { App } from "../types.js" */

/** @type {import("../keyboard.js").Shortcuts} */
const SHORTCUTS = {
  Time: [
    [["Space"], "Run or stop", { do: "run_or_stop" }],
    [["N", "."], "Step", { do: "step" }],
    [["Home", "0"], "Reset", { do: "reset" }],
    [["]"], "Faster", { do: "speed", by: 1 }],
    [["["], "Slower", { do: "speed", by: -1 }],
  ],
  Drawing: [
    [["D"], "Draw", { do: "tool", name: "draw" }],
    [["E"], "Erase", { do: "tool", name: "erase" }],
    [["H"], "Pan", { do: "tool", name: "pan" }],
    [arrowsWith(""), "Move the cursor", moveCursor],
    [arrowsWith("Shift+"), "Draw with the cursor", moveCursor],
    [["Enter"], "Click at the cursor", { do: "click_cursor" }],
    [["Ctrl+Z"], "Undo", { do: "undo" }],
    [["C"], "Clear", { do: "clear" }],
    [["M"], "Random", { do: "random" }],
    [["Ctrl+C"], "Copy as RLE", (app) => app.find("#copy").click()],
    [["Ctrl+V"], "Paste RLE", null],
  ],
  View: [
    [arrowsWith("Ctrl+"), "Pan", panByKey],
    [["+", "="], "Zoom in", { do: "zoom", levels: 1 }],
    [["-", "_"], "Zoom out", { do: "zoom", levels: -1 }],
    [["F"], "Fit", { do: "fit" }],
    [["Shift+F"], "Follow", { do: "follow" }],
    [["U"], "Rule", (app) => showPanel(app, "rule")],
    [["?"], "About", (app) => showPanel(app, "about")],
    [["Escape"], "Close a panel", (app) => showPanel(app, null)],
  ],
};
const GESTURES = [
  ["One finger", "Use the tool"],
  ["Two fingers", "Pan"],
  ["Pinch", "Zoom"],
];

/** @param {App} app */
export function wireKeys(app) {
  wireShortcuts(app, SHORTCUTS, GESTURES);
}
