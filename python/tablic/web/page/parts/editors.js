// One editor for each kind of entry at a real table. Each calls `enter` with what was entered.

import { h } from "../app/dom.js";
import { announce, redraw } from "../app/shell.js";
import { cardsIn, rankOf, withoutSuits } from "../cards/notation.js";
import { cardRow } from "../cards/rows.js";
import { cardName, cardText, gainText, sumText } from "../text/phrases.js";
import { t } from "../text/translate.js";
import { tableRow } from "./board.js";
import { button, inputField, mainButton, prompt, segments } from "./controls.js";
import { pad, Trays, tray } from "./pad.js";

/** @typedef {import("../app/dom.js").Child} Child */
/**
 * @typedef {object} Editor
 * @property {() => Child} [cards] What it shows on the felt, in place of the table and the hand.
 * @property {() => Child} controls
 * @property {() => boolean} [isPicking] Whether a card has been chosen, and its capture is being asked for.
 */

/** More would push the advice off a phone's screen, and any capture can be tapped on the table. */
const OFFERED = 4;

/**
 * A table, a hand or the bottom card. The last card enters it.
 * @param {"table" | "hand" | "bottom"} entry @param {Card[]} cards @param {number} count @param {string[]} buries
 * @param {(cards: string) => void} enter @returns {Editor}
 */
export function cardsEditor(entry, cards, count, buries, enter) {
  const missing = () => count - cards.filter((card) => !buries.includes(rankOf(card))).length;
  /** @param {Card} card */
  function press(card) {
    cards.push(card);
    announce(cardName(card));
    if (missing() === 0) enter(cards.join(" "));
    redraw();
  }
  return {
    controls: () => [
      prompt([
        t(`enter.${entry}`),
        " ",
        missing() ? t("enter.missing", { n: missing() }) : t("enter.replace"),
        buries.length > 0 && ` ${t("enter.buried")}`,
      ]),
      tray(t(entry), cards),
      pad(press, () => missing() > 0),
    ],
  };
}

/**
 * A move: one tap for the card, and one for a capture if it has any.
 * @param {import("./move-picker.js").MovePicker} picker @param {Scene} scene @param {() => string} name Of the mover.
 * @param {(move: Move) => void} enter @returns {Editor}
 */
export function moveEditor(picker, scene, name, enter) {
  const isOwn = scene.turn === 0;
  /** @param {Card} card */
  function pick(card, place = -1) {
    if (picker.cards[card].captures.length) picker.pick(card, place);
    else enter(card);
  }
  /** @param {Details} details */
  function offer(details) {
    const label = t("advise.takes", { cards: sumText(cardsIn(withoutSuits(details.move)).slice(1)) });
    return button([label, h("small", {}, gainText(details))], () => enter(details.move), { class: "main" });
  }
  /** @param {Card} card */
  function options(card) {
    const { captures, may_lay } = picker.cards[card];
    const offered = picker.taken.length ? [picker.choice?.move ?? []].flat() : captures.slice(0, OFFERED);
    return [
      prompt(
        picker.taken.length || picker.refusal ? picker.prompt() : t("advise.what", { card: cardText(card) }),
        Boolean(picker.refusal),
      ),
      h(
        "div.offers",
        {},
        offered.map(offer),
        may_lay && button(t("advise.laid"), () => enter(card)),
        button(t("advise.other_card"), () => picker.pick(null)),
      ),
    ];
  }
  return {
    cards: () => [
      tableRow(scene.table, picker.card ? (card, place) => picker.tableLook(card, place) : undefined),
      cardRow("hand", t("hand"), scene.hand, (card, place) =>
        isOwn ? { chosen: place === picker.place, tap: () => pick(card, place) } : {},
      ),
    ],
    isPicking: () => picker.card !== null,
    controls() {
      if (picker.card) return options(picker.card);
      return isOwn
        ? prompt(t("advise.own"))
        : [prompt(t("advise.theirs", { name: name() })), pad(pick, (card) => card in picker.cards)];
    },
  };
}

/**
 * How things lie after moves that were missed.
 * @param {Gap} gap @param {() => string[]} names @param {number} rounds @param {(gap: Gap | End) => void} enter @returns {Editor}
 */
export function gapEditor(gap, names, rounds, enter) {
  const trays = new Trays({ table: cardsIn(gap.table), hand: cardsIn(gap.hand) });
  const chosen = { turn: gap.turn, round: gap.round };
  /** @param {"turn" | "round"} key @param {string[]} labels */
  const choice = (key, labels) =>
    segments(
      t(`gap.${key}`),
      labels.map((label, number) => [number, label]),
      chosen[key],
      (number) => {
        chosen[key] = number;
        redraw();
      },
    );
  return {
    cards: () => trays.render(),
    controls: () => [
      prompt(t("gap.prompt")),
      trays.pad(),
      choice("turn", names()),
      choice(
        "round",
        Array.from({ length: rounds }, (_, round) => String(round + 1)),
      ),
      h(
        "div.row",
        {},
        button(t("gap.over"), () => enter({ end: true })),
        mainButton(t("gap.done"), () =>
          enter({ table: trays.cards.table.join(" "), hand: trays.cards.hand.join(" "), ...chosen }),
        ),
      ),
    ],
  };
}

/**
 * The match score after a deal that could not be counted.
 * @param {number[]} scores @param {() => string[]} sides @param {(totals: number[]) => void} enter @returns {Editor}
 */
export function totalsEditor(scores, sides, enter) {
  const totals = [...scores];
  /** @param {string} name @param {number} side */
  function stepper(name, side) {
    const step = (/** @type {number} */ by) =>
      button(by < 0 ? `−${-by}` : `+${by}`, () => {
        totals[side] = Math.max(0, totals[side] + by);
        announce(`${name}: ${totals[side]}`);
        redraw();
      });
    const field = inputField(name, "number", totals[side], (text) => {
      totals[side] = Number(text);
    });
    return h("div.stepper", { role: "group", "aria-label": name }, field, h("div.row", {}, [-1, 1, 5, 10].map(step)));
  }
  return {
    cards: () => null,
    controls: () => [
      prompt(t("enter.totals")),
      sides().map(stepper),
      mainButton(t("gap.done"), () => enter([...totals])),
    ],
  };
}
