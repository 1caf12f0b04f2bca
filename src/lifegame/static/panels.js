// Opening and closing the panels, and sending their forms.

import { addIcons } from "./icons.js";
import { make, sentence, showText } from "./dom.js";
import { hasMouse } from "./screen.js";

/** @import { App, Command } from "./types.js" */

/**
 * Show one panel, and send it an "open" event. With null, close them all.
 * @param {App} app @param {string | null} name
 */
export function showPanel(app, name) {
  for (const panel of app.root.querySelectorAll("aside")) {
    const opener = app.find(`[data-panel=${panel.id}]`);
    const hadFocus = panel.matches(":focus-within");
    panel.hidden = panel.id !== name;
    opener.ariaExpanded = `${!panel.hidden}`;
    if (hadFocus && !name) focusWorld(app);
  }
  if (!name) return;
  const panel = app.find(`aside#${name}`);
  for (const problem of panel.querySelectorAll(".problem")) showText(problem, "");
  panel.dispatchEvent(new Event("open"));
  // On a phone, focusing a text field would bring up a keyboard that covers the choices.
  const wantsText = hasMouse() || name === "go";
  /** @type {HTMLInputElement | null} */
  const field = wantsText ? panel.querySelector(":scope > input, .inline input") : null;
  (field ?? panel).focus({ preventScroll: true });
  field?.select();
}

/** Give the keyboard to the canvas. @param {App} app */
export function focusWorld(app) {
  app.find("#canvas").focus({ preventScroll: true });
}

/** Close the open panel if it covers the world, as it does on a small screen. @param {App} app */
export function revealWorld(app) {
  const panel = app.root.querySelector("aside:not([hidden])");
  if (panel && getComputedStyle(panel).position === "absolute") showPanel(app, null);
}

/** @param {App} app */
export function wirePanels(app) {
  for (const panel of app.root.querySelectorAll("aside")) {
    const close = make("button", { ariaLabel: "Close", onclick: () => showPanel(app, null) });
    close.dataset.icon = "close";
    const heading = make(
      "div",
      { className: "heading" },
      make("h2", {}, panel.ariaLabel ?? ""),
      close,
    );
    addIcons(heading);
    panel.prepend(heading);
    panel.tabIndex = -1;
    const opener = app.find(`[data-panel=${panel.id}]`);
    opener.onclick = () => showPanel(app, panel.hidden ? panel.id : null);
  }
  showPanel(app, null);
}

/**
 * Send a command when a form is submitted. An error shows in the form; otherwise `then` is called.
 * @param {App} app @param {string} selector
 * @param {(fields: Record<string, FormDataEntryValue>) => Command} commandOf @param {() => void} [then]
 */
export function onSubmit(app, selector, commandOf, then = () => revealWorld(app)) {
  const form = /** @type {HTMLFormElement} */ (app.find(selector));
  form.onsubmit = async (event) => {
    event.preventDefault();
    const command = commandOf(Object.fromEntries(new FormData(form)));
    if (await tryCommand(app, command, app.find(`${selector} .problem`))) then();
  };
}

/**
 * Send a command, and resolve to whether it worked. If it did not, `problem` shows why.
 * @param {App} app @param {Command} command @param {Element} problem
 */
export async function tryCommand(app, command, problem) {
  const text = await app.ask(command).then(
    () => "",
    // A lost connection has no message of its own.
    (error) => sentence(error.message) || "The connection was lost. Try again.",
  );
  showText(problem, text);
  return !text;
}
