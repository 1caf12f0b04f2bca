// The Rule, Colours and Go to panels.

import { listed, make, onChange, sentence, showText } from "./dom.js";
import { onSubmit, revealWorld, showPanel } from "./panels.js";

/** @import { App, Choices } from "./types.js" */

const LONGEST_SPELLING = 16;

/** @param {App} app */
export function wireMenus(app) {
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
