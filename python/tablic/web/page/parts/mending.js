// The list of what was entered at a real table, from which any entry can be mended.

import { h } from "../app/dom.js";
import { cardsIn, withoutSuits } from "../cards/notation.js";
import { cardText, moveText } from "../text/phrases.js";
import { t } from "../text/translate.js";
import { button } from "./controls.js";

/** @param {Place} place @param {Place | undefined} other */
export function isSamePlace({ deal, entry, index }, other) {
  return deal === other?.deal && entry === other.entry && index === other.index;
}

/** @param {Place & {ply?: number}} place */
export function placeName({ entry, index, ply }) {
  return t(`place.${entry}`, { n: (ply ?? index) + 1 });
}

/** The latest first. @param {Followed} followed @param {string[]} names @param {(entry: Entry) => void} mend */
export function entryList({ entries, deals }, names, mend) {
  /** @param {Entry} entry */
  function item(entry) {
    const who = entry.player !== undefined && typeof entry.value === "string" && `${names[entry.player]}: `;
    const label = [h("small", {}, placeName(entry)), h("span", {}, who, valueText(entry))];
    return h(
      "li",
      {},
      button(label, () => mend(entry), { class: "entry" }),
    );
  }
  const sections = deals.map((_, deal) => {
    const own = entries.filter((entry) => entry.deal === deal);
    const played = own.filter(({ entry }) => entry === "move" || entry === "totals");
    const listed = [...own.filter((entry) => !played.includes(entry)), ...played.toReversed()];
    const summary = h("summary", {}, t("deal", { n: deal + 1 }));
    return h("details", { open: deal === deals.length - 1 }, summary, h("ul.entries", {}, listed.map(item)));
  });
  return [h("p.note", {}, t("mend.note")), ...sections.reverse()];
}

/** What goes if an entry is dropped. @param {Entry[]} entries @param {Entry} first */
export function lossText(entries, first) {
  const lost = entries.slice(entries.indexOf(first));
  const moves = lost.filter(({ deal, entry }) => deal === first.deal && entry === "move").length;
  const deals = lost[lost.length - 1].deal - first.deal;
  return t(deals ? "clash.loses_deals" : "clash.loses", { moves, deals });
}

/** @param {Entry} entry */
function valueText({ entry, value }) {
  if (Array.isArray(value)) return value.join(" : ");
  if (typeof value === "string")
    return entry === "move" ? moveText(withoutSuits(value)) : cardsIn(value).map(cardText).join(" ");
  return "end" in value
    ? t("gap.ended")
    : t("gap.entry", { cards: cardsIn(value.table).map(cardText).join(" ") || "–" });
}
