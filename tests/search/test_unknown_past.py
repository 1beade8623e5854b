"""Cards, counts and points that a position does not know are never taken as known."""

import itertools
import pickle

import pytest

import tablic
from support import TESTS
from tablic import Position, batch, to_mask

PLAYED = "A A 2 2 2 3 3 4 4 4 4 5 5 5 5 6 6 6 7 8 8 8 9 9 10 10 10 J Q Q Q K K K K"
NO_COUNTS = Position("A A 2C 7 7 9", "6 9 10D J Q", played=PLAYED)
ONE_MISSED = Position("KS 4C", "AH", unseen="9D 2C 5H", missed=1, captured=(24, 23), points=(11, 9), last_capture=0)


def after_the_gap(name):
    [deal] = tablic.Record.load(TESTS / "cases" / f"{name}.tablic").deals
    return deal.view(0, deal.steps[-1].ply)


def test_a_missed_card_may_be_any_that_is_unseen():
    cards = set(ONE_MISSED.unseen)
    assert {ONE_MISSED.sample(seed).hands[1] for seed in range(30)} == set(itertools.combinations(sorted(cards), 2))
    analysis = tablic.analyse(ONE_MISSED, nodes=20_000, seed=0)
    assert (analysis.exact, analysis.missing) == (False, ("unseen",))
    assert [analysis.beliefs[1][rank] for rank in "925"] == pytest.approx([2 / 3] * 3, abs=0.03)
    assert analysis.explain("4C").capture_chance == pytest.approx(2 / 3, abs=0.03)
    assert analysis.explain("KS").capture_chance == 0


def test_missed_cards_are_kept_in_every_form_and_in_a_batch():
    forms = (
        Position.parse(str(ONE_MISSED)),
        Position.from_json(ONE_MISSED.to_json()),
        eval(repr(ONE_MISSED), vars(tablic)),
    )
    assert {*forms, pickle.loads(pickle.dumps(ONE_MISSED))} == {ONE_MISSED}
    assert ONE_MISSED.missed == 1
    masks = [to_mask(cards) for cards in (ONE_MISSED.hand, ONE_MISSED.table, ONE_MISSED.unseen)]
    past = {"missed": 1, "captured": (24, 23), "points": (11, 9), "last_capture": 0}
    found = batch.best_moves(*masks[:2], unseen=masks[2], nodes=500, seed=0, **past)
    assert found.value[0] == tablic.analyse(ONE_MISSED, nodes=500, seed=0).value


@pytest.mark.parametrize("changes", [{"missed": -1}, {"missed": 2}, {"missed": 50}, {"missed": "many"}])
def test_missed_cards_must_fit(changes):
    with pytest.raises(tablic.TablicError):
        ONE_MISSED.replace(**changes)


def test_after_a_gap_no_card_that_may_be_held_is_ruled_out():
    analysis = tablic.analyse(after_the_gap("gap-certain"), nodes=20_000, seed=0)
    assert str(analysis.best) == "2H:2D"
    assert analysis.explain("2H").capture_chance > 0.6
    for name in ("gap-certain", "gap-exact"):
        position = after_the_gap(name)
        analysis = tablic.analyse(position, nodes=20_000, seed=0)
        assert not any(scored.exact for scored in analysis.moves)
        assert all(0 < analysis.beliefs[1][card.rank] < 1 for card in position.unseen)


@pytest.mark.parametrize("limit", [{"nodes": 50_000}, {"effort": 2000}])
def test_a_move_that_is_never_worse_and_sometimes_better_wins(limit):
    solved = [tablic.analyse(NO_COUNTS.replace(captured=(own, 35 - own)), nodes=10**7) for own in range(2, 34)]
    gains = [each.score("7").value - each.score("A").value for each in solved]
    assert (min(gains), max(gains)) == (0, 6)
    analysis = tablic.analyse(NO_COUNTS, seed=0, **limit)
    assert analysis.best == tablic.best_move(NO_COUNTS, seed=0, **limit) == analysis.score("7").move
    assert 0 < analysis.value - analysis.score("A").value < 3
    assert (analysis.exact, analysis.missing) == (False, ("captured",))
    assert "needs to know how many cards each side has (captured)" in str(analysis.explain())
    assert solved[0].missing == ()


def test_without_the_points_no_value_is_called_the_final_score():
    position = Position("KS 4C", "AH", unseen="9D 2C", captured=(24, 23))
    assert "nets -6 from here on" in str(tablic.analyse(position).explain())
    assert "nets -6 from here on" in str(tablic.solve(position.sample(0)).explain())
    assert "ends the deal at -5" in str(tablic.analyse(position.replace(points=(11, 10))).explain())
