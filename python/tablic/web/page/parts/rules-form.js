import { h } from "../app/dom.js";
import { ask, isRefusal } from "../app/engine.js";
import { Job } from "../app/job.js";
import { failureText } from "../text/phrases.js";
import { t } from "../text/translate.js";
import { inputField, segments, selectField } from "./controls.js";

/** Chooses a preset, the players and house rules, from what the engine offers. */
export class RulesForm {
  /** Of the last rules that made sense. @type {RulesReply | null} */
  info = null;
  /** @type {import("../app/engine.js").EngineError | null} */
  error = null;
  job = new Job({ inPlace: true });

  /** @param {HouseRules} rules @param {() => void} accepted Called whenever the rules turn out to make sense. */
  constructor(rules, accepted = () => {}) {
    this.rules = rules;
    this.accepted = accepted;
    this.#change(rules);
  }

  get isSound() {
    return Boolean(this.info) && !this.error && !this.job.busy && !this.job.hasFailed;
  }

  /** @param {HouseRules} rules @param {keyof Rules} [field] The house rule that was set. */
  #change(rules, field) {
    this.rules = rules;
    this.job.run(async (wait) => {
      try {
        this.info = await wait(ask("rules", rules));
        // Set back to the game's own value it is no house rule, and must not follow into another game.
        if (field && !(field in this.info.overrides)) delete rules[field];
        this.error = null;
        this.accepted();
      } catch (error) {
        if (!isRefusal(error)) throw error;
        this.error = error;
        this.info ??= await wait(ask("rules", {}));
      }
    });
  }

  render() {
    const { info, rules } = this;
    if (!info) return this.job.failure() ?? h("p.note", {}, t("wait"));
    const { players, ...others } = info.choices;
    const count = Number(rules.players ?? info.rules.players);
    const fields = /** @type {(keyof Rules)[]} */ (Object.keys(others));
    const changed = fields.flatMap((field) => {
      const value = info.overrides[field];
      return value === undefined ? [] : `${t(`rule.${field}`)}: ${valueText(value)}`;
    });
    return h(
      "div.rules",
      {},
      selectField(
        t("rule.preset"),
        info.presets.map((preset) => [preset, t(`preset.${preset}`)]),
        rules.rules,
        (preset) => this.#change({ ...rules, rules: preset }),
      ),
      Array.isArray(players) &&
        segments(
          t("rule.players"),
          players.map((n) => [n, String(n)]),
          /** @type {RuleValue} */ (count),
          (n) => this.#change({ ...rules, players: n }),
        ),
      h(
        "details",
        {},
        h("summary", {}, t("rule.house"), changed.length > 0 && h("small.note", {}, changed.join("; "))),
        fields.map((field) => this.#field(field, info)),
      ),
      info.plain && h("p.note", {}, t("rule.plain")),
      this.job.failure(),
      this.error && h("div.notice", { role: "alert" }, h("div", {}, failureText(this.error))),
    );
  }

  /** @param {keyof Rules} field @param {RulesReply} info */
  #field(field, info) {
    const [label, choices] = [t(`rule.${field}`), info.choices[field]];
    const value = this.isSound ? info.rules[field] : (this.rules[field] ?? info.rules[field]);
    const change = (/** @type {RuleValue} */ chosen) => this.#change({ ...this.rules, [field]: chosen }, field);
    if (!Array.isArray(choices)) return inputField(label, "number", String(value), (text) => change(Number(text)));
    return selectField(
      label,
      choices.map((choice) => [choice, valueText(choice)]),
      value,
      change,
    );
  }
}

/** @param {RuleValue} value */
function valueText(value) {
  return typeof value === "number" ? String(value) : t(/** @type {"value.true"} */ (`value.${value}`));
}
