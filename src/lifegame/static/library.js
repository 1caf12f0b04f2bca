// The panel of built-in patterns.

import { make, sentence, thumbnailOf } from "./dom.js";
import { focusWorld, revealWorld } from "./panels.js";

/** @import { App, LibraryEntry } from "./types.js" */

/** As in "p3" or "period 3". */
const PERIOD = /\b(?:p|period)[\s-]*(\d+)\b/i;

/** @param {App} app */
export function wireLibrary(app) {
  const search = /** @type {HTMLInputElement} */ (app.find("#pattern-search"));
  const list = app.find("#pattern-list");
  /** @type {{entry: LibraryEntry, card: HTMLElement}[]} */
  let cards = [];

  function showMatches() {
    const period = Number(PERIOD.exec(search.value)?.[1]);
    const wanted = plain(search.value.replace(PERIOD, ""));
    const matches = cards.filter(
      ({ entry }) =>
        (!period || entry.period === period) &&
        [entry.name, entry.aliases, entry.facts, entry.description].some((text) =>
          plain(text).includes(wanted),
        ),
    );
    // Someone who types a name wants that pattern first, and not all that mention it.
    const headingOf = (/** @type {LibraryEntry} */ { name, aliases, heading }) =>
      !wanted
        ? heading
        : plain(`${name}|${aliases}`).includes(wanted)
          ? "by name"
          : "by description";
    const rank = (/** @type {LibraryEntry} */ entry) =>
      plain(entry.name) === wanted ? 0 : headingOf(entry) === "by description" ? 2 : 1;
    matches.sort((a, b) => rank(a.entry) - rank(b.entry));
    const headings = new Set(matches.map(({ entry }) => headingOf(entry)));
    const sections = [...headings].flatMap((heading) => [
      make("h3", {}, heading),
      ...matches.filter(({ entry }) => headingOf(entry) === heading).map(({ card }) => card),
    ]);
    list.replaceChildren(
      ...(sections.length ? sections : [make("p", { className: "quiet" }, "No pattern matches.")]),
    );
  }

  search.oninput = showMatches;
  search.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    list.querySelector("button")?.click();
    focusWorld(app);
  };
  app.find("aside#patterns").addEventListener("open", async () => {
    if (cards.length) return;
    list.replaceChildren(make("p", { className: "quiet" }, "Loading…"));
    const entries = (await app.send({ do: "patterns" })) ?? [];
    cards = entries.map((entry) => ({ entry, card: cardFor(app, entry) }));
    showMatches();
  });
}

/** A click makes it the stamp, and a double click opens it alone. @param {App} app @param {LibraryEntry} entry */
function cardFor(app, { name, rule, facts, description, thumbnail }) {
  const picture = thumbnailOf(thumbnail);
  const onclick = (/** @type {MouseEvent} */ event) => {
    revealWorld(app);
    app.send({ do: "choose", name, alone: event.detail > 1 });
  };
  const title = `${sentence(description)} (${facts})`;
  const card = make("button", { title, onclick }, picture, name);
  if (rule) card.append(make("small", {}, `in ${rule}`));
  return card;
}

/** @param {string} text */
function plain(text) {
  return text.toLowerCase().replace(/[\s'’_-]/g, "");
}
