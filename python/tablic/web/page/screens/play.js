// A match against the engine. The visitor is player 0.

import { h } from "../app/dom.js";
import { ask, EngineError } from "../app/engine.js";
import { Job, pause } from "../app/job.js";
import { moveTime } from "../app/settings.js";
import { announce, closeSheet, openSheet } from "../app/shell.js";
import { loadGame, saveGame } from "../app/store.js";
import { cardsIn } from "../cards/notation.js";
import { cardRow } from "../cards/rows.js";
import { analyse, valueList, whyList } from "../parts/advice.js";
import { dealFacts, movePicture, otherPlayers, scoreboard, stillOut, tableRow, tableWithMove } from "../parts/board.js";
import { button, mainButton, prompt, toolbar } from "../parts/controls.js";
import { allCounts, countHeading, countTable } from "../parts/count.js";
import { againButton, carefully, gameActions } from "../parts/finish.js";
import { showHowToPlay } from "../parts/how-to-play.js";
import { MovePicker } from "../parts/move-picker.js";
import { cardName, cardText, moveText, playedText, playerNames, sideNames, sumText } from "../text/phrases.js";
import { t } from "../text/translate.js";
import { seatNamer } from "../text/why.js";

/** @typedef {import("../app/job.js").Wait} Wait */

/** @param {import("../app/store.js").Played} saved @returns {import("../app/shell.js").Page} */
export function playScreen(saved) {
  const [job, hinting] = [new Job(), new Job({ inPlace: true })];
  /** @type {View | null} */
  let view = null;
  /** The game that `view` shows, which is not the saved one if the engine was lost in between. @type {Game | null} */
  let viewed = null;
  /** There is one only while the visitor is to move. @type {MovePicker | null} */
  let picker = null;
  /** The move that is being shown on the table as it was before. @type {{player: number, move: Move} | null} */
  let shown = null;
  /** The last turn of each player, which outlasts the deal. @type {(Details & {player: number})[]} */
  let recent = [];

  const names = () => playerNames(saved.names, view?.scene.sides.length ?? 2);

  /** Plays the others' moves until the visitor is needed. @param {(wait: Wait) => Promise<void>} [first] */
  function advance(first) {
    hinting.cancel();
    job.run(async (wait) => {
      const picking = picker;
      picker = shown = null;
      await first?.(wait).catch((error) => {
        if (error instanceof EngineError && viewed === saved.game) picker = picking;
        throw error;
      });
      if (!saved.game) {
        const { game, scores } = await wait(ask("start", saved.rules));
        saved = saveGame({ ...saved, game, scores });
      }
      for (;;) {
        const now = await wait(ask("view", { game: saved.game, player: 0, scene: true }));
        const isWaiting = saved.counting || now.turn === null;
        picker = !isWaiting && now.turn === 0 ? await wait(MovePicker.open(now.position, now.scene.table)) : null;
        [view, viewed, shown] = [now, saved.game, null];
        if (now.scene.log.length) recent = now.scene.log.flatMap((move) => (move.gap ? [] : move));
        if (saved.scores.join() !== now.scores.join() || saved.over !== now.over) {
          saved = saveGame({ ...saved, scores: now.scores, over: now.over, winners: now.winners });
        }
        if (isWaiting) return announce(t("play.counted", { scores: now.scores.join(" : ") }));
        if (picker) return announce(t("play.yours"));
        await moveFor(now, wait);
      }
    });
  }

  /** @param {View} now @param {Wait} wait */
  async function moveFor(now, wait) {
    const { game, level } = saved;
    const { position } = await wait(ask("view", { game, player: now.turn }));
    // With the same seed a move that was taken back gets the same answer.
    const seed = Number(game?.seed.slice(-9)) + Number(game?.moves.length);
    const [{ best }] = await wait(Promise.all([ask("best", { position, level, seed }), pause(moveTime() / 4)]));
    await play(now, best, moveTime(), wait);
  }

  /** @param {View} now @param {Move} move @param {number} time How long it is shown. @param {Wait} wait */
  async function play(now, move, time, wait) {
    const [player, before] = [now.turn ?? 0, saved];
    shown = { player, move };
    const seen = pause(time);
    const { game, played, deal } = await wait(ask("play", { game: before.game, player, move })).catch((error) => {
      if (error instanceof EngineError) shown = null;
      throw error;
    });
    saved = saveGame({ ...before, game, counting: deal > now.deal });
    recent.push({ ...played, player });
    announce(playedText(names()[player], played, cardName));
    await wait(seen);
  }

  /** @param {Move} move */
  function playOwn(move) {
    const [now, before] = [view, saved];
    closeSheet();
    // After a lost connection the whole job runs again, and must not play the move twice.
    if (now && picker) advance(async (wait) => (saved === before ? play(now, move, moveTime() / 2, wait) : undefined));
  }

  /** @param {Partial<import("../app/store.js").Played>} changes */
  function goOn(changes) {
    saved = saveGame({ ...saved, ...changes });
    recent = [];
    advance();
  }

  function undo() {
    const before = saved;
    advance(async (wait) => {
      const { game } = before;
      const { undo: kept } = await wait(ask("view", { game, player: 0, scene: true }));
      if (!game || kept === null) return;
      saved = saveGame({ ...before, game: { ...game, moves: game.moves.slice(0, kept) }, counting: false });
      recent = [];
      announce(t("play.undone"));
    });
  }

  /** @param {View} now */
  function showHint({ position, scene }) {
    /** @type {Analysis | null} */
    let hint = null;
    openSheet(
      () => t("hint"),
      () => {
        const best = hint?.best;
        if (!hint || !best) return hinting.failure() ?? h("p", {}, t("thinking"));
        return [
          movePicture(best),
          h("h3", {}, moveText(best)),
          whyList(hint, seatNamer(names(), scene)),
          mainButton(t("hint.play"), () => playOwn(best)),
          valueList(hint),
        ];
      },
    );
    hinting.run(async (wait) => {
      hint = await wait(analyse(position));
      announce(moveText(hint.best, cardName));
    });
  }

  function lastMoves() {
    const moves = recent.slice(-names().length).reverse();
    return moves.map((move) =>
      h("section", {}, h("h3", {}, playedText(names()[move.player], move)), movePicture(move.move)),
    );
  }

  /** @param {MovePicker} picking */
  function actions({ card, taken, choice, cards }) {
    if (!card) return null;
    if (taken.length) {
      const move = choice?.move?.move;
      return mainButton(t("play.take"), move ? () => playOwn(move) : null);
    }
    const [richest] = cards[card].captures;
    const lay = () => playOwn(card);
    return [
      cards[card].may_lay && (richest ? button : mainButton)(t("play.lay", { card: cardText(card) }), lay),
      richest &&
        mainButton(t("play.take_these", { cards: sumText(cardsIn(richest.move).slice(1)) }), () =>
          playOwn(richest.move),
        ),
    ];
  }

  /** @param {View} now */
  function message({ turn }) {
    const last = recent.at(-1);
    if (shown) return `${names()[shown.player]}: ${moveText(shown.move)}`;
    if (job.hasFailed && !picker) return "";
    if (!picker) return turn ? t("play.waiting", { name: names()[turn] }) : t("wait");
    if (picker.card || picker.refusal || !last) return picker.prompt();
    return [h("span.last", {}, playedText(names()[last.player], last)), picker.prompt()];
  }

  /** @param {View} now */
  function board(now) {
    const picking = picker;
    const playing = shown && cardsIn(shown.move)[0];
    const held = now.scene.hand_sizes.map((size, player) => size - Number(player === shown?.player));
    const hand = now.scene.hand.filter((card) => card !== playing);
    return h(
      "section.felt.board",
      {},
      otherPlayers({ ...now.scene, hand_sizes: held }, names(), 0),
      shown
        ? tableWithMove(now.scene.table, shown.move)
        : tableRow(now.scene.table, (card, place) => picking?.tableLook(card, place) ?? { glides: true }),
      prompt(message(now), Boolean(picking?.refusal)),
      h("div.row.actions", {}, picking ? actions(picking) : job.failure()),
      cardRow(picking ? "hand" : "hand resting", t("hand"), hand, (card, place) => ({
        chosen: place === picking?.place,
        glides: true,
        tap: () => picking?.pick(card, place),
      })),
      dealFacts(now.scene, names()),
    );
  }

  /** @param {View} now */
  function count(now) {
    const number = now.over ? now.deal : now.deal - 1;
    const sides = sideNames(names(), now.scene.sides);
    return h(
      "section.panel.tally",
      {},
      countHeading(now, sides, number),
      countTable(now.deals[number], sides),
      now.over ? againButton(saved) : mainButton(t("play.next"), () => goOn({ counting: false })),
      h("div.row", {}, now.over && h("a.button", { href: "#/new/play" }, t("home.new")), gameActions(saved)),
    );
  }

  function render() {
    const now = view;
    if (job.hasFailed && (!now || viewed !== saved.game)) return job.failure();
    if (!now) return h("section.felt.board", {}, prompt(t("play.dealing")));
    // The count waits until the deal's last move has been shown.
    const isCounting = now.over || (saved.counting && !shown && now.deal > 0);
    return [
      !isCounting && scoreboard(now.scene, names(), now.scores),
      isCounting ? count(now) : board(now),
      toolbar([
        ["hint", t("hint"), picker && (() => showHint(now))],
        ["undo", t("undo"), now.undo !== null && carefully(now.over || saved.over, undo)],
        ["last", t("last"), recent.length > 0 && (() => openSheet(() => t("last.title"), lastMoves))],
        [
          "out",
          t("out"),
          !isCounting &&
            (() =>
              openSheet(
                () => t("out.title"),
                () => view && [stillOut(view.scene), h("p.note", {}, t("out.note", { n: view.scene.stock }))],
              )),
        ],
        ["rules", t("rules"), () => showHowToPlay(saved.rules)],
      ]),
    ];
  }

  function showCounts() {
    openSheet(
      () => t("count.all"),
      () => view && allCounts(view, sideNames(names(), view.scene.sides)),
    );
  }

  function sync() {
    const stored = loadGame(saved.id);
    if (stored?.kind !== "play" || JSON.stringify(stored) === JSON.stringify(saved)) return;
    saved = stored;
    closeSheet();
    advance();
  }

  advance();
  return {
    name: "play",
    title: () => (view ? t("deal", { n: view.deal + (saved.counting && !shown ? 0 : 1) }) : t("home.play")),
    render,
    menu: () =>
      h(
        "div.row",
        {},
        h("a.button", { href: "#/new/play" }, t("home.new")),
        button(t("count.all"), showCounts),
        gameActions(saved),
      ),
    sync,
    close() {
      job.cancel();
      hinting.cancel();
    },
  };
}
