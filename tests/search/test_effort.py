"""Spending nodes where they pay: `effort`, stopping early, and more of any limit never playing worse."""

import statistics

import pytest

import tablic
from support import PRESET_RULES, random_deal, rules_id

EASY = tablic.Position("KS 2D 4C 3H 5H 7S", "KH 10D 4H")
HARD = tablic.Position("3S 4S 5D 7C", "KH QH")


def self_play(rules, deals, **limits):
    for seed in range(deals):
        deal = tablic.Deal.new(rules, seed=seed)
        while not deal.is_over:
            analysis = tablic.analyse(deal.view(), seed=seed, **limits)
            yield deal.view(), analysis
            deal.play(analysis.best)


@pytest.mark.parametrize("rules", PRESET_RULES, ids=rules_id)
@pytest.mark.parametrize(("effort", "deals"), [(20, 20), (200, 12), (2000, 3)])
def test_effort_is_the_mean_cost_and_no_move_takes_over_thirty_times_that(rules, effort, deals):
    nodes = [analysis.nodes for _, analysis in self_play(rules, deals, effort=effort)]
    assert 0.15 * effort < statistics.fmean(nodes) < 1.1 * effort
    assert max(nodes) <= 30 * effort


@pytest.mark.parametrize(("players", "last_round"), [(3, 36), (4, 24)])
def test_three_or_four_players_save_most_of_their_effort_for_the_last_round(players, last_round):
    spent = [0, 0]
    for position, analysis in self_play(tablic.Rules.preset(players=players), 8, effort=1000):
        spent[position.ply >= last_round] += analysis.nodes
    assert spent[True] > spent[False]


def test_an_easy_move_gets_only_the_evaluator_and_a_hard_one_more_than_the_mean():
    easy, alone = tablic.analyse(EASY, effort=1000, seed=0), tablic.analyse(EASY, depth=1, seed=0)
    assert (easy.moves, easy.nodes) == (alone.moves, alone.nodes)
    assert max(analysis.nodes for _, analysis in self_play("tablic", 2, effort=1000)) > 2000


@pytest.mark.parametrize("rules", PRESET_RULES, ids=rules_id)
def test_effort_and_seed_fix_the_result_for_any_threads_and_any_past(rules):
    for position, analysis in self_play(rules, 1, effort=700):
        again = tablic.Engine().analyse(position, effort=700, seed=0, threads=2) if position.ply % 7 == 3 else analysis
        assert (again.moves, again.nodes) == (analysis.moves, analysis.nodes)
        assert tablic.best_move(position, effort=700, seed=0) == analysis.best


def test_nodes_still_cap_a_move():
    assert tablic.analyse(HARD, effort=10**6, nodes=500).nodes <= 500
    assert tablic.best_move(HARD, effort=10**12, time=0.01) in HARD.legal_moves()


@pytest.mark.parametrize("effort", [0, -1, 1.5, "9", True, 10**14])
def test_a_bad_effort_is_refused_by_name(effort):
    with pytest.raises(tablic.ArgumentError, match="effort"):
        tablic.analyse(HARD, effort=effort)


def test_a_search_ends_early_once_the_move_is_settled_unless_moves_were_asked_for():
    assert tablic.analyse(EASY, nodes=100_000, seed=0).nodes < 20_000
    assert tablic.analyse(EASY, nodes=100_000, seed=0, moves=["KS:4H+10D+KH", "2D"]).nodes == 100_000


def test_a_last_round_too_dear_to_solve_is_nearly_solved_and_not_called_exact():
    losses = {"narrow": 0, "evaluator": 0}
    for seed in range(150):
        deal = tablic.Deal.new(seed=seed)
        while deal.ply < 38:
            deal.play(tablic.best_move(deal.view(), depth=1))
        truth, narrow = tablic.solve(deal, every_move=True), tablic.analyse(deal.view(), effort=33)
        assert not any(scored.exact for scored in narrow.moves)
        losses["narrow"] += truth.value - truth.score(narrow.best).value
        losses["evaluator"] += truth.value - truth.score(tablic.best_move(deal.view(), depth=1)).value
    assert losses["narrow"] < 0.6 * losses["evaluator"]


@pytest.fixture(scope="module")
def judged():
    """Close choices in the first three rounds, each with the values of a long search."""
    close = [
        position
        for position, analysis in self_play("tablic", 25, depth=1)
        if position.ply < 36 and len(analysis.moves) > 1 and analysis.value - analysis.moves[1].value < 0.5
    ]
    return [(position, tablic.analyse(position, nodes=30_000, seed=1)) for position in close]


def points_lost(judged, **limits):
    return sum(
        truth.value - truth.score(tablic.best_move(position, seed=2, **limits)).value for position, truth in judged
    )


@pytest.mark.parametrize("search", ["rollouts", "minimax", "expectimax"])
@pytest.mark.parametrize("limit", [{"depth": 2}, {"nodes": 2000}], ids=str)
def test_no_search_loses_more_than_the_evaluator_alone(judged, search, limit):
    assert points_lost(judged, search=search, **limit) < points_lost(judged, depth=1)


def test_more_effort_loses_less(judged):
    assert points_lost(judged, effort=1) > points_lost(judged, effort=300) > points_lost(judged, effort=2000)


@pytest.mark.parametrize("search", ["rollouts", "minimax", "expectimax"])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_depth_that_ends_on_another_seat_is_judged_at_this_ones_next_move(players, search):
    position = random_deal(tablic.Rules.preset(players=players), 1, players).view()
    short, whole = (tablic.analyse(position, depth=depth, seed=0, search=search) for depth in (2, players + 1))
    assert (short.depth, short.moves) == (2, whole.moves)


def test_expectimax_stops_at_this_seats_last_move_sooner_than_add_further_seats():
    position = random_deal(tablic.Rules.preset(players=3), 1, 3).view()
    past, whole = (tablic.analyse(position, depth=depth, seed=0, search="expectimax") for depth in (5, 4))
    assert (past.depth, past.moves) == (4, whole.moves)
