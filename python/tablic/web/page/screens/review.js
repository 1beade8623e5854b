// Steps through a game. One player's moves are judged one by one meanwhile, the deal in view first.

import { byId, h, valueIn } from "../app/dom.js";
import { ask } from "../app/engine.js";
import { Job } from "../app/job.js";
import { exportGame, recordOf } from "../app/records.js";
import { announce, redraw } from "../app/shell.js";
import { loadGame } from "../app/store.js";
import { judge } from "../app/verdicts.js";
import { cardsIn, placesIn } from "../cards/notation.js";
import { cardRow } from "../cards/rows.js";
import { whyList } from "../parts/advice.js";
import { movePicture, tableRow, tableWithMove } from "../parts/board.js";
import { leadChart } from "../parts/chart.js";
import { button, iconButton, prompt, selectField } from "../parts/controls.js";
import { countHeading, countTable } from "../parts/count.js";
import { cardName, moveText, playedText, sideNames } from "../text/phrases.js";
import { decimal, percent, signed, t } from "../text/translate.js";
import { givenAway, seatNamer } from "../text/why.js";

/** @typedef {Replay & {verdicts: (Verdict | undefined)[]}} Reviewed One deal, with a verdict by step. */

/**
 * @param {import("../app/store.js").Saved} saved @param {URLSearchParams} place Where the address left it.
 * @returns {import("../app/shell.js").Page}
 */
