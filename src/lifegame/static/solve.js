// The panel that finds a past for the cells, or makes them stable.

import { onSubmit } from "./panels.js";

/** @import { App } from "./types.js" */

/** @param {App} app */
export function wireSolve(app) {
  onSubmit(app, "#past-form", (fields) => ({
    do: "find_past",
    generations: Number(fields.generations),
  }));
  onSubmit(app, "#stable-form", () => ({ do: "make_stable" }));
}
