"""Listing captures, perft and playouts, with the plain-Python oracle beside them where it can finish."""

import random

import pytest

import oracle
import tablic
from positions import GRADES, TABLE_SIZES, graded_deals, hands_and_tables
from support import PRESET_RULES, plain_cards, plain_deal, rules_id

PLAYOUTS = 10_000


def count_captures(cards, distinct=False):
    hand, table = cards
    return sum(len(tablic.captures(card, table, distinct=distinct)) for card in hand)


@pytest.mark.parametrize("form", ["named", "distinct"])
@pytest.mark.parametrize("size", TABLE_SIZES)
def test_captures(each, size, form):
    group = f"captures of six cards on a table of {size:2}"
    assert sum(each(group, lambda cards: count_captures(cards, form == "distinct"), hands_and_tables(size)))


@pytest.mark.parametrize("size", TABLE_SIZES[:3])
def test_captures_in_oracle(each, size):
    def count(cards):
        oracle.forget()
        hand, table = map(plain_cards, cards)
        return sum(len(oracle.captures(card, table, oracle.Rules())) for card in hand)

    counts = each(f"captures of six cards on a table of {size:2}", count, hands_and_tables(size))
    assert counts == [count_captures(cards) for cards in hands_and_tables(size)]


@pytest.mark.parametrize("depth", [2, 5])
@pytest.mark.parametrize("grade", GRADES)
def test_perft(each, grade, depth):
    assert all(each(f"perft {depth}, {grade}", lambda deal: tablic.perft(deal, depth), graded_deals(12, grade)))


@pytest.mark.parametrize("grade", GRADES)
def test_perft_in_oracle(each, grade):
    def count(plain):
        oracle.forget()
        return oracle.perft(plain, 2)

    deals = graded_deals(12, grade)
    counts = each(f"perft 2, {grade}", count, [plain_deal(deal) for deal in deals])
    assert counts == [tablic.perft(deal, 2) for deal in deals]


@pytest.mark.parametrize("rules", PRESET_RULES, ids=rules_id)
@pytest.mark.parametrize("policy", ["greedy", "random"])
def test_playouts(benchmark, policy, rules):
    benchmark.group = f"{PLAYOUTS:,} {policy} playouts"
    assert len(benchmark(tablic.playouts, PLAYOUTS, policy, rules)) == PLAYOUTS


@pytest.mark.parametrize("threads", [1, 2])
def test_rollouts(benchmark, threads):
    benchmark.group = f"{PLAYOUTS:,} greedy rollouts from a position"
    position = graded_deals(12, "medium")[0].view()
    assert len(benchmark(tablic.rollouts, position, PLAYOUTS, threads=threads)) == PLAYOUTS


def play_at_random(deal, seed):
    rng = random.Random(seed)
    while not deal.is_over:
        after = deal.play(rng.choice(deal.legal_moves()))
        deal = after if isinstance(after, oracle.Deal) else deal
    return deal.scores


def test_deal_from_python(each):
    each("a random deal move by move", lambda seed: play_at_random(tablic.Deal.new(seed=seed), seed), range(3))


def test_deal_in_oracle(each):
    def play(seed):
        oracle.forget()
        return play_at_random(plain_deal(tablic.Deal.new(seed=seed)), seed)

    each("a random deal move by move", play, range(3))
