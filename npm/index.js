import { Library } from "./library.js";
import { search, solve } from "./search.js";
import { deal, follow, position } from "./setup.js";

/** @import * as types from "./types.js" */

export { TablicError } from "./values.js";

/** Written out, since that is the form in which bundlers find a file. @returns {Record<string, URL>} */
const locate = () => ({
  "tablic.wasm": new URL("./tablic.wasm", import.meta.url),
  "tablic-2.weights": new URL("./tablic-2.weights", import.meta.url),
  "tablic-3.weights": new URL("./tablic-3.weights", import.meta.url),
  "tablic-4.weights": new URL("./tablic-4.weights", import.meta.url),
  "tablic-classic-2.weights": new URL("./tablic-classic-2.weights", import.meta.url),
  "tablic-classic-3.weights": new URL("./tablic-classic-3.weights", import.meta.url),
  "tablic-classic-4.weights": new URL("./tablic-classic-4.weights", import.meta.url),
  "tablanette-2.weights": new URL("./tablanette-2.weights", import.meta.url),
  "tablanette-3.weights": new URL("./tablanette-3.weights", import.meta.url),
  "tablanette-4.weights": new URL("./tablanette-4.weights", import.meta.url),
  "tablanette-classic-2.weights": new URL("./tablanette-classic-2.weights", import.meta.url),
  "tablanette-classic-3.weights": new URL("./tablanette-classic-3.weights", import.meta.url),
  "tablanette-classic-4.weights": new URL("./tablanette-classic-4.weights", import.meta.url),
});

/** @param {string} _name @param {URL} url */
async function download(_name, url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response.arrayBuffer();
}

/** @param {types.LoadOptions} options @returns {Promise<types.Tablic>} */
export async function load({ read = download } = {}) {
  const library = await new Library(
    async (name) => /** @type {BufferSource} */ (await read(name, locate()[name])),
  ).start();
  return {
    version: library.text(library.c.tablic_version()),
    deal: (options) => deal(library, options),
    follow: (options) => follow(library, options),
    position: (options) => position(library, options),
    bestMove: (game, options) => search(library, game, false, options),
    analyse: (game, options) => search(library, game, true, options),
    solve: (game, options) => solve(library, game, options),
  };
}
