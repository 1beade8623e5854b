"""Matches: who deals, who scores, who wins, and going back."""

import copy
import pickle
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import oracle
import tablic
from support import (
    house_rules,
    lively_move,
    plain_deal,
    plain_move,
    plain_rules,
    played,
    read_cases,
    seeds,
    snapshot,
    stacked_deck,
    texts,
)
from tablic import Match

# For each seed: the first dealer with 2, 3 and 4 players, and the top of the first three decks.
PINNED_MATCHES = {
    0: ([1, 1, 3], ["2C KH 8C 4S 2H 8S", "2D 8S 4D QD 6C 6H", "10H 2D 9H 3S 5D KD"]),
    7: ([1, 0, 3], ["8D 9D 7D 8S 9S 2D", "KS KD QC 7D 2D JH", "6S 10D 9C 4H 3S 10S"]),
    2**64 - 1: ([0, 2, 0], ["8S 9D AH 4H JS 10H", "3H 6C 6D 9C 7H 8D", "9C KC AS KS JC QC"]),
}
# The leader's queen takes 6+6 and 5+7: a clearing bonus of 36 in Tablanette.
OPENS_WITH_A_CLEARING = stacked_deck("6C 6D 5C 7C", "QS")
CLEARING = "QS:5C+6C+6D+7C"


def match_snapshot(match):
    results = [(snapshot(result.deal), *result[1:]) for result in match.results]
    return match.scores, match.winner, match.dealer, match.turn, match.history, snapshot(match.deal), results


def random_match(rules, seed, plies):
    match, rng = Match.new(rules, seed=seed), random.Random(seed)
    while len(match.history) < plies and not match.is_over:
        match.play(lively_move(match, rng))
    return match


def after_a_deal_of(points, scores):
    """A match whose first deal gave players 0 and 1 these points."""
    for seed in range(10_000):
        match, rng = Match.new(seed=seed, scores=scores, dealer=1), random.Random(seed)
        for _ in range(48):
            match.play(lively_move(match, rng))
        if match.results[0].deal.scores == points:
            return match
    raise AssertionError(f"no deal ended {points}")


def test_at_95_90_a_deal_of_8_17_goes_to_the_second_side():
    match = after_a_deal_of((8, 17), scores=(95, 90))
    assert (match.scores, match.winner, match.is_over) == ((103, 107), 1, True)


def test_a_tie_at_the_target_means_another_deal():
    match = after_a_deal_of((12, 13), scores=(91, 90))
    assert (match.scores, match.winner, match.is_over) == ((103, 103), None, False)
    assert (match.dealer, match.deal.ply) == (0, 0)


@pytest.mark.parametrize(("start", "winner"), [(88, None), (89, 0)])
def test_reaching_the_target_exactly_wins(start, winner):
    assert after_a_deal_of((12, 13), scores=(start, 0)).winner == winner


@pytest.mark.parametrize("preset", ["tablanette", "tablanette-classic"])
@pytest.mark.parametrize("dealer", [0, 1])
def test_a_bonus_wins_the_match_in_mid_deal(preset, dealer):
    rules, leader = tablic.Rules.preset(preset, queen_value=12), 1 - dealer
    match = Match.from_decks([OPENS_WITH_A_CLEARING], rules, scores=(215, 215), dealer=dealer)
    before = match_snapshot(match)
    match.play(CLEARING)
    assert (match.winner, match.scores[leader], match.scores[dealer]) == (leader, 251, 215)
    assert match.results[0].points[leader] == 36
    assert match.legal_moves() == list(match.iter_legal_moves()) == []
    with pytest.raises(tablic.IllegalMoveError, match="over"):
        match.play(match.deal.legal_moves()[0])
    match.undo()
    assert match_snapshot(match) == before


def test_a_bonus_short_of_the_target_counts_at_once_and_card_points_wait():
    match = played(Match.from_decks([OPENS_WITH_A_CLEARING], "tablanette", scores=(214, 0), dealer=1), CLEARING)
    assert (match.scores, match.deal.scores, match.is_over) == ((250, 0), (37, 0), False)
    assert match.view().match_scores == (214, 0)


