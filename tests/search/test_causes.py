"""The rival, the margin and its causes, and what a move sets up."""

import random

import pytest

import tablic
from support import played, random_deal


@pytest.mark.parametrize(("positions", "share"), [(94, 0.75), pytest.param(500, 0.8, marks=pytest.mark.extras)])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_parts_add_up_and_the_cause_named_favours_the_better_move(players, positions, share):
    """What is left over as the rest would make any parts add up, so the others must bear the margin out."""
    rules, clear, borne_out, named = tablic.Rules.preset(players=players), 0, 0, 0
    for seed in range(positions):
        why = tablic.analyse(random_deal(rules, seed, seed % 47).view(), nodes=300, seed=0).explain()
        assert sum(why.parts.values()) == pytest.approx(why.margin)
        if why.rival_line and players != 3:
            assert why.parts["rest"] == pytest.approx(0)
        if why.margin >= 0.3:
            assert why.reasons[0].points == max(why.parts.values()) > 0
            assert all(cause.points > 0 for cause in why.reasons)
            assert "because" in str(why)
            clear += 1
            borne_out += why.margin > why.parts["rest"]
            named += why.reasons[-1].name != "rest"
    assert clear > positions / 3
    assert (borne_out > share * clear, named > 0.95 * clear) == (True, True)


def test_the_points_of_the_moment_are_named_with_their_cards():
    analysis = tablic.analyse(tablic.Position("10C 3D", "10D 10S 7H"), nodes=2000, seed=0)
    why = analysis.explain("10C:10D+10S", against="10C:10S")
    assert why.reasons[0] == ("now", pytest.approx(2), ("10D",))
    assert "10C:10S is worse by about" in str(why)
    assert "because 10C:10D+10S scores more at once (10D: 2 points)" in str(why)
    back = analysis.explain("10C:10S", against="10C:10D+10S")
    assert (back.rival, back.margin) == (why.move, -why.margin)
    assert back.parts == pytest.approx({name: -points for name, points in why.parts.items()})
    assert "10C:10D+10S is better by about" in str(back)


def test_an_exact_margin_shows_where_the_lines_part():
    deal = tablic.Deal.from_hands(["10D", "9C 10S"], "JH", captured=(24, 24), points=(9, 10))
    text = str(tablic.solve(deal).explain())
    assert "10S, is worse by 9," in text
    assert "the lines part where 9C leads to 10D and 10S to 10D:10S" in text


@pytest.mark.parametrize("players", [2, 4])
def test_the_rival_and_the_margin_of_a_solve_are_exact(players):
    for seed in range(40):
        deal = random_deal(tablic.Rules.preset(players=players), seed, random.Random(seed).randrange(38, 46))
        whole, why = tablic.solve(deal, every_move=True), tablic.solve(deal).explain()
        if others := [each.value for each in whole.moves if not each.move.is_equivalent(why.move)]:
            assert (whole.score(why.rival).value, why.margin) == (max(others), whole.value - max(others))
            side, end = deal.turn % 2, played(deal.copy(), " ".join(map(str, why.rival_line)))
            assert end.scores[side] - end.scores[1 - side] == max(others)


def test_moves_that_a_limit_leaves_unproven_are_marked_and_come_last():
    position = tablic.Position(
        "3S 5S 6D 6S 8H QC", "AH 2C 10H", unseen="4H 4S 5D 6H QS KS", captured=(16, 21), points=(9, 12)
    )
    whole, cut = tablic.analyse(position, nodes=10**8), tablic.analyse(position, nodes=2000, seed=0)
    bounds = [scored.bound for scored in cut.moves]
    assert bounds == sorted(bounds) == [not scored.exact for scored in cut.moves]
    assert any(bounds)
    assert all(scored.value >= whole.score(scored.move).value for scored in cut.moves)
    assert (cut.explain().rival, cut.explain().margin) == (whole.explain().rival, 4)
    assert cut.explain(against="8H").margin == 9


@pytest.mark.parametrize("moves", ["4S", "4D", "KH"])
def test_a_line_starts_with_its_own_move(moves):
    assert str(tablic.analyse(tablic.Position("4D 4S KH", "9C"), moves=moves, nodes=500, seed=0).line[0]) == moves


def test_a_move_sets_up_only_what_was_not_there_and_may_be_left():
    def why(move, *cards, **past):
        return tablic.analyse(tablic.Position(*cards, **past), nodes=3000, seed=0).explain(move)

    assert why("5D", "KC 5D", "AD JD KS").sets_up == ()
    laid = why("5D", "8C 5D", "3H KS")
    [(capture, chance)] = laid.sets_up
    assert (str(capture), 1 - laid.capture_chance - 0.15 < chance < 1) == ("8C:3H+5D", True)
    assert f"sets up 8C:3H+5D ({chance:.0%} likely" in str(laid)
    doomed = why("10D", "10C 10D", "3H", unseen="10S 10H", captured=(24, 23))
    assert (doomed.capture_chance, doomed.sets_up) == (1, ())
