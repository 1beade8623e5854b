// A game keeps its state in JavaScript's memory, and lends it to the library for each call. So the garbage collector
// frees a forgotten one, also in a loop that never yields.

import { cardsIn, moveText, readMask, readMove, refusal, whole } from "./values.js";

/** @import { Library } from "./library.js" */
/** @import * as types from "./types.js" */

const MOVE_BYTES = 16;

/** @param {Library} library @param {number} address of a tablic_move */
export const moveAt = ({ view }, address) =>
  moveText(view.getInt32(address, true), view.getBigUint64(address + 8, true));

/** @param {number} number */
const known = (number) => (number < 0 ? null : number);

/** @implements {types.Game} */
export class Game {
  #library;
  #rules;
  #state;

  /** @param {Library} library @param {string} rules @param {number} address of a game to copy */
  constructor(library, rules, address) {
    this.#library = library;
    this.#rules = rules;
    this.#state = library.bytes(address, library.gameSize).slice();
  }

  /** Puts a game into a library's scratch memory. @param {Library} library @param {unknown} game */
  static place(library, game) {
    if (!(game instanceof Game) || game.#library !== library) throw refusal("game", "a game of this tablic", game);
    const rules = library.rules(game.#rules);
    library.bytes(library.at.game, library.gameSize).set(game.#state);
    library.view.setUint32(library.at.game, rules, true);
    return library.at.game;
  }

  /** Calls tablic_game_NAME. @param {string} name @param {(number | bigint)[]} words */
  #ask(name, ...words) {
    return this.#library.c[`tablic_game_${name}`](Game.place(this.#library, this), ...words);
  }

  /** @param {string} about @param {string} name @param {(number | bigint)[]} words */
  #change(about, name, ...words) {
    const library = this.#library;
    library.check(this.#ask(name, ...words), about);
    this.#state.set(library.bytes(library.at.game, library.gameSize));
  }

  /** @param {unknown} move */
  #pass(move) {
    const [card, taken] = readMove(move);
    const { view, at } = this.#library;
    view.setInt32(at.given, card, true);
    view.setBigUint64(at.given + 8, taken, true);
    return at.given;
  }

  /** @param {string} name @returns {number[] | null} */
  #bySide(name) {
    const numbers = Array.from({ length: this.sides }, (_, side) => this.#ask(name, side));
    return numbers.includes(-1) ? null : numbers;
  }

  /** @returns {number} */
  get players() {
    return this.#library.c.tablic_rules_players(this.#library.rules(this.#rules));
  }

  /** @returns {number} */
  get sides() {
    return this.#library.c.tablic_rules_sides(this.#library.rules(this.#rules));
  }

  get isOver() {
    return Boolean(this.#ask("is_over"));
  }

  get turn() {
    return known(this.#ask("turn"));
  }

  get table() {
    return cardsIn(this.#ask("table"));
  }

  get scores() {
    return this.#bySide("score");
  }

  get matchScores() {
    return this.#bySide("match_score");
  }

  get winner() {
    return known(this.#ask("winner"));
  }

  get needsHand() {
    return Boolean(this.#ask("needs_hand"));
  }

  /** @param {number} seat */
  hand(seat) {
    return cardsIn(this.#ask("hand", whole("seat", seat, 0, this.players - 1)));
  }

  legalMoves({ distinct = false } = {}) {
    const library = this.#library;
    const count = library.made(this.#ask("moves", Number(Boolean(distinct)), 0, 0, library.at.found));
    const moves = library.allocate(count * MOVE_BYTES + 1);
    try {
      library.check(this.#ask("moves", Number(Boolean(distinct)), moves, count, library.at.found));
      return Array.from({ length: count }, (_, at) => moveAt(library, moves + at * MOVE_BYTES));
    } finally {
      library.c.free(moves);
    }
  }

  /** @param {types.Move} move @returns {ReturnType<types.Game["check"]>} */
  check(move) {
    const library = this.#library;
    const error = this.#ask("check", this.#pass(move));
    return error ? { legal: false, reason: library.text(library.c.tablic_error_text(error)) } : { legal: true };
  }

  /** @param {types.Move} move */
  play(move) {
    const address = this.#pass(move);
    this.#change(`cannot play ${move}`, "play", address);
  }

  undo() {
    this.#change("", "undo");
  }

  /** @param {types.Cards} hand */
  receive(hand) {
    this.#change("hand", "receive", readMask("hand", hand));
  }

  copy() {
    return new Game(this.#library, this.#rules, Game.place(this.#library, this));
  }
}
