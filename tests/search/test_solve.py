"""The exact solver against the oracle, the baseline's cases, and itself."""

import random
import threading

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import oracle
import tablic
from support import house_rules, lively_move, plain_deal, plain_move, played, random_deal, read_cases, seeds, snapshot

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


def deal_with_a_plain_ending(rules, seed, cards_before, ranks_a_round):
    """A last round of few ranks has few distinct moves. The deal stands `cards_before` it."""
    rng, size = random.Random(seed), 6 * rules.players
    ranks = rng.sample(range(13), 13)
    ending = [card for card in range(52) if card // 4 in ranks[:ranks_a_round]]
    ending = rng.sample(ending, size)
    opening = rng.sample([card for card in range(52) if card not in ending], 52 - size)
    assume(not rules.bury_jacks or all(card // 4 != 10 for card in opening[:4]))
    deal = tablic.Deal.from_deck([tablic.Card.from_index(card) for card in opening + ending], rules=rules)
    while deal.ply < 48 - size - cards_before:
        deal.play(lively_move(deal, rng))
    assume(len(deal.table) <= 5)
    return deal


@settings(max_examples=settings().max_examples // 3)
@given(house_rules(players=[2]), seeds, st.sampled_from([2, 3, 1]))
def test_solve_agrees_with_the_oracle_across_a_rounds_end(rules, seed, cards_before):
    deal = deal_with_a_plain_ending(rules, seed, cards_before, 3)
    value, known = tablic.solve(deal).value * (-1 if deal.turn else 1), {}
    assert oracle.can_force(plain_deal(deal), value, known)
    assert not oracle.can_force(plain_deal(deal), value + 1, known)


def lead_by_last_rounds(deal, side):
    """Minimax with no pruning up to the last round, in which the solver has been held against the oracle."""
    sign = 1 if deal.turn % 2 == side else -1
    if not deal.stock:
        return sign * tablic.solve(deal).value
    return sign * max(sign * lead for lead in leads_by_last_rounds(deal, side).values())


def leads_by_last_rounds(deal, side):
    leads = {}
    for move in deal.legal_moves(distinct=True):
        deal.play(move)
        leads[move] = lead_by_last_rounds(deal, side)
        deal.undo()
    return leads


@given(house_rules(players=[2]), seeds, st.integers(31, 35))
def test_every_value_before_the_last_round_follows_from_the_last_rounds(rules, seed, plies):
    deal = random_deal(rules, seed, plies)
    assume(tablic.perft(deal, 36 - plies) <= 100)
    every, expected = tablic.solve(deal, every_move=True), leads_by_last_rounds(deal, deal.turn)
    assert {move: every.score(move).value for move in expected} == expected


@settings(max_examples=settings().max_examples // 10)
@given(house_rules(players=[4]), seeds, st.sampled_from([3, 1, 2]))
def test_a_partnerships_value_across_the_rounds_end(rules, seed, cards_before):
    deal = deal_with_a_plain_ending(rules, seed, cards_before, 6)
    assert tablic.solve(deal).value == lead_by_last_rounds(deal, deal.turn % 2)


@settings(max_examples=settings().max_examples // 6)
@given(house_rules(players=[2]), seeds, st.sampled_from([23, 26, 22]))
def test_a_deep_value_is_the_best_of_those_one_card_later_whatever_the_tables_size(rules, seed, plies):
    deal, replies = random_deal(rules, seed, plies), []
    assume(len(deal.table) <= 4)
    for move in deal.legal_moves(distinct=True):
        deal.play(move)
        replies.append(-tablic.solve(deal).value)
        deal.undo()
    assert tablic.Engine(hash_mb=1).solve(deal).value == max(replies)


def test_solve_agrees_with_the_baseline_from_two_and_three_rounds_out():
    cases = [case for case in read_cases("open") if case["baseline_nodes"] < 8_600_000]
    assert {case["cards_left"] for case in cases} == {18, 24, 36}
    for case in cases:
        assert tablic.solve(played(tablic.Deal.from_deck(case["deck"]), case["moves"])).value == case["value"], case


def test_a_sampled_deal_is_solved_with_its_own_stock():
    deal = random_deal("tablanette", 3, 32).view().sample(seed=5)
    assert tablic.solve(deal).value == lead_by_last_rounds(deal, deal.turn)


@pytest.mark.parametrize("threads", [1, 2])
def test_the_reported_bounds_close_in_on_the_value_and_then_count_the_moves_down(threads):
    deal, reports = random_deal("tablic", 2, 26), []
    answer = tablic.solve(deal, every_move=True, threads=threads, progress=reports.append)
    lowers, uppers, nodes, moves_left = map(list, zip(*reports, strict=True))
    assert (lowers, uppers, nodes) == (sorted(lowers), sorted(uppers, reverse=True), sorted(nodes))
    assert nodes[0] == 0
    assert -100 < lowers[0] < uppers[0] < 100
    assert lowers[-1] == uppers[-1] == answer.value
    assert [left for left in moves_left if left] == list(range(len(deal.legal_moves(distinct=True)) - 1, 0, -1))


def test_an_error_in_progress_ends_the_solve_and_leaves_the_engine_usable():
    engine, deal = tablic.Engine(), random_deal("tablic", 2, 26)
    with pytest.raises(ZeroDivisionError):
        engine.solve(deal, threads=2, progress=lambda _: 1 / 0)
    with pytest.raises(tablic.ArgumentError, match="progress"):
        engine.solve(deal, progress=3)
    assert engine.solve(deal).value == tablic.solve(deal).value


def test_another_thread_can_stop_a_whole_deal():
    engine, done = tablic.Engine(), threading.Event()

    def keep_stopping():
        while not done.wait(0.01):
            engine.stop()

    (stopper := threading.Thread(target=keep_stopping)).start()
    try:
        with pytest.raises(tablic.LimitReachedError, match="stopped"):
            engine.solve(tablic.Deal.new(tablic.Rules.preset(players=4), seed=1), threads=2)
    finally:
        done.set()
        stopper.join()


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


@given(two_sided_rules, seeds, st.integers(30, 47))
def test_the_expected_line_leads_to_the_value(rules, seed, plies):
    deal = random_deal(rules, seed, plies)
    side, answer = deal.turn % 2, tablic.solve(deal)
    assert answer.line[0] == answer.best
    for move in answer.line:
        assert move == tablic.solve(deal).best
        deal.play(move)
    assert deal.is_over
    assert lead(deal, side) == answer.value


def test_the_answer_does_not_depend_on_what_was_solved_before():
    busy = tablic.Engine(hash_mb=1)
    for seed in range(30):
        deal = random_deal(["tablic", "tablic-classic", "tablanette"][seed % 3], seed // 3, 36 if seed % 5 else 26)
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
@pytest.mark.parametrize(("players", "plies", "deals"), [(4, 29, 8), (2, 26, 3)])
def test_threads_give_the_same_value_and_move(preset, players, plies, deals):
    engine, helped = tablic.Engine(hash_mb=1), 0
    for seed in range(deals):
        deal = random_deal(tablic.Rules.preset(preset, players=players), seed, plies)
        alone = engine.solve(deal)
        for threads in (2, 4):
            together = engine.solve(deal, threads=threads)
            assert (together.value, together.best) == (alone.value, alone.best)
            helped += together.nodes != alone.nodes
        values = [{each.move: each.value for each in engine.solve(deal, True, threads=n).moves} for n in (1, 2)]
        assert values[0] == values[1]
        assert engine.solve(deal, nodes=10**9, threads=2).nodes == alone.nodes
    assert helped


@pytest.mark.parametrize(("players", "plies"), [(3, 0), (3, 40), (2, 48)])
def test_only_an_unfinished_deal_with_two_sides_can_be_solved(players, plies):
    with pytest.raises(tablic.TablicError):
        tablic.solve(random_deal(tablic.Rules.preset(players=players), 0, plies))


@pytest.mark.parametrize("limit", [{"nodes": 10}, {"time": 1e-9}, {"time": 1e-4, "threads": 2}])
@pytest.mark.parametrize(("players", "plies"), [(4, 24), (4, 0), (2, 0)])
def test_a_limit_that_runs_out_is_an_error_and_changes_nothing(limit, players, plies):
    deal = random_deal(tablic.Rules.preset(players=players), 0, plies)
    before = snapshot(deal)
    with pytest.raises(tablic.LimitReachedError, match="limit ran out"):
        tablic.solve(deal, **limit)
    assert snapshot(deal) == before
