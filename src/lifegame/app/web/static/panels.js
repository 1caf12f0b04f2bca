// Opening and closing the panels, and those for the rule, the board, the colours and Go to.

import { addIcons } from "./icons.js";
import { listed, make, onChange, sentence, showText } from "./dom.js";

/** @import { App, Choices, Command } from "./types.js" */

const LONGEST_SPELLING = 16;

/**
 * Show one panel, or none. It is sent an "open" event.
 * @param {App} app @param {string | null} name
 */
export function showPanel(app, name) {
  for (const panel of app.root.querySelectorAll("aside")) {
    const opener = app.find(`[data-panel=${panel.id}]`);
    const hadFocus = panel.matches(":focus-within");
    panel.hidden = panel.id !== name;
    opener.ariaExpanded = `${!panel.hidden}`;
    if (hadFocus && !name) app.find("#canvas").focus({ preventScroll: true });
  }
  if (!name) return;
  const panel = app.find(`aside#${name}`);
  panel.dispatchEvent(new Event("open"));
  // A text field would bring up a phone's keyboard, over what there is to choose from.
  const field =
    matchMedia("(hover: hover)").matches || name === "go"
      ? ":scope > input, .inline input"
      : ":not(*)";
  /** @type {HTMLElement} */ (panel.querySelector(field) ?? panel).focus({ preventScroll: true });
}

/** Where a panel covers the world, make way for what was chosen in it. @param {App} app */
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
  onSubmit(
    app,
    "#rule-form",
    (fields) => ({ do: "rule", text: `${fields.text}` }),
    () => revealWorld(app),
  );
  onSubmit(
    app,
    "#go-form",
    (fields) => ({ do: "go_to", generation: `${fields.generation}` }),
    () => showPanel(app, null),
  );
  wireBoard(app);
  for (const name of /** @type {const} */ (["has_grid", "has_names"])) {
    const box = /** @type {HTMLInputElement} */ (app.find(`aside#appearance [name=${name}]`));
    box.onchange = () => app.send({ do: "appearance", [name]: box.checked });
    const show = onChange((isOn) => (box.checked = Boolean(isOn)));
    app.onStatus((status) => show(status[name]));
  }
}

/**
 * Fill the menus with what the server offers.
 * @param {App} app @param {Choices} choices
 */
export function offerChoices(app, { rules, orders, themes, speeds, has_video }) {
  const ruleButtons = rules.map(({ name, spelling, description }) => {
    const title = document.createDocumentFragment();
    title.append(
      name,
      make("small", {}, spelling === name || spelling.length > LONGEST_SPELLING ? "" : spelling),
    );
    const button = listed(title, sentence(description), async () => {
      showText(app.find("#rule-form .problem"), "");
      await app.send({ do: "rule", text: name });
      revealWorld(app);
    });
    button.dataset.pressed = `rule_name=${name}`;
    return button;
  });
  const themeButtons = themes.map((theme) => {
    const button = make("button", { onclick: () => app.send({ do: "appearance", theme }) }, theme);
    button.dataset.pressed = `theme=${theme}`;
    return button;
  });
  app.find("#rule-list").replaceChildren(...ruleButtons);
  app.find("#themes").replaceChildren(...themeButtons);
  app.find("[name=order]").replaceChildren(...orders.map((order) => new Option(order)));
  app.find("#speed").setAttribute("max", `${speeds - 1}`);
  if (!has_video) app.find("#video-note").textContent = "Needs the video extra";
}

/**
 * A form's error shows in the form, beside what has to be put right.
 * @param {App} app @param {string} selector
 * @param {(fields: Record<string, FormDataEntryValue>) => Command} commandOf @param {() => void} then
 */
function onSubmit(app, selector, commandOf, then) {
  const form = /** @type {HTMLFormElement} */ (app.find(selector));
  form.onsubmit = async (event) => {
    event.preventDefault();
    const problem = await app.ask(commandOf(Object.fromEntries(new FormData(form)))).then(
      () => "",
      (error) => sentence(error.message),
    );
    showText(app.find(`${selector} .problem`), problem);
    if (!problem) then();
  };
}

/** @param {App} app */
function wireBoard(app) {
  const form = /** @type {HTMLFormElement} */ (app.find("#board-form"));
  const [kind, width, height, order] = ["kind", "width", "height", "order"].map(
    (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name)),
  );
  const spelling = () => {
    const sides = `${width.disabled ? 0 : width.value}${height.disabled ? "" : `x${height.value}`}`;
    return kind.value === "plane" ? "plane" : `${kind.value}:${sides}`;
  };
  let shown = "";
  kind.onchange = () => {
    width.disabled = order.disabled = ["plane", "tube", "channel"].includes(kind.value);
    height.disabled = ["plane", "sphere"].includes(kind.value);
    if (order.disabled) order.value = "synchronous";
  };
  const fill = () => {
    if (!app.status) return;
    const [name, sides = ""] = app.status.board.split(":");
    const [across, down = across] = sides.split("x").map((side) => parseInt(side));
    [kind.value, order.value] = [name, app.status.order];
    [width.value, height.value] = [`${across || width.value}`, `${down || height.value}`];
    kind.dispatchEvent(new Event("change"));
    shown = spelling();
  };
  const refill = onChange(fill);
  app.find("aside#board").addEventListener("open", fill);
  app.onStatus((status) => refill([status.board, status.order]));
  // The form has no place for a shift or a twist, which a new order alone must not take away.
  const text = () => (app.status && spelling() === shown ? app.status.board : spelling());
  onSubmit(
    app,
    "#board-form",
    () => ({ do: "board", text: text(), order: order.value }),
    () => revealWorld(app),
  );
}
