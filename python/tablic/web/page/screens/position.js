// Any position, with the value of every move. The address always holds it, under the protocol's own keys.

import { byId, h } from "../app/dom.js";
import { ask, isRefusal } from "../app/engine.js";
import { Job, pause } from "../app/job.js";
import { announce, openSheet } from "../app/shell.js";
import { cardsIn, isCard, withoutGuesses } from "../cards/notation.js";
import { advisedMove, analyse, valueList, whyList } from "../parts/advice.js";
import { movePicture } from "../parts/board.js";
import { button, inputField, mainButton, prompt, selectField } from "../parts/controls.js";
import { Trays } from "../parts/pad.js";
import { RulesForm } from "../parts/rules-form.js";
import { cardName, failureText, hasText, moveText } from "../text/phrases.js";
import { signed, t } from "../text/translate.js";

const TRAYS = /** @type {const} */ (["hand", "table", "played"]);
const BY_SIDE = /** @type {const} */ (["captured", "points", "match_scores"]);
const FACTS = [...BY_SIDE, "seat", "last_capture"];
/** What mail and social sites add to any link. */
const TRACKING = /^(utm_.*|mc_.*|_.*|.*clid|igsh(id)?|ref|si|source|trk)$/;
/** Taps come quicker than this, so the engine is not asked about every half-made position. */
const SETTLING_TIME = 250;

