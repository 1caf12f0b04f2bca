// The Colours panel. Its buttons for the ways to colour cells are in app.html.

import { make, onChange } from "./dom.js";

/** @import { App } from "./types.js" */

/** @param {App} app */
export function wireColoursPanel(app) {
  for (const name of /** @type {const} */ (["has_grid", "has_names"])) {
    const box = /** @type {HTMLInputElement} */ (app.find(`aside#appearance [name=${name}]`));
    box.onchange = () => app.send({ do: "appearance", [name]: box.checked });
    const show = onChange((isOn) => (box.checked = Boolean(isOn)));
    app.onStatus((status) => show(status[name]));
  }
  app.onChoices(({ themes }) =>
    app.find("#themes").append(...themes.map((theme) => buttonFor(app, theme))),
  );
}

/** @param {App} app @param {string} theme */
function buttonFor(app, theme) {
  const button = make("button", { onclick: () => app.send({ do: "appearance", theme }) }, theme);
  button.dataset.pressed = `theme=${theme}`;
  return button;
}
