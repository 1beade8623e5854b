// The cards' pictures. The rank and suit fill the top third, so that they can be read on a card 30 px wide.

import { svg } from "../app/dom.js";
import { NAMED, rankOf, suitOf } from "./notation.js";

/** Each is 20 high, around the origin. */
const SUITS = {
  C: "M0-10a4.7 4.7 0 0 1 3.7 7.6A4.7 4.7 0 1 1 1.1 4.2Q1.3 8 3.6 10h-7.2Q-1.3 8-1.1 4.2A4.7 4.7 0 1 1-3.7-2.4 4.7 4.7 0 0 1 0-10z",
  D: "M0-10Q3.5-4.5 8 0 3.5 4.5 0 10-3.5 4.5-8 0-3.5-4.5 0-10z",
  H: "M0 10C-3 5.5-9.7 1.5-9.7-4A5 5 0 0 1 0-5.5 5 5 0 0 1 9.7-4C9.7 1.5 3 5.5 0 10z",
  S: "M0-10C3-6 9.3-2.5 9.3 2.2A4.4 4.4 0 0 1 1.1 4.5Q1.4 8 3.5 10h-7Q-1.4 8-1.1 4.5A4.4 4.4 0 0 1-9.3 2.2C-9.3-2.5-3-6 0-10z",
};

/** How many pips stand in each row. @type {Record<string, number[]>} */
const PIP_ROWS = {
  A: [1],
  2: [2],
  3: [1, 2],
  4: [2, 2],
  5: [2, 1, 2],
  6: [3, 3],
  7: [2, 3, 2],
  8: [3, 2, 3],
  9: [3, 3, 3],
  10: [3, 4, 3],
};

const ROBE = ["suit", "M9 80q1-13 14-15h14q13 2 14 15z"];
const FACE = ["skin", "M21.5 47h17v10a8.5 9.5 0 0 1-17 0z"];
const EYES = ["ink", "M25.5 52.5h2v2.4h-2zm7 0h2v2.4h-2z"];

/** The court figures, as layers of a colour and an outline. @type {Record<string, string[][]>} */
const FIGURES = {
  J: [
    ROBE,
    ["gold", "M21 65.5 30 74l9-8.5 3 1L30 79 18 66.5z"],
    ["ink", "M19 47h22v12H19z"],
    FACE,
    EYES,
    ["line", "M27.5 60.5q2.5 1.8 5 0"],
    ["gold", "M35 43q3-11 15-10-2 9-12 13z"],
    ["suit", "M17 49q-1-11 13-11 11 0 13 9z"],
  ],
  Q: [
    ["ink", "M20 46h20q2 10 6 21H14q4-11 6-21z"],
    ROBE,
    ["skin", "M24 64h12q-1 8-6 9-5-1-6-9z"],
    FACE,
    EYES,
    ["red", "M27 60.5q3-1.6 6 0-3 3-6 0z"],
    ["gold", "M20 48l-2-9 7 4 5-8 5 8 7-4-2 9zM30 72l3 3.5-3 3.5-3-3.5z"],
  ],
  K: [
    ROBE,
    ["gold", "M17 67l5-2 3 15h-6zm26 0-5-2-3 15h6z"],
    FACE,
    ["ink", "M20 48h2.5v9q4 3 7.5 .5 3.5 2.5 7.5-.5v-9H40v12q-2 10-10 14-8-4-10-14z"],
    EYES,
    ["skin", "M27 61.5h6q-3 2.6-6 0z"],
    ["gold", "M19 49l-2-14 7 6 6-8 6 8 7-6-2 14z"],
    ["red", "M30 41.5l2.5 3-2.5 3-2.5-3z"],
  ],
};

/** Each tap redraws the screen, and copying a face is quicker than drawing it. @type {Record<Card, Element>} */
const faces = {};

/** A bare rank is drawn without a suit. @param {Card} card */
export function cardFace(card) {
  faces[card] ??= drawFace(card);
  return faces[card].cloneNode(true);
}

/** @param {Card} card */
function drawFace(card) {
  const [rank, suit] = [rankOf(card), suitOf(card)];
  const figure = FIGURES[rank]?.map(([colour, d]) => svg(`path.${colour}`, { d }));
  const index = {
    x: suit ? 4.5 : 30,
    y: suit || figure ? 27 : 56,
    class: suit ? null : figure ? "middle" : "middle big",
  };
  return svg(
    "svg",
    { viewBox: "0 0 60 84", class: `face suit-${suit || "none"}`, "aria-hidden": true },
    svg("rect", { x: 1, y: 1, width: 58, height: 82, rx: 6, class: NAMED.includes(card) ? "paper gilt" : "paper" }),
    svg(
      "text.suit",
      { ...index, textLength: rank === "10" && suit ? 30 : null, lengthAdjust: "spacingAndGlyphs" },
      rank,
    ),
    suit !== "" && pip(suit, 46, 17, 0.92),
    figure ?? (suit && pips(PIP_ROWS[rank], suit)),
  );
}

/** @param {number[]} rows @param {keyof typeof SUITS} suit */
function pips(rows, suit) {
  const most = Math.max(rows.length, ...rows);
  const [scale, step] = [
    [1.75, 0],
    [0.9, 21],
    [0.66, 15],
    [0.56, 12.5],
  ][most - 1];
  return rows.flatMap((count, row) =>
    Array.from({ length: count }, (_, column) =>
      pip(
        suit,
        30 + (column - (count - 1) / 2) * (count === 2 && rows.includes(1) && most > 2 ? 2 * step : step),
        56 + (row - (rows.length - 1) / 2) * Math.max(step, 15),
        scale,
      ),
    ),
  );
}

/** @param {keyof typeof SUITS} suit @param {number} x @param {number} y @param {number} scale */
function pip(suit, x, y, scale) {
  return svg("path.suit", { d: SUITS[suit], transform: `translate(${x} ${y}) scale(${scale})` });
}

/** The back has the stepped diamond of a kilim. */
export function cardBack() {
  return svg(
    "svg.back",
    { viewBox: "0 0 60 84", "aria-hidden": true },
    svg("rect.paper", { x: 1, y: 1, width: 58, height: 82, rx: 6 }),
    svg("rect.red", { x: 6, y: 6, width: 48, height: 72, rx: 2 }),
    svg("path.skin", { d: "M26 15h8v11h7v10h7v12h-7v10h-7v11h-8V58h-7V48h-7V36h7V26h7z" }),
    svg("path.ink", { d: "M30 29l9 13-9 13-9-13z" }),
  );
}
