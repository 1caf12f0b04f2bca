// Connects the data- attributes of app.html and page.html to commands and to the fields of the status.

import { setAttribute, setText } from "./dom.js";
import { focusWorld } from "./panels.js";

/** @import { App, Status } from "./types.js" */

/** @type {Record<string, (element: HTMLElement, status: Status, source: string) => void>} */
const BINDINGS = {
  text: (element, status, name) => setText(element, String(field(status, name) ?? "")),
  // On a phone, "torus:1500x1000" takes two lines, and must not break inside a number.
  wrapped: (element, status, name) =>
    setText(element, String(field(status, name)).replace(":", ":\u200b")),
  shown: (element, status, test) => element.toggleAttribute("hidden", !holds(status, test)),
  enabled: (element, status, test) => element.toggleAttribute("disabled", !holds(status, test)),
  pressed: (element, status, test) =>
    setAttribute(element, "aria-pressed", `${holds(status, test)}`),
  running(button, status, test) {
    const isRunning = holds(status, test);
    button.classList.toggle("running", isRunning);
    setText(/** @type {Element} */ (button.querySelector("span")), isRunning ? "Stop" : "Run");
  },
  value(element, status, name) {
    // What the user is typing is replaced only when the value itself changes.
    const input = /** @type {HTMLInputElement} */ (element);
    if (input.defaultValue !== field(status, name))
      input.value = input.defaultValue = String(field(status, name));
  },
};

/**
 * A field that the HTML names. TypeScript cannot see those names, so a Python test checks them.
 * @param {Status} status @param {string} name
 */
function field(status, name) {
  return status[/** @type {keyof Status} */ (name)];
}

/**
 * Whether a test such as "can_undo", "!selection" or "tool=draw" is true of the status.
 * @param {Status} status @param {string} test @returns {boolean}
 */
function holds(status, test) {
  if (test.startsWith("!")) return !holds(status, test.slice(1));
  const [name, value] = test.split("=");
  return value === undefined ? Boolean(field(status, name)) : field(status, name) === value;
}

/** @param {App} app */
export function bind(app) {
  app.root.addEventListener("click", (event) => {
    const button = /** @type {Element} */ (event.target).closest("button");
    const { do: name, with: given } = button?.dataset ?? {};
    if (name) app.send({ do: name, ...JSON.parse(given ?? "{}") });
    // After a click with the mouse, Space should run the world, and not press the button again.
    const opensMore = button?.closest("form, dialog, [data-panel], #show-help, #show-exact");
    if (button && event.detail && !opensMore) focusWorld(app);
  });
  app.onStatus((status) => {
    for (const [kind, apply] of Object.entries(BINDINGS)) {
      for (const element of /** @type {NodeListOf<HTMLElement>} */ (
        app.root.querySelectorAll(`[data-${kind}]`)
      )) {
        apply(element, status, element.dataset[kind] ?? "");
      }
    }
  });
}
