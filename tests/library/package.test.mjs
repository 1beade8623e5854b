// The installed npm package in Node. test_npm_package.py runs it.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { load, TablicError } from "tablic";

const tablic = await load();
const refused = (message) => (error) => error instanceof TablicError && message.test(error.message);
const facts = (game) => [game.turn, game.table, game.scores, game.hand(0), game.hand(1)];

test("weights are fetched when first needed, once, and again after a failure", async () => {
  const asked = [];
  const answers = [() => Promise.reject(new Error("offline")), async () => Buffer.from("<html>Not found</html>")];
  const read = (name, url) => (asked.push(name) > 1 && answers.shift()?.()) || readFile(url);
  const own = await load({ read });
  assert.deepEqual(asked, ["tablic.wasm"]);
  await assert.rejects(own.deal({ players: 3 }), refused(/cannot load tablic-3.weights: offline/));
  await assert.rejects(own.deal({ players: 3 }), refused(/cannot load tablic-3.weights/));
  const games = await Promise.all([own.deal({ players: 3 }), own.deal({ players: 3, target: 51 }), own.deal()]);
  await own.deal({ players: 3, mustCapture: true });
  await own.deal({ mostCards: 50 });
  assert.deepEqual(asked.slice(3), ["tablic-3.weights", "tablic-2.weights"]);
  assert.ok(games.every((game) => !own.bestMove(game, { depth: 1 }).plain));
});

test("a module that cannot be read is an error", () =>
  assert.rejects(load({ read: async () => new Uint8Array(9) }), refused(/cannot load tablic.wasm/)));

test("forgotten games and rules leave nothing in the module, even in a loop that never yields", async (context) => {
  const instantiate = context.mock.method(WebAssembly, "instantiate");
  const own = await load();
  const { memory } = (await instantiate.mock.calls[0].result).instance.exports;
  const first = await own.deal({ seed: 1 });
  const work = async (from) => {
    for (let target = from; target < from + 100; target++) own.analyse(await own.deal({ target }), { nodes: 50 });
    for (let count = 0; count < 30000; count++) first.copy().legalMoves();
  };
  await work(1);
  const size = memory.buffer.byteLength;
  await work(1000);
  assert.equal(memory.buffer.byteLength, size);
  assert.deepEqual(facts(first), facts(await tablic.deal({ seed: 1n })));
});

test("a followed game is searched as the dealt one", async () => {
  const dealt = await tablic.deal({ seed: 3 });
  const followed = await tablic.follow({ seat: 1, table: dealt.table.join(" ") });
  assert.throws(() => followed.legalMoves(), refused(/hand is not known/));
  while (!dealt.isOver) {
    if (followed.needsHand) followed.receive(dealt.hand(1));
    const best = tablic.bestMove(dealt, { nodes: 300, seed: 0 });
    if (dealt.turn === 1) assert.deepEqual(tablic.bestMove(followed, { nodes: 300, seed: 0 }), best);
    dealt.play(best.move);
    followed.play(best.move);
    assert.deepEqual(followed.hand(0), []);
  }
  assert.deepEqual(followed.scores, dealt.scores);
  for (const game of [dealt, followed, dealt, followed]) game.undo();
  assert.deepEqual(tablic.solve(followed, { everyMove: true }), tablic.solve(dealt, { everyMove: true }));
});

test("a position lists and checks moves, and says what it does not know", async () => {
  const game = await tablic.position({ hand: "9d 4C", table: ["AH", "8S"] });
  assert.deepEqual(game.legalMoves(), ["4C", "9D", "9D:AH+8S"]);
  assert.deepEqual(game.check("9D:8S+AH"), { legal: true });
  assert.deepEqual(game.check("4C:8S"), { legal: false, reason: "that card cannot take those cards" });
  assert.deepEqual([game.turn, game.scores, game.matchScores, game.winner], [null, null, null, null]);
  assert.equal(tablic.bestMove(game, { level: "casual" }).move, "9D:AH+8S");
  assert.throws(() => game.play("4C"), refused(/cannot be played on/));
  const told = { played: "KS KD", captured: [0, 2], points: [0, 2], seat: 1, lastCapture: 1, known: { 0: "2C" } };
  const known = await tablic.position({ hand: "9D 4C 5C 6C 7C", table: "AH 8S 2D 3D 4D", ...told });
  assert.deepEqual([known.turn, known.scores, known.hand(0)], [1, [0, 2], ["2C"]]);
});

test("a deck is dealt in its order", async () => {
  const deck = "A 2 3 4 5 6 7 8 9 10 J Q K".split(" ").flatMap((rank) => [..."CDHS"].map((suit) => rank + suit));
  const game = await tablic.deal({ deck });
  assert.deepEqual([game.table, game.hand(0)], [deck.slice(0, 4), deck.slice(4, 10)]);
});

test("without a seed each deal is another", async () => {
  assert.notDeepEqual(facts(await tablic.deal()), facts(await tablic.deal()));
});

test("bad input names its cause and changes nothing", async () => {
  const game = await tablic.deal({ seed: 1 });
  const before = facts(game);
  for (const [call, message] of [
    [() => tablic.deal({ rules: "poker" }), /poker: rules start with a preset/],
    [() => tablic.deal({ plyers: 4 }), /plyers=4: there is no such rule/],
    [() => tablic.deal({ players: "2 target=5" }), /players must be/],
    [() => tablic.deal({ seed: -1 }), /seed must be/],
    [() => tablic.deal({ seed: 2n ** 64n }), /seed must be/],
    [() => tablic.deal({ deck: "AC 2C" }), /deck must be 52 cards/],
    [() => tablic.deal({ matchScores: [1] }), /matchScores must be an array of 2/],
    [() => tablic.deal({ matchScores: [101, 0] }), /the match is over/],
    [() => tablic.follow({ seat: 2 ** 32, table: "AC 2C 3C 4C" }), /seat must be/],
    [() => tablic.follow({ seat: 0, table: "AC 2C 3C" }), /four cards/],
    [() => tablic.position({ table: "" }), /hand must be cards/],
    [() => tablic.position({ hand: "AC AC", table: "" }), /AC is given twice/],
    [() => game.play("1X"), /a rank and a suit/],
    [() => game.play(7), /a move must be/],
    [() => game.play(game.hand(1)[0]), /cannot hold that card/],
    [() => game.undo(), /no move to undo/],
    [() => game.hand(2), /seat must be/],
    [() => tablic.bestMove({}), /game must be/],
    [() => tablic.bestMove(game, 500), /options must be/],
    [() => tablic.bestMove(game, { node: 500 }), /no option "node"/],
    [() => tablic.bestMove(game, { nodes: 0 }), /nodes must be/],
    [() => tablic.bestMove(game, { time: Number.NaN }), /time must be/],
    [() => tablic.bestMove(game, { depth: 49 }), /depth is at most 48/],
    [() => tablic.bestMove(game, { level: "god" }), /level must be one of beginner/],
    [() => tablic.bestMove(game, { objective: "match" }), /needs the match scores/],
    [() => tablic.solve(game, { time: 0 }), /time limit ran out/],
  ]) {
    await assert.rejects(async () => call(), refused(message), String(message));
  }
  assert.deepEqual(facts(game), before);
});
