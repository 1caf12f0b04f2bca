// What floats over the world: states to draw, the legend, hints, choices and "Why?".

import { colourDot, make, onChange, sentence, setText, showText } from "./dom.js";
import { colourOf } from "./picture.js";
import { hasMouse } from "./screen.js";

/** @import { App, EncodedScene, Status } from "./types.js" */

const WHY_GAP = 14;
const CLICK = hasMouse() ? "Click" : "Tap";
const DOUBLE_CLICK = `Double-${CLICK.toLowerCase()}`;

/** @param {App} app */
export function wireOverlays(app) {
  const showStates = onChange(
    (/** @type {[string, string[], number, boolean]} */ [palette, names, chosen, isDrawing]) => {
      const states = Array.from({ length: palette.length / 6 - 1 }, (_, index) => index + 1);
      const buttons = states.map((state) => {
        const onclick = () => app.send({ do: "tool", name: "draw", state });
        const properties = {
          title: `Draw state ${state}`,
          ariaPressed: `${state === chosen}`,
          onclick,
        };
        return make(
          "button",
          properties,
          colourDot(colourOf(palette, state)),
          names[state] || `${state}`,
        );
      });
      const strip = app.find("#states");
      const hadFocus = strip.matches(":focus-within");
      strip.replaceChildren(...buttons);
      strip.hidden = !isDrawing;
      if (hadFocus) buttons[chosen - 1].focus();
    },
  );
  const showLegend = onChange((/** @type {[string, string][]} */ legend) => {
    app
      .find("#legend")
      .replaceChildren(
        ...legend.map(([colour, name]) => make("span", {}, colourDot(`#${colour}`), name)),
      );
    app.find("#legend").hidden = !legend.length;
  });
  const showChoice = onChange((/** @type {string[]} */ [text, ...labels]) => {
    const strip = app.find("#choice");
    const hadFocus = strip.matches(":focus-within");
    const buttons = labels.map((label) =>
      make("button", { onclick: () => app.send({ do: "choose_reading", label }) }, label),
    );
    setText(app.find("#choice-text"), text ?? "");
    app.find("#choice-options").replaceChildren(...buttons);
    strip.hidden = !text;
    if (hadFocus) (buttons.at(-1) ?? app.find("#canvas")).focus();
  });
  let lastToast = -1;

  app.onStatus((status, scene) => {
    showStates([status.states, status.state_names, status.state, status.toolbar === "states"]);
    showLegend(status.legend);
    showChoice(status.choice ?? []);
    showText(app.find("#hint"), hintFor(status));
    showWhy(app, scene);
    app.find("#canvas").className = cursorFor(status);
    // A toast from before this page was opened is not shown.
    const { number = 0, text = "", is_error = false } = status.toast ?? {};
    if (lastToast >= 0 && number !== lastToast) {
      if (text) app.say(text, is_error);
      else app.find("#toast").hidden = true;
    }
    lastToast = number;
  });
}

/** The canvas's class, by which frame.css chooses the mouse's cursor. @param {Status} status */
function cursorFor({ has_stamp, tool, is_far }) {
  if (has_stamp) return "stamp";
  return is_far && (tool === "draw" || tool === "erase") ? "pan" : tool;
}

/** @param {Status} status */
function hintFor(status) {
  if (status.target) return `On the way to generation ${status.target}…`;
  if (status.is_slow) return "Working…";
  if (status.has_stamp) return "";
  if (status.tool === "why")
    return status.why
      ? ""
      : `${status.is_far ? "Zoom in and point" : "Point"} at a cell to see what happens to it next, and why.`;
  if (status.notice && !status.is_welcome) return status.notice;
  if (status.is_far && !status.is_empty && !status.is_running && status.tool !== "select")
    return `${DOUBLE_CLICK} to zoom in on the nearest cells.`;
  if (status.tool !== "draw") return "";
  if (status.is_welcome) return `${CLICK} or drag to draw. Clear gives you an empty world.`;
  if (!status.is_empty) return "";
  return status.is_far
    ? "Zoom in to draw."
    : "Draw some cells, or pick from Patterns. Then press Run.";
}

/** Place the explanation above the neighbours, or below them if there is no room. @param {App} app @param {EncodedScene} scene */
function showWhy(app, { status: { why }, marks, size }) {
  const card = app.find("#why");
  card.toggleAttribute("hidden", !why);
  if (!why) return;
  [why.verdict, why.count, sentence(why.clause)].forEach((text, at) =>
    setText(card.children[at], text),
  );
  const subject = marks.find((mark) => mark.kind === "subject" || mark.kind === "pointer");
  const [width, height] = size.map((each) => each / devicePixelRatio);
  const x = (subject?.corners[0][0] ?? 0) / devicePixelRatio;
  // If there is no room beside the whole neighbourhood, it keeps clear of the cell at least.
  const tops = [why.around, subject?.corners ?? []].flatMap((corners) => {
    const rows = corners.map((corner) => corner[1] / devicePixelRatio);
    return [Math.min(...rows) - WHY_GAP - card.offsetHeight, Math.max(...rows) + WHY_GAP];
  });
  const top = tops.find((each) => each > 0 && each + card.offsetHeight < height) ?? 0;
  const within = (/** @type {number} */ at, /** @type {number} */ room) =>
    `${Math.max(4, Math.min(at, room - 4))}px`;
  card.style.left = within(x - card.offsetWidth / 2, width - card.offsetWidth);
  card.style.top = within(top, height - card.offsetHeight);
}
