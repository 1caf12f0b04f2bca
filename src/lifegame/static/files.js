// Opening patterns from files, drops and the clipboard, and copying them to the clipboard.

import { copyText } from "./clipboard.js";
import { showPanel } from "./panels.js";

/** @import { App } from "./types.js" */

/** @param {App} app */
export function wireFiles(app) {
  const chooser = /** @type {HTMLInputElement} */ (app.find("#file"));
  app.find("#choose-file").onclick = () => chooser.click();
  chooser.onchange = async () => {
    showPanel(app, null);
    await openFiles(app, [...(chooser.files ?? [])]);
    chooser.value = "";
  };

  wireDrop(app);
  wireClipboard(app);
}

/** @param {App} app @param {"copy" | "cut"} how */
export async function toClipboard(app, how) {
  const text = await app.send({ do: how });
  if (!text) return;
  const isCopied = await copyText(text);
  app.say(isCopied ? "Copied." : "Copied within lifegame only: the browser refused the clipboard.");
}

/** Rule files go first, so that a pattern that comes with one can name it. @param {App} app @param {File[]} files */
async function openFiles(app, files) {
  const rules = files.filter((file) => /\.rule$/i.test(file.name));
  const patterns = files.filter((file) => !rules.includes(file));
  if (patterns.length > 1) return app.say("open one pattern at a time", true);
  try {
    for (const file of [...rules, ...patterns])
      await app.ask({ do: "open_file", name: file.name, is_alone: files.length === 1 }, file);
  } catch (error) {
    // The pattern is not tried after a broken rule, since its error would hide the true one.
    app.say(/** @type {Error} */ (error).message, true);
  }
}

/** @param {App} app */
function wireDrop(app) {
  const sign = app.find("#drop");
  app.root.ondragover = (event) => {
    event.preventDefault();
    event.stopPropagation();
    sign.hidden = false;
  };
  app.root.ondragleave = () => (sign.hidden = true);
  app.root.ondrop = (event) => {
    event.preventDefault();
    event.stopPropagation();
    sign.hidden = true;
    openOrPaste(app, event.dataTransfer);
  };
}

/** @param {App} app */
function wireClipboard(app) {
  app.find("#copy").onclick = () => toClipboard(app, "copy");
  app.find("#cut").onclick = () => toClipboard(app, "cut");
  app.find("#paste").onclick = async () => {
    const text = app.status?.has_clipboard
      ? ""
      : await navigator.clipboard?.readText().catch(() => "");
    app.send({ do: "paste" }, text ? new Blob([text]) : undefined);
  };
  // With no text selected, some browsers send the event to the body and not to what has the focus.
  document.addEventListener(
    "paste",
    (event) => {
      const isOurs = !app.isEmbedded || app.root.matches(":focus-within");
      const isTyping = app.root.querySelector("input:not([type=range], [type=checkbox]):focus");
      const isRuleFile = /^@RULE\s/m.test(event.clipboardData?.getData("text/plain") ?? "");
      if (!isOurs || (isTyping && !isRuleFile)) return;
      event.preventDefault();
      event.stopPropagation();
      openOrPaste(app, event.clipboardData);
    },
    true,
  );
}

/** @param {App} app @param {DataTransfer | null} transfer */
function openOrPaste(app, transfer) {
  const text = transfer?.getData("text/plain");
  // Both a file and a spreadsheet's cells arrive as a file with text. Only the cells have tabs.
  const isTable = text?.includes("\t");
  if (transfer?.files.length && !isTable) openFiles(app, [...transfer.files]);
  else app.send({ do: "paste" }, text ? new Blob([text]) : undefined);
}
