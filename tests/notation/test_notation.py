"""Every way of writing cards and moves gives the right ones, or the stated refusal."""

import contextlib
import itertools
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tablic
from support import run_python
from tablic_core.errors import AmbiguousError, IllegalMoveError, NotationError, shown
from tablic_core.notation.languages import LANGUAGES
from tablic_core.notation.parser import (
    MAX_TEXT,
    card_text,
    mask_text,
    move_text,
    parse_card,
    parse_cards,
    parse_lists,
    parse_move,
    parse_number,
)

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
DECK = [rank + suit for rank in RANKS for suit in "CDHS"]
RANK_WORDS = {"A": "ace", "2": "two", "3": "three", "4": "four", "5": "five", "6": "six", "7": "seven", "8": "eight"}
RANK_WORDS |= {"9": "nine", "10": "ten", "J": "jack", "Q": "queen", "K": "king"}
SUIT_WORDS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
LOCAL_SUITS = {"C": "♣ ♧ tref треф", "D": "♦ ♢ karo каро", "H": "♥ ♡ herc херц", "S": "♠ ♤ pik пик"}


def read(cards):
    return " ".join(map(card_text, parse_cards(cards)))


def mask(text):
    return sum(1 << DECK.index(card) for card in text.split())


def spellings(card):
    rank, suit = card[:-1], card[-1]
    words = f"{RANK_WORDS[rank]} of {SUIT_WORDS[suit]}"
    yield from (card, card.lower(), card.replace("10", "T"), words, words.title())
    yield unicodedata.lookup(f"playing card {words}")
    for name in LOCAL_SUITS[suit].split():
        yield from (rank + name, name + rank, f"{rank} {name}", f"{name} {rank}", f"{rank}{name.upper()}\ufe0f")


def test_each_card_in_each_spelling():
    for index, card in enumerate(DECK):
        assert {text: parse_card(text) for text in spellings(card)} == dict.fromkeys(spellings(card), index)


@given(st.data(), st.lists(st.sampled_from(DECK), max_size=8, unique=True), st.sampled_from([", ", ";", " ", "\t"]))
def test_a_list_in_mixed_spellings(data, cards, separator):
    # "AS" before a loose suit is the ace of that suit, which has its own test.
    forms = [[text for text in spellings(card) if text.lower() != "as"] for card in cards]
    assert read(separator.join(data.draw(st.sampled_from(texts)) for texts in forms)) == " ".join(cards)


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("Td qs", "10D QS"),
        ("2♣️ ❤️K", "2C KH"),
        ("🃊🂡", "10D AS"),
        ("K♠9♦", "KS 9D"),
        ("10karo tref 2 herc10 K pik", "10D 2C 10H KS"),
        ("kec pik, as tref, žandar herc, pub karo, dama pik, kralj tref", "AS AC JH JD QS KC"),
        ("zandar herc", "JH"),
        ("z\N{COMBINING CARON}andar herc", "JH"),
        ("ŽANDAR HERC", "JH"),
        ("дама пик", "QS"),
        ("К♠", "KS"),
        ("dama pika, 2 trefa, kralj herca, 7 пика, 9 kara", "QS 2C KH 7S 9D"),
        ("7pika pikA karoT hercq", "7S AS 10D QH"),
        ("Dh, D karo, Д♠, Ž♠, Žc, Ж херц", "QH QD QS JS JC JH"),
        ("mala dvojka Velika Desetka", "2C 10D"),
        ("мала двојка", "2C"),
        ("8 de treflă, valet de cupă, damă de romb, rege de pică, as de caro", "8C JH QD KS AD"),
        ("8 de trefla valet de cupa şapte de pica", "8C JH 7S"),
        ("10 baklava 2 detelina K list A srce", "10D 2C KS AH"),
        ("10 баклава, 2 детелина, К лист, џандар срце", "10D 2C KS JH"),
        ("2 спатия, асо купа, поп пика, вале каро, ДВОЙКА КУПА", "2C AH KS JD 2H"),
        ("queen_of_spades 10-diamonds 0H SPADE_KING AceOfClubs", "QS 10D 10H KS AC"),
        ("as", "AS"),
        ("AS karo", "AD"),
        ("tref as", "AC"),
        ("pik K tref as", "KS AC"),
        ("K pik as", "KS AS"),
        ("as ♦10", "AS 10D"),
        ("K pik 9 karo", "KS 9D"),
        ("pik K karo 9", "KS 9D"),
        ("K pik 9D", "KS 9D"),
        ("KS,9D;4C\t2C\N{NO-BREAK SPACE}7H\n5S", "KS 9D 4C 2C 7H 5S"),
        ("[KS, 9D,]", "KS 9D"),
        ("(KS 9D)", "KS 9D"),
        ("['KS', '9D']", "KS 9D"),
        ("\ufeff KS ", "KS"),
        ("", ""),
        ("[]", ""),
        ("-", ""),
    ],
)
def test_forms(text, cards):
    assert read(text) == cards
    assert tablic.to_mask(text) == mask(cards)


