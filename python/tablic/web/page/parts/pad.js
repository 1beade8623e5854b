// Entering cards without a keyboard.

import { h } from "../app/dom.js";
import { announce, redraw } from "../app/shell.js";
import { NAMED, RANKS, suitOf } from "../cards/notation.js";
import { cardRow } from "../cards/rows.js";
import { cardName, cardText } from "../text/phrases.js";
import { t } from "../text/translate.js";
import { button } from "./controls.js";

/** @param {(card: Card) => void} press @param {(card: Card) => boolean} allows */
export function pad(press, allows = () => true) {
  const keys = [...RANKS, ...NAMED].map((card) =>
    button(cardText(card), allows(card) && (() => press(card)), {
      class: `key suit-${suitOf(card) || "none"}`,
      "aria-label": cardName(card),
    }),
  );
  return h("div.pad", { role: "group", "aria-label": t("pad") }, keys);
}

/** Cards that were entered. A tap takes one away. @param {string} label @param {Card[]} cards @param {() => void} changed */
export function tray(label, cards, changed = redraw) {
  const row = cardRow("tray", label, cards, (card, place) => ({
    note: t("pad.remove"),
    tap() {
      cards.splice(place, 1);
      announce(t("pad.removed", { card: cardName(card) }));
      changed();
    },
  }));
  row.setAttribute("data-step", cards.join()); // Or a twin that slides into the place of a removed card would pass for it.
  if (!cards.length) row.append(h("p.empty", {}, t("pad.empty")));
  return row;
}

/** Several trays, of which the pad fills the chosen one. @template {"hand" | "table" | "played"} Name */
export class Trays {
  /** @param {Record<Name, Card[]>} cards @param {() => void} changed */
  constructor(cards, changed = redraw) {
    this.cards = cards;
    this.changed = changed;
    this.names = /** @type {Name[]} */ (Object.keys(cards));
    this.current = this.names[0];
  }

  render() {
    const trays = this.names.map((name) => {
      const label = t(/** @type {"hand"} */ (name));
      const choose = () => {
        this.current = name;
        redraw();
      };
      const tab = button(label, choose, { "aria-pressed": name === this.current });
      return h("div.zone", {}, tab, tray(label, this.cards[name], this.changed));
    });
    return h("div.zones", {}, trays);
  }

  pad() {
    return pad((card) => {
      this.cards[this.current].push(card);
      announce(`${t(/** @type {"hand"} */ (this.current))}: ${cardName(card)}`);
      this.changed();
    });
  }
}
