// Makes a table of shortcuts work, and lists it in the help.

import { make } from "./dom.js";
import { hasMouse } from "./screen.js";

/** @import { App, Command } from "./types.js" */
/** @typedef {Command | ((app: App, event: KeyboardEvent) => unknown) | null} Action With null, the row is only listed in the help. */
/** @typedef {Record<string, [keys: string[], what: string, Action][]>} Shortcuts By heading. The help shows the first of the keys. */

const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.platform);
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {(held: string) => string[]} */
export const arrowsWith = (held) => ["Arrows", ...Object.keys(ARROWS)].map((key) => held + key);
let isDraggingByKeys = false;

/** @param {App} app @param {Shortcuts} shortcuts @param {string[][]} gestures How, and what. */
export function wireShortcuts(app, shortcuts, gestures) {
  const all = Object.values(shortcuts).flat();
  const keyboard = app.isEmbedded ? app.root : document.documentElement;
  keyboard.addEventListener("keydown", (event) => {
    if (event.key === "Tab") app.root.classList.add("tabbing");
    const action = all.find(([keys]) => keys.includes(nameOf(event)))?.[2];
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
  const sections = Object.entries(shortcuts).map(([title, rows]) => {
    const lines = rows.map(([[key], what]) => make("p", {}, what, make("kbd", {}, shown(key))));
    return make("section", {}, make("h3", {}, title), ...lines);
  });
  const touches = gestures.map(([how, what]) => make("p", {}, what, make("kbd", {}, how)));
  const touch = make("section", {}, make("h3", {}, "Touch"), ...touches);
  app
    .find("#shortcuts")
    .replaceChildren(...(hasMouse() ? [...sections, touch] : [touch, ...sections]));
  for (const button of app.root.querySelectorAll("button")) {
    const name = button.ariaLabel ?? button.querySelector("span")?.textContent;
    const key = all.find(([, what]) => what === name)?.[0][0];
    if (name) button.title ||= key ? `${name} (${shown(key)})` : name;
  }
  app.find("#run").title = "Run or stop (Space)";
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
  return target.matches("input, select, textarea") || isCopyingText;
}

/** @param {App} app @param {KeyboardEvent} event */
export function moveCursor(app, { key, shiftKey }) {
  const [dx, dy] = ARROWS[key];
  isDraggingByKeys = shiftKey;
  app.send({ do: "move_cursor", dx, dy, is_pressed: shiftKey });
}

/** @param {App} app @param {KeyboardEvent} event */
export function panByKey(app, { key }) {
  const { width, height } = /** @type {HTMLCanvasElement} */ (app.find("#canvas"));
  const [dx, dy] = ARROWS[key].map((direction) => (-direction * Math.min(width, height)) / 8);
  app.send({ do: "pan", dx, dy });
}
