// In Node, `fetch` does not read files.

// @ts-expect-error: this one import is not worth Node's whole types
import { readFile } from "node:fs/promises";
import { load as loadWith } from "./index.js";

export { TablicError } from "./index.js";

/** @param {import("./types.js").LoadOptions} options */
export const load = ({ read = (_name, url) => readFile(url) } = {}) => loadWith({ read });
