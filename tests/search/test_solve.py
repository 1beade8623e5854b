"""The exact solver against minimax with no pruning."""

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import oracle
import tablic
from support import house_rules, plain_deal, plain_move, random_deal, seeds, snapshot

two_sided_rules = house_rules(players=(2, 4))


def lead(deal, side):
    return deal.scores[side] - deal.scores[1 - side]


@given(two_sided_rules, seeds, st.sampled_from([6, 7, 8, 5, 4, 3, 2, 1]))
def test_solve_agrees_with_unpruned_minimax(rules, seed, cards_left):
    deal = random_deal(rules, seed, 48 - cards_left)
    assume(tablic.perft(deal, cards_left) <= 3000)
    expected = oracle.move_values(plain_deal(deal))
    answer, every = tablic.solve(deal), tablic.solve(deal, every_move=True)
    assert answer.value == expected[plain_move(answer.best)] == max(expected.values())
    assert {plain_move(each.move): each.value for each in every.moves} == expected
    assert [each.value for each in every.moves] == sorted(expected.values(), reverse=True)
    assert answer.exact
    assert all(each.exact and each.error == 0 for each in every.moves)


@given(two_sided_rules, seeds)
def test_a_value_holds_along_the_whole_last_round(rules, seed):
    """Too deep for the oracle, so each value is checked against the values one card later."""
    deal = random_deal(rules, seed, 36)
    side, promised = deal.turn % 2, tablic.solve(deal).value
    while deal.ply < 47:
        answer, replies = tablic.solve(deal), {}
        for move in deal.legal_moves(distinct=True):
            deal.play(move)
            replies[move] = -tablic.solve(deal).value
            deal.undo()
        assert answer.value == max(replies.values())
        deal.play(answer.best)
    deal.play(tablic.solve(deal).best)
    assert lead(deal, side) == promised


@given(two_sided_rules, seeds, st.integers(36, 47))
def test_the_expected_line_leads_to_the_value(rules, seed, plies):
    deal = random_deal(rules, seed, plies)
    side, answer = deal.turn % 2, tablic.solve(deal)
    assert answer.line[0] == answer.best
    for move in answer.line:
        deal.play(move)
    while not deal.is_over:
        deal.play(tablic.solve(deal).best)
    assert lead(deal, side) == answer.value


def test_the_answer_does_not_depend_on_what_was_solved_before():
    busy = tablic.Engine(hash_mb=1)
    for seed in range(30):
        deal = random_deal(["tablic", "tablic-classic", "tablanette"][seed % 3], seed // 3, 36)
        answer, fresh = busy.solve(deal), tablic.Engine(hash_mb=1).solve(deal)
        assert (answer.best, answer.value, answer.nodes) == (fresh.best, fresh.value, fresh.nodes)


@given(house_rules(players=[4]), seeds, st.integers(31, 33))
def test_a_partnerships_value_is_the_best_of_those_one_card_later(rules, seed, plies):
    """Deep enough for the careful order and the large table, which the last eight cards do without."""
    deal = random_deal(rules, seed, plies)
    assume(len(deal.table) <= 6)
    answer, replies = tablic.solve(deal), {}
    for move in deal.legal_moves(distinct=True):
        deal.play(move)
        replies[move] = -tablic.solve(deal).value
        deal.undo()
    assert answer.value == max(replies.values())


@pytest.mark.parametrize("preset", ["tablic", "tablic-classic", "tablanette"])
def test_threads_give_the_same_value_and_move(preset):
    engine, helped = tablic.Engine(hash_mb=1), 0
    for seed in range(8):
        deal = random_deal(tablic.Rules.preset(preset, players=4), seed, 29)
        alone = engine.solve(deal)
        for threads in (2, 4):
            together = engine.solve(deal, threads=threads)
            assert (together.value, together.best) == (alone.value, alone.best)
            helped += together.nodes != alone.nodes
        values = [{each.move: each.value for each in engine.solve(deal, True, threads=n).moves} for n in (1, 2)]
        assert values[0] == values[1]
        assert engine.solve(deal, nodes=10**9, threads=2).nodes == alone.nodes
    assert helped


@pytest.mark.parametrize(("players", "plies"), [(2, 35), (4, 23), (3, 40), (2, 48)])
def test_only_a_last_round_with_two_sides_can_be_solved(players, plies):
    with pytest.raises(tablic.TablicError):
        tablic.solve(random_deal(tablic.Rules.preset(players=players), 0, plies))


@pytest.mark.parametrize("limit", [{"nodes": 10}, {"time": 1e-9}, {"time": 1e-4, "threads": 2}])
def test_a_limit_that_runs_out_is_an_error_and_changes_nothing(limit):
    deal = random_deal(tablic.Rules.preset(players=4), 0, 24)
    before = snapshot(deal)
    with pytest.raises(tablic.LimitReachedError, match="limit ran out"):
        tablic.solve(deal, **limit)
    assert snapshot(deal) == before
