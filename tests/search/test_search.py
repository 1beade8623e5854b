"""The searches among hidden cards: their limits, their repeatability, and what their values mean."""

import itertools
import statistics

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import tablic
from support import PRESET_RULES, house_rules, laid_out_deal, random_deal, rules_id, seeds

SEARCHES = ["rollouts", "minimax", "expectimax"]
OPENING = tablic.Position("KS 9D 4C 2C 7H 5S", "AH 3C 6D 8S")


def result(analysis):
    return analysis.moves, analysis.nodes, analysis.depth, analysis.search


def engine_deal(rules, seed, plies):
    deal = tablic.Deal.new(rules, seed=seed)
    for _ in range(plies):
        deal.play(tablic.best_move(deal.view(), depth=1))
    return deal


@settings(max_examples=120)
@given(
    house_rules(),
    seeds,
    st.integers(0, 47),
    st.sampled_from(["auto", *SEARCHES]),
    st.sampled_from(["auto", "plain"]),
    st.sampled_from([1, 7, 300, 3000]),
    st.sampled_from([None, (0, 0, 0), (99, 97, 95)]),
)
def test_any_search_scores_every_move_within_its_nodes(rules, seed, plies, search, evaluator, nodes, totals):
    deal = random_deal(rules, seed, plies)
    position = deal.view(match_scores=totals and totals[: rules.sides])
    assume(position.legal_moves())  # a bonus may have won the match
    limits = {"nodes": nodes, "seed": seed, "search": search, "evaluator": evaluator}
    analysis = tablic.analyse(position, **limits)

    assert 1 <= analysis.nodes <= nodes
    assert analysis.best == analysis.moves[0].move == tablic.best_move(position, **limits)
    assert sorted(str(scored.move) for scored in analysis.moves) == sorted(map(str, deal.legal_moves(distinct=True)))
    merits = [scored.win_chance if totals else scored.value for scored in analysis.moves]
    assert all(better >= worse - 1e-3 * bool(totals) for better, worse in itertools.pairwise(merits))
    for move in deal.legal_moves()[:40]:
        scored = analysis.score(move)
        assert scored[1:] == next(listed[1:] for listed in analysis.moves if listed.move.is_equivalent(move))
        assert scored.error >= 0
        assert 0 <= scored.win_chance <= 1 if totals else scored.win_chance is None


@pytest.mark.parametrize("rules", PRESET_RULES, ids=rules_id)
@pytest.mark.parametrize("search", SEARCHES)
def test_nodes_and_seed_fix_the_result_for_any_threads_and_any_past(rules, search):
    for plies in (0, 17, 35, 38):
        position = random_deal(rules, plies, plies).view()
        fresh = tablic.Engine().analyse(position, nodes=20_000, seed=5, search=search)
        for threads in (1, 2, 1024):
            tablic.analyse(OPENING, nodes=2000)
            again = tablic.analyse(position, nodes=20_000, seed=5, search=search, threads=threads)
            assert result(again) == result(fresh)


def test_without_a_seed_each_search_draws_new_worlds():
    assert len({tablic.analyse(OPENING, nodes=3000).value for _ in range(5)}) > 1


def test_a_seeded_engine_repeats_its_run_of_searches():
    runs = [[engine.analyse(OPENING, nodes=3000).value for _ in range(3)] for engine in map(seeded, (4, 4, 5))]
    assert runs[0] == runs[1] != runs[2]
    assert len(set(runs[0])) > 1


def seeded(seed):
    return tablic.Engine(seed=seed)


@pytest.mark.parametrize("rules", PRESET_RULES, ids=rules_id)
@pytest.mark.parametrize("search", SEARCHES)
def test_deals_that_look_the_same_from_a_seat_get_the_same_answer(rules, search):
    deal = random_deal(rules, 3, 14)
    twin = deal.view().sample(seed=9)
    assert twin.hands != deal.hands
    answers = [result(tablic.analyse(each.view(), nodes=3000, seed=1, search=search)) for each in (deal, twin)]
    assert answers[0] == answers[1]


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("evaluator", ["auto", "plain"])
def test_a_search_deepens_with_its_limit_and_stops_at_a_given_depth(search, evaluator):
    position = random_deal("tablic", 1, 12).view()
    depths = [
        tablic.analyse(position, nodes=nodes, seed=0, search=search, evaluator=evaluator).depth
        for nodes in (1, 10_000, 1_000_000)
    ]
    assert depths[0] == 1 < depths[1] < depths[2]
    assert tablic.analyse(position, depth=3, nodes=10**9, search=search, evaluator=evaluator).depth == 3


