"""Each example in the rules, and the points that other programs have got wrong."""

import pytest

import oracle
import tablic
from support import PRESET_RULES, played, random_deal, rules_id, stacked_deck, texts

ANY = list(oracle.PRESETS)
TABLANETTES = ["tablanette", "tablanette-classic"]
CAPTURE_EXAMPLES = [
    ("AC 3C 6C 7C 8C QC", "5S", ANY, ""),
    ("AC 3C 6C 7C 8C QC", "9S", ANY, "AC+8C 3C+6C AC+3C+6C+8C"),
    ("2D 3C 4C 7C", "9S", ANY, "2D+7C 2D+3C+4C"),
    ("3C 4C 4D", "7S", ANY, "3C+4C 3C+4D"),
    ("4C 8C 8D", "JS", ["tablic"], "4C+8C 4C+8D"),
    ("4C 10C KC", "KS", ["tablic"], "KC 4C+10C 4C+10C+KC"),
    ("2D 3C 4C 5C 6C", "10S", ANY, "4C+6C 2D+3C+5C 2D+3C+4C+5C+6C"),
    ("AC 5C", "AS", ANY, "AC"),
    ("AC 10C", "AS", ["tablic"], "AC"),
    ("AC 10C", "AS", ["tablic-classic"], "AC AC+10C"),
    ("AC AD", "JS", ["tablic"], ""),
    ("AC AD", "JS", ["tablic-classic"], "AC+AD"),
    ("3C 9C KC", "JS", TABLANETTES, "3C+9C+KC"),
    ("5C JC", "5S", TABLANETTES, "5C 5C+JC"),
    ("JC", "5S", TABLANETTES, ""),
    ("JC", "JS", TABLANETTES, "JC"),
]


def ending(rules, hands, table, pile_sizes):
    """The last cards of a deal, with all other cards shared out in order into piles of the given sizes.

    The dealer laid the last card, and the player before made the last capture.
    """
    in_play = " ".join([*hands, table]).split()
    gone = iter(stacked_deck(*in_play)[len(in_play) :])
    piles = [[next(gone) for _ in range(size)] for size in pile_sizes]
    return tablic.Deal.from_hands(hands, table, rules, piles=piles, last_capture=len(hands) - 2)


@pytest.mark.parametrize(
    ("table", "card", "preset", "expected"),
    [(table, card, preset, expected) for table, card, presets, expected in CAPTURE_EXAMPLES for preset in presets],
)
def test_captures(table, card, preset, expected):
    found = tablic.captures(card, table, rules=preset)
    assert sorted(texts(found)) == sorted(f"{card}:{taken}" for taken in expected.split())


@pytest.mark.parametrize(
    ("preset", "table", "move", "bonus"),
    [
        ("tablic", "4C 10C KC", "KS:4C+10C+KC", 1),
        ("tablic", "4C 10C KC", "KS:4C+10C", 0),
        ("tablanette", "6C 6D", "QS:6C+6D", 24),
        ("tablanette-classic", "6C 7D", "QS:6C+7D", 26),
        ("tablanette", "AC", "AS:AC", 22),
        ("tablanette", "AC AD", "AS:AC+AD", 33),
        ("tablanette", "AC 4C", "5S:AC+4C", 10),
        ("tablanette", "5C JC", "5S:5C+JC", 10),
        ("tablanette", "6C 6D", "JS:6C+6D", 0),
    ],
)
def test_clearing_bonus(preset, table, move, bonus):
    deal = ending(preset, [move[:2], "9H"], table, (20, 30 - len(table.split())))
    before = deal.scores[0]
    deal.play(move)
    cards = oracle.cards(move.replace(":", " ").replace("+", " "))
    assert deal.scores[0] - before == bonus + oracle.card_points(cards, oracle.Rules())


@pytest.mark.parametrize(("preset", "bonus"), list(zip(ANY, [1, 0, 18, 18], strict=True)))
def test_clearing_with_the_last_card(preset, bonus):
    deal = played(ending(preset, ["4H", "9H"], "5H", (25, 24)), "4H 9H:4H+5H")
    assert deal.bonuses == (0, bonus)


@pytest.mark.parametrize(("preset", "captured"), [("tablic", (30, 22)), *((preset, (33, 19)) for preset in ANY[1:])])
def test_leftovers_count_for_points_and_clear_nothing(preset, captured):
    deal = played(ending(preset, ["4H", "9H"], "10D", (30, 19)), "4H 9H")
    assert (deal.captured, deal.bonuses, sum(deal.scores)) == (captured, (0, 0), 25)


