"""Playing for the match rather than for points."""

import pytest

import tablic
from support import random_deal


def match_value(deal, move, totals, side):
    """Unpruned minimax on winning the match, with a half for a match that goes on."""
    deal.play(move)
    bonuses = [total + bonus for total, bonus in zip(totals, deal.bonuses, strict=True)]
    if deal.rules.instant_bonus and max(bonuses) >= deal.rules.target and bonuses[0] != bonuses[1]:
        value = int(bonuses[side] > bonuses[1 - side])
    elif deal.is_over:
        ours, theirs = (totals[each] + deal.scores[each] for each in (side, 1 - side))
        value = int(ours > theirs) if max(ours, theirs) >= deal.rules.target and ours != theirs else 0.5
    else:
        best = max if deal.turn == side else min
        value = best(match_value(deal, reply, totals, side) for reply in deal.legal_moves(distinct=True))
    deal.undo()
    return value


@pytest.mark.parametrize(
    ("rules", "totals"), [("tablic", (97, 99)), ("tablic", (87, 86)), ("tablanette", (150, 150))], ids=str
)
def test_in_a_last_round_a_sure_win_or_loss_is_known(rules, totals):
    seen = set()
    for seed in range(25):
        deal = random_deal(rules, seed, 42)
        before = totals if rules == "tablic" else tuple(240 - bonus for bonus in deal.bonuses)
        if min(before) < 0:
            continue
        analysis = tablic.analyse(deal.view(match_scores=before), nodes=10**7)
        truths = [match_value(deal, scored.move, before, 0) for scored in analysis.moves]
        assert truths[0] == max(truths)
        for scored, truth in zip(analysis.moves, truths, strict=True):
            assert scored.win_chance == truth if truth != 0.5 else 0 < scored.win_chance < 1
        seen.update(truths)
    assert {0, 1} <= seen


def test_the_score_is_used_only_when_it_is_known():
    position = tablic.Position("KS 9D 4C 2C 7H 5S", "AH 3C 6D 8S")
    scored = position.replace(match_scores=(50, 50))
    assert (tablic.analyse(position, nodes=99).objective, tablic.analyse(position, nodes=99).win_chance) == (
        "points",
        None,
    )
    assert tablic.analyse(scored, nodes=99).objective == "match"
    assert 0 < tablic.analyse(scored, nodes=99, objective="points").win_chance < 1
    with pytest.raises(tablic.ArgumentError, match="match_scores"):
        tablic.analyse(position, objective="match")


@pytest.mark.parametrize("search", ["rollouts", "minimax", "expectimax"])
def test_a_bigger_lead_is_a_better_chance_and_counts_for_more_near_the_end(search):
    deal = tablic.Deal.new(seed=3)

    def chance(*totals):
        return tablic.analyse(deal.view(match_scores=totals), nodes=3000, seed=0, search=search).win_chance

    assert chance(60, 95) < chance(0, 35) < chance(0, 0) < chance(35, 0) < chance(95, 60)


def both_objectives(position):
    return (tablic.analyse(position, nodes=50_000, seed=0, objective=goal) for goal in ("match", "points"))


def test_it_gives_up_a_point_of_lead_to_be_sure_of_the_match():
    position = tablic.Position(
        "AC AH 4C", "2S 6C 7S", unseen="AS 8C", captured=(21, 23), points=(11, 11), match_scores=(82, 87)
    )
    match, points = both_objectives(position)
    assert (str(match.best), match.value, match.win_chance) == ("4C", -1, 1)
    assert (str(points.best), points.value) == ("AC", 0)
    assert points.win_chance < 1


def test_it_keeps_the_other_side_short_of_the_target():
    position = tablic.Position(
        "AS 3S 4D", "4S", unseen="6C 8S 9C", captured=(26, 19), points=(14, 12), match_scores=(80, 87)
    )
    match, points = both_objectives(position)
    assert (str(match.best), str(points.best), points.win_chance) == ("3S", "4D:4S", 0)
    assert match.win_chance > 0


def test_a_bonus_that_wins_at_once_beats_a_richer_plan():
    position = tablic.Position(
        "2C 8H", "8D", "tablanette", unseen="AS KC", captured=(23, 24), points=(11, 8), last_capture=0,
        match_scores=(245, 245),
    )  # fmt: skip
    match, points = both_objectives(position)
    assert (str(match.best), match.win_chance) == ("8H:8D", 1)
    assert (str(points.best), points.win_chance) == ("2C", 0)


def test_at_97_to_99_it_takes_the_only_risk_that_can_win():
    position = tablic.Position(
        "6H KS", "4S", tablic.Rules.preset(players=4), unseen="5C 7S 8D QD QH KC", captured=(21, 22), points=(11, 13),
        match_scores=(97, 99),
    )  # fmt: skip
    match, points = both_objectives(position)
    assert (str(match.best), str(points.best)) == ("KS", "6H")
    assert match.value < points.value
    assert match.moves[0].win_chance > match.moves[1].win_chance > 0
