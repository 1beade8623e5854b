// Follows a match with real cards, and advises player 0.

import { h } from "../app/dom.js";
import { ask, EngineError } from "../app/engine.js";
import { beforeMove, entryAt, nextPlace, withEntry, withoutLastEntry } from "../app/entries.js";
import { Job } from "../app/job.js";
import { follow } from "../app/records.js";
import { announce, closeSheet, dismissNotice, notify, openSheet } from "../app/shell.js";
import { loadGame, saveGame } from "../app/store.js";
import { cardsIn, withoutSuits } from "../cards/notation.js";
import { advisedMove, analyse, valueList, whyList } from "../parts/advice.js";
import { scoreboard, stillOut, tableRow } from "../parts/board.js";
import { button, mainButton, segments, toolbar } from "../parts/controls.js";
import { allCounts, countHeading, countTable } from "../parts/count.js";
import { cardsEditor, gapEditor, moveEditor, totalsEditor } from "../parts/editors.js";
import { showHowToPlay } from "../parts/how-to-play.js";
import { entryList, placeName } from "../parts/mending.js";
import { MovePicker } from "../parts/move-picker.js";
import { cardName, cardText, failureText, moveText, playedText, playerNames, sideNames } from "../text/phrases.js";
import { listed, t } from "../text/translate.js";
import { outlook, reasons, seatNamer } from "../text/why.js";
import { gameActions } from "./games.js";

/** @typedef {import("../app/job.js").Wait} Wait */
/** @typedef {import("../parts/editors.js").Editor} Editor */
/**
 * @typedef {object} Sheet What is on the screen.
 * @property {RulesReply} info
 * @property {Followed} followed The match as it is saved, or as it was before the move that is being mended.
 * @property {Editor | null} editor
 * @property {Place | null} detour The entry being mended or the gap being set, which may be cancelled.
 */

