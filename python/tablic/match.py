"""A match: deals in a row, until one side reaches the target."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from tablic._seating import Seating
from tablic_core.cards import Card, Move
from tablic_core.checks import seed_or_fresh, whole_number
from tablic_core.errors import ArgumentError, FormatError, IllegalMoveError, TablicError
from tablic_core.game.deal import Deal
from tablic_core.position.position import Position
from tablic_core.rules.queries import winner_at
from tablic_core.rules.rules import Rules, as_rules
from tablic_core.runtime.locking import Locked

__all__ = ["DealResult", "Match"]

_Cards = str | Iterable[Card | str]
_ALL_64_BITS = 2**64 - 1
_HIGHEST_SCORE = 100_000
_PICKLE_VERSION = 1


class DealResult(NamedTuple):
    """A finished deal of a match."""

    deal: Deal
    dealer: int
    points: tuple[int, ...]
    """What it added to each side of the match. A deal that a bonus cut short adds only its bonuses."""
    totals: tuple[int, ...]
    """The match score after it."""


class Match(Locked):
    """Deals played until a side wins. Make one with `Match.new` or `Match.from_decks`.

    Players and sides keep their numbers while the deal goes round, and player `p` is on side `p % rules.sides`.
    Inside `deal` and `view()` the numbers are the deal's own, in which seat 0 leads.
    """

    __slots__ = ("_deal", "_first_dealer", "_given", "_results", "_rules", "_seed", "_starting_scores", "_winner")

    _rules: Rules
    _seed: int
    _starting_scores: tuple[int, ...]
    _first_dealer: int
    # The deals in `_given` and `_results` are never changed, so copies of a match share them.
    _given: tuple[Deal, ...]
    _results: list[DealResult]
    _deal: Deal
    _winner: int | None

    def __init__(self, *args: object, **keywords: object) -> None:
        raise ArgumentError("make a Match with Match.new or Match.from_decks")

    @classmethod
    def new(
        cls,
        rules: Rules | str = "tablic",
        seed: int | None = None,
        scores: Sequence[int] | None = None,
        dealer: int | None = None,
    ) -> Match:
        """Start a match at `scores`. The seed fixes every deck, and the first dealer unless one is given."""
        return cls.from_decks((), rules, seed=seed, scores=scores, dealer=dealer)

    @classmethod
    def from_decks(
        cls,
        decks: Iterable[_Cards],
        rules: Rules | str = "tablic",
        *,
        buried: Iterable[_Cards] | None = None,
        seed: int | None = None,
        scores: Sequence[int] | None = None,
        dealer: int | None = None,
    ) -> Match:
        """Start a match whose first deals use `decks`; any later ones are those that `Match.new` deals for `seed`.

        Each deck is in `Deal.from_deck` order, and `buried` names the buried jacks of each.
        """
        match = cls.__new__(cls)
        match._rules = rules = as_rules(rules)
        match._given = _deal_out(decks, buried, rules)
        match._seed = seed_or_fresh(seed)
        match._starting_scores = _checked_scores(scores, rules)
        if dealer is None:
            dealer = _draw(match._seed, 0) % rules.players
        match._first_dealer = whole_number("dealer", dealer, 0, rules.players - 1)
        match._results = []
        match._winner = None
        match._deal = match._fresh_deal()
        return match

    @property
    def rules(self) -> Rules:
        """The rules of every deal."""
        return self._rules

    @property
    def seed(self) -> int:
        """The seed of the decks; drawn at random if none was given."""
        return self._seed

    @property
    def starting_scores(self) -> tuple[int, ...]:
        """Each side's total before the first deal."""
        return self._starting_scores

    @property
    def first_dealer(self) -> int:
        """The player who dealt first."""
        return self._first_dealer

    @property
    def deal(self) -> Deal:
        """A copy of the current deal, or of the last once the match is over. Playing on it leaves the match alone."""
        return self._deal.copy()

    @property
    def deals(self) -> tuple[Deal, ...]:
        """A copy of every deal so far, the current one last."""
        return (*(result.deal.copy() for result in self._results[: self.deal_number]), self.deal)

    @property
    def deal_number(self) -> int:
        """How many deals came before the current one."""
        return len(self._results) - self.is_over

    @property
    def dealer(self) -> int:
        """The player who dealt the current deal."""
        return self._seating.dealer

    @property
    def turn(self) -> int:
        """The player to move."""
        return self.player_at(self._deal.turn)

    @property
    def scores(self) -> tuple[int, ...]:
        """Each side's total: the finished deals, plus bonuses that count at once."""
        if self.is_over:
            return self._results[-1].totals
        if self._rules.instant_bonus:
            return self._totals_with(self._deal.bonuses)
        return self._totals_before_deal()

    @property
    def winner(self) -> int | None:
        """The side that has won, if any."""
        return self._winner

    @property
    def is_over(self) -> bool:
        """Whether a side has won."""
        return self._winner is not None

    @property
    def results(self) -> tuple[DealResult, ...]:
        """The finished deals in order, each as a copy."""
        return tuple(result._replace(deal=result.deal.copy()) for result in self._results)

    @property
    def history(self) -> tuple[Move, ...]:
        """Every move of every deal, in order."""
        return tuple(move for deal in self.deals for move in deal.history)

    def seat_of(self, player: int) -> int:
        """The seat that `player` has in the current deal."""
        return self._seating.seat_of(whole_number("player", player, 0, self._rules.players - 1))

    def player_at(self, seat: int) -> int:
        """The player who has `seat` in the current deal."""
        return self._seating.player_at(whole_number("seat", seat, 0, self._rules.players - 1))

    def side_of(self, player: int) -> int:
        """The side of the match that `player` is on."""
        return whole_number("player", player, 0, self._rules.players - 1) % self._rules.sides

    def deal_side(self, match_side: int) -> int:
        """The number that a side of the match has in the current deal."""
        return self.seat_of(whole_number("match_side", match_side, 0, self._rules.sides - 1)) % self._rules.sides

    def match_side(self, deal_side: int) -> int:
        """The number that a side of the current deal has in the match."""
        return self.player_at(whole_number("deal_side", deal_side, 0, self._rules.sides - 1)) % self._rules.sides

    def view(self, player: int | None = None) -> Position:
        """All that `player` (by default the one to move) has seen of this deal, with the match score before it."""
        by_deal_side = self._seating.in_deal_order(self._totals_before_deal())
        return self._deal.view(None if player is None else self.seat_of(player), match_scores=by_deal_side)

    def legal_moves(self, distinct: bool = False) -> list[Move]:
        """The moves of the player to move; none once the match is over."""
        return [] if self.is_over else self._deal.legal_moves(distinct)

    def iter_legal_moves(self, distinct: bool = False) -> Iterator[Move]:
        """The moves of `legal_moves` one at a time, for tables with too many to list."""
        return iter(()) if self.is_over else self._deal.iter_legal_moves(distinct)

    def play(self, move: Move | str) -> Move:
        """Play a move and return it. If it ends the deal but not the match, the next deal begins."""
        if self.is_over:
            raise IllegalMoveError(f"the match is over: side {self._winner} has won")
        deal = self._deal
        side = deal.turn % self._rules.sides
        bonus_before = deal.bonuses[side]
        played = deal.play(move)
        if self._rules.instant_bonus and deal.bonuses[side] > bonus_before and self._wins_on_bonuses(side):
            self._finish_deal(deal.bonuses)
        elif deal.is_over:
            self._finish_deal(deal.scores)
        return played

    def undo(self) -> Move:
        """Take back the last move and return it, going back into the previous deal if need be."""
        if self._results and (self.is_over or self._deal.ply == 0):
            self._deal = self._results.pop().deal.copy()
            self._winner = None
        return self._deal.undo()

    def copy(self) -> Match:
        """An independent match in the same state, which can undo as far."""
        twin = type(self).__new__(type(self))
        for name in Match.__slots__:
            setattr(twin, name, getattr(self, name))
        twin._results = self._results.copy()
        twin._deal = self._deal.copy()
        return twin

    def __copy__(self) -> Match:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Match:
        return self.copy()

    def __reduce__(self) -> tuple[Callable[..., Match], tuple[object, ...]]:
        # The start and the moves, so that loading checks every move again.
        start = {
            "decks": [deal.deck for deal in self._given],
            "buried": [deal.buried for deal in self._given],
            "rules": self._rules,
            "seed": self._seed,
            "scores": self._starting_scores,
            "dealer": self._first_dealer,
        }
        return _unpickle, (_PICKLE_VERSION, start, [str(move) for move in self.history])

    def __repr__(self) -> str:
        state = f"won by side {self._winner}" if self.is_over else f"player {self.turn} to move"
        return f"<Match of {self._rules.name} at {'-'.join(map(str, self.scores))}, {state}>"

    @property
    def _seating(self) -> Seating:
        return Seating(self._rules.players, self._first_dealer).after(self.deal_number)

    def _fresh_deal(self) -> Deal:
        number = len(self._results)
        if number < len(self._given):
            return self._given[number].copy()
        return Deal.new(self._rules, seed=_draw(self._seed, number + 1))

    def _totals_before_deal(self) -> tuple[int, ...]:
        return self._results[self.deal_number - 1].totals if self.deal_number else self._starting_scores

    def _totals_with(self, deal_points: tuple[int, ...]) -> tuple[int, ...]:
        pairs = zip(self._totals_before_deal(), self._seating.in_match_order(deal_points), strict=True)
        return tuple(total + points for total, points in pairs)

    def _wins_on_bonuses(self, deal_side: int) -> bool:
        return winner_at(self._rules, self._totals_with(self._deal.bonuses)) == self.match_side(deal_side)

    def _finish_deal(self, deal_points: tuple[int, ...]) -> None:
        totals = self._totals_with(deal_points)
        self._results.append(DealResult(self._deal, self.dealer, self._seating.in_match_order(deal_points), totals))
        self._winner = winner_at(self._rules, totals)
        if self._winner is None:
            self._deal = self._fresh_deal()


