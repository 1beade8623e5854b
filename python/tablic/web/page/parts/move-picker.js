import { ask } from "../app/engine.js";
import { Job } from "../app/job.js";
import { announce, redraw } from "../app/shell.js";
import { cardName, cardText, gainText, sumText } from "../text/phrases.js";
import { t } from "../text/translate.js";

/** @typedef {import("../cards/rows.js").Look} Look */

/** A move in the making: a card, and the table cards tapped so far. The engine says what may be added. */
export class MovePicker {
  /** @type {Card | null} */
  card = null;
  /** Where the card lies in the hand, which may hold a bare rank twice. */
  place = -1;
  /** Places on the table. @type {number[]} */
  taken = [];
  /** The engine's word on the card and `taken`, or null while it is being asked. @type {Choice | null} */
  choice = null;
  /** @type {((word: (card: Card) => string) => string) | null} */
  refusal = null;
  #job = new Job();

  /** @param {Position} position @param {Card[]} table @param {Record<Card, Choice>} cards */
  constructor(position, table, cards) {
    this.position = position;
    this.table = table;
    this.cards = cards;
  }

  /** @param {Position} position @param {Card[]} table */
  static async open(position, table) {
    return new MovePicker(position, table, (await ask("choices", { position })).cards);
  }

  /** Picks a card up, or puts it back. @param {Card | null} card */
  pick(card, place = -1) {
    this.card = card === this.card && place === this.place ? null : card;
    this.place = this.card ? place : -1;
    this.taken = [];
    this.refusal = null;
    this.#settle();
    if (this.card) announce(this.prompt(cardName));
  }

  /** @param {number} place */
  tapTable(place) {
    this.refusal = null;
    if (!this.card) return this.#refuse(() => t("pick.card_first"));
    if (this.taken.includes(place)) this.taken = this.taken.filter((other) => other !== place);
    else if (this.choice && !this.choice.takeable.includes(this.table[place])) return this.#refuseCard(place);
    else this.taken.push(place);
    this.#settle();
  }

  /** @param {Card} card @param {number} place @returns {Look} */
  tableLook(card, place) {
    const chosen = this.taken.includes(place);
    const isOpen = !chosen && this.choice?.takeable.includes(card);
    const mark = isOpen ? "takeable" : this.choice && !chosen ? "dim" : "";
    return { chosen, mark, note: isOpen ? t("pick.takeable") : "", tap: () => this.tapTable(place), glides: true };
  }

  /** What to do next, or why the last tap was refused. */
  prompt(word = cardText) {
    if (this.refusal) return this.refusal(word);
    if (!this.card) return t("pick.card");
    const card = word(this.card);
    const { captures, may_lay } = this.cards[this.card];
    if (!this.taken.length)
      return t(!captures.length ? "pick.nothing" : may_lay ? "pick.table" : "pick.must", { card });
    const isSweep = !this.cards[this.card].value.length;
    if (this.choice?.move)
      return t(isSweep ? "pick.swept" : "pick.ready", { gain: gainText(this.choice.move) || t("points", { n: 0 }) });
    if (isSweep) return t("pick.sweep", { card });
    const cards = sumText(
      this.taken.map((place) => this.table[place]),
      word,
    );
    return this.choice ? t("pick.more", { cards, value: this.#value() }) : cards;
  }

  #value() {
    return this.card ? this.cards[this.card].value.join(` ${t("or")} `) : "";
  }

  #settle() {
    const card = this.card;
    this.#job.cancel();
    this.choice = card && !this.taken.length ? this.cards[card] : null;
    redraw();
    if (!card || this.choice) return;
    this.#job.run(async (wait) => {
      // Taps that came quicker than the replies were taken on trust, so those that lead nowhere are given back.
      let givenBack;
      for (;;) {
        const taken = this.taken.map((place) => this.table[place]);
        const choice = (await wait(ask("choices", { position: this.position, card, taken }))).cards[card];
        if (choice.move || choice.takeable.length || !taken.length) {
          this.choice = choice;
          return givenBack === undefined ? announce(this.prompt(cardName)) : this.#refuseCard(givenBack);
        }
        givenBack = this.taken.pop();
      }
    });
  }

  /** @param {number} place */
  #refuseCard(place) {
    const [card, other] = [this.card ?? "", this.table[place]];
    const reason = this.choice?.refusals[other] ?? "no_sum";
    const key =
      reason === "no_sum" && this.taken.length ? "refusal.not_with_these" : /** @type {const} */ (`refusal.${reason}`);
    this.#refuse((word) => t(key, { card: word(card), other: word(other), value: this.#value() }));
  }

  /** @param {(word: (card: Card) => string) => string} refusal */
  #refuse(refusal) {
    this.refusal = refusal;
    announce(refusal(cardName));
    redraw();
  }
}
