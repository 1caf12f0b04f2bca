// Earlier work: the offer at the start, and the list under Open.

import { listed, make, thumbnailOf } from "./dom.js";
import { showPanel } from "./panels.js";

/** @import { App, SaveEntry } from "./types.js" */

/** @param {App} app */
export function wireEarlierWork(app) {
  const [list, more] = [app.find("#earlier"), app.find("#more-earlier")];
  const onlyDrawings = /** @type {HTMLInputElement} */ (app.find("#only-drawings"));

  /** @param {number} first */
  async function showFrom(first) {
    more.hidden = true;
    const listing = await app.send({
      do: "earlier_work",
      first,
      only_drawings: onlyDrawings.checked,
    });
    const buttons = (listing?.saves ?? []).map((saved) => buttonFor(app, saved));
    if (first) list.append(...buttons);
    else list.replaceChildren(...buttons);
    if (!list.children.length) {
      const none = "What you make is kept as you go, and will be listed here.";
      list.append(make("p", { className: "quiet" }, none));
    }
    more.hidden = !listing?.has_more;
  }

  app.find("aside#open").addEventListener("open", () => showFrom(0));
  onlyDrawings.onchange = () => showFrom(0);
  more.onclick = () => showFrom(list.children.length);
  new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting && more.click()).observe(more);
}

/** At the start, the latest work is offered until the user does something else. @param {App} app */
export async function offerEarlierWork(app) {
  const saved = (await app.send({ do: "earlier_work", count: 1 }))?.saves[0];
  if (!saved) return;
  const offer = app.find("#offer");
  let isWanted = true;
  const dismiss = () => {
    offer.hidden = true;
    isWanted = false;
  };
  app.find("#offer-text").textContent =
    `Continue with ${saved.name ? `“${saved.name}”` : "your work"} from ${ago(saved.age)}?`;
  app.find("#offer-close").onclick = dismiss;
  app.find("#offer-restore").onclick = () => {
    dismiss();
    restore(app, saved);
  };
  app.onStatus((status) => offer.toggleAttribute("hidden", !isWanted || status.has_work));
}

/** @param {App} app @param {SaveEntry} saved */
function buttonFor(app, saved) {
  const when = new Date(Date.now() - 1000 * saved.age);
  const time = when.toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const drawing = saved.name
    ? `Drawing on ${saved.name}`
    : `Drawing of ${saved.size.toLowerCase()}`;
  const title = saved.is_drawn ? drawing : saved.name || saved.size;
  const button = listed(title, saved.details, () => restore(app, saved));
  button.append(make("small", {}, time));
  if (saved.thumbnail) button.prepend(thumbnailOf(saved.thumbnail));
  else addThumbnailWhenSeen(app, button, saved);
  return button;
}

/** A large file is slow to draw, so that waits until it is scrolled to. @param {App} app @param {HTMLElement} button @param {SaveEntry} saved */
function addThumbnailWhenSeen(app, button, { key }) {
  const observer = new IntersectionObserver(async (seen) => {
    if (!seen.at(-1)?.isIntersecting) return;
    observer.disconnect();
    const address = await app.ask({ do: "thumbnail", key }).catch(() => null);
    if (address) button.prepend(thumbnailOf(address));
  });
  observer.observe(button);
}

/** @param {App} app @param {SaveEntry} saved */
function restore(app, { key }) {
  showPanel(app, null);
  app.send({ do: "restore", key });
}

/** @param {number} seconds */
function ago(seconds) {
  if (seconds < 60) return "a moment ago";
  /** @type {[Intl.RelativeTimeFormatUnit, number]} */
  const [unit, length] =
    seconds < 3600 ? ["minute", 60] : seconds < 86400 ? ["hour", 3600] : ["day", 86400];
  return new Intl.RelativeTimeFormat("en").format(-Math.floor(seconds / length), unit);
}
