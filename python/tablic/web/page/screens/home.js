import { h } from "../app/dom.js";
import { storageWarning } from "../app/persistence.js";
import { settings } from "../app/settings.js";
import { savedGames } from "../app/store.js";
import { cardFace } from "../cards/drawing.js";
import { button, icon, mainButton } from "../parts/controls.js";
import { startPlaying } from "../parts/finish.js";
import { showHowToPlay } from "../parts/how-to-play.js";
import { t } from "../text/translate.js";
import { gameSummary } from "./games.js";

/** @returns {import("../app/shell.js").Page} */
export function homeScreen() {
  /** @param {"advise" | "review" | "position"} use @param {string} href */
  const tile = (use, href) =>
    h(
      "a.tile",
      { href },
      icon(use),
      h("span", {}, h("strong", {}, t(`home.${use}`)), h("small", {}, t(`home.${use}.about`))),
    );

  function render() {
    const unfinished = savedGames().find((game) => game.kind !== "record" && !game.over);
    return [
      h(
        "section.felt.hero",
        {},
        h("div.fan", {}, ["2C", "QH", "KS", "10D", "JC"].map(cardFace)),
        h("p", {}, t("home.about")),
        mainButton(t(unfinished ? "home.new" : "home.play"), () => startPlaying(settings)),
        h(
          "div.row",
          {},
          h("a.button", { href: "#/new/play" }, t("home.other")),
          button(t("how.title"), () => showHowToPlay(settings.rules)),
        ),
      ),
      h(
        "nav.tiles",
        {},
        storageWarning(),
        unfinished &&
          h(
            "a.tile.resume",
            { href: `#/${unfinished.kind}/${unfinished.id}`, "data-key": "resume" },
            icon("forward"),
            h("span", {}, h("strong", {}, t("games.resume")), h("small", {}, gameSummary(unfinished))),
          ),
        tile("advise", "#/new/advise"),
        tile("review", "#/games"),
        tile("position", "#/position"),
      ),
    ];
  }
  return { name: "home", title: () => t("app"), render };
}