def test_no_time_at_all_still_gives_a_legal_move():
    assert tablic.best_move(OPENING, time=0) in OPENING.legal_moves()


@pytest.mark.parametrize("search", SEARCHES)
def test_a_forced_move_gets_a_real_value(search):
    def value(points):
        position = tablic.Position("9S", "KH 4C", seat=0, captured=(8, 4), points=points)
        assert len(position.legal_moves()) == 1
        return tablic.analyse(position, nodes=2000, seed=0, search=search).value

    assert value((6, 1)) == pytest.approx(value((2, 1)) + 4)
    assert value((6, 1)) > 2


@settings(max_examples=60)
@given(house_rules(players=(2,)), seeds, st.integers(38, 47), st.sampled_from(["auto", *SEARCHES]))
def test_a_typed_last_round_is_exact_and_is_the_solution(rules, seed, plies, search):
    deal = random_deal(rules, seed, plies)
    seen = deal.view()
    typed = tablic.Position(
        seen.hand, seen.table, rules, unseen=seen.unseen, captured=seen.captured, points=seen.points,
        last_capture=seen.last_capture,
    )  # fmt: skip
    analysis = tablic.analyse(typed, nodes=10**8, search=search)
    assert analysis.search == "exact"
    for solved in tablic.solve(deal, every_move=True).moves:
        assert analysis.score(solved.move) == solved


def test_a_last_round_is_not_exact_without_the_counts():
    seen = engine_deal("tablic", 2, 40).view()
    assert not tablic.analyse(tablic.Position(seen.hand, seen.table, unseen=seen.unseen)).exact


def test_without_the_last_capturer_a_value_is_exact_only_if_that_does_not_matter():
    def scored(hand, table, other):
        position = tablic.Position(hand, table, "tablic-classic", unseen=other, captured=(24, 24))
        return tablic.analyse(position).moves[0]

    assert not scored("2H", "KS QS", "3H").exact
    assert scored("2H", "KS QS", "KH").exact


@pytest.mark.parametrize("seed", range(8))
def test_whatever_is_called_exact_is_right_however_early_the_search_is_cut(seed):
    deal = engine_deal("tablic", seed, 37)
    truth = tablic.solve(deal, every_move=True)
    kinds = set()
    for nodes in (10, 100, 300, 1000, 3000, 10_000, 10**7):
        analysis = tablic.analyse(deal.view(), nodes=nodes)
        kinds.add(analysis.exact)
        assert not analysis.exact or analysis.value == truth.value
        for scored in analysis.moves:
            assert not scored.exact or (analysis.exact and scored.value == truth.score(scored.move).value)
    assert kinds == {False, True}


def test_of_equally_best_moves_it_picks_the_one_that_greed_answers_worst():
    def after_greedy_reply(deal, move):
        deal = deal.copy()
        deal.play(move)
        deal.play(tablic.Engine().policy_move(deal.view()))
        return tablic.solve(deal).value

    mattered = 0
    for seed in range(30):
        deal = engine_deal("tablic", seed, 40)
        analysis = tablic.analyse(deal.view(), nodes=10**8)
        gains = [after_greedy_reply(deal, tie.move) for tie in analysis.moves if tie.value == analysis.value]
        assert gains[0] == max(gains)
        mattered += min(gains) < max(gains)
    assert mattered


def plain_lead(deal, side):
    """The plain evaluator: the lead in points, and a sixteenth of those for most cards for each card of lead."""

    def lead(amounts):
        return amounts[side] - max(amount for other, amount in enumerate(amounts) if other != side)

    return lead(deal.scores) + deal.rules.most_cards / 16 * max(-16, min(16, lead(deal.captured)))


def open_value(deal, move, side, depth):
    deal.play(move)
    if depth == 1:
        value = plain_lead(deal, side)
    else:
        best = max if deal.turn % deal.rules.sides == side else min
        value = best(open_value(deal, reply, side, depth - 1) for reply in deal.legal_moves(distinct=True))
    deal.undo()
    return value


