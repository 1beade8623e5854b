"""An analysis's explanations, and its stored forms."""

import itertools
import json
import pickle
import statistics

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tablic
from support import house_rules, played, random_deal, seeds, stacked_deck


@pytest.mark.parametrize("rules", ["tablic", "tablanette"])
@pytest.mark.parametrize("seed", range(3))
def test_the_chances_are_those_over_every_hand_that_the_next_seat_could_hold(rules, seed):
    position = random_deal(rules, seed, 30).view()
    analysis = tablic.analyse(position, depth=1, evaluator="plain")
    hands = list(itertools.combinations(position.unseen, 3))
    for move in position.legal_moves(distinct=True):
        why = analysis.explain(move)
        captures = {card: tablic.captures(card, why.table, rules) for card in position.unseen}
        clearing = {card for card in captures if any(each.taken == why.table for each in captures[card])}
        assert why.capture_chance == pytest.approx(statistics.fmean(any(map(captures.get, h)) for h in hands), abs=0.02)
        assert why.clear_chance == pytest.approx(statistics.fmean(bool(clearing & set(h)) for h in hands), abs=0.02)
        assert {threat.rank for threat in why.threats} == {card.rank for card in captures if captures[card]}
        assert all(threat.chance == pytest.approx(analysis.beliefs[1][threat.rank]) for threat in why.threats)


def test_after_a_rounds_last_card_the_next_seat_has_a_new_hand():
    deal = random_deal("tablic", 0, 11)
    why = tablic.analyse(deal.view(), depth=1).explain(str(deal.hands[1][0]))

    def can_capture(seed):
        return any(move.is_capture for move in played(deal.view().sample(seed), str(why.move)).legal_moves())

    assert why.capture_chance == pytest.approx(statistics.fmean(map(can_capture, range(1500))), abs=0.04)


@settings(max_examples=60)
@given(house_rules(), seeds, st.integers(0, 47))
def test_the_facts_are_what_playing_the_move_shows(rules, seed, plies):
    deal = random_deal(rules, seed, plies)
    analysis, seat = tablic.analyse(deal.view(), nodes=2000, seed=0), deal.turn
    side = seat % rules.sides
    for move in (analysis.best, deal.legal_moves()[-1]):
        why, after = analysis.explain(move), played(deal.copy(), str(move))
        assert 0 <= why.clear_chance <= why.capture_chance <= 1
        assert 1 < str(why).count(". ") + 1 <= 4
        json.dumps(why.to_dict(), allow_nan=False)
        if not after.is_over:
            assert (why.points, why.table) == (after.scores[side] - deal.scores[side], after.table)
            assert {each.card for each in why.follow_ups} == {
                card
                for card in deal.hands[seat]
                if card != move.card and next(tablic.iter_captures(card, after.table, rules), None)
            }
        assert bool(why.line) == why.exact
        if why.exact:
            end = played(deal.copy(), " ".join(map(str, why.line)))
            assert end.scores[side] - max(end.scores[:side] + end.scores[side + 1 :]) == why.value


def test_it_names_the_capture_that_made_a_rank_unlikely():
    deal = played(tablic.Deal.from_deck(stacked_deck("QH KH 9H 9S", "3C QC 5D 6D 7D 8D", "2D 2H 4C 4D 5C 5H")), "3C")
    why = tablic.analyse(deal.view(), nodes=5000, seed=0).explain("2D")
    [queen] = [clue for clue in why.unlikely if clue.rank == "Q"]
    assert (queen.seat, queen.passed_up) == (0, (tablic.Card("QH"),))
    assert "is unlikely, since" in str(why)


def test_the_sentences_contrast_the_move_with_the_next_best_and_make_up_no_suit():
    analysis = tablic.analyse(tablic.Position("K 9 4 5 7 Q", "A 3 6 8 Q"), depth=1, evaluator="plain")
    why = analysis.explain("K A 3 6 8")
    assert str(why).startswith("K takes 4 cards and scores 2 points, and leaves Q. ")
    assert why.rival != why.move
    assert why.margin == why.value - analysis.score(why.rival).value
    assert "K:A+3+6+8" in analysis._repr_html_()


@pytest.mark.parametrize(
    "make",
    [
        lambda: tablic.analyse(random_deal("tablic", 1, 17).view(match_scores=(90, 80)), nodes=5000),
        lambda: tablic.analyse(random_deal("tablanette", 1, 40).view()),
        lambda: tablic.analyse(tablic.Position("K 9 4", "A 3 6 8"), nodes=500, moves=["4"]),
        lambda: tablic.analyse(tablic.Position("KS 9D", "AH"), nodes=99, evaluator=lambda rows: rows["points"]),
        lambda: tablic.solve(random_deal(tablic.Rules.preset(players=4), 1, 40), every_move=True),
    ],
)
def test_an_analysis_comes_back_whole_from_a_pickle(make):
    analysis = make()
    copy = pickle.loads(pickle.dumps(analysis))
    assert (copy.to_dict(), copy.moves, copy.beliefs) == (analysis.to_dict(), analysis.moves, analysis.beliefs)
    assert copy.explain(analysis.moves[-1].move) == analysis.explain(analysis.moves[-1].move)
    assert pickle.loads(pickle.dumps(analysis.explain())) == analysis.explain()
