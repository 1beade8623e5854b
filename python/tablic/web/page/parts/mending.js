// The list of what was entered at a real table, from which any entry can be mended.

import { h } from "../app/dom.js";
import { entryAt } from "../app/entries.js";
import { cardsIn, withoutSuits } from "../cards/notation.js";
import { cardText, moveText } from "../text/phrases.js";
import { t } from "../text/translate.js";
import { button } from "./controls.js";

/** @param {Place} place */
export function placeName({ entry, index }) {
  return t(`place.${entry}`, { n: index + 1 });
}

/**
 * The latest first.
 * @param {FollowedDeal[]} deals @param {Scene["log"]} log Of the last deal.
 * @param {string[]} names @param {(place: Place) => void} mend
 */
export function entryList(deals, log, names, mend) {
  /** @param {Place} place */
  function item(place) {
    const value = entryAt(deals, place);
    if (!value) return null;
    const logged = place.entry === "move" && place.deal === deals.length - 1 ? log[place.index] : null;
    const who = logged && !logged.gap ? `${names[logged.player]}: ` : "";
    const label = [h("small", {}, placeName(place)), h("span", {}, who, valueText(place, value))];
    return h(
      "li",
      {},
      button(label, () => mend(place), { class: "entry" }),
    );
  }
  const sections = deals.map(({ hands = [], moves = [] }, deal) => {
    const at = (/** @type {Place["entry"]} */ entry, index = 0) => item({ deal, entry, index });
    const start = [at("table"), at("bottom"), ...hands.map((_, round) => at("hand", round))];
    const played = [at("totals"), ...moves.map((_, index) => at("move", index)).reverse()];
    const summary = h("summary", {}, t("deal", { n: deal + 1 }));
    return h("details", { open: deal === deals.length - 1 }, summary, h("ul.entries", {}, start, played));
  });
  return [h("p.note", {}, t("mend.note")), ...sections.reverse()];
}

/** @param {Place} place @param {import("../app/entries.js").Value} value */
function valueText({ entry }, value) {
  if (Array.isArray(value)) return value.join(" : ");
  if (typeof value !== "string") return t("gap.entry", { cards: cardsIn(value.table).map(cardText).join(" ") || "–" });
  return entry === "move" ? moveText(withoutSuits(value)) : cardsIn(value).map(cardText).join(" ");
}
