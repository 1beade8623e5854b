// Saved games as the records that the command line reads and writes.

import { playerNames } from "../text/phrases.js";
import { ask } from "./engine.js";
import { Job } from "./job.js";
import { settings } from "./settings.js";
import { newEntry, saveGame } from "./store.js";

/** @typedef {import("./store.js").Saved} Saved */

/** @param {import("./store.js").Advised} saved @param {FollowedDeal[]} deals @param {string[]} [names] */
export function follow({ rules, dealer, start }, deals, names) {
  return ask("follow", { ...rules, dealer, scores: start, deals, names });
}

/** @param {Saved} saved */
export async function recordOf(saved) {
  if (saved.kind === "record") return saved.record;
  const names = playerNames(saved.names, (await ask("rules", saved.rules)).rules.players);
  if (saved.kind === "advise") return (await follow(saved, saved.deals, names)).record;
  const game = saved.game ?? (await ask("start", saved.rules)).game;
  return (await ask("record", { game, names, level: saved.level })).record;
}

/** @param {Saved} saved */
export function exportGame(saved) {
  new Job().run(async (wait) => {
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
    faults: games.flatMap((game) => game.error ?? []),
  };
}

/** @param {OpenedGame} opened @returns {Saved} */
function entryFor({ record, names, rules, over, scores, play, advise }) {
  const entry = { ...newEntry(), names, rules, over, scores };
  if (play) return { ...entry, kind: "play", game: play.game, level: play.level ?? settings.level, counting: false };
  if (advise) return { ...entry, kind: "advise", dealer: advise.dealer, start: advise.scores, deals: advise.deals };
  return { ...entry, kind: "record", record };
}
