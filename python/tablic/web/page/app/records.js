// Saved games as the records that the command line reads and writes.

import { playerNames } from "../text/phrases.js";
import { ask, EngineError } from "./engine.js";
import { Job } from "./job.js";
import { settings } from "./settings.js";
import { loadGame, newEntry, saveGame } from "./store.js";

/** @typedef {import("./store.js").Saved} Saved */

/** @param {import("./store.js").Advised} saved @param {{changes?: Change[], names?: string[]}} keys */
export function follow({ rules, dealer, start, deals, notes }, keys = {}) {
  return ask("follow", { ...rules, dealer, scores: start, deals, notes, ...keys });
}

/** @param {Saved} saved */
export async function recordOf(saved) {
  if (saved.kind === "record") return saved.record;
  const names = playerNames(saved.names, (await ask("rules", saved.rules)).rules.players);
  if (saved.kind === "advise") return (await follow(saved, { names })).record;
  const game = saved.game ?? (await ask("start", saved.rules)).game;
  return (await ask("record", { game, names, level: saved.level, notes: saved.notes })).record;
}

/** @param {Saved} saved @returns {Promise<Standing>} */
export function standingOf(saved) {
  if (saved.kind === "record") return ask("replay", { record: saved.record, deal: 0, player: 0 });
  return saved.kind === "advise" ? follow(saved) : ask("score", { game: saved.game });
}

/** Exports the game as it is saved now, whichever tab saved it. @param {string} id */
export function exportGame(id) {
  new Job().run(async (wait) => {
    const saved = loadGame(id);
    if (!saved) return;
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([await wait(recordOf(saved))], { type: "application/octet-stream" }));
    link.download = `${saved.kind}-${new Date(saved.updated).toISOString().slice(0, 10)}-${saved.id.slice(-4)}.tablic`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  });
}

/** Saves each game of a file, and returns those and the faults of the others. @param {File} file */
export async function importGames(file) {
  // The engine gets the bytes, since it knows the encodings that a record may have.
  const bytes = new Uint8Array(await file.arrayBuffer());
  const { games } = await ask("open", { data: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) });
  return {
    saved: games.flatMap((game) => (game.error === undefined ? saveGame(entryFor(game)) : [])),
    faults: games.flatMap((game) => (game.error === undefined ? [] : new EngineError({ ...game, kind: "format" }))),
  };
}

/** @param {OpenedGame} opened @returns {Saved} */
function entryFor({ record, names, notes, rules, over, scores, winners, play, advise }) {
  const entry = { ...newEntry(), names, notes, rules, over, scores, winners };
  if (play) return { ...entry, kind: "play", game: play.game, level: play.level ?? settings.level, counting: false };
  if (advise) return { ...entry, kind: "advise", dealer: advise.dealer, start: advise.scores, deals: advise.deals };
  return { ...entry, kind: "record", record };
}
