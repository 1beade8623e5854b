// Follows a match with real cards, and advises player 0. The engine makes every change to its entries.

import { h } from "../app/dom.js";
import { ask, EngineError } from "../app/engine.js";
import { Job } from "../app/job.js";
import { follow } from "../app/records.js";
import { announce, closeSheet, dismissNotice, notify, openSheet } from "../app/shell.js";
import { loadGame, saveGame } from "../app/store.js";
import { cardsIn, withoutSuits } from "../cards/notation.js";
import { scoreboard, stillOut, tableRow } from "../parts/board.js";
import { button, mainButton, segments, toolbar } from "../parts/controls.js";
import { allCounts, countHeading, countTable } from "../parts/count.js";
import { cardsEditor, gapEditor, moveEditor, totalsEditor } from "../parts/editors.js";
import { againButton, carefully, gameActions } from "../parts/finish.js";
import { showHowToPlay } from "../parts/how-to-play.js";
import { entryList, isSamePlace, lossText, placeName } from "../parts/mending.js";
import { MovePicker } from "../parts/move-picker.js";
import { caveats, TableAdvice } from "../parts/table-advice.js";
import { cardName, failureText, playedText, playerNames, sideNames } from "../text/phrases.js";
import { t } from "../text/translate.js";
import { seatNamer } from "../text/why.js";

/** @typedef {import("../app/job.js").Wait} Wait */
/** @typedef {import("../app/store.js").Advised} Advised */
/** @typedef {import("../parts/editors.js").Editor} Editor */
/**
 * @typedef {object} Sheet What is on the screen.
 * @property {RulesReply} info
 * @property {Followed} followed The match as it is saved.
 * @property {Editor | null} editor
 * @property {Place | Entry | null} detour The gap being set or the entry being mended, which may be cancelled.
 */