def _draw(seed: int, index: int) -> int:
    """Output `index` of SplitMix64. Saved matches depend on these numbers, so they must never change."""
    bits = (seed + (index + 1) * 0x9E3779B97F4A7C15) & _ALL_64_BITS
    bits = ((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9) & _ALL_64_BITS
    bits = ((bits ^ (bits >> 27)) * 0x94D049BB133111EB) & _ALL_64_BITS
    return bits ^ (bits >> 31)


def _as_list(name: str, values: Iterable[Any], item: str) -> list[Any]:
    # Text and sets iterate too, but not over what the caller meant, or not in order.
    if isinstance(values, (str, bytes, set, frozenset, dict)) or not isinstance(values, Iterable):
        raise ArgumentError(f"{name} must be a list of {item}, not {type(values).__name__}")
    return list(values)


def _checked_scores(scores: Sequence[int] | None, rules: Rules) -> tuple[int, ...]:
    if scores is None:
        return (0,) * rules.sides
    totals = tuple(whole_number("scores", total, 0, _HIGHEST_SCORE) for total in _as_list("scores", scores, "totals"))
    if len(totals) != rules.sides:
        raise ArgumentError(f"scores needs one total for each of the {rules.sides} sides, not {len(totals)}")
    winner = winner_at(rules, totals)
    if winner is not None:
        raise ArgumentError(f"scores: at {totals[winner]}, side {winner} has already won a match to {rules.target}")
    return totals


def _deal_out(decks: Iterable[_Cards], buried: Iterable[_Cards] | None, rules: Rules) -> tuple[Deal, ...]:
    decks = _as_list("decks", decks, "decks")
    buried = [()] * len(decks) if buried is None else _as_list("buried", buried, "the jacks of each deck")
    if len(buried) != len(decks):
        raise ArgumentError(f"buried needs one entry for each of the {len(decks)} decks, not {len(buried)}")
    return tuple(Deal.from_deck(deck, rules, buried=jacks) for deck, jacks in zip(decks, buried, strict=True))


def _unpickle(version: int, start: dict[str, Any], moves: list[str]) -> Match:
    if version != _PICKLE_VERSION:
        raise FormatError(f"this pickled Match is not of format version {_PICKLE_VERSION}")
    try:
        match = Match.from_decks(**start)
        for move in moves:
            match.play(move)
    except (TablicError, TypeError) as error:
        raise FormatError(f"this pickled Match is damaged: {error}") from error
    return match
