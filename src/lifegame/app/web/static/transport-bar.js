// Run, speed, Random and the timeline, whose background is the population chart.

import { onChange, setAttribute, setText } from "./dom.js";

/** @import { App } from "./types.js" */

/** Redrawing the chart in every frame would take longer than drawing the cells. */
const CHART_MS = 120;

/** @param {App} app */
export function wireTransportBar(app) {
  const run = app.find("#run");
  const [speed, scrub, density] = ["#speed", "#scrub", "#density"].map(
    (id) => /** @type {HTMLInputElement} */ (app.find(id)),
  );
  let isScrubbing = false;
  let speedsUnderWay = 0;
  let chartedAt = 0;

  run.onclick = () => app.send({ do: "run_or_stop" });
  speed.oninput = async () => {
    speedsUnderWay++;
    await app.send({ do: "speed", notch: speed.valueAsNumber });
    speedsUnderWay--;
  };
  app.find("#random").onclick = () => {
    if (density.reportValidity()) app.send({ do: "random", density: density.valueAsNumber });
  };
  scrub.oninput = () => app.send({ do: "scrub", share: scrub.valueAsNumber });
  scrub.onpointerdown = () => {
    isScrubbing = true;
    app.send({ do: "stop" });
  };
  scrub.onpointerup = scrub.onpointercancel = scrub.onblur = () => (isScrubbing = false);

  const drawChart = onChange((/** @type {number[]} */ points) => {
    let line = "";
    for (let at = 0; at < points.length; at += 2)
      line += `${at ? "L" : "M"}${points[at]} ${1 - points[at + 1]}`;
    setAttribute(app.find("#chart-line"), "d", line);
    setAttribute(app.find("#chart-area"), "d", `${line}V1H${points[0]}Z`);
  });

  app.onStatus((status) => {
    const { points, now, first, last, peak } = status.timeline;
    run.classList.toggle("running", status.is_running);
    setText(app.find("#run span"), status.is_running ? "Stop" : "Run");
    if (!speedsUnderWay) speed.valueAsNumber = status.speed;
    setAttribute(speed, "aria-valuetext", status.speed_label);
    if (!isScrubbing && status.target === null) scrub.valueAsNumber = now;
    if (status.is_running && performance.now() < chartedAt + CHART_MS) return;
    chartedAt = performance.now();
    setAttribute(scrub, "aria-valuetext", `generation ${status.generation}`);
    setAttribute(app.find(".counters"), "title", status.exact);
    const span = `Generations ${first} to ${last}; most cells seen: ${peak}`;
    setText(app.find("#chart-peak"), first === last ? "The population is charted here" : span);
    drawChart(points);
  });
}
