// The panel that finds a past for the cells, or makes them stable.

import { onSubmit, revealWorld } from "./panels.js";

/** @import { App } from "./types.js" */

/** @param {App} app */
export function wireSolve(app) {
  const then = () => revealWorld(app);
  onSubmit(
    app,
    "#past-form",
    (fields) => ({ do: "find_past", generations: Number(fields.generations) }),
    then,
  );
  onSubmit(app, "#stable-form", () => ({ do: "make_stable" }), then);
}