def test_any_iterable_of_cards_or_their_texts():
    assert read([tablic.Card("KS"), "ten of diamonds", "2♣"]) == "KS 10D 2C"
    assert read(card for card in ("KS", "9D")) == "KS 9D"
    assert read(tablic.Card("KS")) == "KS"


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("K 9 4 2♣ 7 5", "KC 9C 4C 2C 7C 5C"),
        ("K D 9 4", "KC QC 9C 4C"),
        ("D K", "QC KC"),
        ("K, D", "KC QC"),
        ("K D karo", "KC QD"),
        ("2 10 T", "2D 10C 10H"),
        ("K KC", "KD KC"),
        ("2 2 2 2", "2D 2H 2S 2C"),
        ("10 10S 10 10H", "10C 10S 10D 10H"),
        ("K pik, 9", "KS 9C"),
        ("9 K pik", "9C KS"),
        ("ten of diamonds 9", "10D 9C"),
    ],
)
def test_bare_ranks_get_suits_that_do_not_matter(text, cards):
    assert read(text) == cards


def test_guesses_in_several_lists_avoid_each_other():
    lists, guessed = parse_lists({"hand": "K 2 2", "table": "KC 2 2"})
    assert {field: " ".join(map(card_text, cards)) for field, cards in lists.items()} == {
        "hand": "KD 2D 2H",
        "table": "KC 2S 2C",
    }
    assert mask_text(guessed) == "2D 2H 2S KD"
    with pytest.raises(NotationError, match="KS is given twice: in hand and in table"):
        parse_lists({"hand": "KS", "table": "K♠"})


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("10K", "10 karo or 10D"),
        ("2T", "2 tref or 2C"),
        ("5P", "5 pik or 5S"),
        ("KK", "K karo or KD"),
        ("10к", "10 karo or 10D"),
        *(
            (number + suit, "write A, J, Q or K")
            for number in ("1", "11", "12", "13", "14")
            for suit in ("", "S", " pik")
        ),
        ("10 D", "write 10 Q or 10D"),
        *((text, "write K Q or KD") for text in ("K D", "k d", "K D 9 D", "2C K D")),
        ("♠12", "write A, J, Q or K"),
        ("K pik 9", "write KS 9 or K 9S"),
        ("K ♠ 9 ♦ 5", "write KS 9 or K 9S"),
    ],
)
def test_what_could_mean_two_things_is_refused_with_a_form_that_works(text, advice):
    with pytest.raises(AmbiguousError, match=advice):
        parse_cards(text)


