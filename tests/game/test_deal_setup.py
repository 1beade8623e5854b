"""The ways a deal comes to be: from a seed, a deck, open hands, or a sample of a position."""

import pickle
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import oracle
import tablic
from support import house_rules, random_deal, seeds, snapshot, stacked_deck, texts

# Saved games name their seeds, so these must never change. The Tablanette decks bury two jacks.
PINNED_DECKS = {
    ("tablic", 0): (
        "5D 8H 7S JC 5C KC 4D 5H 5S KD JS JH 8S 6D 2C 4C 10D 9H 8C QH 9D 2D 9S QS 7H JD "
        "7C 10H 9C KS 10C 4H 7D AD 3D AH AS 6S AC 3C 6H QD KH 10S 8D 4S QC 2H 6C 2S 3S 3H"
    ),
    ("tablic", 7): (
        "KD 6D JS 6H QH 4S 9C 7C QS 10C 3C 10H 4H 8S JD 7H JH 2S 2H 8C 7D 6C 3D 10S 8H 9H "
        "JC 5D QC 10D QD KS AC 5H 5C 5S 2C 2D KH 4C 9S 6S KC 4D 9D 3S AH 8D 3H AS AD 7S"
    ),
    ("tablic", 2**64 - 1): (
        "6D 6C KS 5C 4C 5S 7H 10S 2C 9D 10H 2S 6S 7D 8S 9C 5D QC QH 2D AS 10D 7C 8D 3S 3H "
        "5H 7S KD KH 10C QD 4S AH 4H 2H JS 4D AC QS 8C 6H JC JD JH 9H 8H 3D AD 3C 9S KC"
    ),
    ("tablanette", 4): (
        "KS 8H QD 6C 6S 5H 7C AH 4H 6D QH 8S 3D 9H 3S 7S KD 10S 4D JS 5D 7H 10H 4S 7D AS "
        "3C JH KH KC 3H JC JD 8D 6H 10D AC AD 4C 2D 2H 9C 8C QS 9D QC 5C 2S 5S 10C 2C 9S"
    ),
    ("tablanette-classic", 4): (
        "KS 8H QD 6C 6S 5H 7C AH 4H 6D QH 8S 3D 9H 3S 7S QC 10S 10H 2D 6H 4C 7H QS KH KC "
        "AC 3H 5C KD 2C 5S 10D 8D 8C 4S JC 2H 9C 2S 10C AS JD 5D 3C AD 4D 9S 9D 7D JH JS"
    ),
}


def deals_with_buried_jacks(preset, count=200):
    deals = [deal for seed in range(count) if (deal := tablic.Deal.new(preset, seed=seed)).buried]
    assert deals
    return deals


def play_on(deal, ply):
    while deal.ply < ply:
        deal.play(tablic.Move(deal.hands[deal.turn][0]))
    return deal


def known(position, where):
    return set((position.known or {}).get(where, ()))


@pytest.mark.parametrize(("preset", "seed"), PINNED_DECKS)
def test_a_seed_gives_the_same_deck_in_every_release(preset, seed):
    assert texts(tablic.Deal.new(preset, seed=seed).deck) == PINNED_DECKS[preset, seed].split()


def test_without_a_seed_every_deck_is_new():
    assert len({tablic.Deal.new().deck for _ in range(20)}) == 20


def test_every_card_is_as_likely_in_every_place():
    deals = 5200
    counts = Counter(pair for seed in range(deals) for pair in enumerate(tablic.Deal.new(seed=seed).deck))
    chi_square = sum((count - deals / 52) ** 2 / (deals / 52) for count in counts.values())
    assert len(counts) == 52 * 52
    assert abs(chi_square - 52 * 51) < 370  # five standard deviations


@given(house_rules(), seeds)
def test_a_deal_is_rebuilt_from_its_deck(rules, seed):
    deal = tablic.Deal.new(rules, seed=seed)
    assert snapshot(tablic.Deal.from_deck(deal.deck, rules, buried=deal.buried)) == snapshot(deal)


@pytest.mark.parametrize(
    ("deck", "named"),
    [(oracle.NAMES[:51], "51"), ([*oracle.NAMES[:51], "AC"], "AC"), ([*oracle.NAMES[:51], "ZZ"], "ZZ"), ([], "52")],
)
def test_a_deck_needs_each_card_once(deck, named):
    with pytest.raises(tablic.TablicError, match=named):
        tablic.Deal.from_deck(deck)


@pytest.mark.parametrize("preset", ["tablanette", "tablanette-classic"])
def test_no_jack_opens_on_the_table_where_they_are_buried(preset):
    deals = [tablic.Deal.new(preset, seed=seed) for seed in range(1000)]
    assert not any(card.rank == "J" for deal in deals for card in deal.table)
    assert all(card.rank == "J" and card in deal.stock for deal in deals for card in deal.buried)
    # 28.1% of decks have a jack among their first four cards.
    assert 220 < sum(bool(deal.buried) for deal in deals) < 340
    with pytest.raises(tablic.TablicError, match="JH"):
        tablic.Deal.from_deck(stacked_deck("2C 3C JH 4C"), preset)


def test_jacks_stay_on_the_table_in_tablic():
    deals = [tablic.Deal.new("tablic", seed=seed) for seed in range(50)]
    assert any(card.rank == "J" for deal in deals for card in deal.table)
    assert not any(deal.buried for deal in deals)


