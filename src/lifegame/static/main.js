// The page in a browser tab or a window, where a WebSocket carries the messages.

import { mount } from "./app.js";
import { darkScreen } from "./screen.js";

const RETRY_MS = [100, 500, 1000, 3000];
/** The code with which the server closes its sockets as it shuts down. */
const SHUTTING_DOWN = 1012;

/** @returns {import("./types.js").Transport} */
function overSocket() {
  /** @type {WebSocket} */
  let socket;
  let failures = 0;
  return {
    isEmbedded: false,
    maxBytes: 2 ** 27,
    prefersDark: () => darkScreen.matches,
    connect(listener) {
      socket = new WebSocket(new URL("socket", location.href.replace(/^http/, "ws")));
      socket.binaryType = "arraybuffer";
      socket.onopen = () => {
        failures = 0;
        listener.onOpen();
      };
      socket.onclose = ({ code }) => {
        listener.onClose(code === SHUTTING_DOWN);
        setTimeout(() => this.connect(listener), RETRY_MS[failures++] ?? RETRY_MS.at(-1));
      };
      socket.onmessage = ({ data }) => {
        if (typeof data === "string") return listener.onNudge();
        let at = 4 + new DataView(data).getUint32(0, true);
        const reply = JSON.parse(new TextDecoder().decode(new Uint8Array(data, 4, at - 4)));
        const next = (/** @type {number} */ size) =>
          new Uint8Array(data, (at += size) - size, size);
        listener.onReply(reply, reply.sizes.map(next));
      };
    },
    send(request, data) {
      const text = new TextEncoder().encode(JSON.stringify(request));
      const message = new Uint8Array(4 + text.length + (data?.length ?? 0));
      new DataView(message.buffer).setUint32(0, text.length, true);
      message.set(text, 4);
      if (data) message.set(data, 4 + text.length);
      socket.send(message);
    },
  };
}

const app = mount(document.body, await (await fetch("app.html")).text(), overSocket());
app.onStatus(({ name }) => {
  const title = name ? `${name} - lifegame` : "lifegame";
  if (document.title !== title) document.title = title;
});
