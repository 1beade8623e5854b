"""Why a move is worth what it is: facts that a player can check at the table, and a few sentences made of them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import comb
from typing import TYPE_CHECKING, Any, NamedTuple

from tablic_core.cards import Card, Move, from_mask
from tablic_core.notation.codes import SPECIAL, counted, hide_guesses
from tablic_core.position.view import facts_of, replay_history
from tablic_core.rules.queries import card_points, clearing_bonus, hand_sizes
from tablic_core.rules.rules import Rules

if TYPE_CHECKING:
    from tablic_core.position.position import Position
    from tablic_core.search.scored import ScoredMove

_WORTH_A_WORD = 0.05  # a chance, or a margin in points


class Threat(NamedTuple):
    """The next seat's best capture with one rank."""

    rank: str
    chance: float
    """That it holds the rank."""
    points: int
    taken: tuple[Card, ...]
    clears: bool


class Unlikely(NamedTuple):
    """A rank that a seat would have been expected to capture with in this round."""

    seat: int
    rank: str
    chance: float
    """That it holds the rank all the same."""
    passed_up: tuple[Card, ...]


class Explanation(NamedTuple):
    """The facts behind a move. `str()` of it is two or three sentences."""

    move: Move
    value: float
    exact: bool
    points: int
    """Scored at once, a clearing bonus included."""
    table: tuple[Card, ...]
    """The cards that it leaves."""
    capture_chance: float
    """That the next seat can then capture, by the search's beliefs."""
    clear_chance: float
    """That it can clear the table."""
    threats: tuple[Threat, ...]
    """Its likely replies, the most feared first."""
    follow_ups: tuple[Move, ...]
    """The best capture of each card that stays in this hand, on the table as it is left. The richest comes first."""
    unlikely: tuple[Unlikely, ...]
    line: tuple[Move, ...]
    """Best play to the end of the deal if the value is exact, and else empty."""
    is_best: bool
    """By the search's objective, so for the match perhaps with a margin below 0."""
    rival: Move | None
    """The best other move."""
    margin: float
    """This move's value, less the rival's."""
    rival_points: int
    rival_capture_chance: float
    guessed: tuple[Card, ...]
    """The cards whose suits are made up. The sentences give only their ranks."""

    def to_dict(self) -> dict[str, Any]:
        """The facts as JSON values."""
        return {name: _plain(value) for name, value in self._asdict().items()}

    def __str__(self) -> str:
        text = " ".join(filter(None, (self._doing(), self._outlook(), self._contrast())))
        return hide_guesses(text, sum(card.mask for card in self.guessed))

    def _doing(self) -> str:
        if not self.move.taken:
            does = "is laid"
        else:
            does = f"takes {counted(len(self.move.taken))} and scores {counted(self.points, 'point')}"
        leaves = "clears the table" if not self.table else f"leaves {_listed(self.table)}"
        sets_up = f", which sets up {self.follow_ups[0]}" if self.follow_ups else ""
        return f"{self.move.card} {does}{',' if self.move.taken else ''} and {leaves}{sets_up}."

    def _outlook(self) -> str:
        if len(self.line) > 1:
            return f"Best play goes on {_listed(self.line[1:])}, and ends the deal at {self.value:+g}."
        if not self.table or self.line:
            return ""
        if not self.capture_chance:
            return "The next player cannot capture."
        ranks = [threat.rank for threat in self.threats[:3] if threat.chance >= _WORTH_A_WORD]
        text = f"The next player can then capture {_percent(self.capture_chance)} of the time"
        text += f" (with {' or '.join(ranks)})" if ranks else ""
        if self.clear_chance >= _WORTH_A_WORD / 5:
            text += f", and clear the table {_percent(self.clear_chance)} of the time"
        threatening = {threat.rank for threat in self.threats}
        for clue in [clue for clue in self.unlikely if clue.rank in threatening][:1]:
            text += f"; {clue.rank} is unlikely, since {_listed(clue.passed_up)} went untaken"
        return f"{text}."

    def _contrast(self) -> str:
        if self.rival is None:
            return "There is no other move to weigh it against."
        if abs(self.margin) < _WORTH_A_WORD:
            verdict = "just as good" if self.exact else "about as good"
        else:
            size = f"{abs(self.margin):g}" if self.exact else f"{abs(self.margin):.1f}"
            verdict = f"{'worse' if self.margin > 0 else 'better'} by {size}{'' if self.exact else ' on average'}"
        reasons = [f"scores {self.rival_points}"] if self.rival_points != self.points else []
        if not self.exact and abs(self.rival_capture_chance - self.capture_chance) >= _WORTH_A_WORD:
            reasons.append(f"lets the next player capture {_percent(self.rival_capture_chance)} of the time")
        because = f": it {' and '.join(reasons)}" if reasons else ""
        return f"The {'next best' if self.is_best else 'best'}, {self.rival}, is {verdict}{because}."


