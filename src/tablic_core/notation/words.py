"""Reads cards as people write them: any case, symbols, words in several languages, ranks alone."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

from tablic_core.errors import AmbiguousError, NotationError, closest, shown
from tablic_core.notation.codes import BARE, CODE_TEXTS, RANKS, SPECIAL, SUITS, indexes_of
from tablic_core.notation.languages import ACE_BESIDE_A_SUIT, LANGUAGES


def _plain(word: str) -> str:
    """In lower case and, unless it is as short as a rank and a suit letter, without accents."""
    if len(word) <= 2 or word.isascii():
        return word.lower()
    return "".join(char for char in unicodedata.normalize("NFD", word.lower()) if not unicodedata.combining(char))


def _words(field: str) -> dict[str, int]:
    """The spellings of one field in all languages, each with the number of its entry."""
    entries = (entry for language in LANGUAGES.values() for entry in enumerate(getattr(language, field).split(",")))
    return {_plain(word): number for number, spellings in entries for word in spellings.split()}


_RANK_WORDS, _SUIT_WORDS, _TAKES_WORDS, _OF_WORDS = map(_words, ("ranks", "suits", "takes", "of"))
_TWO_WORD_SUITS = {name for name in _SUIT_WORDS if "-" in name}
_SUIT_WORDS |= {name.replace("-", ""): _SUIT_WORDS[name] for name in _TWO_WORD_SUITS}
_NAMED_CARDS = {name: indexes_of(SPECIAL)[number] for name, number in _words("scoring_cards").items()}
_SUIT_LETTERS = {letter: suit for suit, letter in enumerate(SUITS.lower())}
_RANKS_AFTER_LETTERS = {*map(str.lower, RANKS), "t"}
_RANKS_BESIDE_SUITS = _RANK_WORDS | dict.fromkeys(ACE_BESIDE_A_SUIT, 0)
_LONGEST_WORD = 20

_INVISIBLE = dict.fromkeys(map(ord, "\ufe0e\ufe0f\ufeff\u200b\u200c\u200d\u200e\u200f\u2060"))
_MARKS = {":": ":", "+": "+", "|": "|", ",": ",", ";": ","} | dict.fromkeys("()[]{}'\"", " ")
_PLAYING_CARDS = "\U0001f0a0-\U0001f0ff"
_CHUNK = rf"[:+|,;()\[\]{{}}'\"{_PLAYING_CARDS}]|[^\s:+|,;()\[\]{{}}'\"{_PLAYING_CARDS}]+"
_PIECE = r"[0-9]+|[^\W0-9_]+|."
_TAKES_SIGN = r"(?i)[-=]?>|[→\N{MULTIPLICATION SIGN}]|(?<=[0-9ajqkcdhs♣♦♥♠])x(?=[0-9ajqkt])"
# A move as the commands print it: `lay KS`, `Take 6D + 8H with KS: 3 cards, 1 point`, `AH(1) + 8S`.
_LAY = r"(?is)\s*lays?\s(.*)"
_TAKE_WITH = r"(?is)\s*takes?\s([^:]*)\swith\s([^:]*)"
_GAIN = r": [0-9]+ cards, [0-9]+ points?\b.*"
_COUNTS_AS = r"(?<=\S)\((?:0|1|11)\)"
_WORD_BEFORE_WORD = r"(?<![^\W0-9_])([^\W0-9_]+)[\s_-]+(?=([^\W0-9_]+))"
# A mark on a move, such as `?!`. One that stands apart before more cards could stand for an unknown card.
_JUDGEMENT = r"(?<=[^\s:+,;|?!])(?:[?!‼⁇⁈⁉]+(?![^\s,;])|\s+[?!‼⁇⁈⁉]+(?=\s*(?:[,;]|$)))"

_CARD, _RANK, _SUIT, _MARK = range(4)


class _Token(NamedTuple):
    kind: int
    value: int
    text: str


def scan(text: str) -> tuple[list[int], list[str]]:
    """The codes of the cards in `text`, and the marks (`:`, `+`, `|`, `,`) before each and after the last."""
    text = re.sub(_TAKES_SIGN, ":", unicodedata.normalize("NFKC", text.translate(_INVISIBLE)))
    text = re.sub(_WORD_BEFORE_WORD, _join_suit_words, text)
    tokens = _attach_loose_suits(_tokens(re.findall(_CHUNK, text)))
    _refuse_queen_or_diamonds(tokens)
    codes: list[int] = []
    marks = [""]
    for token in tokens:
        if token.kind == _MARK:
            marks[-1] += _MARKS[token.text].strip()
        else:
            codes.append(token.value if token.kind == _CARD else BARE + token.value)
            marks.append("")
    return codes, marks


def resembles_card(word: str) -> bool:
    """Whether a word is a card, a rank or a suit, or could be one with a slip of the finger."""
    word = _plain(word)
    is_short = len(word) == 2 and (word[0] in _RANK_WORDS or word[1] in _RANK_WORDS)
    has_sign = any(char.isdigit() or char in _SUIT_WORDS for char in word)
    return is_short or has_sign or closest(word, [*_RANK_WORDS, *_SUIT_WORDS], cutoff=0.75) is not None


def unjudged(moves: str) -> str:
    """Moves without the marks that praise or doubt them."""
    return re.sub(_JUDGEMENT, "", moves)


def unworded(move: str) -> str:
    """A move that was printed as a sentence, as the card and then what it takes."""
    move = re.sub(_COUNTS_AS, "", re.sub(_GAIN, "", move))
    if capture := re.fullmatch(_TAKE_WITH, move):
        return f"{capture[2]}:{capture[1]}"
    if (lay := re.fullmatch(_LAY, move)) and len(scan(lay[1])[0]) == 1:
        return lay[1]
    return move


def _join_suit_words(words: re.Match[str]) -> str:
    return words[1] if _plain(f"{words[1]}-{words[2]}") in _TWO_WORD_SUITS else words[0]


def _tokens(chunks: list[str]) -> list[_Token]:
    """Each chunk as a mark, whole cards, or a loose rank or suit."""
    tokens: list[_Token] = []
    words = [_plain(chunk) for chunk in chunks]
    place = 0
    while place < len(words):
        chunk, word, following = chunks[place], words[place], words[place + 1 : place + 3]
        if word in _MARKS or word in _TAKES_WORDS:
            tokens.append(_Token(_MARK, 0, word if word in _MARKS else ":"))
        elif word in _RANKS_BESIDE_SUITS and len(following) == 2 and following[0] in _OF_WORDS:
            phrase = " ".join(chunks[place : place + 3])
            if following[1] not in _SUIT_WORDS:
                raise _refusal(phrase)
            tokens.append(_Token(_CARD, 4 * _RANKS_BESIDE_SUITS[word] + _SUIT_WORDS[following[1]], phrase))
            place += 2
        elif following and (name := f"{word}-{following[0]}") in _NAMED_CARDS:
            tokens.append(_Token(_CARD, _NAMED_CARDS[name], chunk))
            place += 1
        elif word in ACE_BESIDE_A_SUIT and ((following and following[0] in _SUIT_WORDS) or _suit_awaits_rank(tokens)):
            tokens.append(_Token(_RANK, 0, chunk))
        elif word in _RANK_WORDS:
            tokens.append(_Token(_RANK, _RANK_WORDS[word], chunk))
        elif word in _SUIT_WORDS and not _is_set_off(chunk, len(chunk) - 1):
            tokens.append(_Token(_SUIT, _SUIT_WORDS[word], chunk))
        else:
            beside_rank = any(other in _RANKS_BESIDE_SUITS for other in (*words[place - 1 : place], *following[:1]))
            tokens.extend(_Token(_CARD, index, chunk) for index in _whole_cards(chunk, beside_rank))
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


def _whole_cards(chunk: str, beside_rank: bool) -> list[int]:
    """The cards in text without a gap: `10d`, `herc10`, `Kpik`, `K♠9♦`, `queen_of_spades` or a Unicode playing card."""
    if len(chunk) == 1 and 0x1F0A0 <= ord(chunk) <= 0x1F0DF:
        row, column = divmod(ord(chunk) - 0x1F0A0, 16)
        if column in (0, 12, 15):  # the back, the knights and the jokers
            raise _refusal(chunk)
        return [4 * (column - 1 if column < 12 else column - 2) + 3 - row]
    parts = [part for part in re.split("[-_]", _plain(chunk)) if part not in _OF_WORDS]
    # Beside a hyphen a letter is no suit: `D-7` could be a queen and a seven.
    if len(parts) == 2 and _SUIT_WORDS.keys() & parts and (card := _pair(*parts)) is not None:
        return [card]
    if len(chunk) == 2 and chunk[0] == "0" and (card := _pair("10", chunk[1].lower())) is not None:
        return [card]
    pieces = re.findall(_PIECE, chunk)
    cards = []
    place = 0
    while place < len(pieces):
        card = _pair(_plain(pieces[place]), _plain(pieces[place + 1])) if place + 1 < len(pieces) else None
        if card is not None:
            place += 1
        elif (card := _split_word(pieces[place], beside_rank)) is None:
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
    if first in _SUIT_LETTERS and second in _RANKS_AFTER_LETTERS:
        return 4 * _RANK_WORDS[second] + _SUIT_LETTERS[first]
    return None


def _split_word(word: str, beside_rank: bool) -> int | None:
    """The card whose rank and suit were typed as one word."""
    if len(word) > _LONGEST_WORD:
        return None
    for cut in range(1, len(word)):
        first, second = _plain(word[:cut]), _plain(word[cut:])
        # A letter or two after a suit word are its ending, as in `karot`. J, Q and K end no word, but a rank nearby is
        # a likelier owner of the suit.
        may_be_ending = first in _SUIT_WORDS and len(second) <= 2 and (beside_rank or second not in ("j", "q", "k"))
        if may_be_ending and not _is_set_off(word, cut):
            continue
        if (card := _pair(first, second.removeprefix("of"))) is not None:
            return card
    return None


def _is_set_off(word: str, cut: int) -> bool:
    """Whether a capital starts a new word at `cut`, as in `pikA`."""
    return word[cut - 1].islower() and word[cut].isupper()


def _refuse_queen_or_diamonds(tokens: list[_Token]) -> None:
    """A loose D is a queen, unless reading it as diamonds would give every rank a suit."""
    pairs, waiting = [], None
    for token in tokens:
        if waiting is None:
            waiting = token if token.kind == _RANK else None
        elif token.kind == _RANK and token.text in "dD":
            pairs.append(waiting)
            waiting = None
        else:
            return
    if pairs and waiting is None:
        rank = RANKS[pairs[0].value]
        raise AmbiguousError(
            f"in {shown(f'{pairs[0].text} D')} the D could be a queen or diamonds: write {rank} Q or {rank}D"
        )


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
