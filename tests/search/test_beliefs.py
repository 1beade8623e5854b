"""What the engine believes about the other hands."""

import math
import random

import pytest

import tablic
from support import PRESET_RULES, played, rules_id, stacked_deck


def beliefs(position, **keywords):
    return tablic.analyse(position, depth=1, **keywords).beliefs


def test_before_any_move_they_are_hypergeometric():
    position = tablic.Position("KS KD 4C 2C 7H 5S", "KH 3C 6D 8S")
    for rank, chance in beliefs(position)[1].items():
        copies = sum(card.rank == rank for card in position.unseen)
        assert chance == pytest.approx(1 - math.comb(42 - copies, 6) / math.comb(42, 6), abs=0.02)


def passed_up_a_queen():
    return played(tablic.Deal.from_deck(stacked_deck("QH KH 9H 9S", "3C QC 5D 6D 7D 8D")), "3C").view()


def test_a_capture_passed_up_makes_its_rank_unlikely_but_never_impossible():
    position = passed_up_a_queen()
    even, informed = beliefs(position, evaluator="plain")[0]["Q"], beliefs(position)[0]["Q"]
    assert 0 < informed < even / 2


def test_a_new_round_wipes_the_evidence():
    deal = tablic.Deal.new(seed=1)
    for _ in range(12):
        deal.play(tablic.best_move(deal.view(), depth=1))
    assert beliefs(deal.view()) == beliefs(deal.view(), evaluator="plain")


def test_known_cards_are_certain():
    position = tablic.Position("KS KD 4C 2C 7H 5S", "KH 3C 6D 8S", seat=0, known={1: "9D", "stock": "KC"})
    assert (beliefs(position)[1]["9"], beliefs(position)[1]["K"]) == (1, 0)


def test_in_the_last_round_of_two_the_hand_is_known_whatever_was_passed_up():
    deal, rng = tablic.Deal.new(seed=5), random.Random(0)
    for _ in range(41):
        deal.play(rng.choice(deal.legal_moves()))
    held = {card.rank for card in deal.hands[0]}
    assert all(chance == (rank in held) for rank, chance in beliefs(deal.view())[0].items())


def surprise(rules, slips, decks):
    """The log loss of learned and of even beliefs, against greedy players who make some moves at random."""
    engine, rng, losses = tablic.Engine(seed=0), random.Random(0), {"auto": 0.0, "plain": 0.0}
    for seed in range(decks):
        deal = tablic.Deal.new(rules, seed=seed)
        for _ in range(3 * rules.players):
            deal.play(engine.policy_move(deal.view(), "random" if rng.random() < slips else "greedy"))
        for evaluator in losses:
            for seat, chances in beliefs(deal.view(), evaluator=evaluator).items():
                held = {card.rank for card in deal.hands[seat]}
                losses[evaluator] -= sum(
                    math.log(max(chance if rank in held else 1 - chance, 1e-4)) for rank, chance in chances.items()
                )
    return losses["auto"], losses["plain"]


@pytest.mark.parametrize("rules", PRESET_RULES[:4], ids=rules_id)
def test_they_beat_even_beliefs_against_players_who_overlook_captures(rules):
    learned, even = surprise(rules, slips=0.15, decks=80)
    assert learned < even
