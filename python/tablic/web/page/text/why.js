// Puts the engine's facts about a move into sentences, the weightiest first.

import { withoutGuesses } from "../cards/notation.js";
import { cardText, moveText, sumText } from "./phrases.js";
import { decimal, percent, signed, t } from "./translate.js";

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
  const [followUp] = facts.follow_ups;
  const sentences = [
    facts.points > 0 && t("why.points", { n: facts.points }),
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
    followUp && t("why.follow_up", { move: said(followUp) }),
    facts.rival && comparison(said(facts.rival), facts.margin),
  ];
  return sentences.filter((sentence) => typeof sentence === "string");
}

/** @param {Facts} facts @param {number | null} winChance */
export function outlook(facts, winChance = null) {
  const lead = t(facts.exact ? "why.exact" : "why.value", { value: signed(facts.value) });
  return winChance === null ? lead : `${lead} ${t("why.win", { chance: percent(winChance) })}`;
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

/** @param {string} move @param {number} margin */
function comparison(move, margin) {
  const gap = decimal(Math.abs(margin));
  return t(gap === "0" ? "why.level" : margin > 0 ? "why.ahead" : "why.behind", { move, gap });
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
