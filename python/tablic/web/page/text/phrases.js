// Words for cards, moves, players and failures.

import { h } from "../app/dom.js";
import { EngineError } from "../app/engine.js";
import { cardsIn, rankOf, suitOf } from "../cards/notation.js";
import { english } from "./english.js";
import { listed, t } from "./translate.js";

// The selector keeps a phone from drawing the suits as emoji.
const SYMBOLS = { C: "♣\ufe0e", D: "♦\ufe0e", H: "♥\ufe0e", S: "♠\ufe0e", "": "" };

/** As it is written: "10♦". @param {Card} card */
export function cardText(card) {
  return rankOf(card) + SYMBOLS[suitOf(card)];
}

/** As it is spoken: "ten of diamonds". @param {Card} card */
export function cardName(card) {
  const [rank, suit] = [t(`rank.${rankOf(card)}`), suitOf(card)];
  return suit ? t("card", { rank, suit: t(`suit.${suit}`) }) : rank;
}

/** @param {Card[]} cards */
export function sumText(cards, word = cardText) {
  return cards.map(word).join(" + ");
}

/** @param {Move} move */
export function moveText(move, word = cardText) {
  const [card, ...taken] = cardsIn(move);
  return t(taken.length ? "move.take" : "move.lay", { card: word(card), taken: sumText(taken, word) });
}

/** "2 points, table cleared", or nothing. @param {Details} details */
export function gainText({ points, clears }) {
  return [points && t("points", { n: points }), clears && t("move.clears")].filter(Boolean).join(", ");
}

/** @param {string} name @param {Details} details */
export function playedText(name, details, word = cardText) {
  const gain = gainText(details);
  return `${name}: ${moveText(details.move, word)}${gain && ` (${gain})`}`;
}

/** Every player's name, as seen by player 0. @param {string[]} names Those that were given. @param {number} players */
export function playerNames(names, players) {
  /** @type {("you" | "opponent" | "partner" | "next" | "previous")[]} */
  const roles =
    players === 2
      ? ["you", "opponent"]
      : players === 3
        ? ["you", "next", "previous"]
        : ["you", "next", "partner", "previous"];
  return roles.map((role, player) => names[player] || t(`player.${role}`));
}

/** @param {string[]} names @param {number[]} sides The side of each player. */
export function sideNames(names, sides) {
  return [...new Set(sides)].sort().map((side) => listed(names.filter((_, player) => sides[player] === side)));
}

/** The kind of failure in the reader's language, above the engine's own words. @param {unknown} error */
export function failureText(error) {
  const { kind, fields } = error instanceof EngineError ? error.failure : { kind: "internal", fields: [] };
  const key = /** @type {"error.internal"} */ (`error.${kind}` in english ? `error.${kind}` : "error.internal");
  return [
    h("p", {}, t(key), fields?.length ? ` ${fields.map((field) => t(`rule.${field}`)).join("; ")}.` : null),
    kind !== "offline" &&
      h(
        "p.detail",
        { lang: "en" },
        error instanceof Error ? error.message.replace(/^deals\[\d+]: /, "") : String(error),
      ),
  ];
}
