"""Reads cards as people write them: any case, symbols, Serbian and English words, ranks alone."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

from tablic_core.errors import AmbiguousError, NotationError, shown
from tablic_core.notation.codes import BARE, CODE_TEXTS, RANKS, SUITS

_RANK_NAMES = (
    "a ace kec кец \N{CYRILLIC SMALL LETTER A}",
    "2 two dvojka двојка",
    "3 three trojka тројка",
    "4 four četvorka cetvorka четворка",
    "5 five petica петица",
    "6 six šestica sestica шестица",
    "7 seven sedmica седмица",
    "8 eight osmica осмица",
    "9 nine devetka деветка",
    "10 t ten desetka десетка",
    "j jack žandar zandar pub жандар пуб \N{CYRILLIC SMALL LETTER JE}",
    "q queen dama дама",
    "k king kralj краљ к",
)
_SUIT_NAMES = (
    "♣ ♧ club clubs tref треф",
    "♦ ♢ diamond diamonds karo каро",
    "♥ ♡ ❤ heart hearts herc херц",
    "♠ ♤ spade spades pik пик",
)
_RANK_WORDS = {word: rank for rank, words in enumerate(_RANK_NAMES) for word in words.split()}
_SUIT_WORDS = {word: suit for suit, words in enumerate(_SUIT_NAMES) for word in words.split()}
_SUIT_LETTERS = {letter: suit for suit, letter in enumerate(SUITS.lower())}
# These are the ace only beside a suit. Alone, the Latin one is the ace of spades and the Cyrillic one looks like AC.
_ACE_WORDS = ("as", "\N{CYRILLIC SMALL LETTER A}\N{CYRILLIC SMALL LETTER ES}")
_RANKS_BESIDE_SUITS = _RANK_WORDS | dict.fromkeys(_ACE_WORDS, 0)
_LONGEST_WORD = 20

_INVISIBLE = dict.fromkeys(map(ord, "\ufe0e\ufe0f\ufeff\u200b\u200c\u200d\u200e\u200f\u2060"))
_MARKS = {":": ":", "+": "+", "|": "|", ",": ",", ";": ","} | dict.fromkeys("()[]{}'\"", " ")
_PLAYING_CARDS = "\U0001f0a0-\U0001f0ff"
_CHUNK = rf"[:+|,;()\[\]{{}}'\"{_PLAYING_CARDS}]|[^\s:+|,;()\[\]{{}}'\"{_PLAYING_CARDS}]+"
_PIECE = r"[0-9]+|[^\W0-9_]+|."

_CARD, _RANK, _SUIT, _MARK = range(4)


class _Token(NamedTuple):
    kind: int
    value: int
    text: str


def scan(text: str) -> tuple[list[int], list[str]]:
    """The codes of the cards in `text`, and the marks (`:`, `+`, `|`, `,`) before each and after the last."""
    chunks = re.findall(_CHUNK, unicodedata.normalize("NFKC", text.translate(_INVISIBLE)))
    codes: list[int] = []
    marks = [""]
    for token in _attach_loose_suits(_tokens(chunks)):
        if token.kind == _MARK:
            marks[-1] += _MARKS[token.text].strip()
        else:
            codes.append(token.value if token.kind == _CARD else BARE + token.value)
            marks.append("")
    return codes, marks


def _tokens(chunks: list[str]) -> list[_Token]:
    """Each chunk as a mark, whole cards, or a loose rank or suit."""
    tokens: list[_Token] = []
    words = [chunk.lower() for chunk in chunks]
    place = 0
    while place < len(words):
        chunk, word, following = chunks[place], words[place], words[place + 1 : place + 3]
        if word in _MARKS:
            tokens.append(_Token(_MARK, 0, word))
        elif word in _RANKS_BESIDE_SUITS and len(following) == 2 and following[0] == "of":
            phrase = " ".join(chunks[place : place + 3])
            if following[1] not in _SUIT_WORDS:
                raise _refusal(phrase)
            tokens.append(_Token(_CARD, 4 * _RANKS_BESIDE_SUITS[word] + _SUIT_WORDS[following[1]], phrase))
            place += 2
        elif word in _ACE_WORDS and ((following and following[0] in _SUIT_WORDS) or _suit_awaits_rank(tokens)):
            tokens.append(_Token(_RANK, 0, chunk))
        elif word in _RANK_WORDS:
            tokens.append(_Token(_RANK, _RANK_WORDS[word], chunk))
        elif word in _SUIT_WORDS:
            tokens.append(_Token(_SUIT, _SUIT_WORDS[word], chunk))
        else:
            tokens.extend(_Token(_CARD, index, chunk) for index in _whole_cards(chunk))
        place += 1
    return tokens


def _suit_awaits_rank(tokens: list[_Token]) -> bool:
    """Whether the tokens end in a suit that no rank before it can own, as in `tref` or `pik K tref`."""
    place = len(tokens) - 1
    while place >= 0 and tokens[place].kind == _SUIT:
        if place == 0 or tokens[place - 1].kind != _RANK:
            return True
        place -= 2
    return False


def _whole_cards(chunk: str) -> list[int]:
    """The cards in text without a gap: `10d`, `herc10`, `Kpik`, `K♠9♦` or one Unicode playing card."""
    if len(chunk) == 1 and 0x1F0A0 <= ord(chunk) <= 0x1F0DF:
        row, column = divmod(ord(chunk) - 0x1F0A0, 16)
        if column in (0, 12, 15):  # the back, the knights and the jokers
            raise _refusal(chunk)
        return [4 * (column - 1 if column < 12 else column - 2) + 3 - row]
    pieces = re.findall(_PIECE, chunk.lower())
    cards = []
    place = 0
    while place < len(pieces):
        card = _pair(pieces[place], pieces[place + 1]) if place + 1 < len(pieces) else None
        if card is not None:
            place += 1
        elif (card := _split_word(pieces[place])) is None:
            raise _refusal(chunk)
        cards.append(card)
        place += 1
    return cards


def _pair(first: str, second: str) -> int | None:
    if first in _RANKS_BESIDE_SUITS and second in _SUIT_WORDS:
        return 4 * _RANKS_BESIDE_SUITS[first] + _SUIT_WORDS[second]
    if first in _SUIT_WORDS and second in _RANKS_BESIDE_SUITS:
        return 4 * _RANKS_BESIDE_SUITS[second] + _SUIT_WORDS[first]
    # A suit letter follows only a rank's number or letter: `kings` is not the king of spades.
    if first in _RANK_WORDS and len(first) <= 2 and second in _SUIT_LETTERS:
        return 4 * _RANK_WORDS[first] + _SUIT_LETTERS[second]
    return None


def _split_word(word: str) -> int | None:
    if len(word) <= _LONGEST_WORD:
        for cut in range(1, len(word)):
            if (card := _pair(word[:cut], word[cut:])) is not None:
                return card
    return None


def _attach_loose_suits(tokens: list[_Token]) -> list[_Token]:
    """Joins each loose suit to its rank. Only within a run that alternates between the two can there be a doubt."""
    joined: list[_Token] = []
    run: list[_Token] = []
    for token in tokens:
        if run and {run[-1].kind, token.kind} != {_RANK, _SUIT}:
            joined.extend(_read_run(run))
            run = []
        run.append(token)
    return joined + _read_run(run) if run else joined


def _read_run(run: list[_Token]) -> list[_Token]:
    if len(run) % 2 == 0:
        ranks = [token.value for token in run if token.kind == _RANK]
        suits = [token.value for token in run if token.kind == _SUIT]
        return [_Token(_CARD, 4 * rank + suit, "") for rank, suit in zip(ranks, suits, strict=True)]
    if run[0].kind == _SUIT:
        raise NotationError(f"{shown(run[-1].text)} is a suit without a rank: write a card such as 10D or 10 karo")
    if len(run) > 1:
        before, suit, after = run[:3]
        raise AmbiguousError(
            f"in {shown(' '.join(token.text for token in run[:3]))} the suit could belong to either rank: write "
            f"{CODE_TEXTS[4 * before.value + suit.value]} {RANKS[after.value]} or "
            f"{RANKS[before.value]} {CODE_TEXTS[4 * after.value + suit.value]}"
        )
    return run


def _refusal(chunk: str) -> NotationError:
    """Why `chunk` is no card, and what to write instead."""
    word = chunk.lower()
    if any(piece in ("1", "11", "12", "13", "14") for piece in re.findall(_PIECE, word)):
        return AmbiguousError(
            f"{shown(chunk)}: 1 and 11 to 14 stand for different cards at different tables; write A, J, Q or K"
        )
    local_suits = {"k": "karo", "t": "tref", "p": "pik", "к": "karo", "т": "tref", "п": "pik"}
    for rank, letter in ((word[:-1], word[-1]), (word[1:], word[0])):
        if rank in _RANK_WORDS and len(rank) <= 2 and letter in local_suits:
            name, suit = RANKS[_RANK_WORDS[rank]], local_suits[letter]
            return AmbiguousError(
                f"{shown(chunk)}: a one-letter local suit clashes with the ranks and the English suits; "
                f"write {name} {suit} or {name}{SUITS[_SUIT_WORDS[suit]]}, and put a space between two ranks"
            )
    if len(word) <= 3 and (foreign := next((char for char in chunk if char.isalpha() and not char.isascii()), None)):
        return NotationError(
            f"{shown(chunk)} is not a card: it has the {unicodedata.name(foreign, 'letter').lower()}; "
            "write the Latin suit letter C, D, H or S, or the suit's whole name"
        )
    return NotationError(f"{shown(chunk)} is not a card: write a rank and a suit, such as 10D, K♠ or dama pik")
