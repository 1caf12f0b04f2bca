// Puts the page together. Its pointer, keys, panels and picture are the app's own code, which
// sends commands to commands.js here, and not to Python.

import { bind } from "../bindings.js";
import { showText, toastIn } from "../dom.js";
import { addIcons } from "../icons.js";
import { showPanel, wirePanels } from "../panels.js";
import { Picture } from "../picture.js";
import { followPointer } from "../pointer.js";
import { darkScreen, devicePixels, watchSize } from "../screen.js";
import { Camera } from "./camera.js";
import { commandsOf } from "./commands.js";
import { History } from "./history.js";
import { wireKeys } from "./keys.js";
import { compileKernels } from "./memory.js";
import { wireMenus } from "./menus.js";
import { Pen } from "./pen.js";
import { Player, SPEEDS } from "./player.js";
import { openingSnapshot } from "./rle-reading.js";
import { sceneOf } from "./scene.js";
import { linkedWorld, wireSharing } from "./sharing.js";

/** @import { App } from "../types.js" */
/** @import { Settings } from "./types.js" */
/** @import { World } from "./world.js" */
/** @typedef {{settings: Settings, history: History, player: Player, camera: Camera, pen: Pen, say: App["say"]}} Parts */

const LARGEST_SIDE = 8192;
const WIDE_PAGE = 900;
/** At the top speed, stepping gets this many times the time that drawing takes. */
const STEPPING_PER_DRAWING = 8;

const root = /** @type {HTMLElement} */ (document.querySelector(".app"));
const find = (/** @type {string} */ selector) => /** @type {any} */ (root.querySelector(selector));
const say = toastIn(root);

/** @param {Settings} settings */
export async function start(settings) {
  await compileKernels(settings);
  const linked = await linkedWorld(settings).catch(sayLinkIsBroken);
  const history = new History(openingSnapshot(settings), settings);
  if (settings.start.steps) history.startLater(settings.start.steps);
  if (linked) history.replace(linked);
  const camera = new Camera(history.world, settings);
  const pen = new Pen(history, camera, settings.board.area);
  const player = new Player(
    settings.speed,
    (generations) => (drawSoon(), history.advance(generations)),
    (error) => say(`${error.message}, so it has stopped`, true),
  );
  const parts = { settings, history, player, camera, pen, say };
  const [commands, picture] = [commandsOf(parts), new Picture(find("#canvas"))];
  /** @type {Function[]} */
  const listeners = [];
  let [isDrawWanted, nextDrawAt] = [false, 0];

  // The app's parts use only what this has of an App.
  const app = /** @type {App} */ (
    /** @type {unknown} */ ({
      root,
      find,
      say,
      isEmbedded: window.top !== window,
      async ask(/** @type {{do: string}} */ command) {
        nextDrawAt = 0;
        if (["reset", "undo", "clear", "open"].includes(command.do)) find("#toast").hidden = true;
        drawSoon();
        commands[command.do](command);
      },
      send: (/** @type {any} */ command) =>
        app.ask(command).catch((error) => say(error.message, true)),
      onStatus: (/** @type {Function} */ listener) => listeners.push(listener),
    })
  );

  function drawSoon() {
    if (!isDrawWanted) requestAnimationFrame(draw);
    isDrawWanted = true;
  }

  function draw() {
    const began = performance.now();
    isDrawWanted = false;
    if (player.isRunning && player.isFastest && began < nextDrawAt) return drawSoon();
    const { world } = history;
    const isDark = settings.is_dark ?? darkScreen.matches;
    root.classList.toggle("dark", isDark);
    if (camera.viewport.width && camera.viewport.height) {
      camera.keepUp(world, pen.isDown);
      const appearance = {
        board: settings.board.area,
        isDark,
        hasGrid: settings.has_grid,
        marks: pen.marks,
      };
      const [scene, [codes]] = sceneOf(world, camera.viewport, appearance);
      const areCellsRunning = player.isRunning && !pen.isDown && world.population > 0;
      camera.followIfLeft(codes.some(Boolean), areCellsRunning);
      picture.take(scene, [codes]);
      picture.draw();
    }
    // If it ran on, each cell that the reader then clicked would die at once.
    if (world.staysEmpty && !pen.isDown) player.stop();
    if (player.isRunning) player.stopIfFails(() => world.checkRoom());
    app.status = /** @type {any} */ (showStatus(parts));
    for (const listener of listeners) listener(app.status);
    nextDrawAt = performance.now() + STEPPING_PER_DRAWING * (performance.now() - began);
  }

  addIcons(root);
  for (const wire of [bind, followPointer, wirePanels, wireKeys]) wire(app);
  wireMenus(app, parts);
  wireSharing(app, parts);
  find("#speed").max = SPEEDS.length - 1;
  find("#speed").oninput = () => app.send({ do: "speed", notch: find("#speed").valueAsNumber });
  if (app.isEmbedded) letFingersScroll(app);

  watchSize(find("#canvas-area"), ({ width, height }) => {
    camera.resize(devicePixels(width, LARGEST_SIDE), devicePixels(height, LARGEST_SIDE));
    drawSoon();
  });
  // From inside a frame too, this sees whether the outermost page has scrolled past it.
  new IntersectionObserver((entries) =>
    player.hold("outOfView", !entries.at(-1)?.isIntersecting),
  ).observe(root);
  darkScreen.addEventListener("change", drawSoon);
  window.addEventListener("hashchange", async () => {
    const world = await linkedWorld(settings).catch(sayLinkIsBroken);
    if (world) app.send(/** @type {any} */ ({ do: "show", snapshot: world }));
  });

  if (linked) camera.fit(history.world);
  else camera.open(history.world, settings.view);
  const hasRoom = !app.isEmbedded && root.clientWidth >= WIDE_PAGE;
  if (hasRoom && settings.shelf.length && !linked) showPanel(app, "patterns");
  if (!app.isEmbedded) find("#canvas").focus();
  const wantsMotion = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  const isAsked = settings.starts_running || window.name === "autoplay";
  if (isAsked && wantsMotion && history.world.population) player.run();
  root.classList.remove("loading");
  drawSoon();
}