@pytest.mark.parametrize(
    ("preset", "deck", "buried"),
    [
        ("tablic", [*stacked_deck("JS")[1:], "JS"], "JS"),
        ("tablanette", oracle.NAMES, "KS"),
        ("tablanette", stacked_deck("2C 3C 4C 5C JS"), "JS"),
        ("tablanette-classic", stacked_deck(*oracle.NAMES[:20], "JS"), "JS"),
    ],
    ids=["nothing is buried", "not a jack", "dealt at once", "not at the bottom"],
)
def test_a_card_that_cannot_have_been_buried_is_refused(preset, deck, buried):
    with pytest.raises(tablic.TablicError, match="buried"):
        tablic.Deal.from_deck(deck, preset, buried=buried)


def test_without_reshuffling_a_buried_jack_is_known_to_be_in_the_stock_until_the_last_round():
    for deal in deals_with_buried_jacks("tablanette-classic"):
        jacks = set(deal.buried)
        assert set(deal.deck[-len(jacks) :]) == jacks
        for ply in (0, 12, 35):
            assert known(play_on(deal, ply).view(), "stock") == jacks
        assert known(play_on(deal, 36).view(), "stock") == set()
        assert jacks <= set(deal.hands[1])


def test_reshuffling_moves_a_buried_jack_anywhere_after_the_first_round():
    rounds = Counter()
    for deal in deals_with_buried_jacks("tablanette", 1000):
        rounds.update((deal.deck.index(jack) - 4) // 12 for jack in deal.buried)
        assert known(play_on(deal, 11).view(), "stock") == set(deal.buried)
        assert known(play_on(deal, 12).view(), "stock") == set()
    assert sorted(rounds) == [1, 2, 3]
    assert min(rounds.values()) > rounds.total() / 4


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_shown_bottom_card_is_the_dealers_last(players):
    deal = tablic.Deal.new(tablic.Rules.preset(players=players, show_bottom=True), seed=4)
    bottom = deal.deck[-1]
    assert known(deal.view(), "stock") == {bottom}
    play_on(deal, 24 if players == 4 else 36)
    assert bottom in deal.hands[-1]
    assert known(deal.view(0), players - 1) == {bottom}


@given(house_rules(), seeds, st.integers(36, 47))
def test_a_last_round_from_open_hands_plays_on_like_the_deal_it_came_from(rules, seed, plies):
    deal = random_deal(rules, seed, plies)
    past = {"piles": deal.piles, "points": deal.scores, "last_capture": deal.last_capture}
    twin = tablic.Deal.from_hands(deal.hands, deal.table, rules, **past)
    start = snapshot(twin)
    while not deal.is_over:
        assert (twin.turn, twin.legal_moves()) == (deal.turn, deal.legal_moves())
        twin.play(deal.play(deal.legal_moves()[-1]))
    assert (twin.scores, twin.piles) == (deal.scores, deal.piles)
    twin = pickle.loads(pickle.dumps(twin))
    for _ in range(48 - plies):
        twin.undo()
    assert snapshot(twin) == start
    with pytest.raises(tablic.IllegalMoveError):
        twin.undo()


@pytest.mark.parametrize(
    ("hands", "table"),
    [
        (["AC 2C 3C", "4C"], "5C"),
        (["AC 2C", "4C"], "5C"),
        (["AC", "AC"], "5C"),
        (["AC", "2C"], "2C"),
        (["AC"], "2C"),
        (["AC", "2C", "3C"], ""),
        (["AC 2C 3C 4C 5C 6C 7C", "AD 2D 3D 4D 5D 6D 7D"], ""),
    ],
)
def test_hands_that_no_deal_can_reach_are_refused(hands, table):
    with pytest.raises(tablic.TablicError):
        tablic.Deal.from_hands(hands, table)


@given(house_rules(), seeds, st.integers(0, 47), st.integers(0, 3))
def test_a_sample_fits_all_that_the_position_knows(rules, seed, plies, seat):
    deal, seat = random_deal(rules, seed, plies), seat % rules.players
    position = deal.view(seat)
    sample = position.sample(seed=seed)
    assert snapshot(position.sample(seed=seed)) == snapshot(sample)
    for field in ("turn", "ply", "table", "piles", "scores", "last_capture"):
        assert getattr(sample, field) == getattr(deal, field)
    assert sample.hands[seat] == deal.hands[seat]
    assert [len(hand) for hand in sample.hands] == [len(hand) for hand in deal.hands]
    assert sorted(sum(sample.hands, sample.stock)) == sorted(sum(deal.hands, deal.stock))
    assert known(position, "stock") <= set(sample.stock)
    assert all(known(position, other) <= set(hand) for other, hand in enumerate(sample.hands))
    assert sample.view(seat) == position


@given(house_rules(), seeds, st.integers(0, 47))
def test_a_sample_of_just_a_hand_and_a_table_plays_to_the_end(rules, seed, plies):
    deal = random_deal(rules, seed, plies)
    sample = tablic.Position(hand=deal.hands[deal.turn], table=deal.table, rules=rules).sample(seed=seed)
    assert (sample.hands[sample.turn], sample.table) == (deal.hands[deal.turn], deal.table)
    while not sample.is_over:
        sample.play(sample.legal_moves()[-1])
    assert sum(sample.captured) == 52


def test_samples_spread_the_unseen_cards_evenly():
    position = tablic.Deal.new(seed=1).view()
    held = Counter(card for seed in range(2100) for card in position.sample(seed=seed).hands[1])
    assert set(held) == set(position.unseen)
    assert all(abs(count - 300) < 80 for count in held.values())  # five standard deviations
