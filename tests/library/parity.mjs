// Plays the deals of test_same_results.py, in Node, a page or a Worker.

const scored = ({ move, value, error, exact, winChance }) => [move, value, error, exact, winChance];

export async function playAll(tablic, cases) {
  const deals = [];
  for (const { rules, seed, matchScores, options } of cases) {
    const game = await tablic.deal({ rules, seed, matchScores });
    const turns = [];
    while (!game.isOver) {
      const { nodes, moves } = tablic.analyse(game, { ...options, seed: turns.length });
      const best = tablic.bestMove(game, { ...options, seed: turns.length });
      turns.push([scored(best), nodes, moves.map(scored)]);
      game.play(best.move);
    }
    deals.push([turns, game.scores, game.matchScores, game.winner]);
  }
  return deals;
}
