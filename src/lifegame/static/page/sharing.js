// Patterns in and out: RLE on the clipboard, and links that hold a drawing.

import { copyText } from "../clipboard.js";
import { showText } from "../dom.js";
import { revealWorld } from "../panels.js";
import { compressed, decompressed } from "./compression.js";
import { readRle } from "./rle-reading.js";
import { writeRle } from "./rle-writing.js";

/** @import { App } from "../types.js" */
/** @import { Parts } from "./main.js" */
/** @import { Settings } from "./types.js" */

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

  app.find("#copy").onclick = () => {
    const { source } = history.world.rule;
    copy(writeRle(history.world.snapshot(), settings) + (source && `\n${source}`), "the pattern");
  };
  // A page inside a notebook has no address of its own.
  app.find("#links").hidden = !/^(https?|file):$/.test(location.protocol);
  app.find("#copy-link").onclick = async () => {
    const fragment = await compressed(writeRle(history.world.snapshot(), settings));
    if (fragment.length > MAX_LINK_LENGTH)
      return showText(problem, "This is too large for a link. Copy it as RLE instead.");
    copy(location.href.split("#")[0] + LINK_MARK + fragment, "the link");
  };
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
