// Reads the protocol's machine form of cards and moves.

export const RANKS = /** @type {const} */ (["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]);
/** The cards that are entered with their suit. */
export const NAMED = ["2C", "10D"];

/** @typedef {(typeof RANKS)[number]} Rank */
/** @typedef {"C" | "D" | "H" | "S"} Suit */

/** @param {string} text */
export function isCard(text) {
  return /^(10|[2-9AJQK])[CDHS]?$/.test(text);
}

/** @param {Card} card */
export function rankOf(card) {
  return /** @type {Rank} */ (card.replace(/[CDHS]$/, ""));
}

/** @param {Card} card */
export function suitOf(card) {
  return /** @type {Suit | ""} */ (card.slice(rankOf(card).length));
}

/** The cards of a list, or of a move with the played one first. @param {string} text */
export function cardsIn(text) {
  return text.split(/[\s:+,;]/).filter(Boolean);
}

/** A card or a move without the suits that the engine made up. @param {string} text @param {Card[]} guessed */
export function withoutGuesses(text, guessed) {
  return text.replace(/\w+/g, (card) => (guessed.includes(card) && !NAMED.includes(card) ? rankOf(card) : card));
}

/** Where each of `cards` lies in `row`, which may hold a bare rank twice. @param {Card[]} cards @param {Card[]} row */
export function placesIn(cards, row) {
  /** @type {number[]} */
  const places = [];
  for (const card of cards) places.push(row.findIndex((other, place) => other === card && !places.includes(place)));
  return places;
}

/** A move as it is entered at a real table. @param {Move} move */
export function withoutSuits(move) {
  return withoutGuesses(move, cardsIn(move));
}
