import { h } from "../app/dom.js";
import { Job } from "../app/job.js";
import { follow } from "../app/records.js";
import { changeSettings, settings } from "../app/settings.js";
import { redraw } from "../app/shell.js";
import { newEntry, saveGame } from "../app/store.js";
import { button, inputField, mainButton, segments, selectField } from "../parts/controls.js";
import { startPlaying } from "../parts/finish.js";
import { showHowToPlay } from "../parts/how-to-play.js";
import { RulesForm } from "../parts/rules-form.js";
import { playerNames } from "../text/phrases.js";
import { t } from "../text/translate.js";

/** @param {"play" | "advise"} kind @returns {import("../app/shell.js").Page} */
export function newGameScreen(kind) {
  const form = new RulesForm(settings.rules);
  const job = new Job();
  let { level, name } = settings;
  let dealer = 1;
  /** @type {number[]} */
  const scores = [];

  function play() {
    changeSettings({ rules: form.rules, level, name: name.trim() });
    startPlaying(settings);
  }

  /** @param {RulesReply} info @param {string} query */
  function advise(info, query) {
    const start = Array.from({ length: info.sides }, (_, side) => scores[side] ?? 0);
    /** @type {import("../app/store.js").Advised} */
    const game = {
      ...newEntry(),
      kind: "advise",
      rules: form.rules,
      names: [name],
      dealer,
      start,
      scores: start,
      deals: [],
    };
    job.run(async (wait) => {
      await wait(follow(game));
      changeSettings({ rules: form.rules });
      location.assign(`#/advise/${saveGame(game).id}${query}`);
    });
  }

  /** @param {RulesReply} info */
  function playFields(info) {
    return [
      selectField(
        t("level"),
        info.levels.map((value) => [value, t(`level.${value}`)]),
        level,
        (value) => {
          level = value;
        },
      ),
      inputField(t("new.name"), "text", name, (text) => {
        name = text;
      }),
      mainButton(t("new.deal"), form.isSound && play),
    ];
  }

  /** @param {RulesReply} info */
  function adviseFields(info) {
    const names = playerNames([name], info.rules.players);
    dealer = Math.min(dealer, names.length - 1);
    const totals = names.slice(0, info.sides).map((player, side) =>
      inputField(player, "number", scores[side] ?? 0, (text) => {
        scores[side] = Number(text);
      }),
    );
    return [
      segments(
        t("new.dealer"),
        names.map((player, number) => [number, player]),
        dealer,
        (number) => {
          dealer = number;
          redraw();
        },
      ),
      h("details", {}, h("summary", {}, t("new.scores")), totals),
      mainButton(t("new.start"), form.isSound && (() => advise(info, ""))),
      button(t("new.join"), form.isSound && (() => advise(info, "?join"))),
    ];
  }

  return {
    name: "form",
    title: () => t(kind === "play" ? "home.new" : "home.advise"),
    render: () => [
      form.render(),
      form.info && (kind === "play" ? playFields : adviseFields)(form.info),
      form.info && button(t("how.title"), form.isSound && (() => showHowToPlay(form.rules)), { class: "plain" }),
    ],
    close: () => job.cancel(),
  };
}
