// Words for cards, moves, players and failures.

import { h } from "../app/dom.js";
import { EngineError } from "../app/engine.js";
import { cardsIn, rankOf, suitOf } from "../cards/notation.js";
import { english } from "./english.js";
import { language, listed, t } from "./translate.js";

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

/** "2 points + 1 for clearing the table", or nothing. @param {Details} details */
export function gainText({ points, bonus, clears }) {
  const cards = points > bonus && t("points", { n: points - bonus });
  if (bonus) return [cards, t("move.bonus", { n: bonus })].filter(Boolean).join(" + ");
  return [cards, clears && t("move.sweeps")].filter(Boolean).join(", ");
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

/** @param {string} key @returns {key is import("./translate.js").Key} */
export function hasText(key) {
  return key in english;
}

/** A failure in the reader's language. The engine's own words follow where they say more. @param {unknown} error */
export function failureText(error) {
  /** @type {Failure} */
  const failure = error instanceof EngineError ? error.failure : { error: String(error), kind: "internal" };
  const { kind, line, reason, fields = [] } = failure;
  const [cause] = [`reason.${reason?.code}`, `error.${kind}`].filter(hasText);
  const values = { ...reason, card: cardText(reason?.card ?? ""), scores: reason?.scores?.join(" : ") ?? "" };
  const labels = fields.flatMap((field) => [`rule.${field}`, `position.${field}`, field].filter(hasText).slice(0, 1));
  const isWorded = kind === "offline" || (reason && (reason.code !== "illegal" || language() !== "en"));
  return [
    h(
      "p",
      {},
      line ? `${t("error.line", { n: line })} ` : null,
      t(cause ?? "error.internal", values),
      labels.length > 0 && ` (${labels.map((label) => t(label)).join("; ")})`,
    ),
    !isWorded && h("p.detail", { lang: "en" }, failure.detail ?? failure.error),
  ];
}
