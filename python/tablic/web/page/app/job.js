import { redraw, report } from "./shell.js";

/** @typedef {<T>(promise: Promise<T>) => Promise<T>} Wait */

const SUPERSEDED = Symbol("superseded");

/** Work of which only the latest counts, so that a late reply never lands on a game that has moved on. */
export class Job {
  #runs = 0;
  busy = false;

  /**
   * Runs `work`, which passes all that it awaits through `wait`. That ends it if it has been superseded.
   * @param {(wait: Wait) => Promise<void>} work
   */
  async run(work) {
    const mine = ++this.#runs;
    this.busy = true;
    /** @type {Wait} */
    const wait = (promise) => {
      redraw();
      return promise.finally(() => {
        if (mine !== this.#runs) throw SUPERSEDED;
      });
    };
    try {
      await work(wait);
    } catch (error) {
      if (error !== SUPERSEDED) report(error, () => mine === this.#runs && this.run(work));
    }
    if (mine === this.#runs) this.busy = false;
    redraw();
  }

  cancel() {
    this.#runs++;
    this.busy = false;
  }
}

/** @param {number} milliseconds @returns {Promise<void>} */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
