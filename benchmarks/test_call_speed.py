"""What one call costs, on work so small that the call is nearly all of it."""

import json
from functools import partial

import pytest

import tablic
from positions import deal_at
from tablic.protocol.commands import answer

DEAL, LAST_CARD = deal_at(14, seed=0), deal_at(47, seed=0)
VIEW, MOVE = DEAL.view(), DEAL.legal_moves()[-1]
MATCH = tablic.Match.new(seed=0)
ENGINE = tablic.Engine()
CALLS = {
    "Deal.new": lambda: tablic.Deal.new(seed=1),
    "Deal.legal_moves": DEAL.legal_moves,
    "Deal.play and undo": lambda: (DEAL.play(MOVE), DEAL.undo()),
    "Deal.copy": DEAL.copy,
    "Deal.view": DEAL.view,
    "Match.view": MATCH.view,
    "captures with Card objects": partial(tablic.captures, MOVE.card, VIEW.table),
    "Move.parse": lambda: tablic.Move.parse("KS:6D+8H"),
    "Position from text": lambda: tablic.Position(hand="KS 9D 4C 2C 7H 5S", table="AH 3C 6D 8S"),
    "Position.sample": lambda: VIEW.sample(seed=1),
    "Engine.best_move, depth 1": lambda: ENGINE.best_move(VIEW, depth=1),
    "tablic.best_move, depth 1": lambda: tablic.best_move(VIEW, depth=1),
    "Engine.solve, last card": lambda: ENGINE.solve(LAST_CARD),
    "tablic.solve, last card": lambda: tablic.solve(LAST_CARD),
}
REQUESTS = {
    "hand and table": {"hand": [str(card) for card in VIEW.hand], "table": [str(card) for card in VIEW.table]},
    "all that a seat saw in 14 cards": VIEW.to_dict(),
    "all that a seat saw in 35 cards": deal_at(35, seed=0).view().to_dict(),
}


@pytest.mark.parametrize("name", CALLS)
def test_call(benchmark, name):
    benchmark.group = "one call"
    benchmark(CALLS[name])


@pytest.mark.parametrize("name", REQUESTS)
def test_protocol(benchmark, name):
    """The protocol's own cost is this figure less that of `Engine.best_move, depth 1`."""
    benchmark.group = "one request to `tablic engine`, searched to depth 1"
    line = json.dumps({"id": 1, "depth": 1, **REQUESTS[name]}).encode()
    assert "best" in json.loads(benchmark(answer, line, ENGINE))


def test_tracker(benchmark):
    benchmark.group = "a Tracker through one deal: 48 moves as text, and 24 views"
    deal = deal_at(48, seed=0)
    deck, moves = deal.deck, [str(move) for move in deal.history]

    def follow():
        tracker = tablic.Tracker(deck[:4], deck[4:10])
        for ply, move in enumerate(moves):
            if tracker.needs_hand:
                tracker.receive(deck[4 + ply : 10 + ply])
            if ply % 2 == 0:
                tracker.view()
            tracker.play(move)
        return tracker.scores

    assert benchmark(follow) == deal.scores