/** @param {URLSearchParams} query @returns {import("../app/shell.js").Page} */
export function positionScreen(query) {
  const [job, reading] = [new Job({ inPlace: true }), new Job({ inPlace: true })];
  const link = new Map([...query].map(([key, text]) => [key.toLowerCase(), text]));
  const [hand, table, played] = TRAYS.map((name) => cardsIn(link.get(name)?.toUpperCase() ?? ""));
  const strangers = [...hand, ...table, ...played].filter((card) => !isCard(card));
  const trays = new Trays(
    { hand: hand.filter(isCard), table: table.filter(isCard), played: played.filter(isCard) },
    update,
  );
  const facts = Object.fromEntries([...link].filter(([key]) => FACTS.includes(key)));
  const rules = [...link].filter(([key]) => key === "rules" || hasText(`rule.${key}`));
  const known = [...TRAYS, ...FACTS, ...rules.map(([key]) => key)];
  const unused = [...link.keys()].filter((key) => key && !known.includes(key) && !TRACKING.test(key));
  const form = new RulesForm(
    { rules: "tablic", ...Object.fromEntries(rules.map(([key, text]) => [key, ruleValue(text)])) },
    () => evaluate(),
  );
  /** @type {Analysis | null} */
  let analysis = null;
  /** Shown in place of the values, until the position changes. @type {(() => import("../app/dom.js").Child) | null} */
  let fault = null;

  // Only the engine knows all the ways in which people write cards.
  if (strangers.length)
    reading.run(async (wait) => {
      try {
        const read = await wait(Promise.all(TRAYS.map((name) => ask("cards", { cards: link.get(name) ?? "" }))));
        for (const [place, name] of TRAYS.entries()) trays.cards[name] = read[place].cards;
        update();
      } catch (error) {
        if (!isRefusal(error)) throw error;
        fault = () => h("p", {}, t("position.strangers", { cards: strangers.join(" ").slice(0, 60) }));
      }
    });

  function keys() {
    const cards = TRAYS.map((name) => [name, trays.cards[name].join(" ")]);
    const given = [...cards, ...Object.entries(facts)].filter(([key, text]) => text || key === "table");
    return { ...form.rules, ...Object.fromEntries(given) };
  }

  function update() {
    strangers.length = 0;
    reading.cancel();
    evaluate();
  }

  /** @param {Move | true} explain */
  function evaluate(explain = true) {
    if (strangers.length) return;
    history.replaceState(null, "", `#/position?${new URLSearchParams(keys())}`);
    if (explain === true) analysis = fault = null;
    job.run(async (wait) => {
      if (!trays.cards.hand.length || form.error) return;
      if (explain === true) await wait(pause(SETTLING_TIME));
      try {
        analysis = await wait(analyse(keys(), explain));
        announce(moveText(advisedMove(analysis), cardName));
        if (explain !== true) byId("explained").scrollIntoView({ block: "nearest" });
      } catch (error) {
        if (!isRefusal(error)) throw error;
        fault = () => failureText(error);
      }
    });
  }

  /** @param {RulesReply} info */
  function factFields(info) {
    /** @param {string} key */
    const setter = (key) => (/** @type {string} */ text) => {
      facts[key] = text;
      update();
    };
    const sides = Array.from({ length: info.sides }, (_, side) => t("position.side", { n: side + 1 }));
    /** @param {"seat" | "last_capture"} key @param {string[]} labels */
    const choice = (key, labels) =>
      selectField(
        t(`position.${key}`),
        [
          ["", t("position.unknown")],
          ...labels.map((label, n) => /** @type {[string, string]} */ ([String(n), label])),
        ],
        facts[key] ?? "",
        setter(key),
      );
    /** @param {(typeof BY_SIDE)[number]} key */
    const numbers = (key) => {
      const values = () => sides.map((_, side) => facts[key]?.match(/\d+/g)?.[side] ?? "");
      const fields = sides.map((name, side) =>
        inputField(name, "number", values()[side], (text) => {
          const changed = values().with(side, text).map(Number);
          setter(key)(text || changed.some(Boolean) ? changed.join(" ") : "");
        }),
      );
      return h("fieldset", {}, h("legend", {}, t(`position.${key}`)), h("div.row.pickers", {}, fields));
    };
    const seats = Array.from({ length: info.rules.players }, (_, seat) => t("position.seat_n", { n: seat + 1 }));
    return [
      h("p.note", {}, t("position.sides")),
      choice("seat", seats),
      choice("last_capture", sides),
      ...BY_SIDE.map(numbers),
    ];
  }

  function share() {
    let isCopied = false;
    // A page that is not on HTTPS or this machine has no clipboard, so the link is always shown too.
    const copy = () =>
      new Job().run(async (wait) => {
        await wait(navigator.clipboard.writeText(location.href));
        isCopied = true;
        announce(t("share.copied"));
      });
    const select = (/** @type {Event} */ event) => /** @type {HTMLInputElement} */ (event.target).select();
    openSheet(
      () => t("share"),
      () => [
        h("input", {
          type: "url",
          readonly: true,
          value: location.href,
          "aria-label": t("share.link"),
          onclick: select,
        }),
        navigator.clipboard && mainButton(t(isCopied ? "share.copied" : "share.copy"), copy),
      ],
    );
  }

  function clear() {
    for (const name of TRAYS) trays.cards[name].length = 0;
    for (const key of FACTS) delete facts[key];
    update();
  }

  /** It stands first, and keeps its height, so that the pad under it stays in place. */
  function answer() {
    const failure = reading.failure() ?? form.job.failure() ?? job.failure();
    if (failure) return failure;
    if (fault || form.error)
      return h("div.notice", { role: "alert" }, h("div", {}, fault ? fault() : failureText(form.error)));
    if (!analysis) return h("p.note", {}, t(trays.cards.hand.length || reading.busy ? "thinking" : "position.empty"));
    const { best, value, exact, explain } = analysis;
    return [
      h("strong", {}, t("position.best", { move: moveText(withoutGuesses(best, explain.guessed)) })),
      h("p.note", {}, t(exact ? "why.exact" : "why.value", { value: signed(value) })),
    ];
  }

  function result() {
    if (!analysis || fault || form.error) return null;
    const move = advisedMove(analysis);
    const nameOf = (/** @type {number} */ seat) => t("position.seat_n", { n: seat + 1 });
    return [
      h(
        "section.panel",
        { id: "explained" },
        h("h2", {}, moveText(move)),
        movePicture(move),
        whyList(analysis, nameOf),
      ),
      ...valueList(analysis, evaluate),
    ];
  }

  function render() {
    return [
      h(
        "div.column",
        {},
        h("section.answer", {}, answer()),
        unused.length > 0 && h("p.caveat", {}, t("position.unused", { keys: unused.join(", ").slice(0, 60) })),
        // Above the trays, the pad stays where it is as they fill.
        trays.pad(),
        prompt(t(`position.fill.${trays.current}`)),
        h("section.felt.lying", {}, trays.render()),
        h(
          "div.row",
          {},
          button(t("position.more"), () =>
            openSheet(
              () => t("position.more"),
              () => [form.render(), form.info && factFields(form.info)],
            ),
          ),
          button(t("position.clear"), clear),
          button(t("share"), share),
        ),
      ),
      h("div.column", {}, result()),
    ];
  }
  function close() {
    job.cancel();
    reading.cancel();
    form.job.cancel();
  }
  return { name: "position", title: () => t("position"), render, close };
}

/** @param {string} text @returns {RuleValue} */
function ruleValue(text) {
  return /^(\d{1,9}|true|false)$/.test(text) ? text === "true" || (text !== "false" && Number(text)) : text;
}