/** In a frame, a swipe scrolls the page round it, until the frame has been tapped. @param {App} app */
function letFingersScroll(app) {
  root.classList.add("scrolls");
  root.addEventListener("click", () => root.classList.remove("scrolls"));
  window.addEventListener("blur", () => root.classList.add("scrolls"));
  const giveWay = () => {
    app.send({ do: "take_back" });
    if (root.classList.contains("scrolls")) say("Tap Draw first, to draw here.");
  };
  root.addEventListener("pointercancel", giveWay, true);
}

/** @param {Error} error */
function sayLinkIsBroken(error) {
  say(`the drawing in this address cannot be opened: ${error.message}`, true);
  return null;
}

/** What to do with an empty world, or "". @param {World} world @param {Settings} settings */
function hintFor(world, { shelf }) {
  if (world.generation)
    return world.staysEmpty ? "No cells are left. Draw some, or press Reset." : "";
  if (world.population) return "";
  return `Draw some cells${shelf.length ? ", or choose a pattern" : ""}, and press Run.`;
}

/** Update what has no data- attribute, and return the status for the rest. @param {Parts} parts */
function showStatus({ settings, history, player, camera, pen }) {
  const { world } = history;
  const { isFar } = camera.viewport;
  find("#speed").value = player.notch;
  find("#speed").ariaValueText = player.label;
  find("#canvas").className = isFar ? "pan" : pen.tool;
  showText(find("#hint"), hintFor(world, settings));
  return {
    generation: world.generation.toLocaleString("en"),
    population: world.population.toLocaleString("en"),
    rule_name: world.rule.name,
    speed_label: player.label,
    is_running: player.isRunning,
    tool: pen.tool,
    can_reset: history.canReset,
    can_undo: history.canUndo,
    is_following: camera.isFollowing,
    is_far: isFar,
  };
}
