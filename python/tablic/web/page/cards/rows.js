// Cards to look at, and cards to tap.

import { h } from "../app/dom.js";
import { cardName } from "../text/phrases.js";
import { cardFace } from "./drawing.js";
import { suitOf } from "./notation.js";

/**
 * @typedef {object} Look
 * @property {string} [mark] A class: "takeable", "dim", "played" or "taken".
 * @property {boolean} [chosen]
 * @property {string} [note] What a screen reader says in place of showing the mark.
 * @property {() => void} [tap]
 * @property {boolean} [glides] Whether it slides when it changes place.
 */

/** @param {Card} card @param {Look} look @param {string} key */
function cardView(card, { mark, chosen, note, tap, glides } = {}, key = card) {
  const attributes = {
    class: `card ${mark ?? ""}`,
    "aria-label": note ? `${cardName(card)}, ${note}` : cardName(card),
    "data-key": key,
    "data-card": Boolean(glides && suitOf(card)) && card,
  };
  const role = tap ? { type: "button", "aria-pressed": chosen, onclick: tap } : { role: "img" };
  return h(tap ? "button" : "span", { ...attributes, ...role }, cardFace(card));
}

/** @param {string} kind Its classes. @param {string} label @param {Card[]} cards @param {(card: Card, place: number) => Look} look */
export function cardRow(kind, label, cards, look = () => ({})) {
  const views = cards.map((card, place) => {
    const twins = cards.slice(0, place).filter((other) => other === card).length;
    return cardView(card, look(card, place), twins ? `${card}/${twins}` : card);
  });
  return h("div", { class: `${kind} cards`, role: "group", "aria-label": label }, views);
}
