// The three ways to make a game. Each takes the options that are not its own for house rules.

import { Game } from "./game.js";
import { bySide, readCards, readMask, readSeed, refusal, TablicError, whole } from "./values.js";

/** @import { Library } from "./library.js" */
/** @import * as types from "./types.js" */

// Where the fields of a tablic_position lie.
const POSITION = { hand: 0, table: 8, played: 16, known: 24, seat: 64, lastCapture: 68, captured: 72, points: 84 };
const STOCK = 4; // its known cards follow the seats'

/** @param {types.RuleOptions} options */
function rulesText({ rules = "tablic", ...houseRules }) {
  if (typeof rules !== "string" || !/^[ -~]{1,1000}$/.test(rules)) throw refusal("rules", "a preset's name", rules);
  const given = Object.entries(houseRules).filter(([, value]) => value !== undefined);
  const words = given.map(([key, value]) => {
    const word = `${key.replace(/[A-Z]/g, "_$&").toLowerCase()}=${value}`;
    if (!/^\w{1,40}=\w{1,40}$/.test(word)) throw refusal(key.slice(0, 40), "a rule's number, word or boolean", value);
    return word;
  });
  return [rules, ...words].join(" ");
}

/** @param {Library} library @param {types.GameOptions} options
 * @param {(rules: number, sides: number) => number} make calls the library, which writes the game to `at.found` */
async function newGame(library, { matchScores, ...ruleOptions }, make) {
  const { c, at } = library;
  const text = rulesText(ruleOptions);
  await library.prepare(text);
  const rules = library.rules(text);
  const sides = c.tablic_rules_sides(rules);
  const totals = matchScores == null ? null : bySide("matchScores", matchScores, sides);
  const address = library.made(make(rules, sides));
  try {
    for (const [side, total] of totals?.entries() ?? []) library.view.setInt32(at.given + 4 * side, total, true);
    if (totals) library.check(c.tablic_game_set_match_scores(address, at.given, sides), "matchScores");
    return new Game(library, text, address);
  } finally {
    c.tablic_game_free(address);
  }
}

/** @param {Library} library @param {types.DealOptions} options */
export async function deal(library, { seed, deck, buried, ...rest } = {}) {
  const { c, at } = library;
  if (deck === undefined) {
    if (buried !== undefined) throw new TablicError("buried goes with a deck");
    return newGame(library, rest, (rules) => c.tablic_game_deal(rules, readSeed(seed), at.found));
  }
  const cards = readCards("deck", deck);
  if (seed !== undefined) throw new TablicError("a deck is not shuffled, so it takes no seed");
  if (cards.length !== 52) throw refusal("deck", "52 cards", cards.length);
  return newGame(library, rest, (rules) => {
    library.bytes(at.given, cards.length).set(cards);
    return c.tablic_game_from_deck(rules, at.given, readMask("buried", buried ?? []), at.found);
  });
}

/** @param {Library} library @param {Partial<types.FollowOptions>} options */
export async function follow(library, { seat, table, hand, buried = [], bottom = "", ...rest } = {}) {
  const start = [whole("seat", seat), readMask("table", table), readMask("buried", buried), readMask("bottom", bottom)];
  const game = await newGame(library, rest, (rules) => library.c.tablic_game_follow(rules, ...start, library.at.found));
  if (hand !== undefined) game.receive(hand);
  return game;
}

/** @param {Library} library @param {Partial<types.PositionOptions>} options */
export async function position(library, options = {}) {
  const { hand, table, played, known = {}, seat, lastCapture, captured, points, ...rest } = options;
  const { c, at } = library;
  /** @param {number} offset @param {string} name @param {unknown} cards */
  const putCards = (offset, name, cards) => library.view.setBigUint64(at.given + offset, readMask(name, cards), true);
  /** @param {number} offset @param {number[]} numbers */
  const putNumbers = (offset, numbers) => new Int32Array(library.view.buffer, at.given + offset).set(numbers);
  return newGame(library, rest, (rules, sides) => {
    c.tablic_default_position(at.given);
    putCards(POSITION.hand, "hand", hand);
    putCards(POSITION.table, "table", table);
    if (played !== undefined) putCards(POSITION.played, "played", played);
    for (const [holder, cards] of Object.entries(known)) {
      if (!/^([0-3]|stock)$/.test(holder)) throw refusal("a key of known", 'a seat or "stock"', holder);
      putCards(POSITION.known + 8 * (holder === "stock" ? STOCK : Number(holder)), "known", cards);
    }
    if (seat !== undefined) putNumbers(POSITION.seat, [whole("seat", seat)]);
    if (lastCapture !== undefined) putNumbers(POSITION.lastCapture, [whole("lastCapture", lastCapture)]);
    if (captured !== undefined) putNumbers(POSITION.captured, bySide("captured", captured, sides));
    if (points !== undefined) putNumbers(POSITION.points, bySide("points", points, sides));
    return c.tablic_game_from_position(rules, at.given, at.found);
  });
}
