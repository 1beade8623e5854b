// What a game offers beside its board, and once it is finished.

import { h } from "../app/dom.js";
import { exportGame } from "../app/records.js";
import { changeSettings, settings } from "../app/settings.js";
import { closeSheet, openSheet } from "../app/shell.js";
import { newEntry, saveGame } from "../app/store.js";
import { t } from "../text/translate.js";
import { button, mainButton } from "./controls.js";

/** @typedef {import("../app/store.js").Saved} Saved */

/** The game is dealt on its own screen, so that this never waits for the engine. @param {{rules: HouseRules, level: Level, name: string}} setup */
export function startPlaying({ rules, level, name }, names = [name]) {
  const { id } = saveGame({ ...newEntry(), kind: "play", rules, level, names, game: null, counting: false });
  location.assign(`#/play/${id}`);
}

/** What any game offers in its menu. @param {Saved} game */
export function gameActions({ id }) {
  return [h("a.button", { href: `#/review/${id}` }, t("review")), button(t("games.export"), () => exportGame(id))];
}

/** A new game with the settings of this one. At a real table the form still has to ask who deals. @param {Saved} game */
export function againButton(game) {
  return mainButton(t("games.again"), () => {
    if (game.kind === "play") return startPlaying({ ...game, name: "" }, game.names);
    if (game.kind === "record") return startPlaying({ ...settings, rules: game.rules });
    changeSettings({ rules: game.rules });
    location.assign("#/new/advise");
  });
}

/** An undo that asks first if it would reopen a finished match. @param {boolean} isOver @param {() => unknown} undo */
export function carefully(isOver, undo) {
  const reopen = () => {
    closeSheet();
    undo();
  };
  const ask = () => [
    h("p", {}, t("reopen.about")),
    h("div.row", {}, button(t("reopen.do"), reopen), mainButton(t("reopen.keep"), closeSheet)),
  ];
  return isOver ? () => openSheet(() => t("reopen.title"), ask) : undo;
}
