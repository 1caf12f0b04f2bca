// The Rule panel: a field for any rule, over a list of the named ones.

import { listed, make, sentence } from "./dom.js";
import { onSubmit, revealWorld, tryCommand } from "./panels.js";

/** @import { App, RuleChoice } from "./types.js" */

const LONGEST_SPELLING = 16;

/** @param {App} app */
export function wireRulePanel(app) {
  const form = /** @type {HTMLFormElement} */ (app.find("#rule-form"));
  app.find("aside#rule").addEventListener("open", () => {
    form.reset();
    narrowRules(app, "");
  });
  form.oninput = () => narrowRules(app, `${new FormData(form).get("text")}`);
  onSubmit(app, "#rule-form", (fields) => ({ do: "rule", text: `${fields.text}` }));
  app.onChoices(({ rules }) =>
    app.find("#rule-list").append(...rules.map((rule) => buttonFor(app, rule))),
  );
}

/** @param {App} app @param {RuleChoice} rule */
function buttonFor(app, { name, spelling, description }) {
  const title = document.createDocumentFragment();
  const isSpelled = spelling !== name && spelling.length <= LONGEST_SPELLING;
  title.append(name, make("small", {}, isSpelled ? spelling : ""));
  const button = listed(title, sentence(description), async () => {
    const problem = app.find("#rule-form .problem");
    if (await tryCommand(app, { do: "rule", text: name }, problem)) revealWorld(app);
  });
  button.dataset.pressed = `rule_name=${name}`;
  return button;
}

/** List only the named rules that mention the text, or all if none does. @param {App} app @param {string} text */
function narrowRules(app, text) {
  const buttons = [...app.find("#rule-list").children];
  const wanted = text.trim().toLowerCase();
  const found = buttons.filter((button) => button.textContent?.toLowerCase().includes(wanted));
  for (const button of buttons)
    button.toggleAttribute("hidden", found.length > 0 && !found.includes(button));
}
