import { button } from "../parts/controls.js";
import { failureText } from "../text/phrases.js";
import { t } from "../text/translate.js";
import { h } from "./dom.js";
import { dismissNotice, isOnNotice, redraw, report } from "./shell.js";

/** @typedef {<T>(promise: Promise<T>) => Promise<T>} Wait */

const SUPERSEDED = Symbol("superseded");

/** Work of which only the latest counts, so that a late reply never lands on a game that has moved on. */
export class Job {
  #runs = 0;
  /** @type {{error: unknown, retry: () => unknown} | null} */
  #failed = null;
  busy = false;

  /** A failure is put on a notice, unless it is to be shown `inPlace` only. */
  constructor({ inPlace = false } = {}) {
    this.inPlace = inPlace;
  }

  /**
   * Runs `work`, which passes all that it awaits through `wait`. That ends it if it has been superseded.
   * @param {(wait: Wait) => Promise<void>} work
   */
  async run(work) {
    this.cancel();
    const mine = this.#runs;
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
      if (mine === this.#runs) {
        this.#failed = { error, retry: () => this.run(work) };
        if (!this.inPlace) report(error, this.#failed.retry);
      }
    }
    if (mine === this.#runs) this.busy = false;
    redraw();
  }

  cancel() {
    if (this.#failed && isOnNotice(this.#failed.retry)) dismissNotice();
    this.#runs++;
    this.#failed = null;
    this.busy = false;
  }

  get hasFailed() {
    return this.#failed !== null;
  }

  /** What stands in place of the work's result if it has failed, so that a closed notice leaves no dead end. */
  failure() {
    if (!this.#failed) return null;
    const { error, retry } = this.#failed;
    if (isOnNotice(retry)) return [];
    return h("div.notice", { role: "alert" }, h("div", {}, failureText(error)), button(t("retry"), retry));
  }
}

/** @param {number} milliseconds @returns {Promise<void>} */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
