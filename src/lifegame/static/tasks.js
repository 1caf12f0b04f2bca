// The long work that is under way or waiting, each with its own Cancel.

import { make, onChange } from "./dom.js";

/** @import { App } from "./types.js" */

/** @param {App} app */
export function wireTasks(app) {
  const list = app.find("#tasks");
  const show = onChange((/** @type {[number, string, boolean][]} */ tasks) => {
    const strips = tasks.map(([number, label, isWaiting]) =>
      make(
        "div",
        { className: "float strip", role: "group", ariaLabel: label },
        make("span", {}, label),
        isWaiting
          ? make("span", { className: "quiet" }, "waiting")
          : make("progress", { max: 1, ariaLabel: "Progress" }),
        make("button", { onclick: () => app.send({ do: "cancel_task", number }) }, "Cancel"),
      ),
    );
    list.replaceChildren(...strips);
  });
  app.onStatus(({ tasks }) => {
    show(tasks.map(({ number, label, progress }) => [number, label, progress === null]));
    // With no value, the bar shows that work goes on without saying how far it is.
    const [bar, progress] = [list.querySelector("progress"), tasks[0]?.progress];
    if (bar && progress) bar.value = progress;
  });
}
