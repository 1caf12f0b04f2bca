// The page's end of the protocol in web/protocol.py. It sends one request at a time. Commands that
// come up meanwhile wait, and go together in the next.

/** @import { Command, EncodedScene, Listener, Refusal, Reply, Screen, Transport } from "./types.js" */
/** @typedef {{command: Command, data?: Blob, promises: {resolve: Function, reject: Function}[]}} Waiting */

const POLL_MS = 250;
const SLOW_REPLY_MS = 3000;
const HIDDEN_MS = 1000;
const MAX_BATCH = 64;
const MAX_PATH = 256;

/** @implements {Listener} */
export class Connection {
  /** @type {Waiting[]} */ #waiting = [];
  /** @type {Waiting[] | null} */ #underWay = null;
  #isOpen = false;
  #isStale = true;
  #isDrawn = true;
  #timer = 0;
  #transport;
  #page;

  /**
   * @param {Transport} transport
   * @param {{screen(): Screen | null, take(scene: EncodedScene | Reply, blocks: Uint8Array<ArrayBuffer>[]): void,
   *   draw(): void, setOnline(isOnline: boolean, hasEnded?: boolean): void,
   *   setWaiting(isWaiting: boolean): void}} page
   */
  constructor(transport, page) {
    this.#transport = transport;
    this.#page = page;
  }

  /**
   * Queue a command for the next request, and get its result.
   * @param {Command} command @param {Blob} [data] @returns {Promise<any>}
   */
  ask(command, data) {
    return new Promise((resolve, reject) => {
      const limit = this.#transport.maxBytes;
      if (data && data.size > limit) {
        const how = this.#transport.isEmbedded ? "lg.load" : "lifegame open FILE";
        return reject(new Error(`that is past the page's limit of ${limit >> 20} MiB: use ${how}`));
      }
      const last = this.#waiting.at(-1);
      if (last && merged(last.command, command)) last.promises.push({ resolve, reject });
      else this.#waiting.push({ command, data, promises: [{ resolve, reject }] });
      queueMicrotask(() => this.#sendIfReady());
    });
  }

  onOpen() {
    this.#isOpen = this.#isStale = true;
    this.#page.setOnline(true);
    this.#sendIfReady();
  }

  onClose(hasEnded = false) {
    const lost = [...(this.#underWay ?? []), ...this.#waiting.splice(0)];
    for (const { reject } of lost.flatMap((each) => each.promises)) reject(new Error(""));
    this.#isOpen = false;
    this.#underWay = null;
    this.#page.setOnline(false, hasEnded);
  }

  onNudge() {
    this.#isStale = true;
    this.#sendIfReady();
  }

  /** @param {EncodedScene} scene @param {Uint8Array<ArrayBuffer>[]} blocks */
  onScene(scene, blocks) {
    if (this.#underWay) this.#expectReply();
    this.#page.setWaiting(false);
    this.#page.take(scene, blocks);
    this.#drawSoon();
  }

  /** @param {Reply | Refusal} reply @param {Uint8Array<ArrayBuffer>[]} blocks */
  onReply(reply, blocks) {
    clearTimeout(this.#timer);
    this.#page.setWaiting(false);
    this.#underWay?.forEach(({ promises }, index) => {
      const { value, error } =
        "refused" in reply ? { error: reply.refused } : (reply.results[index] ?? {});
      for (const { resolve, reject } of promises) error ? reject(new Error(error)) : resolve(value);
    });
    this.#underWay = null;
    if (!("refused" in reply)) {
      this.#page.take(reply, blocks);
      this.#drawSoon();
      if (reply.next_in !== null) {
        const wait = this.#transport.isEmbedded || !reply.next_in ? 1000 * reply.next_in : POLL_MS;
        this.#timer = setTimeout(() => this.onNudge(), wait);
      }
    }
    this.#sendIfReady();
  }

  /** Draw on the next animation frame, or on a timer, since a hidden page gets no such frames. */
  #drawSoon() {
    if (!this.#isDrawn) return;
    this.#isDrawn = false;
    const draw = () => {
      cancelAnimationFrame(frame);
      clearTimeout(timer);
      this.#isDrawn = true;
      this.#sendIfReady();
      this.#page.draw();
    };
    const frame = requestAnimationFrame(draw);
    const timer = setTimeout(draw, HIDDEN_MS);
  }

  async #sendIfReady() {
    const isWanted = this.#waiting.length || (this.#isStale && this.#isDrawn);
    const screen = isWanted && this.#isOpen && !this.#underWay && this.#page.screen();
    if (!screen) return;
    // A request can carry only one command's bytes, so the batch ends with the first that has any.
    const withData = this.#waiting.findIndex((each) => each.data) + 1;
    const batch = this.#waiting.splice(0, Math.min(withData || MAX_BATCH, MAX_BATCH));
    this.#underWay = batch;
    this.#isStale = false;
    clearTimeout(this.#timer);
    const blob = batch.at(-1)?.data;
    let data = null;
    try {
      data = blob ? new Uint8Array(await blob.arrayBuffer()) : null;
    } catch {
      for (const { reject } of batch.pop()?.promises ?? [])
        reject(new Error("that file cannot be read"));
    }
    const commands = batch.map((each) => ({ ...each.command, has_data: Boolean(each.data) }));
    if (this.#transport.isEmbedded) this.#expectReply();
    this.#transport.send({ ...screen, commands }, data);
  }

  #expectReply() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#page.setWaiting(true), SLOW_REPLY_MS);
  }
}

/**
 * Merge a command into the one before it, if one can do the work of both. Returns whether it did.
 * @param {Command} first @param {Command} second
 */
function merged(first, second) {
  if (first.do === "drag" && second.do === "drag") {
    if (first.path.length + second.path.length > MAX_PATH) return false;
    first.path.push(...second.path);
    return true;
  }
  if (first.do === "scrub" && second.do === "scrub") {
    first.share = second.share;
    return true;
  }
  return false;
}