def test_a_bonus_that_leaves_a_side_behind_does_not_win():
    rules = tablic.Rules.preset("tablanette", players=3)
    for rivals, winner in [(287, None), (286, None), (285, 0)]:
        match = Match.from_decks([OPENS_WITH_A_CLEARING], rules, scores=(250, rivals, rivals), dealer=2)
        assert played(match, CLEARING).winner == winner


def test_a_bonus_on_the_last_card_wins_before_the_card_points_are_counted():
    last_round = "AC AD AH AS JS 4D", "2D 2H 2S 3D 5D 9D"
    deck = stacked_deck(*last_round)
    match = Match.from_decks([deck[12:] + deck[:12]], "tablanette", scores=(250, 240), dealer=1)
    while match.deal.ply < 36:
        match.play(tablic.Move(match.deal.hands[match.turn][0]))
    played(match, "AC 2D AD 2H AH 2S AS 3D")
    match.play(tablic.Move("JS", match.deal.table))
    played(match, "5D 4D 9D:4D+5D")
    assert match.deal.scores == (25, 18)
    assert (match.scores, match.winner) == ((250, 258), 1)


@pytest.mark.parametrize("preset", ["tablic", "tablic-classic"])
def test_in_tablic_a_bonus_waits_for_the_end_of_the_deal(preset):
    match = Match.from_decks([stacked_deck("6C 8D 5C 9C", "KS")], preset, scores=(100, 0), dealer=1)
    match.play("KS:5C+6C+8D+9C")
    assert (match.scores, match.is_over) == ((100, 0), False)


@given(house_rules(), st.integers(1, 60), seeds)
def test_a_match_follows_the_oracle(rules, target, seed):
    rules, rng = rules.replace(target=target, card_points=True), random.Random(seed)
    match, plain_rule_set = Match.new(rules, seed=seed), plain_rules(rules)
    totals, dealer, winner = [0] * rules.sides, match.dealer, None
    while winner is None:
        players = [(dealer + 1 + seat) % rules.players for seat in range(rules.players)]
        sides = [player % rules.sides for player in players[: rules.sides]]
        plain, before = plain_deal(match.deal), totals.copy()
        while winner is None and not plain.is_over:
            assert (match.dealer, match.turn, list(match.scores)) == (dealer, players[plain.turn], totals)
            assert list(match.view().match_scores) == [before[side] for side in sides]
            side, bonuses = plain.side, plain.bonuses
            plain = plain.play(plain_move(match.play(lively_move(match, rng))))
            if rules.instant_bonus and plain.bonuses != bonuses:
                totals[sides[side]] += plain.bonuses[side] - bonuses[side]
                if oracle.match_winner(totals, plain_rule_set) == sides[side]:
                    winner = sides[side]
        if winner is None:
            totals = [total + plain.scores[sides.index(side)] for side, total in enumerate(before)]
            winner = oracle.match_winner(totals, plain_rule_set)
        assert (match.winner, list(match.scores)) == (winner, totals)
        assert match.results[-1][1:] == (
            dealer,
            tuple(a - b for a, b in zip(totals, before, strict=True)),
            tuple(totals),
        )
        dealer = (dealer + 1) % rules.players
    assert len(match.deals) == len(match.results) == match.deal_number + 1


@pytest.mark.parametrize("players", [2, 3, 4])
def test_players_seats_and_sides_convert_both_ways(players):
    for dealer in range(players):
        match = Match.new(tablic.Rules.preset(players=players), seed=0, dealer=dealer)
        assert match.seat_of(dealer) == players - 1
        for player in range(players):
            seat, side = match.seat_of(player), match.side_of(player)
            assert (match.player_at(seat), side) == (player, player % match.rules.sides)
            assert match.deal_side(side) == seat % match.rules.sides
            assert match.match_side(match.deal_side(side)) == side
            assert match.view(player).hand == match.deal.hands[seat]


