// The WebAssembly module, which is the C library of tablic.h: its memory, its errors, and rules with their weights.

import { TablicError } from "./values.js";

/** @typedef {(name: string) => Promise<BufferSource>} Read */

const KEPT_RULES = 32; // each takes 120 KB, and is quick to make again
const BEFORE_STREAM = 12; // in a weights file: the magic and the format version
const SCRATCH_BYTES = 256; // room for any one struct of the header

export class Library {
  /** Its functions. @type {Record<string, (...words: (number | bigint)[]) => any>} */
  c = {};
  /** Scratch memory, for a call's arguments and results. */
  at = { given: 0, found: 0, game: 0 };
  engine = 0;
  gameSize = 0;
  #read;
  #memory = new WebAssembly.Memory({ initial: 0 });
  #view = new DataView(new ArrayBuffer(0));
  /** By their text, the most recently made last. @type {Map<string, number>} */
  #rules = new Map();
  /** The weights that are on their way, by name. @type {Map<string, Promise<ArrayBuffer>>} */
  #fetching = new Map();
  /** What the library last asked for, and where the answer lies. */
  #weights = { name: "", address: 0, size: 0 };

  /** @param {Read} read */
  constructor(read) {
    this.#read = read;
  }

  async start() {
    const imports = {
      env: {
        emscripten_notify_memory_growth: () => this.#look(),
        shipped_body: (/** @type {number} */ name, /** @type {number} */ size) => {
          this.#weights.name = this.text(name);
          this.view.setUint32(size, this.#weights.size, true);
          return this.#weights.address;
        },
      },
      wasi_snapshot_preview1: {
        clock_time_get: (/** @type {number} */ _, /** @type {bigint} */ __, /** @type {number} */ time) => {
          this.view.setBigUint64(time, BigInt(Math.round(performance.now() * 1e6)), true);
          return 0;
        },
      },
    };
    const { instance } = await this.#load("tablic.wasm", (bytes) => WebAssembly.instantiate(bytes, imports));
    this.c = /** @type {any} */ (instance.exports);
    this.#memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
    this.#look();
    this.c._initialize();
    this.gameSize = this.c.tb_game_size();
    const given = this.allocate(2 * SCRATCH_BYTES + this.gameSize);
    this.at = { given, found: given + SCRATCH_BYTES, game: given + 2 * SCRATCH_BYTES };
    this.engine = this.made(this.c.tablic_engine_new(this.at.found));
    return this;
  }

  #look() {
    this.#view = new DataView(this.#memory.buffer);
  }

  /** Any call may replace it. */
  get view() {
    return this.#view;
  }

  /** @param {number} address @param {number} size */
  bytes(address, size) {
    return new Uint8Array(this.#view.buffer, address, size);
  }

  /** @param {number} address */
  text(address) {
    let size = 0;
    while (this.view.getUint8(address + size)) size++;
    return new TextDecoder().decode(this.bytes(address, size));
  }

  /** @param {number} size @returns {number} */
  allocate(size) {
    const address = this.c.malloc(size) >>> 0;
    if (!address) throw new TablicError("there is not enough memory");
    return address;
  }

  /** Runs `work` on a copy of `bytes` in the module's memory.
   * @template T @param {Uint8Array} bytes @param {(address: number) => T} work */
  lend(bytes, work) {
    const address = this.allocate(bytes.length + 1);
    try {
      this.bytes(address, bytes.length).set(bytes);
      return work(address);
    } finally {
      this.c.free(address);
    }
  }

  /** Throws for an error code. @param {number} error @param {string} about */
  check(error, about = "") {
    if (error) throw new TablicError((about && `${about}: `) + this.text(this.c.tablic_error_text(error)));
  }

  /** What a call has made, and written to `at.found`. @param {number} error @param {string} about */
  made(error, about = "") {
    this.check(error, about);
    return this.view.getUint32(this.at.found, true);
  }

  /** Rules that `prepare` has seen. The address lasts until the next call of either. @param {string} text */
  rules(text) {
    let address = this.#rules.get(text);
    if (address === undefined) {
      const make = (/** @type {number} */ at) => this.c.tablic_rules_new(at, this.at.found);
      address = this.made(this.lend(new TextEncoder().encode(`${text}\0`), make), text);
      if (this.#rules.size >= KEPT_RULES) {
        const [[oldest, old]] = this.#rules;
        this.c.tablic_rules_free(old);
        this.#rules.delete(oldest);
      }
      this.#rules.set(text, address);
    }
    return address;
  }

  /** Checks the rules, and fetches their weights if the library asks for them. @param {string} text */
  async prepare(text) {
    this.#weights.name = "";
    try {
      this.rules(text);
    } catch (error) {
      const { name } = this.#weights;
      if (!name) throw error;
      const body = new Uint8Array(await this.#fetchWeights(name));
      try {
        this.lend(body, (address) => {
          this.#weights = { name, address, size: body.length };
          this.rules(text);
        });
      } finally {
        this.#weights = { name: "", address: 0, size: 0 };
      }
    }
  }

  /** @param {string} name */
  #fetchWeights(name) {
    const unpack = (/** @type {BufferSource} */ bytes) => {
      const packed = new Blob([bytes]).slice(BEFORE_STREAM).stream();
      return new Response(packed.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
    };
    const fetching =
      this.#fetching.get(name) ?? this.#load(`${name}.weights`, unpack).finally(() => this.#fetching.delete(name));
    this.#fetching.set(name, fetching);
    return fetching;
  }

  /** @template T @param {string} name @param {(bytes: BufferSource) => Promise<T>} open */
  async #load(name, open) {
    try {
      return await open(await this.#read(name));
    } catch (cause) {
      throw new TablicError(`cannot load ${name}: ${cause instanceof Error ? cause.message : cause}`, { cause });
    }
  }
}