class Scene(NamedTuple):
    """What an Analysis hands over, to explain any of its moves."""

    position: Position
    ply: int
    beliefs: Mapping[int, Mapping[str, float]]
    next_ranks: Mapping[int, float]
    """The chance of each set of ranks that the next seat may hold at its turn, a bit for each rank."""
    best_capture: Callable[[Rules, int, int], Move | None]
    """From rules, a card's index and a table's mask to the Move with the most points, or None."""

    def explain(self, scored: ScoredMove, rival: ScoredMove | None, is_best: bool, line: Sequence[Move]) -> Explanation:
        move, facts = scored.move, facts_of(self.position)
        left, threats = self._left_by(move), self._threats(move)
        follow_ups = {
            capture: self._points(capture, left, self.ply + self.position.rules.players)
            for card in self.position.hand
            if card != move.card and (capture := self.best_capture(self.position.rules, card.index, left))
        }
        return Explanation(
            move=move,
            value=scored.value,
            exact=scored.exact,
            points=self._points(move, facts.table, self.ply),
            table=from_mask(left),
            capture_chance=self._chance_of_any(threats),
            clear_chance=self._chance_of_any({rank: threat for rank, threat in threats.items() if threat.clears}),
            threats=tuple(sorted(threats.values(), key=_fear, reverse=True)),
            follow_ups=tuple(sorted(follow_ups, key=lambda each: (-follow_ups[each], -len(each.taken)))),
            unlikely=tuple(sorted(self._unlikely(), key=lambda clue: clue.chance)),
            line=tuple(line),
            is_best=is_best,
            rival=rival.move if rival else None,
            margin=scored.value - rival.value if rival else 0.0,
            rival_points=self._points(rival.move, facts.table, self.ply) if rival else 0,
            rival_capture_chance=self._chance_of_any(self._threats(rival.move)) if rival else 0.0,
            guessed=self.position.guessed,
        )

    def _left_by(self, move: Move) -> int:
        return facts_of(self.position).table ^ (move.taken_mask or move.card.mask)

    def _points(self, move: Move, table: int, ply: int) -> int:
        rules: Rules = self.position.rules
        if not move.taken_mask:
            return 0
        bonus = clearing_bonus(rules, move.card.index, move.taken_mask, table, ply)
        return card_points(rules, move.card.mask | move.taken_mask) + bonus

    def _chance_of_any(self, ranks: Mapping[int, object]) -> float:
        wanted = sum(1 << rank for rank in ranks)
        return min(1.0, sum((chance for held, chance in self.next_ranks.items() if held & wanted), 0.0))

    def _threats(self, move: Move) -> dict[int, Threat]:
        left, threats = self._left_by(move), {}
        for rank, card in _one_of_each_rank(self.position.unseen).items():
            chance = self._chance_of_any({rank: None})
            if chance and (reply := self.best_capture(self.position.rules, card.index, left)):
                points = self._points(reply, left, self.ply + 1)
                threats[rank] = Threat(card.rank, chance, points, reply.taken, reply.taken_mask == left)
        return threats

    def _unlikely(self) -> Iterator[Unlikely]:
        """Ranks that would have won more than the move made, and that the beliefs give under half their even chance."""
        rules, history, unseen = self.position.rules, facts_of(self.position).history, self.position.unseen
        if history is None:
            return
        (opening, moves), held = history, hand_sizes(rules, self.ply)
        doubted = {}
        for seat, chances in self.beliefs.items():
            for card in _one_of_each_rank(unseen).values():
                others = sum(other.rank != card.rank for other in unseen)
                if chances[card.rank] < (1 - comb(others, held[seat]) / comb(len(unseen), held[seat])) / 2:
                    doubted[seat, card] = chances[card.rank]
        for ply in reversed(range(self.ply)):
            if sum(hand_sizes(rules, ply)) <= sum(hand_sizes(rules, ply + 1)):  # the round before
                return
            table = replay_history(rules, opening, moves[:ply]).table
            made = Move.from_masks(*moves[ply])
            for seat, card in [key for key in doubted if key[0] == ply % rules.players]:
                passed = self.best_capture(rules, card.index, table)
                won = self._points(made, table, ply), len(made.taken)
                if passed and (self._points(passed, table, ply), len(passed.taken)) > won:
                    yield Unlikely(seat, card.rank, doubted.pop((seat, card)), passed.taken)


def _one_of_each_rank(cards: Sequence[Card]) -> dict[int, Card]:
    """A card with the fewest points stands for its rank."""
    return {card.index // 4: card for card in sorted(cards, key=lambda card: not card.mask & SPECIAL)}


def _fear(threat: Threat) -> float:
    return threat.chance * (threat.points + len(threat.taken) / 5)


def _listed(items: Sequence[Card | Move]) -> str:
    return " ".join(map(str, items))


def _percent(chance: float) -> str:
    return "under 1%" if 0 < chance < 0.005 else "over 99%" if 0.995 <= chance < 1 else f"{chance:.0%}"


def _plain(value: Any) -> Any:
    if isinstance(value, Threat | Unlikely):
        return {name: _plain(item) for name, item in value._asdict().items()}
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return str(value) if isinstance(value, Card | Move) else round(value, 4) if isinstance(value, float) else value
