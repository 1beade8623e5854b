// Steps through a game. One player's moves are judged one by one meanwhile, the deal in view first.

import { h, valueIn } from "../app/dom.js";
import { ask } from "../app/engine.js";
import { Job } from "../app/job.js";
import { exportGame, recordOf } from "../app/records.js";
import { searchLimits } from "../app/settings.js";
import { announce, redraw } from "../app/shell.js";
import { cardsIn, placesIn } from "../cards/notation.js";
import { cardRow } from "../cards/rows.js";
import { advisedMove, whyList } from "../parts/advice.js";
import { movePicture, tableRow, tableWithMove } from "../parts/board.js";
import { leadChart } from "../parts/chart.js";
import { button, iconButton, prompt, selectField } from "../parts/controls.js";
import { countTable } from "../parts/count.js";
import { cardName, moveText, playedText, sideNames } from "../text/phrases.js";
import { decimal, percent, signed, t } from "../text/translate.js";
import { seatNamer } from "../text/why.js";

/** @typedef {Replay & {verdicts: (Verdict | undefined)[]}} Reviewed One deal, with a verdict by step. */

/** @param {import("../app/store.js").Saved} saved @returns {import("../app/shell.js").Page} */
export function reviewScreen(saved) {
  const job = new Job();
  /** By player and deal. @type {(Reviewed | undefined)[][]} */
  const reviewed = [];
  /** @type {string | undefined} */
  let record;
  /** Any deal's replay, for what it says of the whole game. @type {Replay | undefined} */
  let game;
  let [player, deal, step] = [0, 0, 0];

  function judgeAll() {
    reviewed[player] ??= [];
    const deals = reviewed[player];
    job.run(async (wait) => {
      record ??= await wait(recordOf(saved));
      for (let done = 0; done < (game?.deals.length ?? 1); done++) {
        const number = (deal + done) % (game?.deals.length ?? 1);
        const now = deals[number] ?? { ...(await wait(ask("replay", { record, deal: number, player }))), verdicts: [] };
        const { steps, verdicts } = now;
        game = deals[number] = now;
        for (const [index, { position, played, player: mover }] of steps.entries()) {
          if (mover === player && position && played)
            verdicts[index] ??= await wait(ask("judge", { position, move: played.move, ...searchLimits() }));
        }
      }
    });
  }

  /** @param {number} toDeal @param {number} toStep */
  function go(toDeal, toStep, toPlayer = player) {
    const isElsewhere = toDeal !== deal || toPlayer !== player;
    [player, deal] = [toPlayer, toDeal];
    const now = reviewed[player]?.[deal];
    step = Math.max(0, Math.min(toStep, now ? now.steps.length - 1 : toStep));
    if (isElsewhere) judgeAll();
    if (now) announce(stepText(now, cardName) + (now.verdicts[step]?.mistake ? ` ${t("review.mistake")}` : ""));
    redraw();
  }

  /** @param {Reviewed} now @param {(card: Card) => string} [word] */
  function stepText({ steps, names }, word) {
    const { played, player: mover, gap } = steps[step];
    if (played && mover !== null) return `${step + 1}. ${playedText(names[mover], played, word)}`;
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
  function verdictPanel({ steps, verdicts, names, deals }) {
    const { position, played, player: mover, scene } = steps[step];
    const verdict = verdicts[step];
    if (step === steps.length - 1 && deals[deal].count)
      return h("section.panel", {}, countTable(deals[deal], sideNames(names, scene.sides), null));
    if (!played || mover !== player) return null;
    if (!position || !verdict) return h("section.panel", {}, h("p", {}, t(position ? "thinking" : "review.unknown")));
    const { mistake, value } = verdict;
    if (!mistake) return h("section.panel", {}, h("p", {}, t("review.sound", { value: signed(value) })));

    return h(
      "section.panel.mistake",
      {},
      h("h2", {}, costText(mistake)),
      h("h3", {}, t("review.better", { move: moveText(advisedMove(mistake)) })),
      movePicture(advisedMove(mistake)),
      whyList(mistake, seatNamer(names, player, position)),
    );
  }

  /** @param {NonNullable<Verdict["mistake"]>} mistake */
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
      {},
      iconButton("back", t("review.back"), step > 0 && (() => seek(step - 1))),
      h("input", { ...slider, oninput: (event) => seek(Number(valueIn(event))) }),
      iconButton("forward", t("review.forward"), forward),
    );
  }

  /** @param {Reviewed} now */
  function chart({ steps, verdicts }) {
    const points = verdicts.flatMap((verdict, index) =>
      verdict ? { step: index, value: verdict.value, isMistake: Boolean(verdict.mistake) } : [],
    );
    return h("section.timeline", {}, h("h2", {}, t("review.chart")), leadChart(points, steps.length - 1, step, seek));
  }

  function mistakeList() {
    const items = reviewed[player].flatMap((each, number) =>
      (each?.verdicts ?? []).flatMap((verdict, index) => {
        const played = each?.steps[index].played;
        if (!verdict?.mistake || !played) return [];
        const label = [
          h("small", {}, `${t("deal", { n: number + 1 })}\n${t("place.move", { n: index + 1 })}`),
          h("span", {}, moveText(played.move)),
          h("b", {}, signed(-verdict.mistake.cost)),
        ];
        const open = () => {
          go(number, index);
          scrollTo(0, 0);
        };
        return h(
          "li",
          { "data-key": `${number} ${index}` },
          button(label, open, { class: "entry", "aria-pressed": number === deal && index === step }),
        );
      }),
    );
    const judged = reviewed[player].flatMap((each) => each?.verdicts.filter(Boolean) ?? []).length;
    const status = t(job.busy ? "review.busy" : "review.done", { n: judged, mistakes: items.length });
    return h(
      "section.mistakes",
      { "aria-busy": job.busy },
      h("h2", {}, t("review.mistakes")),
      h("p.note", {}, status),
      h("ul.entries", {}, items),
    );
  }

  function render() {
    if (!game) return h("p.note", {}, t(job.busy ? "wait" : "review.empty"));
    const now = reviewed[player][deal];
    // The others' cards stay hidden while a game against the engine can go on.
    const players = saved.kind === "play" && !saved.over ? game.names.slice(0, 1) : game.names;
    return [
      h(
        "div.column",
        {},
        h(
          "div.row.pickers",
          {},
          selectField(
            t("review.player"),
            players.map((name, number) => [number, name]),
            player,
            (number) => go(deal, step, number),
          ),
          selectField(
            t("review.deal"),
            game.deals.map((_, number) => [number, String(number + 1)]),
            deal,
            (number) => go(number, 0),
          ),
        ),
        now ? [stepping(now), board(now), chart(now)] : h("p.note", {}, t("wait")),
      ),
      h("div.column", {}, now && verdictPanel(now), mistakeList()),
    ];
  }

  if (saved.kind !== "advise" || saved.deals.length) judgeAll();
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
        button(t("games.export"), () => exportGame(saved)),
        h("a.button", { href: "#/games" }, t("games")),
      ),
    close: () => job.cancel(),
  };
}
