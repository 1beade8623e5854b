// Searches: a tablic_options in, and a tablic_result out.

import { Game, moveAt } from "./game.js";
import { readSeed, refusal, refuseOthers, whole } from "./values.js";

/** @import { Library } from "./library.js" */
/** @import * as types from "./types.js" */

// Where the fields lie. A result starts as a value does.
const OPTIONS = { time: 0, nodes: 8, effort: 16, seed: 24, depth: 32, everyMove: 56 };
const VALUE = { value: 16, error: 24, winChance: 32, exact: 40, bound: 41, size: 64 };
const RESULT = { nodes: 40, depth: 48, exact: 52, plain: 53, moves: 56, moveCount: 60 };
/** Each option's place, and its words in the order of their numbers. */
const CHOICES = /** @type {const} */ ([
  ["level", 40, [undefined, "beginner", "casual", "club", "expert", "strong", "master"]],
  ["search", 44, ["auto", "rollouts", "minimax", "expectimax"]],
  ["objective", 48, ["auto", "points", "match"]],
  ["opponent", 52, ["auto", "engine", "greedy"]],
]);

/** @param {Library} library @param {types.SearchOptions} options @param {boolean} everyMove */
function putOptions({ c, view, at: { given } }, options, everyMove) {
  const { time, depth } = options;
  c.tablic_default_options(given);
  if (time !== undefined && !(typeof time === "number" && time >= 0)) throw refusal("time", "seconds from 0", time);
  // To the library 0 is no limit.
  if (time !== undefined) view.setFloat64(given + OPTIONS.time, time || Number.MIN_VALUE, true);
  for (const name of /** @type {const} */ (["nodes", "effort"])) {
    const count = options[name] === undefined ? 0 : whole(name, options[name], 1, Number.MAX_SAFE_INTEGER);
    view.setBigInt64(given + OPTIONS[name], BigInt(count), true);
  }
  if (depth !== undefined) view.setInt32(given + OPTIONS.depth, whole("depth", depth, 1), true);
  for (const [name, offset, words] of CHOICES) {
    const number = /** @type {readonly unknown[]} */ (words).indexOf(options[name] ?? words[0]);
    if (number < 0) throw refusal(name, `one of ${words.filter(Boolean).join(", ")}`, options[name]);
    view.setInt32(given + offset, number, true);
  }
  view.setBigUint64(given + OPTIONS.seed, readSeed(options.seed), true);
  view.setUint8(given + OPTIONS.everyMove, Number(everyMove));
}

/** @param {Library} library @param {number} address @param {number} exact its offset @returns {types.ScoredMove} */
function valueAt(library, address, exact) {
  const { view } = library;
  const winChance = view.getFloat64(address + VALUE.winChance, true);
  return {
    move: moveAt(library, address),
    value: view.getFloat64(address + VALUE.value, true),
    error: view.getFloat64(address + VALUE.error, true),
    winChance: Number.isNaN(winChance) ? null : winChance,
    exact: Boolean(view.getUint8(address + exact)),
  };
}

/** @param {Library} library @param {"best_move" | "solve"} call @param {unknown} game
 * @param {types.SearchOptions} options @param {boolean} everyMove @returns {types.Result} */
function run(library, call, game, options, everyMove) {
  const { given, found } = library.at;
  const placed = Game.place(library, game);
  putOptions(library, options, everyMove);
  library.check(library.c[`tablic_${call}`](library.engine, placed, given, found));
  const { view } = library;
  const moves = Array.from({ length: view.getUint32(found + RESULT.moveCount, true) }, (_, at) => {
    const address = view.getUint32(found + RESULT.moves, true) + at * VALUE.size;
    return { ...valueAt(library, address, VALUE.exact), bound: Boolean(view.getUint8(address + VALUE.bound)) };
  });
  return Object.assign(valueAt(library, found, RESULT.exact), {
    nodes: Number(view.getBigInt64(found + RESULT.nodes, true)),
    depth: view.getInt32(found + RESULT.depth, true),
    plain: Boolean(view.getUint8(found + RESULT.plain)),
    moves,
  });
}

/** @param {Library} library @param {unknown} game @param {boolean} everyMove @param {types.SearchOptions} options */
export function search(library, game, everyMove, options = {}) {
  if (typeof options !== "object" || !options) throw refusal("options", "an object, such as { effort: 500 }", options);
  const { time, nodes, effort, depth, seed, level, search, objective, opponent, ...others } = options;
  refuseOthers("a search", others);
  return run(library, "best_move", game, options, everyMove);
}

/** @param {Library} library @param {unknown} game @param {types.SolveOptions} options */
export function solve(library, game, { time, nodes, everyMove = false, ...others } = {}) {
  refuseOthers("solve", others);
  return run(library, "solve", game, { time, nodes, seed: 0 }, Boolean(everyMove));
}
