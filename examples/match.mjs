// Plays a whole match through `tablic engine`, and knows no rule of the game.
//
//     node examples/match.mjs [COMMAND ...]      (by default: tablic engine)

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const [program, ...words] = process.argv.length > 2 ? process.argv.slice(2) : ["tablic", "engine"];
const engine = spawn(program, words, { stdio: ["pipe", "pipe", "inherit"] });
engine.on("error", (error) => {
  console.error(`cannot start the engine: ${error.message}`);
  process.exit(1);
});
const replies = createInterface({ input: engine.stdout })[Symbol.asyncIterator]();

async function ask(request) {
  engine.stdin.write(JSON.stringify(request) + "\n");
  const line = await replies.next();
  if (line.done) throw new Error("the engine has stopped");
  const reply = JSON.parse(line.value);
  if (reply.error) throw new Error(reply.error);
  return reply;
}

// A player is handed only a view, so none can see another's cards.
const players = [
  async function richest(position) {
    const { details } = await ask({ command: "moves", position, distinct: true, details: true, limit: 1000 });
    return details.reduce((best, other) => (other.points > best.points ? other : best)).move;
  },
  async function expert(position) {
    return (await ask({ position, level: "expert", seed: 0 })).best;
  },
];

// Leave the seed out to shuffle afresh.
let state = await ask({ command: "start", rules: "tablic", seed: 7 });
while (!state.over) {
  const { game, turn: player } = state;
  const { position } = await ask({ command: "view", game, player });
  const move = await players[player](position);
  state = await ask({ command: "play", game, player, move });
  console.log(`${players[player].name} plays ${state.played.move} for ${state.played.points}`);
}

const { deals } = await ask({ command: "score", game: state.game });
deals.forEach((deal, number) => console.log(`deal ${number + 1}: ${deal.points.join("-")}`));
console.log(`${players[state.winner].name} wins, ${state.scores.join("-")}`);
engine.stdin.end();
