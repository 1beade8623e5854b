// The rules in force, in words. Every figure comes from the engine.

import { h } from "../app/dom.js";
import { ask } from "../app/engine.js";
import { Job } from "../app/job.js";
import { openSheet } from "../app/shell.js";
import { NAMED, RANKS } from "../cards/notation.js";
import { cardText } from "../text/phrases.js";
import { t } from "../text/translate.js";

/** @param {HouseRules} rules */
export function showHowToPlay(rules) {
  /** @type {RulesReply | null} */
  let info = null;
  const job = new Job({ inPlace: true });
  openSheet(
    () => t("how.title"),
    () => (info ? sections(info) : (job.failure() ?? h("p", {}, t("wait")))),
  );
  job.run(async (wait) => {
    info = await wait(ask("rules", rules));
  });
}

/** @param {RulesReply} info */
function sections({ rules, sides, rounds, opening, points }) {
  const courts = { J: rules.jack_value, Q: rules.queen_value, K: rules.king_value };
  const bonus = rules.clearing_bonus;
  const turn = [
    t("how.deal", { opening, rounds: rounds.join(" + ") }),
    sides < rules.players && t("how.partners"),
    rules.bury_jacks && t("how.bury"),
    rules.reshuffle && t("how.reshuffle"),
    rules.show_bottom && t("how.bottom"),
    t(rules.multiple_groups ? "how.groups" : "how.one_group"),
    t(rules.must_capture ? "how.must" : "how.may"),
    t("how.values", courts),
    t(rules.mixed_aces ? "how.mixed_aces" : "how.same_aces"),
    rules.jack_takes_table && t("how.jack"),
    rules.jack_value === 0 && t("how.free_jack"),
    t(`how.leftovers.${rules.leftovers}`),
  ];
  const scoring = [
    rules.card_points && t("how.points", { cards: scoringCards(points) }),
    rules.most_cards > 0 && t(rules.tied_most_cards ? "how.most_shared" : "how.most", { n: rules.most_cards }),
    bonus !== 0 && (bonus === "sum" ? t("how.clearing_sum") : t("how.clearing", { n: bonus })),
    bonus !== 0 && !rules.last_card_bonus && t("how.not_last"),
    bonus !== 0 && rules.instant_bonus && t("how.instant"),
    t("how.target", { n: rules.target }),
  ];
  /** @param {(string | false)[]} sentences */
  const list = (sentences) =>
    h(
      "ul.why",
      {},
      sentences.map((sentence) => sentence && h("li", {}, sentence)),
    );
  return [h("h3", {}, t("how.turn")), list(turn), h("h3", {}, t("how.scoring")), list(scoring)];
}

/** "A, K: 1 point; 10♦: 2 points" @param {Record<Card, number>} points */
function scoringCards(points) {
  const cards = [...RANKS, ...NAMED].filter((card) => card in points);
  return [...new Set(Object.values(points))]
    .sort()
    .map(
      (n) =>
        `${cards
          .filter((card) => points[card] === n)
          .map(cardText)
          .join(", ")} – ${t("points", { n })}`,
    )
    .join("; ");
}
