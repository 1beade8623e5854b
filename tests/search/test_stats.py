"""`analysis.stats`."""

import pickle
import time

import pytest

import tablic
from support import random_deal

MIDDLE = random_deal("tablic", 1, 17).view()


@pytest.mark.parametrize("search", ["rollouts", "minimax", "expectimax"])
@pytest.mark.parametrize("limit", [{"nodes": 3000}, {"depth": 3}, {"effort": 500}, {"nodes": 5, "threads": 2}])
@pytest.mark.parametrize("plies", [0, 17, 35, 37])
def test_the_phases_and_the_depths_account_for_every_node(search, limit, plies):
    analysis = tablic.analyse(random_deal("tablic", 1, plies).view(), search=search, seed=0, **limit)
    stats = analysis.stats
    assert sum(stats.nodes_by_phase.values()) == analysis.nodes
    assert sum(stats.nodes_by_depth.values()) == analysis.nodes - stats.nodes_by_phase["reading"]
    assert analysis.depth in stats.nodes_by_depth
    assert stats.table_hits <= stats.table_probes
    assert stats.first_move_cutoffs <= stats.cutoffs


def test_the_evaluator_alone_samples_and_prunes_nothing():
    analysis = tablic.analyse(MIDDLE, depth=1)
    phases = {"evaluating": analysis.nodes, "reading": 0, "sampling": 0, "solving": 0}
    assert analysis.stats == tablic.Stats(0, phases, {1: analysis.nodes}, {}, 0, 0, 0, 0)


def test_minimax_counts_its_worlds_and_its_positions_by_ply():
    analysis = tablic.analyse(MIDDLE, search="minimax", evaluator="plain", depth=6, seed=0)
    stats = analysis.stats
    assert stats.worlds == 16 + 16 + 256
    assert list(stats.nodes_by_depth) == [1, 2, 4, 6]
    assert list(stats.nodes_by_ply) == [1, 2, 3, 4, 5, 6]
    assert stats.nodes_by_ply[1] == stats.worlds * len(analysis.moves)
    assert sum(stats.nodes_by_ply.values()) == stats.nodes_by_phase["sampling"]
    assert 0 < stats.table_hits < stats.table_probes
    assert stats.cutoffs / 2 < stats.first_move_cutoffs < stats.cutoffs


def test_threads_add_up_and_earlier_searches_leave_no_trace():
    keywords = {"search": "minimax", "depth": 4, "seed": 0}
    alone = tablic.Engine().analyse(MIDDLE, **keywords).stats
    tablic.solve(random_deal("tablic", 1, 27), threads=2)
    assert tablic.analyse(MIDDLE, threads=2, **keywords).stats == alone


def test_a_solve_has_stats_and_they_pickle():
    analysis = tablic.solve(random_deal("tablic", 1, 30))
    stats = analysis.stats
    assert (stats.worlds, stats.nodes_by_depth) == (0, {18: analysis.nodes})
    assert list(stats.nodes_by_ply) == list(range(1, 17))
    assert sum(stats.nodes_by_ply.values()) + stats.nodes_by_ply[1] == analysis.nodes  # the root counts its moves too
    assert 0 < stats.table_hits < stats.table_probes
    assert stats.cutoffs / 2 < stats.first_move_cutoffs < stats.cutoffs
    assert pickle.loads(pickle.dumps(analysis)).stats == stats


def test_a_slow_start_does_not_shrink_the_plan_for_a_time_limit():
    """The first nodes meet cold caches. Here they take so long that their speed would leave no room for reading."""
    delays = []

    def evaluator(rows):
        if delays:
            time.sleep(delays.pop())
        return rows["lead"] + rows["points"]

    engine, view = tablic.Engine(), random_deal("tablic", 3, 17).view()
    engine.analyse(view, time=0.2, evaluator=evaluator, seed=0)
    delays.append(0.1)
    assert engine.analyse(view, time=0.5, evaluator=evaluator, seed=0).stats.nodes_by_phase["reading"] > 0
