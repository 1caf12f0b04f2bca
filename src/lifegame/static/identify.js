// The panel that says what the pattern becomes.

import { make, onChange, sentence, showText } from "./dom.js";
import { revealWorld } from "./panels.js";

/** @import { App, Status } from "./types.js" */

/** @param {App} app */
export function wireIdentify(app) {
  const ask = () => app.send({ do: "identify" });
  app.find("aside#identify").addEventListener("open", ask);
  app.find("#identify-again").onclick = ask;
  app.find("#identify-go").onclick = () => {
    app.send({ do: "go_to", generation: app.status?.identity?.settles_at ?? "" });
    revealWorld(app);
  };

  const show = onChange((/** @type {[Status["identity"], string]} */ [found, why]) => {
    showText(app.find("#identify-name"), found?.title ?? "");
    showText(app.find("#identify-headline"), found ? `${sentence(found.headline)}.` : why);
    showText(app.find("#identify-scope"), found?.scope ?? "");
    showText(app.find("#identify-code"), found?.apgcode ? `Its apgcode is ${found.apgcode}` : "");
    app.find("#identify-go").hidden = !found?.settles_at;
    app.find("#identify-objects").replaceChildren(...rowsOf(found?.objects ?? []));
    app.find("#identify-figures").replaceChildren(...rowsOf(found?.figures ?? []));
    const map = app.find("#identify-map");
    map.hidden = !found?.period_map;
    if (found?.period_map) map.setAttribute("src", found.period_map);
  });
  app.onStatus((status) => show([status.identity, status.no_identity]));
}

/** @param {[string, string][]} pairs */
function rowsOf(pairs) {
  return pairs.map((cells) => make("tr", {}, ...cells.map((text) => make("td", {}, text))));
}
