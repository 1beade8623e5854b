"""Reading the other seats: their hands from their moves, and their styles from the finished rounds."""

import itertools
import pickle
import statistics
from collections import Counter

import numpy as np
import pytest

import tablic
from support import played, stacked_deck
from tablic.bots import make_bot


def deal_by(bot, rules, seed, plies):
    deal, player = tablic.Deal.new(rules, seed=seed), make_bot(bot, seed=seed) if isinstance(bot, str) else bot
    for _ in range(plies):
        deal.play(player(deal.view()))
    return deal


def brier(deals, **keywords):
    total = 0
    for deal in deals:
        for seat, chances in tablic.analyse(deal.view(), seed=0, **keywords).beliefs.items():
            held = {card.rank for card in deal.hands[seat]}
            total += sum((chance - (rank in held)) ** 2 for rank, chance in chances.items())
    return total


def lays_high(position):
    return max(position.legal_moves(distinct=True), key=lambda move: (len(move.taken), move.card.index))


def lays_by_the_table(position):
    """No style that the search knows, or that the reader was trained on, lays by the number of table cards."""
    wanted = 12 * len(position.table) % 52
    return max(position.legal_moves(distinct=True), key=lambda move: (len(move.taken), -abs(move.card.index - wanted)))


@pytest.mark.parametrize(
    ("bot", "players", "plies", "share"),
    [("expert", 2, 19, 0.95), ("expert", 3, 28, 0.95), ("expert", 4, 14, 0.95), (lays_by_the_table, 2, 31, 1)],
)
def test_the_reader_beats_even_beliefs_and_a_search_beats_the_reader(bot, players, plies, share):
    deals = [deal_by(bot, tablic.Rules.preset(players=players), seed, plies) for seed in range(80)]
    assert brier(deals, nodes=6000) < brier(deals, depth=1) < share * brier(deals, depth=1, evaluator="plain")


@pytest.mark.parametrize("bot", ["greedy", lays_high])
def test_working_out_the_style_reads_a_weak_player_better_than_assuming_sound_play(bot):
    deals = [deal_by(bot, "tablic", seed, 31) for seed in range(40)]
    assert brier(deals, nodes=5000) < 0.95 * brier(deals, nodes=5000, opponent="engine")