@pytest.mark.parametrize(
    ("cards", "message"),
    [
        ("KS 9D K♠", "hand: KS is given twice"),
        ("K K K K KS", "KS would be a fifth K"),
        ("7C 7D 7H 7S 7", "7 would be a fifth 7"),
        ("KS ZZ", "'ZZ' is not a card"),
        ("15S", "'15S' is not a card"),
        *((word, "is not a card") for word in ("karot", "listas", "K-D", "KS-9D", "0", "20D", "mala", "AŠ")),
        ("pika", "a suit without a rank"),
        ("8c x 2d", "belongs in a move"),
        ("kings", "'kings' is not a card"),
        ("🂬", "is not a card"),
        ("🃏", "is not a card"),
        ("10\N{CYRILLIC CAPITAL LETTER ES}", "cyrillic capital letter es"),
        ("\N{CYRILLIC CAPITAL LETTER A}\N{CYRILLIC CAPITAL LETTER ES}", "cyrillic"),
        ("pik", "a suit without a rank"),
        ("ten of nothing", "'ten of nothing' is not a card"),
        ("KS:6D+8H", "belongs in a move"),
        (["KS 9D"], "should be one card"),
        ([""], "should be one card"),
        ([5], "not 5"),
        ([["KS"]], "type list"),
        (None, "not None"),
        (7, "not 7"),
        (b"KS", "type bytes"),
        ({"KS": 1}, "type dict"),
        pytest.param("KS " * MAX_TEXT, "the limit is 4,000", id="huge"),
        (itertools.cycle(DECK), "AC is given twice"),
        (itertools.repeat("K"), "fifth K"),
    ],
)
def test_refusals_name_the_cause(cards, message):
    with pytest.raises(NotationError, match=message):
        parse_cards(cards, field="hand")


def spellings_of(field):
    entries = [entry for language in LANGUAGES.values() for entry in enumerate(getattr(language, field).split(","))]
    return [(word, number) for number, words in entries for word in words.split() if word.isalpha()]


def test_no_word_has_two_meanings():
    for word, rank in spellings_of("ranks"):
        assert parse_card(f"{word} ♥") == 4 * rank + 2, word
    for word, suit in spellings_of("suits"):
        assert parse_card(f"7 {word}") == 24 + suit, word


ENDINGS = [*"abcdefghijklmnopqrstuvwxyzăабвгдеијклмнорстуъя", "as", "om", "ul", "ta", "ova", "ima", "ас", "ом", "та"]


@pytest.mark.parametrize("case", [str.lower, str.upper, str.title])
def test_an_ending_never_makes_a_card_that_was_not_typed(case):
    meant = {f"{word}{end} ♥": 4 * rank + 2 for word, rank in spellings_of("ranks") if word[2:] for end in ENDINGS}
    for form in ("7 {}", "{} 7", "7{}"):
        meant |= {form.format(word + end): 24 + suit for word, suit in spellings_of("suits") for end in ENDINGS}
    for text, card in meant.items():
        with contextlib.suppress(NotationError):
            assert parse_cards(case(text)) == [card], text


@pytest.mark.parametrize(
    "text",
    [
        *("KS:6D+8H", "ks:8h+6d", "KS 6D 8H", " K♠ : 6♦ + 8♥ ", "K pik: 6 karo, 8 herc", "K 6 8", "K:6+8", "k 8 6D"),
        *("ks x 6d 8h", "KSx6D+8H", "Kx6 8", "ks takes 6d 8h", "K nosi 6 8", "ks -> 6d, 8h", "K→6 8"),
        *("Take 6♦ + 8♥ with K♠", "Take 6 + 8 with K: 3 cards, 1 point", "KS takes 6D + 8H"),
    ],
)
def test_moves(text):
    assert move_text(*parse_move(text, hand=mask("KS 9D"), table=mask("AH 6D 8H"))) == "KS:6D+8H"


