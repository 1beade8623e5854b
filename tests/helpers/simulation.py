"""Made-up runs between two bots that play most decks alike. As a script, it prints the table of docs/arena.md."""

import random
from collections import Counter

import tablic
from tablic.arena import SequentialTest
from tablic.arena._games import Deck, Game
from tablic.arena._statistics import elo_of
from tablic.arena._tally import Tally

CHECKPOINTS = (30, 100, 300)
# As measured for greedy against a greedy bot whose kings never take the 10♦.
LUCK, GAIN, SPREAD = 8.6, 6.5, 8.4
SHARE_WON = 0.9


def deck_of(*leads):
    return Deck(0, tuple(Game(lead, 1, (lead > 0) + (lead == 0) / 2, (24, 24), (0.0, 0.0)) for lead in leads))


def new_tally(test=None):
    return Tally(("a", "b"), tablic.Rules.preset(), 0, False, test)


def differing_deck(rng, measure, is_better):
    if measure == "elo":
        return deck_of(*[1 if rng.random() < (SHARE_WON if is_better else 0.5) else -1] * 2)
    luck = rng.gauss(0, LUCK)
    return deck_of(luck, rng.gauss(GAIN * is_better, SPREAD) - luck)


def simulate(measure, differing, runs):
    """The share of wrong verdicts, and of the intervals that cover the true lead after each of CHECKPOINTS.

    The bots are equal in every other run, and in the rest the first leads by the test's `high`.
    """
    rng, counts = random.Random(0), Counter()
    high = differing * GAIN / 2 if measure == "points" else elo_of(0.5 + differing * (SHARE_WON - 0.5), 2)
    cancelling = [deck_of(luck, -luck) for luck in (rng.gauss(0, LUCK) for _ in range(1000))]
    for run in range(runs):
        is_better, tally, verdict = run % 2, new_tally(SequentialTest(0, high, measure)), None
        while verdict is None or tally.decks < CHECKPOINTS[-1]:
            tally.add(differing_deck(rng, measure, is_better) if rng.random() < differing else rng.choice(cancelling))
            verdict = verdict or tally.verdict()
            if tally.decks in CHECKPOINTS:
                _, below, above = getattr(tally.report(), measure)
                counts[tally.decks] += below <= high * is_better <= above
        counts["wrong"] += verdict != ("low", "high")[is_better]
    return counts["wrong"] / runs, [counts[decks] / runs for decks in CHECKPOINTS]


if __name__ == "__main__":
    for measure in ("points", "elo"):
        for differing in (0.5, 0.1, 0.02):
            wrong, covered = simulate(measure, differing, 1000)
            print(f"| {measure} | {differing:.0%} | {wrong:.1%} |", *(f"{share:.1%} |" for share in covered))
