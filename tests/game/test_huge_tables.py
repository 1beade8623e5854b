"""Tables of 40 to 51 cards, where the captures run into the billions."""

import itertools

import pytest

import oracle
import tablic
from support import PRESET_RULES, laid_out_deal, plain_move, plain_rules, rules_id, snapshot, stacked_deck

every_preset = pytest.mark.parametrize("rules", PRESET_RULES, ids=rules_id)
ALL_BUT_A_KING = oracle.NAMES[:-1]


def king_to_play(table_size):
    """A last round in which the mover holds a king and everything so far was laid."""
    deck = stacked_deck("KS KH")
    deal = tablic.Deal.from_deck([*deck[2:42], "KS", *deck[42:], "KH"])
    while len(deal.table) < table_size:
        deal.play(tablic.Move(deal.hands[deal.turn][0]))
    return deal


def is_legal(move, deal):
    card, taken = plain_move(move)
    table = frozenset(each.index for each in deal.table)
    return move.card in deal.hands[deal.turn] and (
        not taken or oracle.is_capture(card, taken, table, plain_rules(deal.rules))
    )


def test_play_checks_a_claim_on_the_fullest_table():
    deal = tablic.Deal.from_hands([[], ["KS"]], ALL_BUT_A_KING, captured=(0, 0))
    # Each rank pairs off with another to make 14, and a king needs nothing. Only the threes have no partner.
    in_pairs = [name for name in ALL_BUT_A_KING if not name.startswith("3")]
    with pytest.raises(tablic.IllegalMoveError):
        deal.play(tablic.Move("KS", [*in_pairs, "3C"]))
    deal.play(tablic.Move("KS", in_pairs))
    assert deal.captured == (0, 52)


def test_play_refuses_a_claim_with_the_right_total_that_does_not_split():
    deal = tablic.Deal.from_hands([[], ["KS"]], ALL_BUT_A_KING, captured=(0, 0))
    # The total is a multiple of 14, but two of the queens have no ace to go with.
    left = ["AC", "AD", "3C", "3D", "3H", "3S", "5C", "7C"]
    taken = [name for name in ALL_BUT_A_KING if name not in left]
    with pytest.raises(tablic.IllegalMoveError):
        deal.play(tablic.Move("KS", taken))


@every_preset
@pytest.mark.parametrize("table_size", [40, 46, 51])
def test_the_best_move_is_legal_and_can_be_played_and_undone(rules, table_size):
    deal = laid_out_deal(rules, table_size, table_size)
    before, move = snapshot(deal), tablic.best_move(deal.view(), nodes=2000, seed=0)
    assert is_legal(move, deal)
    assert deal.play(move) == deal.undo()
    assert snapshot(deal) == before


@pytest.mark.parametrize("search", ["rollouts", "minimax", "expectimax"])
@pytest.mark.parametrize("table_size", [39, 40, 50])
def test_each_search_takes_a_large_capture(search, table_size):
    deal = king_to_play(table_size)
    analysis = tablic.analyse(deal.view(), nodes=2000, seed=0, search=search)
    assert len(analysis.best.taken) > 15
    assert len(analysis.moves) < 100  # of millions
    assert all(is_legal(scored.move, deal) for scored in analysis.moves)


@every_preset
@pytest.mark.parametrize("policy", ["greedy", "random"])
def test_rollouts_finish_the_deal(rules, policy):
    for start in (laid_out_deal(rules, 1, 40), laid_out_deal(rules, 2, 50).view()):
        scores = tablic.rollouts(start, 2, policy)
        assert scores.shape == (2, rules.sides)
        assert (scores.sum(axis=1) >= 22).all()


@pytest.mark.parametrize(
    ("listing", "iterator"),
    [
        (lambda deal: tablic.captures("KS", deal.table), "iter_captures"),
        (lambda deal: deal.legal_moves(), "iter_legal_moves"),
        (lambda deal: deal.view().legal_moves(), "iter_legal_moves"),
        (lambda deal: tablic.perft(deal, 2), "iter_legal_moves"),
        (lambda deal: tablic.solve(deal, every_move=True), "iter_legal_moves"),
    ],
    ids=["captures", "legal_moves", "position.legal_moves", "perft", "solve"],
)
def test_a_list_of_over_a_million_is_refused_with_the_name_of_the_iterator(listing, iterator):
    deal = king_to_play(40)
    before = snapshot(deal)
    with pytest.raises(tablic.TooManyMovesError, match=iterator):
        listing(deal)
    assert snapshot(deal) == before


def test_even_distinct_captures_can_be_too_many():
    with pytest.raises(tablic.TooManyMovesError, match="iter_captures"):
        tablic.captures("KS", ALL_BUT_A_KING, distinct=True)


@pytest.mark.parametrize("distinct", [False, True])
def test_the_lazy_iterators_start_at_once(distinct):
    deal = king_to_play(50)
    for moves in (tablic.iter_captures("KS", deal.table, distinct=distinct), deal.iter_legal_moves(distinct)):
        first = list(itertools.islice(moves, 2000))
        assert len({oracle.kind(plain_move(move)) if distinct else move for move in first}) == 2000
        assert all(is_legal(move, deal) for move in first[::40])


def test_a_card_with_few_captures_is_listed_on_any_table():
    table = [name for name in oracle.NAMES if name != "2S"]
    # Any of the 8 sets of other twos with any of the 8 even sets of aces, but not nothing at all.
    assert len(tablic.captures("2S", table)) == 8 * 8 - 1


def test_the_lazy_list_spells_out_many_suits_in_the_same_order():
    table = "AC AD AH AS 2C 2D 2H 2S 3C 3D 3H 3S 4C 4D 4H"
    assert list(tablic.iter_captures("5S", table)) == tablic.captures("5S", table)