def test_with_every_hand_weighed_the_beliefs_are_the_posterior():
    def logits(rows):
        return 1.5 * rows["points"] + (rows["taken"] != 0) - rows["card"] // 4 / 5

    def chance_of_move(deal, move):
        """Of this very card: twins share their kind's chance. A slip is one move in 200."""
        moves = deal.legal_moves(distinct=True)
        liking = {m: np.exp(1.5 * m.points * m.is_capture + m.is_capture - m.card.index // 4 / 5) for m in moves}
        chosen = next(each for each in moves if each.is_equivalent(move))
        twins = sum(card.rank == move.card.rank for card in deal.hands[deal.turn])
        return (0.995 * liking[chosen] / sum(liking.values()) + 0.005 / len(moves)) / twins

    # The 2C and the 10D are in seat 0's hand, and no table can be cleared, so a move scores its cards.
    table, own, shown = "KH KD 9H 9S", "2C 10D 4C 7C QC 8C", "3H 5S JD 6S"
    moves = ["4C", "3H", "QC", "5S", "8C", "JD", "7C", "6S"]
    position = played(tablic.Deal.from_deck(stacked_deck(table, own, shown)), " ".join(moves)).view()
    by_ranks = {}
    for pair in itertools.combinations(position.unseen, 2):
        by_ranks.setdefault(frozenset(Counter(card.rank for card in pair).items()), []).append(pair)
    weights = Counter()
    for pairs in by_ranks.values():
        deal, weight = tablic.Deal.from_deck(stacked_deck(table, own, shown, *map(str, pairs[0]))), len(pairs)
        for move in moves:
            weight *= chance_of_move(deal, tablic.Move(move)) if deal.turn else 1
            deal.play(move)
        weights.update(dict.fromkeys({card.rank for card in pairs[0]} | {"all"}, weight))
    beliefs = tablic.analyse(position, nodes=40_000, seed=0, opponent=logits).beliefs[1]
    assert beliefs == pytest.approx({rank: weights[rank] / weights["all"] for rank in beliefs}, abs=0.03)
    assert beliefs != pytest.approx(tablic.analyse(position, depth=1).beliefs[1], abs=0.1)


@pytest.mark.parametrize("opponent", ["auto", "engine", "greedy"])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_capture_passed_up_again_and_again_is_never_ruled_out(opponent, players):
    hands = ["3C 3D 3H 4C 4D 5C", "6C 6D 6H 7C 7D 7H", "8C 8D 8H 9C 9D 9H", "2D 2H 2S 3S 4H 4S"][:players]
    deal = tablic.Deal.from_deck(stacked_deck("KH KD KC QH", *hands), tablic.Rules.preset(players=players))
    for _ in range(2 * players + 1):
        deal.play(str(deal.hands[deal.turn][0]))
    assert 0 < tablic.analyse(deal.view(), nodes=20_000, seed=0, opponent=opponent).beliefs[0]["K"] < 0.1


def test_what_one_deal_showed_helps_from_the_start_of_the_next():
    known = tablic.Opponents().after(deal_by(lays_high, "tablic", 99, 48).view(1))
    assert pickle.loads(pickle.dumps(known)) == known != tablic.Opponents()
    deals = [deal_by(lays_high, "tablic", seed, 5) for seed in range(60)]
    assert brier(deals, nodes=4000, opponent=known) < 0.97 * brier(deals, nodes=4000)
    assert brier(deals[:3], nodes=4000, opponent=tablic.Opponents()) == brier(deals[:3], nodes=4000)


def test_opponents_follow_the_players_round_the_table():
    rules, greedy, expert = tablic.Rules.preset(players=3), make_bot("greedy"), make_bot("expert")
    first = deal_by(lambda view: (greedy if view.seat == 0 else expert)(view), rules, 0, 48)
    known, wrong = (tablic.Opponents().after(first.view(seat)) for seat in (2, 1))
    deals = [deal_by(lambda view: (greedy if view.seat == 1 else expert)(view), rules, seed, 9) for seed in range(40)]
    assert brier(deals, nodes=4000, opponent=known) < brier(deals, nodes=4000, opponent=wrong)


def test_opponents_are_refused_where_they_make_no_sense():
    known = tablic.Opponents().after(deal_by("greedy", "tablic", 0, 24).view())
    with pytest.raises(tablic.ArgumentError, match="2 players, not 4"):
        tablic.analyse(tablic.Deal.new(tablic.Rules.preset(players=4)).view(), opponent=known)
    with pytest.raises(tablic.PositionError, match="history"):
        known.after(tablic.Position("KS", "AH"))
    with pytest.raises(tablic.ArgumentError, match="auto, engine, greedy"):
        tablic.analyse(tablic.Position("KS", "AH"), opponent="weak")


def test_against_a_known_style_a_solved_round_gains_more_and_risks_nothing():
    def outcome(deal, opponent):
        deal = deal.copy()
        while not deal.is_over:
            if deal.turn:
                deal.play(tablic.Engine().policy_move(deal.view()))
                continue
            analysis = tablic.analyse(deal.view(), nodes=10**7, opponent=opponent)
            assert analysis.value == tablic.solve(deal, every_move=True).score(analysis.best).value
            assert analysis.value == tablic.solve(deal).value
            deal.play(analysis.best)
        return deal.scores[0] - deal.scores[1]

    deals = [deal_by("expert", "tablic", seed, 36) for seed in range(25)]
    gains = [outcome(deal, "greedy") - outcome(deal, "engine") for deal in deals]
    assert min(gains) >= 0
    assert statistics.fmean(gains) > 0


@pytest.mark.parametrize("players", [2, 4])
def test_weighted_samples_follow_the_beliefs_and_the_others_stay_even(players):
    position = deal_by("expert", tablic.Rules.preset(players=players), 4, 3 * players + 1).view()
    beliefs = tablic.analyse(position, nodes=80_000, seed=0).beliefs[0]

    def shares(**keywords):
        deals = [position.sample(seed, **keywords) for seed in range(700)]
        assert all(deal.view() == position for deal in deals[:20])
        return {rank: np.mean([any(card.rank == rank for card in deal.hands[0]) for deal in deals]) for rank in beliefs}

    assert shares(weighted=True) == pytest.approx(beliefs, abs=0.08)
    assert shares() == pytest.approx(tablic.analyse(position, depth=1, evaluator="plain").beliefs[0], abs=0.07)
    assert shares() != pytest.approx(beliefs, abs=0.1)
