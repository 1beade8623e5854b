import { h } from "../app/dom.js";
import { cardText } from "../text/phrases.js";
import { t } from "../text/translate.js";

/** A deal counted item by item. @param {DealCount} deal @param {string[]} sides Their names. */
export function countTable({ count, cards, points, totals, leftovers, cut_short }, sides) {
  /** @param {string} label @param {(string | number)[]} cells */
  const row = (label, cells) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, label),
      cells.map((cell) => h("td", {}, cell)),
    );
  const items = Object.entries(count ?? (cut_short && points ? { clearing: points } : {})).map(([item, values]) => {
    const label = t(`count.${/** @type {CountItem} */ (item)}`);
    return row(item === "most_cards" && cards ? `${label} (${cards.join(":")})` : label, values);
  });
  return [
    h(
      "table.count",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          h("td"),
          sides.map((name) => h("th", { scope: "col" }, h("bdi", {}, name))),
        ),
      ),
      h("tbody", {}, items),
      h("tfoot", {}, points && row(t("count.deal"), points), totals && row(t("count.match"), totals)),
    ),
    !count && h("p.note", {}, t(cut_short ? "count.cut_short" : "count.at_table")),
    leftovers?.side != null &&
      h(
        "p.note",
        {},
        t("count.leftovers", { cards: leftovers.cards.map(cardText).join(" "), name: sides[leftovers.side] }),
      ),
  ];
}

/** @param {Standing} standing @param {string[]} sides @param {number} deal @param {boolean} isOwn Whether the reader is on side 0. */
export function countHeading({ over, winner }, sides, deal, isOwn = true) {
  const isWon = over && winner !== null;
  const text = !isWon
    ? t("count.title", { n: deal + 1 })
    : winner || !isOwn
      ? t("count.lost", { name: sides[winner] })
      : t("count.won");
  return h("h2", { id: "prompt", tabindex: -1 }, text);
}

/** The count of every deal so far, the latest first. @param {Standing} standing @param {string[]} sides */
export function allCounts({ deals }, sides) {
  const counts = deals.flatMap((deal, number) =>
    deal.count || deal.totals
      ? h("section", {}, h("h3", {}, t("deal", { n: number + 1 })), countTable(deal, sides))
      : [],
  );
  return counts.length ? counts.reverse() : h("p", {}, t("count.none"));
}