@pytest.mark.parametrize("rules", PRESET_RULES, ids=rules_id)
def test_the_dealers_side_gets_everything_if_nobody_captured(rules):
    deal = tablic.Deal.new(rules, seed=1)
    while not deal.is_over:
        deal.play(tablic.Move(deal.hands[deal.turn][0]))
    assert deal.scores == (0,) * (rules.sides - 1) + (25,)


@pytest.mark.parametrize("preset", ANY)
def test_a_laid_ace_and_a_four_are_later_taken_by_a_five(preset):
    deal = tablic.Deal.from_deck(stacked_deck("4C KC KD KH", "AS 5S 8C 8D 8H 8S", "QC QD QH QS 9C 9D"), preset)
    played(deal, "AS QC 5S:AS+4C")
    assert texts(deal.piles[0]) == ["AS", "4C", "5S"]


@pytest.mark.parametrize("preset", ANY)
def test_a_ten_may_not_take_six_four_two_and_nine(preset):
    deal = tablic.Deal.from_deck(stacked_deck("6C 4C 2D 9C", "10S"), preset)
    assert texts(tablic.captures("10S", deal.table, rules=preset)) == ["10S:4C+6C"]
    with pytest.raises(tablic.IllegalMoveError):
        deal.play("10S:2D+4C+6C+9C")


@pytest.mark.parametrize("rules", PRESET_RULES, ids=rules_id)
def test_the_last_round_is_dealt_and_played(rules):
    size = 4 if rules.players == 3 else 6
    last_round = size * rules.players
    deal = random_deal(rules, 5, 48 - last_round)
    assert [len(hand) for hand in deal.hands] == [size] * rules.players
    assert (deal.stock, deal.is_over) == ((), False)
    for _ in range(last_round):
        deal.play(tablic.Move(deal.hands[deal.turn][0]))
    assert deal.is_over
    assert {move.card for move in deal.history} == set(deal.deck[4:])


@pytest.mark.parametrize(
    ("captured", "awards"),
    [
        ((30, 22), (3, 0)),
        ((22, 30), (0, 3)),
        ((26, 26), (0, 0)),
        ((20, 20, 12), (0, 0, 0)),
        ((16, 20, 16), (0, 3, 0)),
    ],
)
def test_most_cards(captured, awards):
    rules = tablic.Rules.preset("tablic", players=len(captured))
    hands = ["4H", "6H", "9H"][: rules.players]
    # The last cards are laid, and go to the dealer with the one on the table.
    deal = played(ending(rules, hands, "8H", (*captured[:-1], captured[-1] - len(hands) - 1)), " ".join(hands))
    card_points = [oracle.card_points([card.index for card in pile], oracle.Rules()) for pile in deal.piles]
    assert deal.captured == captured
    assert tuple(score - points for score, points in zip(deal.scores, card_points, strict=True)) == awards
    assert sum(deal.scores) == 22 + sum(awards)


def test_a_card_that_could_capture_may_be_laid_unless_the_rules_forbid_it():
    deck = stacked_deck("9C KC KD KH", "9S 3C")
    assert not tablic.Deal.from_deck(deck).play("9S").is_capture
    strict = tablic.Deal.from_deck(deck, tablic.Rules.preset(must_capture=True))
    with pytest.raises(tablic.IllegalMoveError):
        strict.play("9S")
    assert not strict.play("3C").is_capture


@pytest.mark.parametrize("points", [0, 1, 2])
def test_the_two_of_clubs_scores_what_the_rules_say(points):
    rules = tablic.Rules.preset(two_of_clubs=points)
    assert played(tablic.Deal.from_deck(stacked_deck("2C 5C 6C 9C", "7S"), rules), "7S:2C+5C").scores == (points, 0)
    assert set(tablic.playouts(20, rules=rules.replace(most_cards=0, clearing_bonus=0)).sum(axis=1)) == {21 + points}
    assert not tablic.playouts(20, rules=rules.replace(card_points=False, clearing_bonus=0)).max() % 3


@pytest.mark.parametrize("players", [2, 3])
def test_sides_that_share_the_most_cards_can_each_score_them(players):
    rules = tablic.Rules.preset(players=players, card_points=False, clearing_bonus=0)
    strict, shared = (tablic.playouts(300, rules=rules.replace(tied_most_cards=tied)) for tied in (False, True))
    ties = strict.sum(axis=1) == 0
    assert set(shared[ties].sum(axis=1)) == {6}
    assert (shared[~ties] == strict[~ties]).all()
