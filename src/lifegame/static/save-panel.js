// The Save panel, and handing the finished file to the browser.

import { make } from "./dom.js";
import { revealWorld } from "./panels.js";

/** @import { App } from "./types.js" */

/** @param {App} app */
export function wireSavePanel(app) {
  const form = /** @type {HTMLFormElement} */ (app.find("#save-form"));
  // Enter in a field would otherwise submit the form with its first format.
  form.onkeydown = (event) => {
    if (event.key === "Enter" && !(event.target instanceof HTMLButtonElement))
      event.preventDefault();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    const fields = new FormData(form);
    const ending = event.submitter?.getAttribute("value") ?? "";
    const isClip = !event.submitter?.hasAttribute("formnovalidate");
    app.send({
      do: "save",
      ending,
      frames: isClip ? Number(fields.get("frames")) || null : null,
      view: fields.has("view"),
    });
    revealWorld(app);
  };
  app.onChoices(({ has_video }) => {
    if (!has_video) app.find("#video-note").textContent = "Needs the video extra";
  });
}

/** @param {string} name @param {Uint8Array<ArrayBuffer>} bytes */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
