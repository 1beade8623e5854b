// Cards, moves and numbers, between their forms in JavaScript and in the library.

export class TablicError extends Error {
  name = "TablicError";
}

const CARDS = "A 2 3 4 5 6 7 8 9 10 J Q K".split(" ").flatMap((rank) => [..."CDHS"].map((suit) => rank + suit));
const NUMBERS = new Map(CARDS.map((text, number) => [text, number]));

/** @param {string} name @param {string} expected @param {unknown} value */
export function refusal(name, expected, value) {
  const shown = typeof value === "string" ? JSON.stringify(value.slice(0, 60)) : String(value).slice(0, 60);
  return new TablicError(`${name} must be ${expected}, not ${shown}`);
}

/** The cards' numbers, in their order. @param {string} name @param {unknown} cards @returns {number[]} */
export function readCards(name, cards) {
  const items = typeof cards === "string" ? cards.split(/[\s,]+/, 60).filter(Boolean) : cards;
  if (!(Symbol.iterator in Object(items))) throw refusal(name, 'cards, such as "KS 10D"', cards);
  /** @type {number[]} */
  const numbers = [];
  for (const item of /** @type {Iterable<unknown>} */ (items)) {
    const number = typeof item === "string" ? NUMBERS.get(item.trim().toUpperCase()) : undefined;
    if (number === undefined) throw refusal(`a card in ${name}`, 'a rank and a suit, such as "10D"', item);
    if (numbers.includes(number)) throw new TablicError(`${name}: ${CARDS[number]} is given twice`);
    numbers.push(number);
  }
  return numbers;
}

/** @param {number[]} numbers */
const maskOf = (numbers) => numbers.reduce((mask, number) => mask | (1n << BigInt(number)), 0n);

/** @param {string} name @param {unknown} cards */
export const readMask = (name, cards) => maskOf(readCards(name, cards));

/** @param {bigint} mask @returns {string[]} */
export function cardsIn(mask) {
  const cards = [];
  for (let rest = Number(mask), number = 0; rest; rest = Math.floor(rest / 2), number++) {
    if (rest % 2) cards.push(CARDS[number]);
  }
  return cards;
}

/** @param {unknown} move @returns {[card: number, taken: bigint]} */
export function readMove(move) {
  if (typeof move !== "string" || !/^\s*\w+(:\w+(\+\w+){0,50})?\s*$/.test(move)) {
    throw refusal("a move", 'text such as "KS" or "KS:6D+8H"', move);
  }
  const [card, ...taken] = readCards("the move", move.split(/[:+]/));
  return [card, maskOf(taken)];
}

/** @param {number} card @param {bigint} taken */
export const moveText = (card, taken) => (taken ? `${CARDS[card]}:${cardsIn(taken).join("+")}` : CARDS[card]);

/** The library has the real limits; this keeps a number from wrapping on its way there.
 * @param {string} name @param {unknown} value @returns {number} */
export function whole(name, value, least = 0, most = 2 ** 31 - 1) {
  if (typeof value === "number" && Number.isInteger(value) && least <= value && value <= most) return value;
  throw refusal(name, typeof value === "number" && value > most ? "smaller" : `a whole number from ${least}`, value);
}

/** @param {unknown} seed @returns {bigint} */
export function readSeed(seed) {
  if (seed === undefined) return crypto.getRandomValues(new BigUint64Array(1))[0];
  if (typeof seed === "bigint" && seed === BigInt.asUintN(64, seed)) return seed;
  if (typeof seed === "number" && Number.isSafeInteger(seed) && seed >= 0) return BigInt(seed);
  throw refusal("seed", "a whole number from 0 to 2^53 - 1, or a BigInt up to 2^64 - 1", seed);
}

/** @param {string} name @param {unknown} numbers @param {number} sides @returns {number[]} */
export function bySide(name, numbers, sides) {
  if (!Array.isArray(numbers) || numbers.length !== sides) throw refusal(name, `an array of ${sides} numbers`, numbers);
  return Array.from(numbers, (number) => whole(name, number));
}

/** @param {string} call @param {object} options the ones that it has not taken */
export function refuseOthers(call, options) {
  for (const key of Object.keys(options)) throw new TablicError(`${call} has no option ${JSON.stringify(key)}`);
}
