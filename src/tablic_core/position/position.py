"""What one seat knows about a deal."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, final

from tablic_core.cards import Card, Move, from_mask
from tablic_core.errors import FormatError, PositionError
from tablic_core.notation.codes import DECK
from tablic_core.position.derive import load_keywords
from tablic_core.position.facts import Facts
from tablic_core.position.forms import (
    FORMAT,
    POSITION_FIELDS,
    read_json,
    read_mapping,
    read_text,
    write_keywords,
    write_text,
)
from tablic_core.position.keywords import STOCK
from tablic_core.position.replace import kept_keywords
from tablic_core.position.view import View, facts_of, load_plain, playable_cards
from tablic_core.rules.movegen import iter_moves, list_moves
from tablic_core.rules.rules import Rules, as_rules

if TYPE_CHECKING:
    from tablic_core.game.deal import Deal

__all__ = ["POSITION_FIELDS", "Cards", "Position"]

Cards = str | Iterable[Card | str]
_sample_deal: Callable[[Position, int | None, bool], Deal]


@final
class Position(View):
    """All that one seat knows: by default, the seat to move.

    Only `hand` and `table` are required, and a `history` can stand in for the table. What is left out is unknown, not
    empty. Whatever follows from the keywords is worked out, and keywords that overlap must agree. Each also takes text.

    Args:
        hand: The seat's cards.
        table: The cards on the table.
        rules: The game.
        seat: Whose hand it is. If it neither is given nor follows, but a keyword counts by seat or side, it is the
            first seat that fits.
        turn: The seat to move, for the view of a seat that is waiting.
        played: Every card that has been captured.
        unseen: Every card that is still in another hand or in the stock.
        missed: How many more cards are gone than `played` names. They are among the `unseen`, but nobody knows which.
        piles: The cards that each side has captured: `"AH 3C | 5D 5S"`.
        captured: How many cards each side has captured: `"20 18"`.
        points: Each side's points in this deal, with bonuses.
        last_capture: The side that captured last.
        known: Cards known to be in a seat's hand or in the stock: `{1: "KS", "stock": "JD"}` or `"1: KS; stock: JD"`.
        history: (opening table, moves), or one text or flat list whose first four cards are the opening table.
        match_scores: Each side's total before this deal.
        guessed: Cards whose suits are made up. Those typed as bare ranks are added to them.
    """

    # Deal.view() fills the base directly, so all state must live there.
    __slots__ = ()

    def __init__(
        self,
        hand: Cards,
        table: Cards | None = None,
        rules: Rules | str = "tablic",
        *,
        seat: int | str | None = None,
        turn: int | str | None = None,
        played: Cards | None = None,
        unseen: Cards | None = None,
        piles: str | Iterable[Cards] | None = None,
        captured: str | Iterable[int] | None = None,
        points: str | Iterable[int] | None = None,
        last_capture: int | str | None = None,
        known: str | Mapping[Any, Cards] | None = None,
        history: str | tuple[Cards, str | Iterable[Move | str]] | Iterable[Card | Move | str] | None = None,
        match_scores: str | Iterable[int] | None = None,
        guessed: Cards | None = None,
        missed: int | str | None = None,
    ) -> None:
        has_no_past = (
            seat is turn is played is unseen is piles is captured is points is last_capture
            is known is history is match_scores is guessed is missed is None
        )  # fmt: skip
        if not (has_no_past and load_plain(self, rules, hand, table)):
            load_keywords(
                self, as_rules(rules), hand, table, seat, turn, played, unseen, piles, captured, points, last_capture,
                known, history, match_scores, guessed, missed,
            )  # fmt: skip

    @staticmethod
    def from_dict(mapping: Mapping[str, Any]) -> Position:
        """From a flat mapping of Position's keywords and rules to override. Any value may be text; None is left out."""
        return Position(**read_mapping(mapping))

    @staticmethod
    def from_json(text: str | bytes) -> Position:
        """From a JSON object with the keys of `from_dict`."""
        return Position(**read_mapping(read_json(text)))

    @staticmethod
    def parse(text: str) -> Position:
        """From one line such as `hand=KS 9D table=AH 3C`, which is what `str(position)` writes."""
        return Position(**read_mapping(read_text(text)))

    @property
    def unseen(self) -> tuple[Card, ...]:
        """Every card that is not known to be in the hand, on the table or gone."""
        facts = facts_of(self)
        return from_mask(DECK & ~(facts.hand | facts.table | (facts.played or 0)))

    @property
    def played(self) -> tuple[Card, ...] | None:
        """Every card that has been captured, but for those `missed`."""
        played = facts_of(self).played
        return None if played is None else from_mask(played)

    @property
    def missed(self) -> int:
        """How many more cards are gone than `played` names."""
        return facts_of(self).missed

    @property
    def seat(self) -> int | None:
        """Whose hand it is."""
        return facts_of(self).seat

    @property
    def turn(self) -> int | None:
        """The seat to move."""
        return facts_of(self).turn

    @property
    def ply(self) -> int | None:
        """How many moves have been made, 0 to 48."""
        return facts_of(self).ply

    @property
    def piles(self) -> tuple[tuple[Card, ...], ...] | None:
        """The cards that each side has captured."""
        piles = facts_of(self).piles
        return None if piles is None else tuple(map(from_mask, piles))

    @property
    def captured(self) -> tuple[int, ...] | None:
        """How many cards each side has captured."""
        return facts_of(self).captured

    @property
    def points(self) -> tuple[int, ...] | None:
        """Each side's points in this deal, with bonuses."""
        return facts_of(self).points

    @property
    def last_capture(self) -> int | None:
        """The side that captured last; None if that is unknown or nobody has."""
        return facts_of(self).last_capture

    @property
    def known(self) -> dict[int | str, tuple[Card, ...]]:
        """The cards known to be in another seat's hand, by seat, and in the stock, under "stock"."""
        facts = facts_of(self)
        holders: list[tuple[int | str, int]] = [*enumerate(facts.known_hands), (STOCK, facts.known_stock)]
        return {holder: from_mask(cards) for holder, cards in holders if cards}

    @property
    def history(self) -> tuple[tuple[Card, ...], tuple[Move, ...]] | None:
        """The opening table, and the moves since."""
        history = facts_of(self).history
        if history is None:
            return None
        return from_mask(history[0]), tuple(Move.from_masks(card, taken) for card, taken in history[1])

    @property
    def match_scores(self) -> tuple[int, ...] | None:
        """Each side's total before this deal."""
        return facts_of(self).match_scores

    @property
    def guessed(self) -> tuple[Card, ...]:
        """The cards that were typed as bare ranks, whose suits are made up. They play no part in `==`."""
        return from_mask(facts_of(self).guessed)

    def legal_moves(self, distinct: bool = False) -> list[Move]:
        """Each card laid and every capture; none while waiting or after a win. `distinct` folds equivalent moves."""
        return list_moves(self.rules, playable_cards(self), facts_of(self).table, distinct)

    def iter_legal_moves(self, distinct: bool = False) -> Iterator[Move]:
        """The same moves one at a time, for tables with too many to list."""
        return iter_moves(self.rules, playable_cards(self), facts_of(self).table, distinct)

    def sample(self, seed: int | None = None, weighted: bool = False) -> Deal:
        """A Deal that fits all that the position knows, with the rest drawn evenly, or if `weighted` by the beliefs."""
        return _sample_deal(self, seed, weighted)

    def replace(self, /, **keywords: Any) -> Position:
        """This position with some keywords or rules changed. None forgets a keyword, but not what followed from it."""
        facts, changes = facts_of(self), {"rules": self.rules} | keywords
        try:
            return Position.from_dict(kept_keywords(facts, changes, bare=0) | changes)
        except PositionError:
            if not facts.guessed:
                raise
        # A guessed suit gives way to a card named now.
        return Position.from_dict(kept_keywords(facts, changes, bare=facts.guessed) | changes)

    def to_dict(self) -> dict[str, Any]:
        """All that the position knows, as JSON values that `from_dict` reads."""
        rules = self.rules
        return {"format": FORMAT, "rules": rules.name, **rules.overrides, **write_keywords(facts_of(self))}

    def to_json(self) -> str:
        """`to_dict` as one line of JSON."""
        import json

        return json.dumps(self.to_dict())

    def __str__(self) -> str:
        return write_text(self.to_dict())

    def __repr__(self) -> str:
        keywords = write_keywords(facts_of(self))
        if self.rules.overrides or self.rules.name != "tablic":
            keywords["rules"] = self.rules if self.rules.overrides else self.rules.name
        return f"Position({', '.join(f'{key}={value!r}' for key, value in keywords.items())})"

    def _repr_html_(self) -> str:
        from tablic_core.notation.markup import html_table

        facts = facts_of(self)
        rows: dict[str, int | str] = {"Table": facts.table, "Hand": facts.hand}
        numbers = {"Points": facts.points, "Captured": facts.captured, "Match": facts.match_scores}
        rows |= {label: "-".join(map(str, by_side)) for label, by_side in numbers.items() if by_side}
        return html_table(f"{self.rules}{'' if facts.seat is None else f', seat {facts.seat}'}", rows, facts.guessed)

    def __eq__(self, other: object) -> bool:
        return self._identity() == other._identity() if isinstance(other, Position) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity())

    def __reduce__(self) -> tuple[Callable[..., Position], tuple[str]]:
        return _unpickle, (str(self),)

    def _identity(self) -> tuple[Rules, Facts]:
        facts = facts_of(self)
        if facts.captured and not any(facts.captured):  # the view of a sampled deal may leave the empty piles unknown
            facts = facts._replace(played=0, piles=facts.captured)
        return self.rules, facts._replace(guessed=0) if facts.guessed else facts


def set_sampler(sample_deal: Callable[[Position, int | None, bool], Deal]) -> None:
    """Deal and the beliefs are built on Position, so they hand down the function behind `Position.sample`."""
    global _sample_deal
    _sample_deal = sample_deal


def _unpickle(*state: Any) -> Position:
    """Stored pickles name this function, so it must keep its name and module."""
    try:
        (text,) = state
        return Position.parse(text)
    except ValueError as error:
        raise FormatError(f"this pickled Position is damaged: {error}") from None