/** @param {Advised} saved @param {boolean} joins @returns {import("../app/shell.js").Page} */
export function adviseScreen(saved, joins) {
  const job = new Job();
  /** @type {Sheet | null} */
  let sheet = null;
  /** @type {TableAdvice | null} */
  let advice = null;

  const names = () => playerNames(saved.names, sheet?.info.rules.players ?? 2);
  const sides = () => sideNames(names(), sheet?.followed.scene?.sides ?? []);

  /** The sheet that asks for what comes next. @param {Followed} followed @param {Wait} wait @returns {Promise<Sheet>} */
  async function sheetFor(followed, wait) {
    const info = sheet?.info ?? (await wait(ask("rules", saved.rules)));
    const editor = followed.next && (await editorFor(followed.next, [], followed, info, wait));
    return { info, followed, editor, detour: null };
  }

  /** @param {Sheet} next */
  function setSheet(next) {
    const { position, turn } = next.followed;
    advice?.job.cancel();
    [sheet, advice] = [next, position && turn === 0 && !next.detour ? new TableAdvice(position) : null];
  }

  /** @param {Wait} wait */
  async function resume(wait) {
    setSheet(await sheetFor(await wait(follow(saved)), wait));
  }

  /**
   * @param {Place & {value?: EntryValue}} place @param {Change[]} pending Those that this entry is to make fit.
   * @param {Followed} followed As it stands before the entry. @param {RulesReply} info @param {Wait} wait
   * @returns {Promise<Editor | null>}
   */
  async function editorFor(place, pending, { position, scene, scores, count, buries }, info, wait) {
    const { entry, value: old } = place;
    const enter = entering(place, pending);
    if (entry === "totals") return totalsEditor(Array.isArray(old) ? old : scores, sides, enter);
    if (entry !== "move") {
      const cards = typeof old === "string" ? cardsIn(old) : [];
      return cardsEditor(
        entry,
        cards,
        entry === "table" ? info.opening : cards.length || (count ?? 0),
        buries ?? [],
        enter,
      );
    }
    if (typeof old === "object" && !Array.isArray(old)) {
      const gap = "end" in old ? { table: "", hand: "", turn: 0, round: scene?.round ?? 0 } : old;
      return gapEditor(gap, names, info.rounds.length, enter);
    }
    if (!position || !scene) return null;
    return moveEditor(await wait(MovePicker.open(position, scene.table)), scene, () => names()[scene.turn ?? 0], enter);
  }

  /** @param {Place} place @param {Change[]} pending */
  function entering({ deal, entry, index }, pending = []) {
    return (/** @type {EntryValue} */ value) => {
      if (!job.busy) change([...pending, { deal, entry, index, value }]);
    };
  }

  /**
   * Saves and shows the changed match, or else does neither.
   * @param {Change[]} changes @param {Partial<Advised>} fields Others that change. @param {() => void} [done]
   */
  function change(changes, fields = {}, done) {
    const changed = { ...saved, ...fields };
    dismissNotice();
    job.run(async (wait) => {
      try {
        const followed = await wait(follow(changed, { changes }));
        const next = await sheetFor(followed, wait);
        const { kept: deals, scores, over, winners } = followed;
        saved = saveGame({ ...changed, deals, scores, over, winners });
        if (saved.deals !== deals) return await resume(wait); // Another tab came first.
        setSheet(next);
        const last = followed.scene?.log.at(-1);
        if (last && !last.gap) announce(playedText(names()[last.player], last, cardName));
        done?.();
      } catch (error) {
        if (!(error instanceof EngineError && error.failure.where)) throw error;
        showRefusal(changes, error);
      }
    });
  }

  /** A mended entry can make another impossible. @param {Change[]} changes @param {EngineError} error */
  function showRefusal(changes, error) {
    const { where, reason, ply } = error.failure;
    const [typed, entries] = [changes.at(-1), sheet?.followed.entries ?? []];
    const found = entries.find((entry) => isSamePlace(entry, where));
    const clash = found && { ...found, ply: ply ?? found.ply };
    const title = () => clash && t("clash.title", { entry: placeName(clash), deal: clash.deal + 1 });
    if (!found || !clash || typeof typed !== "object" || isSamePlace(typed, where)) {
      const isSlip = ["none_missed", "unreachable"].includes(reason?.code ?? "") && entries.length > 0;
      return notify(() => [
        !typed && h("p", {}, title()),
        failureText(error),
        isSlip && button(t("mend"), showEntries),
      ]);
    }
    const drop = () => {
      const { deals, dealer, revision, dropped = [] } = saved;
      closeSheet();
      change([...changes, where ?? clash], { dropped: [...dropped, { deals, dealer, revision: revision + 1 }] }, () =>
        notify(() => [h("p", {}, t("drop.done")), button(t("drop.back"), bringBack)]),
      );
    };
    openSheet(
      () => title() ?? "",
      () => [
        failureText(error),
        mainButton(t("clash.mend"), () => mend(clash, changes)),
        h("p.note", {}, lossText(entries, found)),
        button(t("clash.drop"), drop),
        button(t("clash.cancel"), cancel),
      ],
    );
  }

  const isJustDropped = () => saved.dropped?.at(-1)?.revision === saved.revision;

  /** Goes back to the match as it was before the last drop. What was entered since can be brought back in turn. */
  function bringBack() {
    const { deals, dealer, dropped = [] } = saved;
    const [last, since] = [dropped.at(-1), isJustDropped() ? [] : [{ deals, dealer, revision: 0 }]];
    closeSheet();
    if (last) change([], { deals: last.deals, dealer: last.dealer, dropped: [...since, ...dropped.slice(0, -1)] });
  }

  /** @param {Entry} mended @param {Change[]} pending */
  function mend(mended, pending = []) {
    const [now, { deal, entry, index }] = [sheet, mended];
    closeSheet();
    dismissNotice();
    if (!now) return;
    job.run(async (wait) => {
      const earlier = await wait(follow(saved, { changes: [...pending, { deal, entry, index }] }));
      setSheet({ ...now, editor: await editorFor(mended, pending, earlier, now.info, wait), detour: mended });
    });
  }

  /** Sets the table as it now lies, in this deal or in one whose start was missed. @param {Sheet} now */
  function startGap(now) {
    const { next, kept, round } = now.followed;
    if (!next || job.busy) return;
    const scene = next.entry === "table" ? null : now.followed.scene;
    const place = /** @type {Place} */ ({ ...next, entry: "move", index: kept[next.deal]?.moves?.length ?? 0 });
    const [table, hand] = [scene?.table.join(" ") ?? "", scene?.hand.join(" ") ?? ""];
    const gap = { table, hand, turn: 0, round: round ?? scene?.round ?? 0 };
    const editor = gapEditor(gap, names, now.info.rounds.length, entering(place));
    job.run(async () => setSheet({ ...now, editor, detour: place }));
  }

  function cancel() {
    closeSheet();
    dismissNotice();
    job.run(resume);
  }

  function showEntries() {
    /** @param {number} dealer */
    const changeDealer = (dealer) => {
      closeSheet();
      change([], { dealer });
    };
    openSheet(
      () => t("mend"),
      () => [
        Boolean(saved.dropped?.length) && button(t("drop.back"), bringBack),
        sheet && entryList(sheet.followed, names(), mend),
        segments(t("mend.dealer"), [...names().entries()], saved.dealer, changeDealer),
      ],
    );
  }

  /** @param {Sheet} now */
  function body({ followed, editor, detour }) {
    const { scene, need, next, deals, scores } = followed;
    const isDealOver = !detour && (need === "table" || need === null) && deals.length > 0;
    const isPlaying = scene && !detour && need !== "table" && need !== null && need !== "scores";
    const last = scene?.log.at(-1);
    const cards = editor?.cards?.() ?? (isPlaying && tableRow(scene.table));
    const step = JSON.stringify([next, detour]);
    return [
      isDealOver &&
        h(
          "section.panel.tally",
          {},
          countHeading(followed, sides(), deals.length - 1),
          countTable(deals[deals.length - 1], sides()),
          !need && h("div.row", {}, againButton(saved), gameActions(saved)),
        ),
      isPlaying && scoreboard(scene, names(), scores),
      detour &&
        h(
          "div.detour",
          {},
          h("h2", {}, "value" in detour ? t("mend.title", { entry: placeName(detour) }) : t("gap.title")),
          button(t("cancel"), cancel),
        ),
      cards &&
        h(
          "section.felt.lying",
          { "data-step": step },
          cards,
          !detour &&
            last &&
            !last.gap &&
            h("p.facts", {}, playedText(names()[last.player], { ...last, move: withoutSuits(last.move) })),
        ),
      isPlaying && [h("p.caption", { "aria-hidden": true }, t("out")), stillOut(scene), ...caveats(followed)],
      h(
        "section.entering",
        { "aria-busy": job.busy, "data-step": step },
        job.failure(),
        scene && next && !editor?.isPicking?.() && advice?.render(seatNamer(names(), scene), entering(next)),
        editor?.controls(),
      ),
    ];
  }

  function render() {
    const now = sheet;
    if (!now) return job.failure() ?? h("p.note", {}, t("wait"));
    const { need, over } = now.followed;
    const canChange = saved.deals.length > 0 || isJustDropped();
    const undo = () => job.busy || (isJustDropped() ? bringBack() : change(["undo"]));
    return [
      ...body(now),
      !now.detour &&
        toolbar([
          ["undo", t("undo"), canChange && carefully(over, undo)],
          ["mend", t("mend"), (canChange || Boolean(saved.dropped?.length)) && showEntries],
          [
            "missed",
            t(need === "table" ? "gap.join" : "gap.missed"),
            need && need !== "scores" && (() => startGap(now)),
          ],
          ["rules", t("rules"), () => showHowToPlay(saved.rules)],
        ]),
    ];
  }

  function sync() {
    const stored = loadGame(saved.id);
    if (stored?.kind !== "advise" || JSON.stringify(stored) === JSON.stringify(saved)) return;
    [saved, sheet] = [stored, null];
    cancel();
  }

  job.run(resume).then(() => joins && sheet && !saved.deals.length && startGap(sheet));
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
      advice?.job.cancel();
    },
  };
}
