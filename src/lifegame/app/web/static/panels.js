// Opening and closing the panels, and the Rule, Colours and Go to panels.

import { addIcons } from "./icons.js";
import { listed, make, onChange, sentence, showText } from "./dom.js";

/** @import { App, Choices, Command } from "./types.js" */

const LONGEST_SPELLING = 16;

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
    if (hadFocus && !name) app.find("#canvas").focus({ preventScroll: true });
  }
  if (!name) return;
  const panel = app.find(`aside#${name}`);
  for (const problem of panel.querySelectorAll(".problem")) showText(problem, "");
  panel.dispatchEvent(new Event("open"));
  // On a phone, focusing a text field would bring up a keyboard that covers the choices.
  const wantsText = matchMedia("(hover: hover)").matches || name === "go";
  /** @type {HTMLInputElement | null} */
  const field = wantsText ? panel.querySelector(":scope > input, .inline input") : null;
  (field ?? panel).focus({ preventScroll: true });
  field?.select();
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
  app.find("#show-exact").onclick = () => app.find("[data-panel=go]").click();
  const ruleForm = /** @type {HTMLFormElement} */ (app.find("#rule-form"));
  app.find("aside#rule").addEventListener("open", () => {
    ruleForm.reset();
    narrowRules(app, "");
  });
  ruleForm.oninput = () => narrowRules(app, `${new FormData(ruleForm).get("text")}`);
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
  for (const name of /** @type {const} */ (["has_grid", "has_names"])) {
    const box = /** @type {HTMLInputElement} */ (app.find(`aside#appearance [name=${name}]`));
    box.onchange = () => app.send({ do: "appearance", [name]: box.checked });
    const show = onChange((isOn) => (box.checked = Boolean(isOn)));
    app.onStatus((status) => show(status[name]));
  }
}

/** List only the named rules that mention the text, or all if none does. @param {App} app @param {string} text */
function narrowRules(app, text) {
  const buttons = [...app.find("#rule-list").children];
  const wanted = text.trim().toLowerCase();
  const found = buttons.filter((button) => button.textContent?.toLowerCase().includes(wanted));
  for (const button of buttons)
    button.toggleAttribute("hidden", found.length > 0 && !found.includes(button));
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
 * Send a command when a form is submitted. An error shows in the form; otherwise `then` is called.
 * @param {App} app @param {string} selector
 * @param {(fields: Record<string, FormDataEntryValue>) => Command} commandOf @param {() => void} then
 */
export function onSubmit(app, selector, commandOf, then) {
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
