// Plays a whole match in Node, and knows no rule of the game. With the package installed (docs/javascript.md):
//
//     node match.mjs

import { load } from "tablic";

const tablic = await load();

/** @type {{ name: string, total: number, options: import("tablic").SearchOptions }[]} */
let players = [
  { name: "casual", total: 0, options: { level: "casual" } },
  { name: "engine", total: 0, options: { effort: 500, seed: 0 } },
];

// Leave the seed out to shuffle afresh.
for (let seed = 1; ; seed++) {
  const game = await tablic.deal({ rules: "tablic", seed, matchScores: players.map((player) => player.total) });
  while (game.turn !== null) game.play(tablic.bestMove(game, players[game.turn].options).move);

  for (const [side, total] of game.matchScores?.entries() ?? []) players[side].total = total;
  console.log(players.map(({ name, total }) => `${name} ${total}`).join(", "));
  if (game.winner !== null) {
    console.log(`${players[game.winner].name} wins`);
    break;
  }
  players = [...players.slice(1), players[0]]; // the deal goes round
}
