// Puts the engine's facts about a move into sentences, the weightiest first.

import { withoutGuesses } from "../cards/notation.js";
import { cardText, moveText, sumText } from "./phrases.js";
import { decimal, listed, percent, signed, t } from "./translate.js";

/** A chance below this is not worth a sentence. */
const NOTABLE = 0.05;

/** @param {Facts} facts @param {(seat: number) => string} nameOf */
export function reasons(facts, nameOf) {
  const { guessed } = facts;
  /** @param {Move} move */
  const said = (move) => moveText(withoutGuesses(move, guessed));
  /** @param {Card[]} cards */
  const sum = (cards) => sumText(cards.map((card) => withoutGuesses(card, guessed)));
  const threat = facts.threats.find(({ chance }) => chance >= NOTABLE);
  const unlikely = facts.unlikely.find(({ rank }) => facts.threats.some((each) => each.rank === rank));
  const [setUp] = facts.sets_up;
  const sentences = [
    facts.points > 0 && t("why.points", { n: facts.points }),
    ...comparison(facts, said),
    risk(facts),
    unlikely &&
      t("why.unlikely", {
        name: nameOf(unlikely.seat),
        rank: cardText(unlikely.rank),
        chance: percent(unlikely.chance),
        cards: sum(unlikely.passed_up),
      }),
    threat &&
      t(threat.clears ? "why.threat_clears" : "why.threat", {
        rank: cardText(threat.rank),
        chance: percent(threat.chance),
        cards: sum(threat.taken),
      }),
    setUp && t("why.sets_up", { move: said(setUp.move), chance: percent(setUp.chance) }),
  ];
  return sentences.filter((sentence) => typeof sentence === "string");
}

/** @param {Facts} facts @param {number | null} winChance */
export function outlook(facts, winChance = null) {
  const lead = t(`why.${facts.exact ? "exact" : "value"}${facts.points_known ? "" : "_to_come"}`, {
    value: signed(facts.value),
  });
  if (winChance === null) return lead;
  return `${lead} ${t(facts.points_known ? "why.win" : "why.win_if_level", { chance: percent(winChance) })}`;
}

/** What keeps the figures from being exact, or from being the engine's best. @param {Facts} facts */
export function doubts({ missing, unproven, evaluator, exact }) {
  const sentences = [
    missing.length > 0 && t("why.missing", { items: listed(missing.map((name) => t(`missing.${name}`))) }),
    unproven && t("why.unproven"),
    evaluator === "plain" && !exact && t("why.plain"),
  ];
  return sentences.filter((sentence) => typeof sentence === "string");
}

/** The best play to the end of the deal, where it is known. @param {Facts} facts */
export function proof({ line, guessed }) {
  const moves = line.map((move) => moveText(withoutGuesses(move, guessed)));
  return moves.length > 1 ? [t("why.line", { moves: moves.join("; ") })] : [];
}

/** @param {Facts} facts */
function risk({ table, capture_chance, clear_chance, line }) {
  if (line.length === 1) return null; // Nobody plays after the deal's last card.
  if (!table.length) return t("why.empty");
  if (capture_chance === 0) return t("why.safe");
  const chances = { take: percent(capture_chance), clear: percent(clear_chance) };
  return t(clear_chance > 0 ? "why.risk" : "why.no_clearing", chances);
}

/** How the rival compares, and why. @param {Facts} facts @param {(move: Move) => string} said */
function comparison(facts, said) {
  const { move, rival, margin, line, rival_line, parting, reasons } = facts;
  if (!rival) return [];
  const isExact = rival_line.length > 0;
  const size = decimal(Math.abs(margin));
  const values = { move: said(rival), gap: isExact ? size : t("why.about", { gap: size }) };
  const [better, worse] = (margin > 0 ? [move, rival] : [rival, move]).map(said);
  const chance = facts.chance_margin ?? 0;
  const rank = facts.rival_was_asked ? "other" : facts.is_best ? "next" : "best";
  const because = listed(reasons.map((cause) => causeText(cause, facts, { better, worse })));
  return [
    reasons.length > 0
      ? `${t(margin > 0 ? "why.worse" : "why.better", { ...values, rival: t(`why.${rank}`, values) })} ${t("why.because", { because })}`
      : t(isExact ? "why.level" : "why.about_level", values),
    reasons.length > 0 &&
      parting !== null &&
      t("why.parting", {
        move: said(move),
        own: said(line[parting]),
        rival: said(rival),
        other: said(rival_line[parting]),
      }),
    Math.abs(chance) >= 0.005 &&
      (chance * margin < 0 || reasons.length === 0) &&
      t("why.match", { move: said(chance > 0 ? move : rival), chance: percent(Math.abs(chance)) }),
  ];
}

/** @param {Cause} cause @param {Facts} facts @param {{better: string, worse: string}} moves */
function causeText({ name, points, cards }, { card_margin }, moves) {
  const isByCount = name === "most_cards" && card_margin * points > 0;
  const behind = isByCount ? t("cause.cards", { n: decimal(Math.abs(card_margin)) }) : cards.map(cardText).join(", ");
  const worth = t("cause.worth", { n: decimal(Math.max(Math.abs(points), 0.1)) });
  return `${t(`cause.${name}`, moves)} (${[behind, worth].filter(Boolean).join("; ")})`;
}

/** What a mistake gave away at once. @param {Mistake} mistake */
export function givenAway({ gave_away: { points, threat }, explain }) {
  const parts = [
    points > 0 && t("gave.points", { n: points }),
    threat &&
      t("gave.threat", {
        rank: cardText(threat.rank),
        chance: percent(threat.chance),
        cards: sumText(threat.taken.map((card) => withoutGuesses(card, explain.guessed))),
      }),
  ];
  return parts.filter(Boolean).join(" ") || t("gave.later");
}

/** Names a position's seats, which count from the deal's leader. @param {string[]} names @param {Scene} scene */
export function seatNamer(names, { seats }) {
  return (/** @type {number} */ seat) => names[seats[seat]];
}