/** @param {import("../app/store.js").Advised} saved @param {boolean} joins @returns {import("../app/shell.js").Page} */
export function adviseScreen(saved, joins) {
  const [job, thinking] = [new Job(), new Job()];
  /** @type {Sheet | null} */
  let sheet = null;
  /** With the move as it is to be entered. @type {(Analysis & {entry?: Move}) | null} */
  let advice = null;

  const names = () => playerNames(saved.names, sheet?.info.rules.players ?? 2);
  const sides = () => sideNames(names(), sheet?.followed.scene?.sides ?? []);

  /** Shows the saved match, and asks for what comes next. @param {Wait} wait @param {Followed} [known] */
  async function resume(wait, known) {
    const info = sheet?.info ?? (await wait(ask("rules", saved.rules)));
    const followed = known ?? (await wait(follow(saved, saved.deals)));
    const place = nextPlace(saved.deals, followed);
    const editor = place && (await editorFor(saved.deals, place, followed, info, wait));
    setSheet({ info, followed, editor, detour: null });
    const { position, turn } = followed;
    if (position && turn === 0) {
      thinking.run(async (think) => {
        const analysis = await think(analyse(position));
        const [card, ...taken] = cardsIn(advisedMove(analysis));
        const { cards } = await think(ask("choices", { position, card, taken, limit: 0 }));
        advice = { ...analysis, entry: cards[card].move?.move };
        announce(`${t("advise.advice")}: ${moveText(advisedMove(advice), cardName)}`);
      });
    }
  }

  /** @param {Sheet} next */
  function setSheet(next) {
    thinking.cancel();
    [sheet, advice] = [next, null];
  }

  /**
   * @param {FollowedDeal[]} deals @param {Place} place @param {Followed} followed @param {RulesReply} info @param {Wait} wait
   * @returns {Promise<Editor | null>}
   */
  async function editorFor(deals, place, { position, scene, scores, count, buries }, info, wait) {
    const old = entryAt(deals, place);
    const enter = entering(deals, place);
    if (place.entry === "totals") return totalsEditor(Array.isArray(old) ? old : scores, sides, enter);
    if (place.entry !== "move") {
      const cards = typeof old === "string" ? cardsIn(old) : [];
      if (place.entry !== "table") return cardsEditor(place.entry, cards, cards.length || (count ?? 0), [], enter);
      const buried = buries ?? (await wait(follow(saved, []))).buries ?? [];
      return cardsEditor("table", cards, info.opening, buried, enter);
    }
    if (old && typeof old === "object" && !Array.isArray(old)) return gapEditor(old, names, info.rounds.length, enter);
    if (!position || !scene) return null;
    return moveEditor(await wait(MovePicker.open(position, scene.table)), scene, () => names()[scene.turn ?? 0], enter);
  }

  /** @param {FollowedDeal[]} deals @param {Place} place */
  function entering(deals, place) {
    return (/** @type {import("../app/entries.js").Value} */ value) => {
      if (!job.busy) change(withEntry(deals, place, value), place);
    };
  }

  /** Saves `deals` if they can have happened. @param {FollowedDeal[]} deals @param {Place} [place] What was changed. */
  function change(deals, place, dealer = saved.dealer) {
    dismissNotice();
    job.run(async (wait) => {
      try {
        const followed = await wait(follow({ ...saved, dealer }, deals));
        saved = saveGame({ ...saved, dealer, deals, scores: followed.scores, over: followed.over });
        const last = followed.scene?.log.at(-1);
        if (last && !last.gap) announce(playedText(names()[last.player], last, cardName));
        await resume(wait, saved.deals === deals ? followed : undefined);
      } catch (error) {
        const where = error instanceof EngineError && error.failure.where;
        if (!where) throw error;
        const isElsewhere =
          where.deal !== place?.deal || where.entry !== place.entry || (where.index ?? 0) !== place.index;
        if (isElsewhere && sheet?.detour && entryAt(saved.deals, where)) showClash(deals, where, error);
        else notify(() => failureText(error));
      }
    });
  }

  /** A mended entry can make another impossible. @param {FollowedDeal[]} deals @param {Place} where @param {unknown} error */
  function showClash(deals, where, error) {
    const drop = () => {
      closeSheet();
      change(beforeMove(deals, where));
    };
    openSheet(
      () => t("clash.title", { entry: placeName(where), deal: where.deal + 1 }),
      () => [
        failureText(error),
        mainButton(t("clash.mend"), () => mend(where, deals)),
        where.entry === "move" && button(t("clash.drop"), drop),
        button(t("clash.cancel"), cancel),
      ],
    );
  }

  /** @param {Place} place @param {FollowedDeal[]} deals */
  function mend(place, deals = saved.deals) {
    const now = sheet;
    closeSheet();
    if (!now) return;
    job.run(async (wait) => {
      const isMove = place.entry === "move" && typeof entryAt(deals, place) === "string";
      const followed = isMove ? await wait(follow(saved, beforeMove(deals, place))) : now.followed;
      setSheet({ ...now, followed, editor: await editorFor(deals, place, followed, now.info, wait), detour: place });
    });
  }

  /** Sets the table as it now lies, in this deal or in one whose start was missed. @param {Sheet} now */
  function startGap(now) {
    const { deals } = saved;
    const scene = now.followed.need === "table" ? null : now.followed.scene;
    const deal = deals.length - (scene ? 1 : 0);
    const place = /** @type {Place} */ ({ deal, entry: "move", index: deals[deal]?.moves?.length ?? 0 });
    const round = now.followed.round ?? scene?.round ?? 0;
    const gap = { table: scene?.table.join(" ") ?? "", hand: scene?.hand.join(" ") ?? "", turn: 0, round };
    job.run(async () =>
      setSheet({
        ...now,
        editor: gapEditor(gap, names, now.info.rounds.length, entering(deals, place)),
        detour: place,
      }),
    );
  }

  function cancel() {
    closeSheet();
    dismissNotice();
    job.run(resume);
  }

  /** @param {Followed} followed */
  function advicePanel(followed) {
    const [now, place] = [advice, nextPlace(saved.deals, followed)];
    if (!now || !place || !followed.position) return h("section.panel.advice", {}, h("h2", {}, t("thinking")));
    const nameOf = seatNamer(names(), 0, followed.position);
    const showAll = () =>
      openSheet(
        () => moveText(advisedMove(now)),
        () => [whyList(now, nameOf), valueList(now)],
      );
    const enter = () => entering(saved.deals, place)(now.entry ?? now.best);
    return h(
      "section.panel.advice",
      { "aria-label": t("advise.advice") },
      h("h2", {}, moveText(advisedMove(now))),
      h("p", {}, reasons(now.explain, nameOf).slice(0, 3).join(" "), " ", outlook(now.explain)),
      h("div.row", {}, button(t("advise.more"), showAll), mainButton(t("advise.played"), enter)),
    );
  }

  /** @param {Followed} followed */
  function caveats({ lost, assumed }) {
    return [
      lost.length > 0 && h("p.caveat", {}, t("lost", { items: listed(lost.map((item) => t(`lost.${item}`))) })),
      assumed.length > 0 && h("p.caveat", {}, t("advise.assumed", { cards: listed(assumed.map(cardText)) })),
    ];
  }

  /** @param {Sheet} now */
  function body({ followed, editor, detour }) {
    const { scene, need, deals, scores } = followed;
    const isDealOver = !detour && (need === "table" || need === null) && deals.length > 0;
    const isPlaying = scene && need !== "table" && need !== null && need !== "scores";
    const last = scene?.log.at(-1);
    const cards = editor?.cards?.() ?? (isPlaying && !detour && tableRow(scene.table));
    return [
      isDealOver &&
        h(
          "section.panel.tally",
          {},
          countHeading(followed, sides(), deals.length - 1),
          countTable(deals[deals.length - 1], sides(), scores),
          !need && h("div.row", {}, gameActions(saved)),
        ),
      isPlaying && !detour && scoreboard(scene, names(), scores),
      detour &&
        h(
          "div.detour",
          {},
          h("h2", {}, entryAt(saved.deals, detour) ? t("mend.title", { entry: placeName(detour) }) : t("gap.title")),
          button(t("cancel"), cancel),
        ),
      cards &&
        h(
          "section.felt.lying",
          {},
          cards,
          !detour &&
            last &&
            !last.gap &&
            h("p.facts", {}, playedText(names()[last.player], { ...last, move: withoutSuits(last.move) })),
        ),
      isPlaying &&
        !detour && [h("p.caption", { "aria-hidden": true }, t("out")), stillOut(scene), ...caveats(followed)],
      h(
        "section.entering",
        { "aria-busy": job.busy },
        need === "move" && followed.turn === 0 && !detour && !editor?.isPicking?.() && advicePanel(followed),
        editor?.controls(),
      ),
    ];
  }

  function render() {
    const now = sheet;
    if (!now) return h("p.note", {}, t("wait"));
    const { followed, detour } = now;
    const canChange = !detour && saved.deals.length > 0;
    const entries = () => [
      entryList(saved.deals, followed.scene?.log ?? [], names(), mend),
      segments(
        t("mend.dealer"),
        names().map((name, player) => [player, name]),
        saved.dealer,
        (dealer) => {
          closeSheet();
          change([...saved.deals], undefined, dealer);
        },
      ),
    ];
    return [
      ...body(now),
      !detour &&
        toolbar([
          ["undo", t("undo"), canChange && (() => job.busy || change(withoutLastEntry(saved.deals, followed)))],
          ["mend", t("mend"), canChange && (() => openSheet(() => t("mend"), entries))],
          [
            "missed",
            t(followed.need === "table" ? "gap.join" : "gap.missed"),
            ![null, "scores"].includes(followed.need) && (() => startGap(now)),
          ],
          ["rules", t("rules"), () => showHowToPlay(saved.rules)],
        ]),
    ];
  }

  function sync() {
    const stored = loadGame(saved.id);
    if (stored?.kind !== "advise" || JSON.stringify(stored) === JSON.stringify(saved)) return;
    saved = stored;
    cancel();
  }

  job.run(async (wait) => {
    await resume(wait);
    if (joins && sheet && !saved.deals.length) startGap(sheet);
  });
  const showCounts = () =>
    openSheet(
      () => t("count.all"),
      () => sheet && allCounts(sheet.followed, sides()),
    );
  return {
    name: "advise",
    title: () => t("home.advise"),
    render,
    menu: () => h("div.row", {}, button(t("count.all"), showCounts), gameActions(saved)),
    sync,
    close() {
      job.cancel();
      thinking.cancel();
    },
  };
}
