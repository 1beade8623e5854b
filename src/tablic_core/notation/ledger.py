"""Follows cards from place to place, and gives suits to those that were typed as bare ranks."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from tablic_core.errors import AmbiguousError, TablicError
from tablic_core.notation.codes import BARE, CODE_TEXTS, RANKS, SPECIAL, indexes_of, mask_of, rank_of

# A place is any phrase that can end "there is no KS ...". Every card starts out unseen.
UNSEEN = "among the unseen cards"
HAND = "in the hand"
TABLE = "on the table"

_Step = tuple[int, tuple[str, ...], str, str]
"""A code, the places that its card may come from (likeliest first), where it goes, and the field that named it."""


class Ledger:
    """Every mention of a card, in order, and one choice of suits that fits them all.

    A bare rank gets the first suit that fits, and the 2♣ or 10♦ only if no other does. When a later mention
    contradicts a choice, the latest choices of that rank give way first.
    """

    __slots__ = ("_cards", "_error", "_places", "_steps")

    def __init__(self, error: type[TablicError]) -> None:
        self._error = error
        self._steps: list[_Step] = []
        self._cards: list[int] = []
        self._places = [UNSEEN] * 52

    def copy(self, error: type[TablicError]) -> Ledger:
        """An independent ledger that raises `error`."""
        twin = Ledger(error)
        twin._steps, twin._cards, twin._places = self._steps[:], self._cards[:], self._places[:]
        return twin

    def note(self, codes: Iterable[int], sources: tuple[str, ...], target: str, field: str) -> slice:
        """Moves cards from any of `sources` to `target`, and returns the key to them. An error spoils the ledger."""
        start = len(self._steps)
        for code in codes:
            self._steps.append((code, sources, target, field))
            if choices := _choices(code, sources, self._places):
                self._cards.append(choices[0])
                self._places[choices[0]] = target
            else:
                self._cards.append(code)
                self._choose_again(rank_of(code))
        return slice(start, len(self._steps))

    def cards(self, key: slice) -> list[int]:
        """The cards of one `note`, as now chosen."""
        return self._cards[key]

    def mask(self, key: slice) -> int:
        """The cards of one `note` as a mask."""
        return mask_of(self._cards[key])

    def mask_at(self, place: str) -> int:
        """The cards that are now in a place."""
        return mask_of([card for card, where in enumerate(self._places) if where == place])

    def guessed(self) -> int:
        """The cards whose suit is made up. A fourth 2 or 10 is not: it can only be the 2♣ or the 10♦."""
        if all(step[0] < BARE for step in self._steps):
            return 0
        named = 0
        for (code, _, target, _), card in zip(self._steps, self._cards, strict=True):
            if target == UNSEEN:
                named &= ~(1 << card)
            elif code == card:
                named |= 1 << card
        return mask_of(self._cards) & ~(named | SPECIAL | self.mask_at(UNSEEN))

    def refuse_doubt(self, codes: Sequence[int], place: str) -> None:
        """Refuses a move's bare rank that could be the 2♣ or the 10♦, or another card in the same place."""
        if codes and max(codes) >= BARE:
            refuse_doubt(codes, self.mask_at(place), place, self.guessed())

    def _choose_again(self, rank: int) -> None:
        numbers = [number for number, step in enumerate(self._steps) if rank_of(step[0]) == rank]
        places = [UNSEEN] * 52
        dead_ends: set[tuple[object, ...]] = set()

        def fits(depth: int) -> bool:
            if depth == len(numbers):
                return True
            state = (depth, *places[4 * rank : 4 * rank + 4])
            if state not in dead_ends:
                code, sources, target, _ = self._steps[numbers[depth]]
                for card in _choices(code, sources, places):
                    source, places[card] = places[card], target
                    if fits(depth + 1):
                        self._cards[numbers[depth]] = card
                        return True
                    places[card] = source
                dead_ends.add(state)
            return False

        if not fits(0):
            raise self._error(self._conflict())
        self._places[4 * rank : 4 * rank + 4] = places[4 * rank : 4 * rank + 4]

    def _conflict(self) -> str:
        """Why the last mention fits no choice of suits."""
        *earlier, (code, sources, _, field) = self._steps
        if UNSEEN not in sources:
            return f"{field}: there is no {'other ' * _repeats(self._steps)}{CODE_TEXTS[code]} {sources[0]}"
        first = next((step[3] for step in earlier if step[0] == code), None)
        if code >= BARE or first is None:
            rank = RANKS[rank_of(code)]
            return f"{field}: {CODE_TEXTS[code]} would be a fifth {rank}, and a deck has four"
        return given_twice(code, first, field)


def _repeats(steps: list[_Step]) -> bool:
    """Whether the last step's own list has already named a card of its rank."""
    code, *rest = steps[-1]
    return any(rank_of(other) == rank_of(code) and others == rest for other, *others in steps[:-1])


def _choices(code: int, sources: tuple[str, ...], places: list[str]) -> list[int]:
    if code < BARE:
        return [code] if places[code] in sources else []
    first = 4 * (code - BARE)
    cards = [card for source in sources for card in range(first, first + 4) if places[card] == source]
    return sorted(cards, key=lambda card: SPECIAL >> card & 1)


def given_twice(card: int, first: str, second: str) -> str:
    """The message for a card that two fields, or one field twice, lay claim to."""
    if first == second:
        return f"{first}: {CODE_TEXTS[card]} is given twice"
    return f"{CODE_TEXTS[card]} is given twice: in {first} and in {second}"


def refuse_doubt(codes: Sequence[int], there: int, place: str, guessed: int = 0) -> None:
    """Refuses a bare rank among `codes` that could be the 2♣ or the 10♦, or another of the cards `there`."""
    there &= ~mask_of(codes)
    for special in indexes_of(there & SPECIAL):
        rank = rank_of(special)
        candidates = there & 0b1111 << 4 * rank
        if 0 < codes.count(BARE + rank) < candidates.bit_count():
            names = [CODE_TEXTS[card] for card in indexes_of(candidates & ~guessed)]
            if candidates & guessed:
                names.append(f"the other {RANKS[rank]} with its suit")
            raise AmbiguousError(f"which {RANKS[rank]} {place}? Write {' or '.join(names)}")