export function reviewScreen(saved, place) {
  const job = new Job({ inPlace: true });
  /** By player and deal. @type {(Reviewed | undefined)[][]} */
  const reviewed = [];
  /** @type {string | undefined} */
  let record;
  /** Any deal's replay, for what it says of the whole game. @type {Replay | undefined} */
  let game;
  let [player, deal, step] = ["player", "deal", "step"].map((key) => Math.max(0, Number(place.get(key)) | 0));
  if (place.has("result")) deal = step = Infinity;

  /** The others' cards stay hidden while a game against the engine can go on. @param {Replay} replay */
  const playersOf = ({ names }) => (saved.kind === "play" && !saved.over ? names.slice(0, 1) : names);

  function judgeAll() {
    if (saved.kind === "advise" && !saved.deals.length) return job.cancel();
    job.run(async (wait) => {
      record ??= await wait(recordOf(saved));
      game ??= await wait(ask("replay", { record, deal: 0, player: 0 }));
      const count = game.deals.length;
      [player, deal] = [Math.min(player, playersOf(game).length - 1), Math.min(deal, count - 1)];
      reviewed[player] ??= [];
      const deals = reviewed[player];
      for (let done = 0; done < count; done++) {
        const number = (deal + done) % count;
        deals[number] ??= { ...(await wait(ask("replay", { record, deal: number, player }))), verdicts: [] };
        const { steps, verdicts } = deals[number];
        if (number === deal) step = Math.min(step, steps.length - 1);
        for (const [index, { position, played, player: mover }] of steps.entries()) {
          if (mover === player && position && played) verdicts[index] ??= await wait(judge(position, played.move));
        }
      }
    });
  }

  function keepPlace() {
    try {
      history.replaceState(null, "", `#/review/${saved.id}?player=${player}&deal=${deal}&step=${step}`);
    } catch {
      // Safari allows only so many in a row, as when the slider is dragged.
    }
  }

  function sync() {
    const stored = loadGame(saved.id);
    if (!stored || stored.revision === saved.revision) return;
    [saved, record, game, reviewed.length] = [stored, undefined, undefined, 0];
    judgeAll();
  }

  /** @param {number} toDeal @param {number} toStep */
  function go(toDeal, toStep, toPlayer = player) {
    const isElsewhere = toDeal !== deal || toPlayer !== player;
    [player, deal] = [toPlayer, toDeal];
    const now = reviewed[player]?.[deal];
    step = Math.max(0, Math.min(toStep, now ? now.steps.length - 1 : toStep));
    place.delete("result");
    keepPlace();
    if (isElsewhere) judgeAll();
    if (now) announce(stepText(now, cardName) + (now.verdicts[step]?.mistake ? ` ${t("review.mistake")}` : ""));
    redraw();
  }

  /** @param {Reviewed} now @param {(card: Card) => string} [word] */
  function stepText({ steps, names }, word) {
    const { played, player: mover, gap, ply } = steps[step];
    if (played && mover !== null) return `${ply + 1}. ${playedText(names[mover], played, word)}`;
    return t(gap ? "review.gap" : "review.end");
  }

  /** @param {Reviewed} now */
  function board(now) {
    const { scene, played, player: mover } = now.steps[step];
    const [gone] = played && mover === player ? placesIn([cardsIn(played.move)[0]], scene.hand) : [];
    const hand = scene.hand.filter((_, place) => place !== gone);
    return h(
      "section.felt.lying",
      {},
      played ? tableWithMove(scene.table, played.move) : tableRow(scene.table),
      prompt(stepText(now)),
      cardRow("hand", t("hand"), hand, () => ({ glides: true })),
    );
  }

  /** @param {Reviewed} now */
  function verdictPanel(now) {
    const { steps, verdicts, names, deals } = now;
    const { position, played, player: mover, scene } = steps[step];
    const verdict = verdicts[step];
    if (step === steps.length - 1 && (deals[deal].count || deals[deal].totals)) {
      const sides = sideNames(names, scene.sides);
      const heading = deal === deals.length - 1 && countHeading(now, sides, deal, saved.kind !== "record");
      return h("section.panel", {}, heading, countTable(deals[deal], sides));
    }
    if (!played || mover !== player) return null;
    if (!position || !verdict)
      return h(
        "section.panel",
        {},
        h("p", {}, t(!position ? "review.unknown" : job.busy ? "thinking" : "review.unjudged")),
      );
    const { mistake, value, points_known } = verdict;
    const sound = t(points_known ? "review.sound" : "review.sound_to_come", { value: signed(value) });
    if (!mistake) return h("section.panel", {}, h("p", {}, sound));

    const better = mistake.better_details.move;
    return h(
      "section.panel.mistake",
      {},
      h("h2", {}, costText(mistake)),
      h("p", {}, givenAway(mistake)),
      whyList(mistake, seatNamer(names, scene)),
      h("h3", {}, t("review.better", { move: moveText(better) })),
      movePicture(better),
    );
  }

  /** @param {Mistake} mistake */
  function costText({ cost, chance_lost }) {
    const parts = [
      cost > 0 && t("review.cost", { cost: decimal(cost) }),
      chance_lost && chance_lost >= 0.01 && t("review.chance", { chance: percent(chance_lost) }),
    ];
    return `${t("review.mistake")} ${parts.filter(Boolean).join("; ")}`;
  }

  /** @param {number} to */
  function seek(to) {
    go(deal, to);
  }

  /** It stands above the table, whose height changes from step to step. @param {Reviewed} now */
  function stepping({ steps, deals }) {
    const last = steps.length - 1;
    const slider = { type: "range", min: 0, max: last, value: step, "aria-label": t("review.step") };
    const forward = step < last ? () => seek(step + 1) : deal + 1 < deals.length && (() => go(deal + 1, 0));
    return h(
      "div.stepping",
      { id: "stepping" },
      iconButton("back", t("review.back"), step > 0 && (() => seek(step - 1))),
      h("input", { ...slider, oninput: (event) => seek(Number(valueIn(event))) }),
      iconButton("forward", t("review.forward"), forward),
    );
  }

  /** @param {Reviewed} now */
  function chart({ steps, verdicts }) {
    // Before a mistake the lead is that of the better move, and so the line falls there.
    const points = verdicts.flatMap((verdict, index) => {
      if (!verdict?.points_known) return [];
      const after = { step: index, value: verdict.value, isMistake: Boolean(verdict.mistake) };
      return verdict.mistake ? [{ step: index, value: verdict.best_value, isMistake: false }, after] : after;
    });
    return h("section.timeline", {}, h("h2", {}, t("review.chart")), leadChart(points, steps.length - 1, step, seek));
  }

  function mistakeList() {
    const judged = (reviewed[player] ?? []).flatMap((each, number) =>
      (each?.verdicts ?? []).flatMap((verdict, index) => ({ ...each?.steps[index], ...verdict, number, index })),
    );
    const mistakes = judged.flatMap(({ mistake, ...rest }) => (mistake ? { ...rest, mistake } : []));
    const items = mistakes
      .sort((a, b) => b.mistake.cost - a.mistake.cost)
      .map(({ mistake, played, ply = 0, number, index }) => {
        const label = [
          h("small", {}, `${t("deal", { n: number + 1 })}\n${t("place.move", { n: ply + 1 })}`),
          h("span", {}, moveText(played?.move ?? mistake.played), h("small", {}, givenAway(mistake))),
          h("b", {}, signed(-mistake.cost)),
        ];
        const open = () => {
          go(number, index);
          queueMicrotask(() => byId("stepping").scrollIntoView());
        };
        return h(
          "li",
          { "data-key": `${number} ${index}` },
          button(label, open, { class: "entry", "aria-pressed": number === deal && index === step }),
        );
      });
    const state = job.busy ? "review.busy" : job.hasFailed ? "review.cut_off" : "review.done";
    return h(
      "section.mistakes",
      { "aria-busy": job.busy },
      h("h2", {}, t("review.mistakes")),
      h("p.note", {}, t(state, { n: judged.length, mistakes: items.length })),
      job.failure(),
      h("ul.entries", {}, items),
    );
  }

  function render() {
    if (!game) return job.failure() ?? h("p.note", {}, t(job.busy ? "wait" : "review.empty"));
    const now = reviewed[player]?.[deal];
    const deals = game.deals.map((_, number) => String(number + 1));
    const pickers = h(
      "div.row.pickers",
      {},
      selectField(t("review.player"), [...playersOf(game).entries()], player, (number) => go(deal, step, number)),
      selectField(t("review.deal"), [...deals.entries()], deal, (number) => go(number, 0)),
    );
    const isAtResult = place.has("result") && now && step === now.steps.length - 1;
    return [
      h("div.column", {}, pickers, isAtResult && verdictPanel(now), mistakeList()),
      h("div.column", {}, now && [stepping(now), board(now), chart(now), !isAtResult && verdictPanel(now)]),
    ];
  }

  judgeAll();
  return {
    name: "review",
    title: () => t("review"),
    render,
    menu: () =>
      h(
        "div.row",
        {},
        saved.kind !== "record" &&
          !saved.over &&
          h("a.button", { href: `#/${saved.kind}/${saved.id}` }, t("games.resume")),
        button(t("games.export"), () => exportGame(saved.id)),
        h("a.button", { href: "#/games" }, t("games")),
      ),
    sync,
    close: () => job.cancel(),
  };
}
