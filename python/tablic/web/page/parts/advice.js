// The engine's opinion of a position.

import { h, svg } from "../app/dom.js";
import { ask } from "../app/engine.js";
import { searchLimits } from "../app/settings.js";
import { redraw } from "../app/shell.js";
import { withoutGuesses } from "../cards/notation.js";
import { moveText } from "../text/phrases.js";
import { signed, t } from "../text/translate.js";
import { doubts, outlook, proof, reasons } from "../text/why.js";
import { button } from "./controls.js";

/** @param {Record<string, unknown>} position @param {Move | true} explain The move to explain, or else the best. */
export function analyse(position, explain = true) {
  return ask("analyse", { position, ...searchLimits(), explain, line: false, beliefs: false });
}

/** The explained move, as it was entered. @param {{explain: Facts}} analysis */
export function advisedMove({ explain }) {
  return withoutGuesses(explain.move, explain.guessed);
}

/** @param {{explain: Facts, win_chance?: number | null}} analysis @param {(seat: number) => string} nameOf */
export function whyList({ explain, win_chance }, nameOf) {
  const sentences = [...reasons(explain, nameOf), ...proof(explain), outlook(explain, win_chance), ...doubts(explain)];
  return h(
    "ul.why",
    {},
    sentences.map((sentence) => h("li", {}, sentence)),
  );
}

/** A crowded table allows thousands of moves, and drawing them all would hold up the next tap. */
let listed = 40;

function listMore() {
  listed *= 3;
  redraw();
}

/** Every move with its value. @param {Analysis} analysis @param {(move: Move) => void} [choose] */
export function valueList({ moves, explain }, choose) {
  const widest = moves.reduce((most, { value }) => Math.max(most, Math.abs(value)), 1);
  const rows = moves.slice(0, listed).map(({ move, value, exact, bound }) => {
    const width = (49 * Math.abs(value)) / widest;
    const text = withoutGuesses(move, explain.guessed);
    const cells = [
      h("span", {}, moveText(text)),
      svg(
        "svg.gauge",
        { viewBox: "0 0 100 10", preserveAspectRatio: "none", "aria-hidden": true },
        svg("rect", { class: value < 0 ? "loss" : "gain", x: value < 0 ? 50 - width : 50, width, y: 1, height: 8 }),
        svg("path", { d: "M50 0v10" }),
      ),
      h(
        "b",
        {},
        bound && h("abbr", { title: t("values.bound") }, "≤"),
        signed(value),
        exact && h("abbr", { title: t("values.exact") }, "✓"),
      ),
    ];
    const isExplained = move === explain.move;
    return h(
      "li",
      {},
      choose
        ? button(cells, () => choose(move), { class: "value", "aria-pressed": isExplained })
        : h("div.value", {}, cells),
    );
  });
  return [
    h("h3", {}, t("values.title")),
    h("p.note", {}, t(explain.points_known ? "values.note" : "values.note_to_come")),
    h("ol.values", {}, rows),
    moves.length > listed && button(t("values.more", { n: moves.length - listed }), listMore),
  ];
}
