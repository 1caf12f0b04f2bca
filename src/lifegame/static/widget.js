// The page in a notebook. anywidget loads this one module, so the others come as text.

/**
 * A blob URL for one of the page's modules, with its imports rewritten to blob URLs too.
 * @param {Record<string, string>} files
 * @param {string} name
 * @param {Map<string, string>} made
 * @returns {string}
 */
function addressOf(files, name, made = new Map()) {
  const source = (files[name] ?? "").replace(
    /^(import \{[^}]*\} from )"\.\/([\w.-]+)";$/gm,
    (_, start, other) => `${start}"${made.get(other) ?? addressOf(files, other, made)}";`,
  );
  const address = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  made.set(name, address);
  return address;
}

/** JupyterLab, VS Code and Colab each mark a dark theme in their own way. */
function isNotebookDark() {
  const { body, documentElement } = document;
  const marks = `${body.className} ${documentElement.getAttribute("theme")}`;
  return body.dataset.jpThemeLight === "false" || /\b(vscode-)?dark\b/.test(marks);
}

/** @param {{model: any, el: HTMLElement}} widget */
async function render({ model, el }) {
  const files = model.get("_files");
  const view = Math.random().toString(36).slice(2);
  /** @type {typeof import("./app.js")} */
  const { mount } = await import(addressOf(files, "app.js"));

  const frame = el.appendChild(document.createElement("div"));
  frame.style.cssText = "height: 600px; min-height: 380px; resize: vertical; overflow: hidden;";
  frame.style.cssText += "border: 1px solid #8884; border-radius: 8px;";
  // Turn off JupyterLab's shortcuts inside the app, except those that run a cell.
  const claimKey = (/** @type {KeyboardEvent} */ { key, shiftKey, ctrlKey }) =>
    frame.toggleAttribute("data-lm-suppress-shortcuts", key !== "Enter" || !(shiftKey || ctrlKey));
  window.addEventListener("keydown", claimKey, true);
  const shadow = frame.attachShadow({ mode: "open" });
  shadow.appendChild(document.createElement("style")).textContent =
    files["frame.css"] + files["panels.css"];

  /** @type {(message: any, buffers: ArrayBufferView<ArrayBuffer>[]) => void} */
  let onMessage;
  const app = mount(shadow, files["app.html"], {
    isEmbedded: true,
    maxBytes: 9 * 2 ** 20, // Jupyter drops a connection that sends more than 10 MiB.
    prefersDark: isNotebookDark,
    connect(listener) {
      onMessage = (message, buffers) => {
        // They are DataViews in Jupyter and Uint8Arrays in Colab.
        const blocks = (buffers ?? []).map(
          (b) => new Uint8Array(b.buffer, b.byteOffset, b.byteLength),
        );
        if (message.scene) listener.onScene(message.scene, blocks);
        else if (message.view !== view) return;
        else if (message.reply) listener.onReply(message.reply, blocks);
        else listener.onNudge();
      };
      model.on("msg:custom", onMessage);
      listener.onOpen();
    },
    send: (request, data) => model.send({ view, request }, undefined, data ? [data.buffer] : []),
  });
  return () => {
    app.root.remove();
    window.removeEventListener("keydown", claimKey, true);
    model.off("msg:custom", onMessage);
    model.send({ view });
  };
}

export default { render };
