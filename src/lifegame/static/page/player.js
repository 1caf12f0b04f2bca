// Running: steps at a steady pace, in slices of time that are short enough for Stop to answer.

/** @import { Speed } from "./types.js" */

/** @type {Speed[]} */
export const SPEEDS = [
  ...[1, 2, 4, 8, 15, 30, 60].map((per_second) => ({ step: 1, per_second })),
  ...[2, 4, 16, 64, 256].map((step) => ({ step, per_second: 60 })),
  { step: 2 ** 24, per_second: Infinity },
];
const [SLICE_MS, FASTEST_SLICE_MS] = [12, 25];

export class Player {
  isRunning = false;
  /** While either is true, a running player takes no steps. */
  #isHeld = { outOfView: false, drawing: false };
  #isWaiting = false;
  #dueAt = 0;
  /** The generations that are left of a step. */
  #unfinished = 0;
  #advance;
  #onError;
  /** A timer would wait 4 ms between slices, and a message does not. */
  #channel = new MessageChannel();

  /** @param {Speed} speed @param {(generations: number) => void} advance @param {(error: Error) => void} onError */
  constructor(speed, advance, onError) {
    this.speed = speed;
    this.#advance = advance;
    this.#onError = onError;
    this.#channel.port1.onmessage = () => this.#takeTurn();
  }

  get isFastest() {
    return this.speed.per_second === Infinity;
  }

  /** The index of the nearest of `SPEEDS`. */
  get notch() {
    const rateOf = (/** @type {Speed} */ { step, per_second }) => step * per_second;
    const distances = SPEEDS.map((each) => Math.abs(Math.log(rateOf(each) / rateOf(this.speed))));
    return this.isFastest ? SPEEDS.length - 1 : distances.indexOf(Math.min(...distances));
  }

  set notch(notch) {
    this.speed = SPEEDS[Math.min(Math.max(notch, 0), SPEEDS.length - 1)];
    this.#dueAt = this.#unfinished = 0;
  }

  get label() {
    const rate = this.speed.step * this.speed.per_second;
    const rounded = rate >= 10 ? Math.round(rate) : Number(rate.toPrecision(2));
    return this.isFastest ? "fastest" : `${rounded.toLocaleString("en")} gen/s`;
  }

  run() {
    this.isRunning = true;
    this.#dueAt = this.#unfinished = 0;
    this.#askForTurn();
  }

  stop() {
    this.isRunning = false;
  }

  /** Do some work. If it throws, stop and report the error. @param {() => void} work */
  stopIfFails(work) {
    try {
      work();
    } catch (error) {
      this.stop();
      this.#onError(/** @type {Error} */ (error));
    }
  }

  /** @param {"outOfView" | "drawing"} reason @param {boolean} isHeld */
  hold(reason, isHeld) {
    this.#isHeld[reason] = isHeld;
    this.#askForTurn();
  }

  get #shouldStep() {
    return this.isRunning && !Object.values(this.#isHeld).includes(true);
  }

  #askForTurn() {
    if (this.#isWaiting || !this.#shouldStep) return;
    this.#isWaiting = true;
    if (this.isFastest && !document.hidden) this.#channel.port2.postMessage(null);
    else requestAnimationFrame(() => this.#takeTurn());
  }

  #takeTurn() {
    this.#isWaiting = false;
    if (!this.#shouldStep) return;
    const [{ step, per_second }, now] = [this.speed, performance.now()];
    const interval = 1000 / per_second;
    // Catch up after a frame that is a little late, but not after a long pause.
    if (now - this.#dueAt > 100 + interval) this.#dueAt = now;
    const due = Math.max(Math.floor((now + 4 - this.#dueAt) / interval) + 1, 0);
    this.stopIfFails(() => {
      if (this.isFastest) return void this.#advanceWithin(step, FASTEST_SLICE_MS);
      // A long step may take several turns. It is finished first, so generations stay multiples of it.
      const wanted = this.#unfinished || due * step;
      if (!this.#unfinished) this.#dueAt += due * interval;
      this.#unfinished = (wanted - this.#advanceWithin(wanted, SLICE_MS)) % step;
    });
    this.#askForTurn();
  }

  /** Go on by so many generations, or by as many as there is time for, and return how many. @param {number} wanted @param {number} milliseconds */
  #advanceWithin(wanted, milliseconds) {
    const began = performance.now();
    let [done, spent] = [0, 0];
    while (done < wanted && spent < milliseconds) {
      const affordable = Math.floor((done * (milliseconds - spent)) / (spent + 0.1));
      // Each call at most doubles the generations done, since a pattern may grow and slow down.
      const generations = Math.max(1, Math.min(wanted - done, affordable, done));
      this.#advance(generations);
      [done, spent] = [done + generations, performance.now() - began];
    }
    return done;
  }
}
