// Times a move in Node for library_costs.py, as library_costs.c does in C.

const [folder, ...numbers] = process.argv.slice(2);
const [deals, passes, depth, nodes] = numbers.map(Number);
const tablic = await (await import(`${folder}/node.js`)).load();

const games = [];
for (let seed = 0; seed < deals; seed++) {
  const game = await tablic.deal({ seed });
  while (!game.isOver) {
    games.push(game.copy());
    game.play(tablic.bestMove(game, { depth: 1, seed: 0 }).move);
  }
}
const options = { depth: depth || undefined, nodes: nodes || undefined, seed: 0 };
const times = Array.from({ length: passes }, () => {
  const start = performance.now();
  for (const game of games) tablic.bestMove(game, options);
  return performance.now() - start;
});
console.log(Math.min(...times) / 1000 / games.length);
