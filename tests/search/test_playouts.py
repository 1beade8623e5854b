"""The fast playouts play the real game, by the policies that they promise."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import oracle
import tablic
from support import PRESET_RULES, house_rules, plain_deal, plain_move, random_deal, rules_id, seeds, snapshot
from tablic_core.search.engine import trace_playout

POLICIES = ["greedy", "random"]
LARGEST_ORACLE_TABLE = 10


def assert_rows_replay(rules, policy, seed, rows):
    for index, row in enumerate(tablic.playouts(rows, policy, rules, seed)):
        deal, moves = trace_playout(index, policy, rules, seed)
        for move in moves:
            deal.play(move)
        assert deal.is_over
        assert tuple(row) == deal.scores == plain_deal(deal).scores


def assert_plays_greedily(rules, index, seed):
    deal, moves = trace_playout(index, "greedy", rules, seed)
    plain = plain_deal(deal)
    for move in map(plain_move, moves):
        if len(plain.table) <= LARGEST_ORACLE_TABLE:
            assert move in oracle.greedy_moves(plain)
        plain = plain.play(move)


def assert_even(counts, choices):
    """A chi-square test, with room for five standard deviations."""
    expected = sum(counts.values()) / choices
    assert len(counts) == choices
    assert sum((count - expected) ** 2 / expected for count in counts.values()) < choices + 5 * (2 * choices) ** 0.5


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize("rules", PRESET_RULES, ids=rules_id)
def test_each_row_is_a_legal_deal_with_those_scores(rules, policy):
    assert_rows_replay(rules, policy, seed=1, rows=70)


@given(house_rules(), st.sampled_from(POLICIES), seeds)
def test_rows_replay_under_house_rules(rules, policy, seed):
    assert_rows_replay(rules, policy, seed, rows=5)


@pytest.mark.parametrize("rules", PRESET_RULES, ids=rules_id)
def test_greedy_playouts_follow_the_policy(rules):
    for index in range(15):
        assert_plays_greedily(rules, index, seed=2)


@given(house_rules(), st.integers(0, 1000), seeds)
def test_greedy_playouts_follow_the_policy_under_house_rules(rules, index, seed):
    assert_plays_greedily(rules, index, seed)


@given(house_rules(), seeds, st.integers(0, 47))
def test_a_greedy_move_follows_the_policy(rules, seed, plies):
    deal = random_deal(rules, seed, plies)
    move = tablic.Engine(hash_mb=1).policy_move(deal.view(), "greedy")
    assert plain_move(move) in oracle.greedy_moves(plain_deal(deal))


@pytest.mark.parametrize("rules", [*PRESET_RULES[::2], tablic.Rules.preset(must_capture=True)], ids=str)
def test_random_playouts_pick_evenly_among_distinct_moves(rules):
    picks = {}
    for index in range(150):
        deal, moves = trace_playout(index, "random", rules, 3)
        for move in moves:
            choices = deal.legal_moves(distinct=True)
            [place] = [place for place, choice in enumerate(choices) if choice.is_equivalent(move)]
            picks.setdefault(len(choices), Counter())[place] += 1
            deal.play(move)
    for choices in range(2, 9):
        assert_even(picks[choices], choices)


def test_a_random_move_is_even_among_distinct_moves_not_named_ones():
    position = tablic.Position(hand="KS KH 10D 10S 2C", table="4C 4D 4H 10C 10H 2D 2S 6C AC AD")
    engine = tablic.Engine(hash_mb=1, seed=0)
    kinds = {oracle.kind(plain_move(move)) for move in position.legal_moves()}
    picks = Counter(oracle.kind(plain_move(engine.policy_move(position, "random"))) for _ in range(40 * len(kinds)))
    assert set(picks) == kinds
    assert_even(picks, len(kinds))


@pytest.mark.parametrize("policy", POLICIES)
def test_a_row_depends_only_on_the_seed_and_its_number(policy):
    scores = tablic.playouts(3000, policy, seed=7)
    assert np.array_equal(tablic.playouts(3000, policy, seed=7, threads=3), scores)
    assert np.array_equal(tablic.playouts(101, policy, seed=7), scores[:101])
    assert not np.array_equal(tablic.playouts(3000, policy, seed=8), scores)


def test_neighbouring_seeds_share_no_deals():
    decks = {trace_playout(index, "greedy", "tablic", seed)[0].deck for index in range(20) for seed in range(20)}
    assert len(decks) == 400


def test_playouts_bury_jacks():
    deals = [trace_playout(index, "greedy", "tablanette", 0)[0] for index in range(100)]
    assert not any(card.rank == "J" for deal in deals for card in deal.table)
    assert any(deal.buried for deal in deals)


def test_no_playouts_give_an_empty_array():
    assert tablic.playouts(0, rules=tablic.Rules.preset(players=3)).shape == (0, 3)


@given(house_rules(), seeds, st.sampled_from(POLICIES))
def test_rollouts_end_as_the_deal_can_end(rules, seed, policy):
    def endings(plain):
        if plain.is_over:
            return {plain.scores}
        moves = oracle.greedy_moves(plain) if policy == "greedy" else plain.legal_moves()
        return set().union(*(endings(plain.play(move)) for move in moves))

    deal = random_deal(rules, seed, 45)
    before = snapshot(deal)
    assert set(map(tuple, tablic.rollouts(deal, 20, policy, seed))) <= endings(plain_deal(deal))
    assert snapshot(deal) == before


def test_rollouts_from_a_position_deal_the_hidden_cards_afresh():
    position = random_deal("tablic", 0, 4).view()
    scores = tablic.rollouts(position, 500, "greedy", seed=1)
    assert len(np.unique(scores, axis=0)) > 20
    assert np.array_equal(tablic.rollouts(position, 500, "greedy", seed=1, threads=2), scores)
