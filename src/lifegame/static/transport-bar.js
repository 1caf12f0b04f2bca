// Speed, Random and the timeline, whose background is the population chart.

import { onChange, setAttribute, setText } from "./dom.js";

/** @import { App } from "./types.js" */

/** Redrawing the chart in every frame would take longer than drawing the cells. */
const CHART_MS = 120;
/** @type {Record<string, number>} */
const HUNDREDTHS = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageDown: -10,
  PageUp: 10,
};

/** @param {App} app */
export function wireTransportBar(app) {
  const [speed, scrub, density] = ["#speed", "#scrub", "#density"].map(
    (id) => /** @type {HTMLInputElement} */ (app.find(id)),
  );
  let isScrubbing = false;
  let speedsUnderWay = 0;
  let chartedAt = 0;

  speed.oninput = async () => {
    speedsUnderWay++;
    await app.send({ do: "speed", notch: speed.valueAsNumber });
    speedsUnderWay--;
  };
  app.onChoices(({ speeds }) => (speed.max = `${speeds - 1}`));
  app.find("#random").onclick = () => {
    if (density.reportValidity()) app.send({ do: "random", density: density.valueAsNumber });
  };
  scrub.oninput = () => app.send({ do: "scrub", share: scrub.valueAsNumber });
  scrub.onpointerdown = () => {
    isScrubbing = true;
    app.send({ do: "stop" });
  };
  scrub.onpointerup = scrub.onpointercancel = scrub.onblur = () => (isScrubbing = false);

  // A slider's own step of a hundredth would be less than a generation in a short run.
  scrub.onkeydown = (event) => {
    if (!(event.key in HUNDREDTHS)) return;
    event.preventDefault();
    app.send({ do: "scrub_by", hundredths: HUNDREDTHS[event.key] });
  };

  const drawChart = onChange((/** @type {[number[][], number[]]} */ [lines, edits]) => {
    const paths = lines.map((points) => {
      let path = "";
      for (let at = 0; at < points.length; at += 2)
        path += `${at ? "L" : "M"}${points[at]} ${1 - points[at + 1]}`;
      return `${path}h0`; // So that a line of one point shows as a dot.
    });
    const areas = paths.map((path, index) => `${path}V1H${lines[index][0]}Z`);
    setAttribute(app.find("#chart-line"), "d", paths.join(""));
    setAttribute(app.find("#chart-area"), "d", areas.join(""));
    setAttribute(app.find("#chart-edits"), "d", edits.map((x) => `M${x} 0V1`).join(""));
  });

  app.onStatus((status) => {
    const { lines, edits, now, first, last, peak } = status.timeline;
    if (!speedsUnderWay) speed.valueAsNumber = status.speed;
    setAttribute(speed, "aria-valuetext", status.speed_label);
    if (!isScrubbing && status.target === null) scrub.valueAsNumber = now;
    if (status.is_running && performance.now() < chartedAt + CHART_MS) return;
    chartedAt = performance.now();
    setAttribute(scrub, "aria-valuetext", `generation ${status.generation}`);
    const span = `Generations ${first} to ${last}; most cells seen: ${peak}`;
    setText(app.find("#chart-peak"), first === last ? "The population is charted here" : span);
    drawChart([lines, edits]);
  });
}
