// The Board panel. Its shapes come from the server, so a new kind of board needs no change here.

import { onChange } from "./dom.js";
import { onSubmit } from "./panels.js";

/** @import { App, BoardChoice } from "./types.js" */

/** @param {App} app */
export function wireBoardPanel(app) {
  const form = /** @type {HTMLFormElement} */ (app.find("#board-form"));
  const names = ["kind", "width", "height", "order", "alpha", "noise"];
  const [kind, width, height, order, alpha, noise] = names.map(
    (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name)),
  );
  /** @type {BoardChoice[]} */
  let shapes = [];
  let filledSpelling = "";

  /** @param {string} name */
  const shapeOf = (name) => shapes.find((each) => each.kind === name);

  /** The board in the form, such as "torus:64x48", "tube:0x48", "sphere:64" or "plane". */
  function spelling() {
    if (width.disabled && height.disabled) return kind.value;
    if (app.status?.is_line && shapeOf(kind.value)?.has_height)
      return `${kind.value}:${width.value}x1`;
    const across = width.disabled ? 0 : width.value;
    return `${kind.value}:${across}${height.disabled ? "" : `x${height.value}`}`;
  }

  function enableFields() {
    const shape = shapeOf(kind.value);
    // An endless board has no width to give, and its cells all change at once.
    for (const field of [width, order, alpha, noise]) field.disabled = shape?.is_endless ?? false;
    height.disabled = !(shape?.has_height ?? true) || Boolean(app.status?.is_line);
    if (order.disabled) [order.value, alpha.value, noise.value] = ["synchronous", "1", "0"];
  }

  function fill() {
    if (!app.status) return;
    const [name, sides = ""] = app.status.board.split(":");
    const [across, down = across] = sides.split("x").map((side) => parseInt(side));
    [kind.value, order.value] = [name, app.status.order];
    [alpha.value, noise.value] = [`${app.status.alpha}`, `${app.status.noise}`];
    width.value = `${across || width.value}`;
    height.value = app.status.is_line ? "1" : `${down || height.defaultValue}`;
    enableFields();
    filledSpelling = spelling();
  }

  kind.onchange = enableFields;
  const refill = onChange(fill);
  app.find("aside#board").addEventListener("open", fill);
  app.onStatus((status) =>
    refill([status.board, status.order, status.alpha, status.noise, status.is_line]),
  );
  // The form cannot show a shift or a twist, so a change of order alone keeps the board's own text.
  const text = () => (app.status && spelling() === filledSpelling ? app.status.board : spelling());
  onSubmit(app, "#board-form", () => ({
    do: "board",
    text: text(),
    order: order.value,
    alpha: +alpha.value,
    noise: +noise.value,
  }));

  app.onChoices(({ boards, orders }) => {
    shapes = boards;
    kind.append(...boards.map((shape) => new Option(shape.label, shape.kind)));
    order.append(...orders.map((name) => new Option(name)));
  });
}
