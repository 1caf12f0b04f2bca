// The one script that is stored as plain text. It unpacks the others, and starts them.

import { decompressed } from "./compression.js";

async function boot() {
  const unpacked = (/** @type {string} */ id) =>
    decompressed(document.getElementById(id)?.textContent ?? "");
  const script = document.createElement("script");
  script.textContent = `window.lifegame = ${await unpacked("script")}`;
  document.body.append(script);
  /** @type {typeof import("./main.js")} */
  const { start } = /** @type {any} */ (window).lifegame;
  await start(JSON.parse(await unpacked("settings")));
}

boot().catch((error) => {
  const failure = /** @type {HTMLElement} */ (document.getElementById("failure"));
  const needs = "It needs a browser from 2023 or later, with WebAssembly turned on.";
  failure.textContent = `This page cannot start (${error.message}). ${needs}`;
  failure.hidden = false;
});