@pytest.mark.parametrize(
    ("text", "hand", "table", "move"),
    [
        ("10", "10D 9S", "", "10D"),
        ("Lay 10", "10D 9S", "", "10D"),
        ("9♠ takes A♥(1) + 8♠ | 3♣ + 6♦", None, None, "9S:AH+3C+6D+8S"),
        ("2 2", "2H", "2C", "2H:2C"),
        ("4 2 2", "4S", "2C 2H", "4S:2C+2H"),
        ("4 2 2C", "4S", "2C 2H 2S", "4S:2C+2H"),
        ("6 6", "6S", "6D 6H", "6S:6D"),
        ("6 6", None, "6C", "6D:6C"),
        ("6 6", None, None, "6C:6D"),
    ],
)
def test_a_bare_rank_in_a_move_is_a_card_that_is_there(text, hand, table, move):
    masks = {name: mask(cards) for name, cards in (("hand", hand), ("table", table)) if cards is not None}
    assert move_text(*parse_move(text, **masks)) == move


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("10", AmbiguousError, r"which 10 in the hand\? Write 10D or 10H"),
        ("K 2 6 6", AmbiguousError, r"which 2 on the table\? Write 2C or 2S"),
        ("9", IllegalMoveError, "no 9 in the hand"),
        ("K 7 7", IllegalMoveError, "no 7 on the table"),
        ("K 6 6 6", IllegalMoveError, "no other 6 on the table"),
        ("KS:6D+6D", NotationError, "6D is given twice"),
        ("lay K 6", NotationError, "'lay' is not a card"),
        ("KS:KS", NotationError, "KS is given twice"),
        *((text, NotationError, "is not a move") for text in ("", "KS:", ":6D", "KS:6D+", "KS 6D:8H", "KS::6D")),
        (5, NotationError, "not 5"),
    ],
)
def test_refused_moves(text, error, message):
    with pytest.raises(error, match=message):
        parse_move(text, hand=mask("10D 10H KS"), table=mask("2C 2S 6D 6H"))


def test_numbers():
    assert [parse_number(text) for text in ("4", " 4 ", "4.0", "+4", "-4", "004")] == [4, 4, 4, 4, -4, 4]
    assert {parse_number(text) for text in ("", "4.5", "1.000", "four", "1e3", "1_0", "²", "--4", "9" * 5000)} == {None}


@given(st.text() | st.text("\x1b\n\r\x9b\u202e\u2028", min_size=30))
def test_user_text_stays_short_and_inert(text):
    assert shown(text).isprintable()
    assert len(shown(text)) <= 40


def test_shown_never_calls_a_foreign_repr():
    class Broken:
        def __repr__(self):
            raise RuntimeError

    assert [shown(value) for value in ("K♠", 5, 10**5000, Broken())] == [
        "'K♠'",
        "5",
        "a huge number",
        "a value of type Broken",
    ]


def test_machine_text_does_not_load_the_word_reader():
    code = "import sys, tablic; tablic.Position('KS', 'AH'); print('tablic_core.notation.words' in sys.modules)"
    assert run_python(code).strip() == "False"


def test_every_card_may_have_its_suit_letter_first():
    for card in tablic.from_mask(2**52 - 1):
        text = str(card)[-1] + card.rank
        assert {tablic.Card(form) for form in (text, text.lower(), text.replace("10", "T"))} == {card}
    assert tablic.to_mask("H7S10, Dh") == tablic.to_mask("7H 10S QH")


@pytest.mark.parametrize(
    "text", ["10 de inimă roșie", "Inima Rosie 10", "10inima roşie", "zece_de_inima_rosie", "10-inima-rosie"]
)
def test_a_suit_may_be_two_words(text):
    assert tablic.to_mask(f"as de inima neagra, {text}") == tablic.to_mask("AS 10H")


@pytest.mark.parametrize("mark", ["?!", "!", "??", " !?", "‼"])
def test_a_mark_after_a_move_is_passed_over(mark):
    for text in ("KS:6D+8S", "K♠ 6♦ 8♠", "Take 6D + 8S with KS"):
        assert str(tablic.Move.parse(text + mark)) == "KS:6D+8S"
    histories = (f"AH 3C 6D 8S | KS 6D 8S{end}, 9D{end}" for end in (mark, ""))
    assert len({tablic.Position("2C 4C 5S 7H QH", history=history) for history in histories}) == 1


@pytest.mark.parametrize("text", ["KS ? 8S", "KS:6D+?", "?", "D-7", "S12", "10 inima"])
def test_what_is_unknown_or_doubtful_is_not_passed_over(text):
    with pytest.raises(tablic.NotationError):
        tablic.Move.parse(text)
    with pytest.raises(tablic.NotationError):
        tablic.to_mask("KS 9D?")
