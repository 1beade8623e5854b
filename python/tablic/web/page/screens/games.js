import { h } from "../app/dom.js";
import { Job } from "../app/job.js";
import { storageWarning } from "../app/persistence.js";
import { importGames, standingOf } from "../app/records.js";
import { closeSheet, notify, openSheet } from "../app/shell.js";
import { deleteGame, savedGames } from "../app/store.js";
import { button, mainButton } from "../parts/controls.js";
import { againButton, gameActions } from "../parts/finish.js";
import { failureText, playerNames } from "../text/phrases.js";
import { language, listed, t } from "../text/translate.js";

/** @typedef {import("../app/store.js").Saved} Saved */

/** In base64, no more fits one request of the protocol. */
const MAX_KILOBYTES = 49;

/** @param {Saved} game */
export function gameSummary(game) {
  const who =
    game.kind === "play" ? t(`level.${game.level}`) : game.kind === "advise" ? t("games.advised") : listed(game.names);
  return [t(`preset.${/** @type {Preset} */ (game.rules.rules)}`), who, game.scores.join(" : ")]
    .filter(Boolean)
    .join(" · ");
}

/** @returns {import("../app/shell.js").Page} */
export function gamesScreen() {
  const [job, counting] = [new Job(), new Job({ inPlace: true })];
  /** Of the finished games that were saved without them. @type {Record<string, number[]>} */
  const winners = {};
  counting.run(async (wait) => {
    for (const game of savedGames())
      if (game.over && !game.winners) winners[game.id] = (await wait(standingOf(game))).winners;
  });

  /** @param {Saved} game */
  function outcome(game) {
    const won = game.winners ?? winners[game.id];
    if (!game.over || !won?.length) return t(game.over ? "games.finished" : "games.unfinished");
    const names = playerNames(game.names, Number(game.rules.players ?? 2));
    return h("b", {}, t("games.winner", { name: listed(won.map((player) => names[player])) }));
  }

  /** @param {Event} event */
  function open(event) {
    const input = /** @type {HTMLInputElement} */ (event.target);
    const [file] = input.files ?? [];
    input.value = "";
    if (!file) return;
    if (file.size > 1000 * MAX_KILOBYTES) return notify(() => t("games.too_big", { n: MAX_KILOBYTES }));
    job.run(async (wait) => {
      const { saved, faults } = await wait(importGames(file));
      if (saved.length === 1 && !faults.length) return location.assign(`#/review/${saved[0].id}`);
      notify(() => [
        h(
          "p",
          {},
          t("games.opened", { n: saved.length }),
          faults.length > 0 && ` ${t("games.faulty", { n: faults.length })}`,
        ),
        faults.slice(0, 5).map(failureText),
      ]);
    });
  }

  /** @param {Saved} game */
  function confirmDeleting(game) {
    const remove = () => {
      deleteGame(game.id);
      closeSheet();
    };
    openSheet(
      () => t("games.delete_it"),
      () => [
        h("p", {}, gameSummary(game)),
        h("div.row", {}, button(t("cancel"), closeSheet), mainButton(t("games.delete"), remove)),
      ],
    );
  }

  /** @param {Saved} game */
  function item(game) {
    const when = new Date(game.updated).toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });
    const result = game.kind === "record" ? `#/review/${game.id}?result` : `#/${game.kind}/${game.id}`;
    return h(
      "li.panel",
      { "data-key": game.id, "data-step": game.id },
      h("h2", {}, gameSummary(game)),
      h("p.note", {}, when, " · ", outcome(game)),
      game.over && h("div.row", {}, h("a.button", { href: result }, t("games.result")), againButton(game)),
      h(
        "div.row",
        {},
        game.kind !== "record" &&
          !game.over &&
          h("a.button.main", { href: `#/${game.kind}/${game.id}` }, t("games.resume")),
        gameActions(game),
        button(t("games.delete"), () => confirmDeleting(game)),
      ),
    );
  }

  function render() {
    const games = savedGames();
    return [
      h(
        "label.button.main",
        {},
        t(job.busy ? "wait" : "games.open"),
        h("input.unseen", { type: "file", onchange: open }),
      ),
      h("p.note", {}, t(games.length ? "games.about" : "games.none")),
      games.length > 0 && storageWarning(),
      h("ul.games", {}, games.map(item)),
    ];
  }
  function close() {
    job.cancel();
    counting.cancel();
  }
  return { name: "form", title: () => t("games"), render, close };
}
