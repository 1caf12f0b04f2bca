// The panel for going to a generation, which also has every digit of the two counters.

import { onSubmit, showPanel } from "./panels.js";

/** @import { App } from "./types.js" */

/** @param {App} app */
export function wireGoPanel(app) {
  app.find("#show-exact").onclick = () => app.find("[data-panel=go]").click();
  onSubmit(
    app,
    "#go-form",
    (fields) => ({ do: "go_to", generation: `${fields.generation}` }),
    () => showPanel(app, null),
  );
}