@given(house_rules(), seeds, st.integers(4, 7), st.integers(2, 5))
def test_minimax_with_all_hands_known_is_unpruned_minimax(rules, seed, plies, depth):
    deal = random_deal(rules, seed, plies)
    assume(tablic.perft(deal, depth) <= 10_000)
    others = {seat: hand for seat, hand in enumerate(deal.hands) if seat != deal.turn}
    analysis = tablic.analyse(deal.view().replace(known=others), depth=depth, search="minimax", evaluator="plain")
    for scored in analysis.moves:
        assert scored.value == open_value(deal, scored.move, deal.turn % rules.sides, depth)


@pytest.mark.parametrize("seed", range(3))
def test_expectimax_is_the_mean_over_every_hand_that_the_opponent_could_hold(seed):
    position = engine_deal("tablic", seed, 32).view()
    analysis = tablic.analyse(position, depth=2, search="expectimax", evaluator="plain")
    deals = [position.replace(known={1: hand}).sample(0) for hand in itertools.combinations(position.unseen, 2)]
    for scored in analysis.moves:
        mean = statistics.fmean(open_value(deal, scored.move, 0, 2) for deal in deals)
        assert scored.value == pytest.approx(mean, abs=0.01)


@pytest.mark.parametrize("search", SEARCHES)
def test_1_96_errors_reach_the_value_of_another_seed(search):
    covered = []
    for number in range(60):
        position = engine_deal(tablic.Rules.preset(players=2 + number % 3), number, 3 + number // 2).view()
        if number % 4 == 0:
            position = tablic.Position(position.hand, position.table, position.rules)
        move = tablic.best_move(position, depth=1, seed=0)
        runs = [tablic.analyse(position, nodes=3000, seed=seed, search=search).score(move) for seed in range(5)]
        if len({scored.value for scored in runs}) > 1:
            covered += [
                abs(one.value - other.value) <= 1.96 * one.error for one, other in itertools.permutations(runs, 2)
            ]
    assert len(covered) > 500
    assert 0.9 <= statistics.fmean(covered) <= 0.98


def test_more_nodes_make_a_smaller_error():
    few, many = (tablic.analyse(OPENING, nodes=nodes, seed=0).error for nodes in (3000, 900_000))
    assert 0 < many < few / 2


@pytest.mark.parametrize("rules", PRESET_RULES, ids=rules_id)
def test_the_line_can_be_played(rules):
    for plies in (0, 9, 26, 43):
        position = random_deal(rules, plies, plies).view()
        analysis = tablic.analyse(position, nodes=3000, seed=0)
        assert analysis.line[0] == analysis.best
        assert len(analysis.line) > 1
        held = {}
        for step, move in enumerate(analysis.line):
            held.setdefault((position.seat + step) % rules.players, []).append(move.card)
        del held[position.seat]
        deal = position.replace(known=position.known | held).sample(0)
        for move in analysis.line:
            deal.play(move)


def test_an_exact_line_ends_with_the_value():
    deal = engine_deal("tablic", 6, 36)
    analysis = tablic.analyse(deal.view(), nodes=10**8)
    for move in analysis.line:
        deal.play(move)
    assert deal.is_over
    assert deal.scores[0] - deal.scores[1] == analysis.value


def test_partnerships_get_the_search_in_which_nobody_sees_a_partners_cards():
    rules = tablic.Rules.preset(players=4)
    assert tablic.analyse(tablic.Deal.new(rules, seed=0).view(), nodes=100).search == "rollouts"
    unweighted = tablic.Rules.preset(card_points=False, players=4)
    assert tablic.analyse(tablic.Deal.new(unweighted, seed=0).view(), nodes=100).search == "rollouts"


@pytest.mark.parametrize(
    ("overrides", "evaluator"),
    [
        ({}, "learned"),
        ({"target": 151}, "learned"),
        ({"must_capture": True}, "borrowed"),
        ({"players": 3}, "learned"),
        ({"card_points": False}, "plain"),
        ({"clearing_bonus": 3}, "borrowed"),
        ({"most_cards": 0}, "borrowed"),
        ({"clearing_bonus": 50}, "plain"),
    ],
)
def test_the_analysis_says_which_evaluator_it_had(overrides, evaluator):
    position = tablic.Deal.new(tablic.Rules.preset(**overrides), seed=0).view()
    assert tablic.analyse(position, nodes=100).evaluator == evaluator
    assert tablic.analyse(position, nodes=100, evaluator="plain").evaluator == "plain"


def test_on_a_crowded_table_it_takes_a_great_many_cards():
    deal = laid_out_deal("tablic", 2, 40)
    analysis = tablic.analyse(deal.view(), nodes=20_000, seed=0)
    assert analysis.evaluator == "plain"
    assert len(analysis.best.taken) > 20
    assert analysis.value > 0


def lead_over_greedy(rules, decks, **limits):
    engine, leads = tablic.Engine(seed=0), []
    for seed, side in itertools.product(range(decks), range(rules.sides)):
        deal = tablic.Deal.new(rules, seed=seed)
        while not deal.is_over:
            ours = deal.turn % rules.sides == side
            deal.play(engine.best_move(deal.view(), **limits) if ours else engine.policy_move(deal.view()))
        leads.append(deal.scores[side] - (sum(deal.scores) - deal.scores[side]) / (rules.sides - 1))
    return statistics.fmean(leads)


@pytest.mark.parametrize(
    "rules",
    [*PRESET_RULES, tablic.Rules.preset("tablanette", players=4), tablic.Rules.preset(card_points=False)],
    ids=str,
)
def test_it_beats_greedy(rules):
    assert lead_over_greedy(rules, 60, nodes=400) > 0.8


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("search", SEARCHES)
def test_each_depth_is_searched_as_asked_and_each_further_turn_shows_more(players, search):
    position = engine_deal(tablic.Rules.preset(players=players), 1, players).view()
    depths = (1, 2, 3, 4) if players == 2 else (1, 2, 3)
    analyses = [tablic.analyse(position, depth=depth, seed=0, search=search) for depth in depths]
    assert tuple(analysis.depth for analysis in analyses) == depths
    assert len({analysis.moves for analysis in analyses}) == len(depths) - 1


def with_open_hands(deal):
    return deal.view().replace(known={seat: hand for seat, hand in enumerate(deal.hands) if seat != deal.turn})


def lead_over_the_best(scores, side):
    return scores[side] - max(scores[:side] + scores[side + 1 :])


def ends_of_best_play(deal):
    """The final scores that can follow when each of three sides plays for its own lead, however ties are parted."""
    if deal.is_over:
        return {tuple(deal.scores)}
    options = []
    for move in deal.legal_moves():
        deal.play(move)
        options.append(ends_of_best_play(deal))
        deal.undo()
    assured = max(min(lead_over_the_best(scores, deal.turn) for scores in ends) for ends in options)
    return {scores for ends in options for scores in ends if lead_over_the_best(scores, deal.turn) >= assured}


def test_three_players_last_two_cards_are_valued_as_each_would_best_play_them():
    for seed in range(50):
        deal = engine_deal(tablic.Rules.preset(players=3), seed, 42)
        moves = deal.legal_moves(distinct=True)  # so that the search does not end early
        analysis = tablic.analyse(with_open_hands(deal), nodes=400_000, seed=0, opponent="engine", moves=moves)
        deal.play(analysis.best)
        leads = [lead_over_the_best(scores, 0) for scores in ends_of_best_play(deal)]
        assert min(leads) - 0.1 < analysis.value < max(leads) + 0.1, seed


@settings(max_examples=40)
@given(house_rules(players=(4,)), seeds, st.integers(38, 47), st.sampled_from(["auto", *SEARCHES]))
def test_a_partnerships_last_round_with_every_hand_known_is_the_solution(rules, seed, plies, search):
    deal = random_deal(rules, seed, plies)
    analysis = tablic.analyse(with_open_hands(deal), nodes=10**8, search=search)
    for solved in tablic.solve(deal, every_move=True).moves:
        assert analysis.score(solved.move) == solved
    side = deal.turn % 2
    for move in analysis.line:
        deal.play(move)
    assert deal.scores[side] - deal.scores[1 - side] == analysis.value


@given(house_rules(players=(3,)), seeds)
def test_the_last_card_of_three_players_is_exact(rules, seed):
    deal = random_deal(rules, seed, 47)
    for scored in tablic.analyse(deal.view()).moves:
        deal.play(scored.move)
        assert (scored.exact, scored.value) == (True, deal.scores[2] - max(deal.scores[:2]))
        deal.undo()
