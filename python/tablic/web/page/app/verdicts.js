// The engine's verdicts on moves. They last as long as the tab, so that a reload keeps them and they take no game's room.

import { ask, lacksWeights } from "./engine.js";
import { searchLimits } from "./settings.js";

/** @param {Position} position @param {Move} move @returns {Promise<Verdict>} */
export async function judge(position, move) {
  const request = { position, move, ...searchLimits() };
  const key = `tablic.2.verdict.${JSON.stringify(request)}`;
  const kept = attempt(() => JSON.parse(sessionStorage.getItem(key) ?? "null"));
  if (kept) return kept;
  const verdict = await ask("judge", request);
  if (!lacksWeights) attempt(() => sessionStorage.setItem(key, JSON.stringify(verdict)));
  return verdict;
}

/** Storage that is full or refused costs only a second judging. @template T @param {() => T} use */
function attempt(use) {
  try {
    return use();
  } catch {
    return null;
  }
}
