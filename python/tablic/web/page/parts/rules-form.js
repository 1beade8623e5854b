import { h } from "../app/dom.js";
import { ask, EngineError } from "../app/engine.js";
import { Job } from "../app/job.js";
import { failureText } from "../text/phrases.js";
import { t } from "../text/translate.js";
import { inputField, segments, selectField } from "./controls.js";

/** Chooses a preset, the players and house rules, from what the engine offers. */
export class RulesForm {
  /** Of the last rules that made sense. @type {RulesReply | null} */
  info = null;
  /** @type {EngineError | null} */
  error = null;
  job = new Job();

  /** @param {HouseRules} rules @param {() => void} accepted Called whenever the rules turn out to make sense. */
  constructor(rules, accepted = () => {}) {
    this.rules = rules;
    this.accepted = accepted;
    this.#change(rules);
  }

  get isSound() {
    return Boolean(this.info) && !this.error && !this.job.busy;
  }

  /** @param {HouseRules} rules */
  #change(rules) {
    this.rules = rules;
    this.job.run(async (wait) => {
      try {
        this.info = await wait(ask("rules", rules));
        this.error = null;
        this.accepted();
      } catch (error) {
        if (!(error instanceof EngineError) || ["offline", "busy"].includes(error.failure.kind)) throw error;
        this.error = error;
        this.info ??= await wait(ask("rules", {}));
      }
    });
  }

  render() {
    const { info, rules } = this;
    if (!info) return h("p.note", {}, t("wait"));
    const { players, ...others } = info.choices;
    const count = Number(rules.players ?? info.rules.players);
    const fields = /** @type {(keyof Rules)[]} */ (Object.keys(others));
    return h(
      "div.rules",
      {},
      selectField(
        t("rule.preset"),
        info.presets.map((preset) => [preset, t(`preset.${preset}`)]),
        rules.rules,
        (preset) => this.#change({ rules: preset, players: count }),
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
        h("summary", {}, t("rule.house")),
        fields.map((field) => this.#field(field, info)),
      ),
      this.error && h("div.notice", { role: "alert" }, h("div", {}, failureText(this.error))),
    );
  }

  /** @param {keyof Rules} field @param {RulesReply} info */
  #field(field, info) {
    const [label, choices, value] = [t(`rule.${field}`), info.choices[field], this.rules[field] ?? info.rules[field]];
    const change = (/** @type {RuleValue} */ chosen) => this.#change({ ...this.rules, [field]: chosen });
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
