// The overview, which shows where all the cells are while some are out of view.

/** @import { App } from "./types.js" */

const FAINTEST = 140;

/** @param {App} app */
export function wireOverview(app) {
  const button = app.find("#overview");
  const canvas = /** @type {HTMLCanvasElement} */ (app.find("#overview canvas"));
  const marker = app.find("#overview i");

  button.onclick = ({ clientX, clientY }) => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const share = (/** @type {number} */ value) => Math.min(Math.max(value, 0), 1);
    const [across, down] = [share((clientX - left) / width), share((clientY - top) / height)];
    app.send({ do: "look_at", across, down });
  };

  app.onStatus((_, { overview, colours }, blocks) => {
    button.toggleAttribute("hidden", !overview);
    if (!overview) return;
    const { side, block, view } = overview;
    const image = new ImageData(side, side);
    const ink = parseInt(colours.ink, 16);
    blocks[block].forEach((density, at) => {
      if (density)
        image.data.set([ink >> 16, (ink >> 8) & 255, ink & 255, FAINTEST + density], 4 * at);
    });
    if (canvas.width !== side) Object.assign(canvas, { width: side, height: side });
    canvas.getContext("2d")?.putImageData(image, 0, 0);
    canvas.style.background = `#${colours.ground}`;
    const [x, y, width, height] = view.map((share) => 100 * share);
    marker.style.cssText = `left: ${x + width / 2}%; top: ${y + height / 2}%; width: ${width}%; height: ${height}%`;
  });
}
