import { read, write } from "./store.js";

/** The values of each setting. The first is the default. */
export const OPTIONS = /** @type {const} */ ({
  language: ["auto", "en", "sr-Latn", "sr-Cyrl"],
  theme: ["auto", "light", "dark"],
  pace: ["normal", "slow", "fast", "instant"],
  effort: ["normal", "quick", "deep"],
});

/** @typedef {{[Name in keyof typeof OPTIONS]: (typeof OPTIONS)[Name][number]}} Preferences */
/** @typedef {Preferences & {rules: HouseRules, level: Level, name: string}} Settings The last three: of the last game. */

/** @type {Settings} */
export let settings = loaded();

function loaded() {
  const stored = { rules: { rules: "tablic" }, level: "club", name: "", ...read() };
  for (const [name, values] of Object.entries(OPTIONS))
    stored[name] = values.find((v) => v === stored[name]) ?? values[0];
  return stored;
}

export function reloadSettings() {
  settings = loaded();
}

/** @param {Partial<Settings>} changes */
export function changeSettings(changes) {
  settings = { ...settings, ...changes };
  write(settings);
}

/** How many milliseconds another player's move stays in view. */
export function moveTime() {
  return { slow: 2400, normal: 1300, fast: 600, instant: 0 }[settings.pace];
}

/** The search behind a hint, a piece of advice or a verdict. */
export function searchLimits() {
  return { nodes: { quick: 20_000, normal: 200_000, deep: 1_000_000 }[settings.effort], seed: 0 };
}
