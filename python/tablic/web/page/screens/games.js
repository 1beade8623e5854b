import { h } from "../app/dom.js";
import { Job } from "../app/job.js";
import { exportGame, importGames } from "../app/records.js";
import { closeSheet, notify, openSheet } from "../app/shell.js";
import { deleteGame, savedGames } from "../app/store.js";
import { button, mainButton } from "../parts/controls.js";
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

/** What any game offers in its menu. @param {Saved} game */
export function gameActions(game) {
  return [
    h("a.button", { href: `#/review/${game.id}` }, t("review")),
    button(t("games.export"), () => exportGame(game)),
  ];
}

/** @returns {import("../app/shell.js").Page} */
export function gamesScreen() {
  const job = new Job();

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
        faults.slice(0, 5).map((fault) => h("p.detail", { lang: "en" }, fault)),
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
    return h(
      "li.panel",
      { "data-key": game.id },
      h("h2", {}, gameSummary(game)),
      h("p.note", {}, when, " · ", t(game.over ? "games.finished" : "games.unfinished")),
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
      h("ul.games", {}, games.map(item)),
    ];
  }
  return { name: "form", title: () => t("games"), render, close: () => job.cancel() };
}
