// Patterns in and out: RLE on the clipboard, and links that hold a drawing.

import { copyText } from "../clipboard.js";
import { setText, showText } from "../dom.js";
import { revealWorld } from "../panels.js";
import { compressed, decompressed } from "./compression.js";
import { readRle } from "./rle-reading.js";
import { writeRle } from "./rle-writing.js";

/** @import { App } from "../types.js" */
/** @import { Parts } from "./main.js" */
/** @import { Settings, Snapshot } from "./types.js" */

const LINK_MARK = "#rle=";
/** Browsers take addresses of a megabyte or two. */
const MAX_LINK_LENGTH = 500_000;
const MAX_TEXT_LENGTH = 2 ** 25;

/** The world in the page's address, or null if it has none. It rejects if that is broken. @param {Settings} settings */
export async function linkedWorld(settings) {
  if (!location.hash.startsWith(LINK_MARK)) return null;
  return readRle(await textIn(location.hash), settings.rule, settings);
}

/** The RLE that a link holds. @param {string} link */
function textIn(link) {
  return decompressed(link.split(LINK_MARK)[1].trim(), MAX_TEXT_LENGTH).catch(() => {
    throw new Error("the link is damaged or cut short");
  });
}

/** @param {App} app @param {Parts} parts */
export function wireSharing(app, { settings, history }) {
  const box = /** @type {HTMLTextAreaElement} */ (app.find("#text"));
  const problem = app.find("aside#share .problem");
  // A page inside a notebook has no address of its own.
  const hasAddress = /^(https?|file):$/.test(location.protocol);
  const isOnDisk = location.protocol === "file:";

  /** The box has the text too, in case the browser refuses. @param {string} text @param {string} what */
  async function copy(text, what) {
    box.value = text;
    showText(problem, "");
    if (await copyText(text)) return app.say(`Copied ${what}.`);
    if (app.find("aside#share").hidden) app.find("[data-panel=share]").click();
    box.select();
    showText(problem, "The browser refused the clipboard, so copy it from this box.");
  }

  /** Resolves to the reason why it cannot be opened, or to "". @param {string} text RLE or a link. */
  async function open(text) {
    try {
      if (text.length > MAX_TEXT_LENGTH) throw new Error("it is too long for this page");
      const isLink = text.includes(LINK_MARK) && !/\s/.test(text.trim());
      await app.ask(/** @type {any} */ ({ do: "open", text: isLink ? await textIn(text) : text }));
      return "";
    } catch (error) {
      return `That cannot be opened: ${/** @type {Error} */ (error).message}`;
    }
  }

  /** RLE, and the rule's file if it has one. @param {Snapshot} snapshot */
  function fileOf(snapshot) {
    const { source } = snapshot.rule;
    return writeRle(snapshot, settings) + (source && `\n${source}`);
  }

  /** @param {Snapshot} snapshot */
  async function copyLink(snapshot) {
    let fragment = await compressed(fileOf(snapshot));
    // Only lifegame needs the rule's file, since the page has its own rule.
    if (fragment.length > MAX_LINK_LENGTH && snapshot.rule.source)
      fragment = await compressed(writeRle(snapshot, settings));
    if (fragment.length > MAX_LINK_LENGTH)
      return showText(problem, "This is too large for a link. Copy it as RLE instead.");
    const what = isOnDisk ? "the link. On another computer, open it in lifegame" : "the link";
    copy(location.href.split("#")[0] + LINK_MARK + fragment, what);
  }

  // What is copied must be what the reader last saw, and on a phone the panel covers the world.
  app
    .find("aside#share")
    .addEventListener("open", () => app.send(/** @type {any} */ ({ do: "stop" })));
  app.find("#copy").onclick = () => copy(fileOf(history.world.snapshot()), "the pattern");
  app.find("#on-disk").hidden = !isOnDisk;
  app.find("#copy-link").hidden = !hasAddress;
  app.find("#copy-link").onclick = () => copyLink(history.world.snapshot());
  app.find("#copy-drawing").onclick = () => copyLink(history.drawing ?? history.world.snapshot());
  app.onStatus(() => {
    app.find("#copy-drawing").hidden = !(hasAddress && history.drawing);
    setText(app.find("#copy-link"), `Copy a link to this${history.drawing ? " generation" : ""}`);
  });
  app.find("#open-text").onclick = async () => {
    showText(problem, await open(box.value));
    if (problem.hidden) revealWorld(app);
  };
  document.addEventListener("paste", async (event) => {
    if (app.root.querySelector("textarea:focus, input[type=text]:focus")) return;
    event.preventDefault();
    app.say(await open(event.clipboardData?.getData("text/plain") ?? ""), true);
  });
}
