// The parts of a deal in progress: the score, the other players and the table.

import { h } from "../app/dom.js";
import { cardBack } from "../cards/drawing.js";
import { cardsIn, NAMED, placesIn, RANKS } from "../cards/notation.js";
import { cardRow } from "../cards/rows.js";
import { cardName, cardText, sideNames } from "../text/phrases.js";
import { t } from "../text/translate.js";

/** @param {Scene} scene @param {string[]} names @param {number[] | null} scores Those of the match. */
export function scoreboard({ sides, points, cards, clearings }, names, scores) {
  const columns = sideNames(names, sides).map((name, side) => {
    const tally = [
      points && t("points", { n: points[side] }),
      cards && t("cards", { n: cards[side] }),
      clearings?.[side] && t("score.clearings", { n: clearings[side] }),
    ];
    return h(
      "li",
      {},
      h("bdi.name", {}, name),
      scores && h("strong", {}, scores[side]),
      h("small", {}, tally.flatMap((text) => (text ? text.replace(" ", "\u00a0") : [])).join(" · ")),
    );
  });
  return h("ul.scoreboard", { "aria-label": t("score") }, columns);
}

/** The others, with their cards face down. @param {Scene} scene @param {string[]} names @param {number} viewer */
export function otherPlayers(scene, names, viewer) {
  const seats = names.slice(1).map((_, after) => {
    // Play goes to the right.
    const player = (viewer + names.length - 1 - after) % names.length;
    const held = scene.hand_sizes[player];
    return h(
      "li",
      { "aria-current": player === scene.turn },
      h("span.backs", { role: "img", "aria-label": t("cards", { n: held }) }, Array.from({ length: held }, cardBack)),
      h("bdi.name", {}, names[player]),
    );
  });
  return h("ul.players", {}, seats);
}

/** @param {Scene} scene @param {string[]} names */
export function dealFacts({ round, rounds, dealer, bottom }, names) {
  const facts = [
    t("deal.round", { n: round + 1, of: rounds }),
    t("deal.dealer", { name: names[dealer] }),
    bottom && t("deal.bottom", { card: cardText(bottom) }),
  ];
  return h("p.facts", {}, facts.filter(Boolean).join(" · "));
}

/** @param {Card[]} table @param {Parameters<typeof cardRow>[3]} [look] */
export function tableRow(table, look) {
  const row = cardRow(table.length > 12 ? "table crowded" : "table", t("table"), table, look);
  if (!table.length) row.append(h("p.empty", {}, t("table.empty")));
  return row;
}

/** The table with a card just played on it, and what that takes marked. @param {Card[]} table @param {Move} move */
export function tableWithMove(table, move) {
  const [card, ...taken] = cardsIn(move);
  const places = placesIn(taken, table);
  return tableRow([...table, card], (_, place) => {
    const mark = place === table.length ? "played" : places.includes(place) ? "taken" : null;
    return mark ? { mark, note: t(`mark.${mark}`), glides: true } : { mark: taken.length ? "dim" : "", glides: true };
  });
}

/** A move as small cards. @param {Move} move */
export function movePicture(move) {
  const [card, ...taken] = cardsIn(move);
  return h(
    "div.picture",
    { "aria-hidden": true },
    cardRow("small", "", [card]),
    taken.length > 0 && ["→", cardRow("small", "", taken)],
  );
}

/** How many of each rank have not been seen. @param {Scene} scene */
export function stillOut({ out, out_special }) {
  const cells = [
    ...RANKS.map((rank) => /** @type {const} */ ([rank, out[rank]])),
    ...NAMED.map((card) => /** @type {const} */ ([card, Number(out_special.includes(card))])),
  ];
  return h(
    "ul.out",
    { "aria-label": t("out.title") },
    cells.map(([card, count]) =>
      h(
        "li",
        { class: count ? null : "gone" },
        h("span", { "aria-hidden": true }, cardText(card)),
        h("span.unseen", {}, `${cardName(card)}: `),
        h("b", {}, count),
      ),
    ),
  );
}