@pytest.mark.parametrize("rules", ["tablanette", tablic.Rules.preset(players=3, target=20)], ids=str)
def test_undo_goes_back_through_every_deal_and_the_same_decks_come_again(rules):
    match, rng, trail = Match.new(rules, seed=3), random.Random(3), []
    while not match.is_over:
        trail.append((match_snapshot(match), match.play(lively_move(match, rng))))
    end = match_snapshot(match)
    assert match.deal_number >= 1
    for before, move in reversed(trail):
        assert match.undo() == move
        assert match_snapshot(match) == before
    with pytest.raises(tablic.IllegalMoveError):
        match.undo()
    for _, move in trail:
        match.play(move)
    assert match_snapshot(match) == end


@pytest.mark.parametrize("duplicate", [Match.copy, copy.copy, copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))])
@pytest.mark.parametrize("plies", [0, 48, 60, 10_000])
def test_a_copy_is_independent_and_can_undo(duplicate, plies):
    match = random_match("tablanette", 5, plies)
    before, twin = match_snapshot(match), duplicate(match)
    assert match_snapshot(twin) == before
    for _ in match.history:
        twin.undo()
    assert match_snapshot(twin) == match_snapshot(Match.new("tablanette", seed=5))
    assert match_snapshot(match) == before


def test_deals_handed_out_are_copies():
    match = random_match("tablic", 1, 60)
    before = match_snapshot(match)
    for deal in (match.deal, *match.deals, match.results[0].deal):
        deal.undo()
    assert match_snapshot(match) == before


def test_a_bad_move_changes_nothing():
    match = random_match("tablic", 1, 47)
    before = match_snapshot(match)
    for move in ("junk", match.history[0], None):
        with pytest.raises(tablic.TablicError):
            match.play(move)
    assert match_snapshot(match) == before


@pytest.mark.parametrize("seed", PINNED_MATCHES)
def test_a_seed_gives_the_same_dealer_and_decks_in_every_release(seed):
    dealers = [Match.new(tablic.Rules.preset(players=players), seed=seed).dealer for players in (2, 3, 4)]
    openings = [" ".join(texts(deal.deck[:6])) for deal in random_match("tablic", seed, 96).deals]
    assert (dealers, openings) == PINNED_MATCHES[seed]


def test_the_decks_do_not_depend_on_who_deals_first():
    assert Match.new(seed=9, dealer=0).deal.deck == Match.new(seed=9, dealer=1).deal.deck


def test_a_drawn_seed_can_be_used_again():
    match = Match.new()
    assert match_snapshot(Match.new(seed=match.seed)) == match_snapshot(match)
    assert match.seed != Match.new().seed


def test_given_decks_come_first_and_then_the_seeds():
    case = read_cases("deals")[0]
    match = played(Match.from_decks([case["deck"]], seed=8, dealer=1), case["moves"])
    assert list(match.scores) == case["scores"]
    assert match.deal.deck == random_match("tablic", 8, 48).deal.deck
    assert match_snapshot(pickle.loads(pickle.dumps(match))) == match_snapshot(match)


def test_a_match_is_rebuilt_from_its_decks_and_buried_jacks():
    match = random_match("tablanette", 2, 10_000)
    decks, buried = [deal.deck for deal in match.deals], [deal.buried for deal in match.deals]
    assert any(buried)
    twin = Match.from_decks(decks, "tablanette", buried=buried, dealer=match.first_dealer)
    assert match_snapshot(played(twin, " ".join(texts(match.history)))) == match_snapshot(match)


@pytest.mark.parametrize(
    ("keywords", "named"),
    [
        ({"scores": (1, 2, 3)}, "scores"),
        ({"scores": (-1, 0)}, "scores"),
        ({"scores": "12"}, "scores"),
        ({"scores": (101, 90)}, "already won"),
        ({"dealer": 2}, "dealer"),
        ({"seed": -1}, "seed"),
        ({"decks": [oracle.NAMES], "buried": []}, "buried"),
        ({"decks": " ".join(oracle.NAMES)}, "decks"),
    ],
)
def test_a_bad_start_is_refused_by_name(keywords, named):
    with pytest.raises(tablic.ArgumentError, match=named):
        Match.from_decks(**{"decks": []} | keywords)
