// Saved games and settings. Each game has a key of its own, so that tabs with different games never clash.

/**
 * @typedef {object} Common
 * @property {string} id
 * @property {number} revision Grows with each save, which shows a tab that another has moved on.
 * @property {number} updated
 * @property {HouseRules} rules
 * @property {string[]} names Empty where the page names the player.
 * @property {number[]} scores
 * @property {boolean} over
 * @property {number[]} [winners] The players who won the match.
 * @property {Record<string, string>} [notes] Those of the record that it was opened from.
 */
/** @typedef {Common & {kind: "play", game: Game | null, level: Level, counting: boolean}} Played */
/** @typedef {{deals: FollowedDeal[], dealer: number, revision: number}} Dropped A match before the drop that made that revision. */
/** @typedef {Common & {kind: "advise", dealer: number, start: number[], deals: FollowedDeal[], dropped?: Dropped[]}} Advised */
/** @typedef {Common & {kind: "record", record: string}} Recorded */
/** @typedef {Played | Advised | Recorded} Saved */

const GAME = "tablic.1.game.";
const SETTINGS = "tablic.1.settings";

/** What the browser would not store, which lasts as long as the tab. @type {Map<string, string>} */
const unsaved = new Map();

export function hasUnsaved() {
  return unsaved.size > 0;
}

/** @param {string} key */
export function read(key = SETTINGS) {
  try {
    return JSON.parse(unsaved.get(key) ?? localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** @param {object} value @param {string} key */
export function write(value, key = SETTINGS) {
  unsaved.set(key, JSON.stringify(value));
  flush();
}

function flush() {
  for (const [key, text] of unsaved) {
    try {
      localStorage.setItem(key, text);
      unsaved.delete(key);
    } catch {
      // Full or refused. The shell says so, and the next write tries again.
    }
  }
}

/** The fields that every new game starts with. */
export function newEntry() {
  const id = Date.now().toString(36) + Math.random().toString(36).slice(2, 6);
  return { id, revision: 0, updated: 0, names: [], scores: [], over: false };
}

/** @param {string} id @returns {Saved | null} */
export function loadGame(id) {
  const saved = read(GAME + id);
  const isWhole = saved?.id === id && saved.rules && Array.isArray(saved.names) && Array.isArray(saved.scores);
  return isWhole ? saved : null;
}

/**
 * Saves a game, unless another tab has saved or deleted it since it was loaded. Returns whichever is now the saved one.
 * @template {Saved} T @param {T} game @returns {T}
 */
export function saveGame(game) {
  const stored = loadGame(game.id);
  if (stored && stored.revision > game.revision) return /** @type {T} */ (stored);
  if (!stored && game.revision > 0) return game;
  const next = { ...game, revision: game.revision + 1, updated: Date.now() };
  write(next, GAME + game.id);
  return next;
}

/** @param {string} id */
export function deleteGame(id) {
  unsaved.delete(GAME + id);
  if (storedKeys().includes(GAME + id)) localStorage.removeItem(GAME + id);
  flush();
}

/** Gives up this tab's unsaved copy of what another tab has deleted. @param {StorageEvent} event */
export function forgetDeleted({ key, newValue }) {
  if (key && newValue === null) unsaved.delete(key);
}

/** The latest first. */
export function savedGames() {
  return [...new Set([...unsaved.keys(), ...storedKeys()])]
    .flatMap((key) => (key.startsWith(GAME) && loadGame(key.slice(GAME.length))) || [])
    .sort((a, b) => b.updated - a.updated);
}

function storedKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}
