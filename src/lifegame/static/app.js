// Puts the page together. It holds no cells and knows no rule: it sends commands and draws scenes.

import { bind } from "./bindings.js";
import { wireBoardPanel } from "./board-panel.js";
import { wireColoursPanel } from "./colours-panel.js";
import { Connection } from "./connection.js";
import { make, showText, toastIn } from "./dom.js";
import { offerEarlierWork, wireEarlierWork } from "./earlier-work.js";
import { wireFiles } from "./files.js";
import { wireGoPanel } from "./go-panel.js";
import { addIcons } from "./icons.js";
import { wireIdentify } from "./identify.js";
import { wireKeys } from "./keys.js";
import { wireLibrary } from "./library.js";
import { wireOverlays } from "./overlays.js";
import { wireOverview } from "./overview.js";
import { wirePanels } from "./panels.js";
import { Picture } from "./picture.js";
import { followPointer } from "./pointer.js";
import { wireRulePanel } from "./rule-panel.js";
import { download, wireSavePanel } from "./save-panel.js";
import { darkScreen, devicePixels, watchSize } from "./screen.js";
import { wireSolve } from "./solve.js";
import { wireTasks } from "./tasks.js";
import { wireTransportBar } from "./transport-bar.js";

/** @import { App, Choices, EncodedScene, Transport } from "./types.js" */

const LARGEST_SIDE = 16_384;
const TOOLS_GAP = 20;
const ENDED = "lifegame has ended. You can close this page.";

/** @param {ParentNode} parent @param {string} html @param {Transport} transport */
export function mount(parent, html, transport) {
  const root = make("div", { className: "app", innerHTML: html, tabIndex: -1 });
  root.classList.toggle("dark", transport.prefersDark());
  parent.append(root);
  addIcons(root);

  /** @type {Parameters<App["onStatus"]>[0][]} */
  const statusListeners = [];
  /** Those that are still waiting for the choices. @type {((choices: Choices) => void)[]} */
  const choiceListeners = [];
  /** @type {{scene: EncodedScene, blocks: Uint8Array[]} | null} */
  let latest = null;
  let offlineText = "lifegame is not answering. Trying again…";

  /** @type {App} */
  const app = {
    root,
    isEmbedded: transport.isEmbedded,
    status: null,
    find: (selector) => /** @type {any} */ (root.querySelector(selector)),
    ask: (command, data) => connection.ask(command, data),
    send: (command, data) =>
      connection.ask(command, data).catch((error) => app.say(error.message, true)),
    onChoices: (listener) => choiceListeners.push(listener),
    onStatus: (listener) => statusListeners.push(listener),
    say: toastIn(root),
  };

  const picture = new Picture(app.find("#canvas"));
  const canvasArea = { width: 0, height: 0, margins: [1, 1] };
  const connection = new Connection(transport, {
    screen() {
      const pixels = (/** @type {number} */ side) => devicePixels(side, LARGEST_SIDE);
      const [width, height] = [pixels(canvasArea.width), pixels(canvasArea.height)];
      /** @type {[number, number]} */
      const margins = [pixels(canvasArea.margins[0]), pixels(canvasArea.margins[1])];
      const is_dark = transport.prefersDark();
      return width && height
        ? { width, height, margins, density: devicePixelRatio, is_dark }
        : null;
    },
    take(scene, blocks) {
      [latest, app.status] = [{ scene, blocks }, scene.status];
      picture.take(scene, blocks);
      app.find("#canvas-area").classList.toggle("unasked", !("results" in scene));
      if ("download" in scene && scene.download) {
        download(scene.download.name, blocks[scene.download.block]);
        app.say(`Saved ${scene.download.name}. ${scene.download.note}`);
      }
    },
    draw() {
      if (!latest) return;
      const { scene, blocks } = latest;
      const { theme } = scene.status;
      root.classList.toggle("dark", theme === "auto" ? transport.prefersDark() : theme !== "light");
      picture.draw();
      for (const listener of statusListeners) listener(scene.status, scene, blocks);
    },
    setWaiting(isWaiting) {
      const text = "Python is busy. If its kernel was restarted, run the cell again.";
      showText(app.find("#waiting"), isWaiting ? text : "");
    },
    setOnline(isOnline, hasEnded) {
      if (hasEnded) offlineText = ENDED;
      showText(app.find("#offline"), isOnline ? "" : offlineText);
      if (isOnline && choiceListeners.length) fillMenus();
    },
  });

  /** If the connection drops first, this is tried again when it is back. */
  async function fillMenus() {
    const choices = await app.ask({ do: "choices" }).catch(() => null);
    if (choices) for (const fill of choiceListeners.splice(0)) fill(choices);
  }

  const parts = [
    bind,
    followPointer,
    wireTransportBar,
    wireOverlays,
    wireOverview,
    wireTasks,
    wirePanels,
    wireRulePanel,
    wireBoardPanel,
    wireColoursPanel,
    wireGoPanel,
    wireSavePanel,
    wireLibrary,
    wireIdentify,
    wireSolve,
    wireFiles,
    wireEarlierWork,
    wireKeys,
  ];
  for (const wire of parts) wire(app);
  app.find("#quit").hidden = app.isEmbedded;
  app.find("#quit").onclick = () => {
    offlineText = ENDED;
    /** @type {HTMLDialogElement} */ (app.find("#help")).close();
    app.send({ do: "quit" });
  };

  watchSize(app.find("#canvas-area"), ({ width, height }) => {
    const { offsetWidth, offsetHeight } = app.find(".tools");
    const margins =
      offsetWidth < offsetHeight ? [offsetWidth + TOOLS_GAP, 1] : [1, offsetHeight + TOOLS_GAP];
    Object.assign(canvasArea, { width, height, margins });
    connection.onNudge();
  });
  darkScreen.addEventListener("change", () => connection.onNudge());

  transport.connect(connection);
  if (!app.isEmbedded) {
    offerEarlierWork(app);
    app.find("#canvas").focus();
  }
  return app;
}
