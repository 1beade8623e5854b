"""Fixed, seeded positions. Nothing here depends on a search or a policy, so the sets stay the same as those change."""

import random
from functools import cache

import tablic

TABLE_SIZES = (4, 8, 12, 16, 20)
GRADES = ("easy", "medium", "hard")
SET_SIZE = 20
_PACK = tablic.from_mask(2**52 - 1)


@cache
def hands_and_tables(table_size, count=SET_SIZE):
    """Six cards in hand and `table_size` on the table, drawn evenly from the pack."""
    rng = random.Random(table_size)
    draws = [rng.sample(_PACK, 6 + table_size) for _ in range(count)]
    return [(cards[:6], cards[6:]) for cards in draws]


def deal_at(ply, seed, rules="tablic"):
    """A deal after `ply` cards, in which a player takes the most cards four times in five, and else plays at random."""
    deal, rng = tablic.Deal.new(rules, seed=seed), random.Random(seed)
    for _ in range(ply):
        moves = sorted(deal.legal_moves(), key=str)
        rng.shuffle(moves)
        deal.play(max(moves, key=lambda move: len(move.taken)) if rng.random() < 0.8 else moves[0])
    return deal


@cache
def graded_deals(ply, grade):
    """A third of a fixed set of deals at `ply`, cut by how many ways the next four cards can be played."""
    deals = sorted((deal_at(ply, seed) for seed in range(3 * SET_SIZE)), key=lambda deal: tablic.perft(deal, 4))
    start = GRADES.index(grade) * SET_SIZE
    return deals[start : start + SET_SIZE]
