// The advice at a real table, and what it can no longer be sure of.

import { h } from "../app/dom.js";
import { ask } from "../app/engine.js";
import { Job } from "../app/job.js";
import { announce, openSheet } from "../app/shell.js";
import { cardsIn } from "../cards/notation.js";
import { cardName, cardText, moveText } from "../text/phrases.js";
import { listed, t } from "../text/translate.js";
import { doubts, outlook, reasons } from "../text/why.js";
import { advisedMove, analyse, valueList, whyList } from "./advice.js";
import { button, mainButton } from "./controls.js";

/** The engine starts to think as soon as one is made. */
export class TableAdvice {
  job = new Job({ inPlace: true });
  /** With the move as it is to be entered. @type {(Analysis & {entry: Move}) | null} */
  #advice = null;

  /** @param {Position} position */
  constructor(position) {
    this.job.run(async (wait) => {
      const analysis = await wait(analyse(position));
      const [card, ...taken] = cardsIn(advisedMove(analysis));
      const { cards } = await wait(ask("choices", { position, card, taken, limit: 0 }));
      this.#advice = { ...analysis, entry: cards[card].move?.move ?? analysis.best };
      announce(`${t("advise.advice")}: ${moveText(advisedMove(analysis), cardName)}`);
    });
  }

  /** @param {(seat: number) => string} nameOf @param {(move: Move) => void} enter */
  render(nameOf, enter) {
    const advice = this.#advice;
    if (!advice) return h("section.panel.advice", {}, this.job.failure() ?? h("h2", {}, t("thinking")));
    const showAll = () =>
      openSheet(
        () => moveText(advisedMove(advice)),
        () => [whyList(advice, nameOf), valueList(advice)],
      );
    return h(
      "section.panel.advice",
      { "aria-label": t("advise.advice") },
      h("h2", {}, moveText(advisedMove(advice))),
      h("p", {}, reasons(advice.explain, nameOf).slice(0, 3).join(" "), " ", outlook(advice.explain)),
      doubts(advice.explain).map((doubt) => h("p.note", {}, doubt)),
      h(
        "div.row",
        {},
        button(t("advise.more"), showAll),
        mainButton(t("advise.played"), () => enter(advice.entry)),
      ),
    );
  }
}

/** @param {Followed} followed */
export function caveats({ lost, assumed }) {
  return [
    lost.length > 0 && h("p.caveat", {}, t("lost", { items: listed(lost.map((item) => t(`lost.${item}`))) })),
    assumed.length > 0 && h("p.caveat", {}, t("advise.assumed", { cards: listed(assumed.map(cardText)) })),
  ];
}
