// The panels for the rule, the shelf of patterns and the pattern's own text, and the states to draw.

import { listed, make, onChange, sentence, setText, showText, thumbnailOf } from "../dom.js";
import { revealWorld, tryCommand } from "../panels.js";
import { readRle } from "./rle-reading.js";
import { ruleInWords } from "./rule-words.js";
import { cellsOf, extentOf } from "./world.js";

/** @import { App } from "../types.js" */
/** @import { Parts } from "./main.js" */
/** @import { Snapshot } from "./types.js" */

const THUMBNAIL_SIDE = 144;
const LARGEST_THUMBNAIL_CELL = 16;

/** @param {App} app @param {Parts} parts */
export function wireMenus(app, parts) {
  const { name, author, about, board, shelf } = parts.settings;
  setText(app.find("h1 span"), name || "lifegame");
  showText(app.find("#name"), name);
  showText(app.find("#author"), author && `By ${author}`);
  showText(app.find("#comments"), about);
  setText(app.find("#board"), board.name);
  app.onStatus(() => setText(app.find("#explanation"), ruleInWords(parts.history.world.rule)));
  wireRules(app, parts);
  wireStates(app, parts);
  app.find("[data-panel=patterns]").hidden = !shelf.length;
  const fill = () => app.find("#pattern-list").append(...shelfCards(app, parts));
  app.find("aside#patterns").addEventListener("open", fill, { once: true });
}

/** @param {App} app @param {Parts} parts */
function wireRules(app, { settings: { rule: own, named_rules }, history }) {
  const field = /** @type {HTMLInputElement} */ (app.find("#rule-text"));

  /** @param {string} text */
  async function choose(text) {
    if (!(await tryCommand(app, { do: "rule", text }, app.find("aside#rule .problem")))) return;
    field.value = history.world.rule.spelling;
    revealWorld(app);
  }

  // No form is used, since a frame's sandbox may forbid them.
  app.find("#set-rule").onclick = () => choose(field.value);
  field.onkeydown = (event) => {
    if (event.key === "Enter") choose(field.value);
  };
  app
    .find("aside#rule")
    .addEventListener("open", () => (field.value = history.world.rule.spelling));
  const isListed = named_rules.some(({ spelling }) => spelling === own.spelling);
  const rules = [...(isListed ? [] : [{ ...own, description: "this page's own" }]), ...named_rules];
  const buttons = rules.map(({ name, description }) => {
    const button = listed(name, sentence(description), () => choose(name));
    button.dataset.pressed = `rule_name=${name}`;
    return button;
  });
  app.find("#rule-list").append(...buttons);
}

/** @param {App} app @param {Parts} parts */
function wireStates(app, { history, pen }) {
  const menu = /** @type {HTMLSelectElement} */ (app.find("#state"));
  menu.onchange = () => app.send(/** @type {any} */ ({ do: "state", state: Number(menu.value) }));
  const offer = onChange(() => {
    const { states, state_names } = history.world.rule;
    const numbers = Array.from({ length: states - 1 }, (_, index) => index + 1);
    menu.replaceChildren(...numbers.map((n) => new Option(state_names[n] ?? `State ${n}`, `${n}`)));
    menu.hidden = states === 2;
    pen.state = 1;
  });
  app.onStatus(() => offer(history.world.rule.spelling));
}

/** @param {App} app @param {Parts} parts */
function shelfCards(app, { settings }) {
  return settings.shelf.map(({ name, about, rle }) => {
    const onclick = () => {
      revealWorld(app);
      app.send(/** @type {any} */ ({ do: "open", text: rle }));
    };
    const picture = thumbnailOf(maskOf(readRle(rle, settings.rule, settings)));
    return make("button", { title: sentence(about), onclick }, picture, name);
  });
}

/** The address of a small picture of the cells. @param {Snapshot} snapshot */
function maskOf(snapshot) {
  const { x: left, y: top, width, height } = extentOf(cellsOf(snapshot)).bounds;
  const canvas = make("canvas", { width: THUMBNAIL_SIDE, height: THUMBNAIL_SIDE });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const fitting = Math.floor(THUMBNAIL_SIDE / Math.max(width, height));
  const cell = Math.min(Math.max(fitting, 1), LARGEST_THUMBNAIL_CELL);
  context.translate((THUMBNAIL_SIDE - cell * width) >> 1, (THUMBNAIL_SIDE - cell * height) >> 1);
  cellsOf(snapshot)((x, y) => context.fillRect((x - left) * cell, (y - top) * cell, cell, cell));
  return canvas.toDataURL();
}
