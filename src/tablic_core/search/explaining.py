"""Works out an Explanation from an Analysis."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from math import comb
from typing import TYPE_CHECKING, NamedTuple

from tablic_core.cards import Card, Move, from_mask
from tablic_core.notation.codes import CODE_TEXTS, KINDS, SPECIAL, kind_of
from tablic_core.position.view import facts_of, replay_history
from tablic_core.rules.queries import card_points, clearing_bonus, hand_sizes
from tablic_core.search.explanation import Cause, Explanation, SetUp, Threat, Unlikely
from tablic_core.search.scored import ScoredMove

if TYPE_CHECKING:
    from tablic_core.search.analysis import Analysis, Evidence

_RARE = 1e-4  # the chance of what is possible, but came up in no world
_LEAST_SET_UP = 0.05  # chance
_MOST_CARDS_NAMED = 3


class Takings(NamedTuple):
    """What follows a move, as a mean lead of its side."""

    points: dict[str, dict[int, float]]
    """By part, and by the kind of card."""
    cards: float
    still_there: dict[int, float]
    """For each kind in hand, the chance that its best capture is still on the table at the seat's next turn."""


def explain(analysis: Analysis, evidence: Evidence, move: Move | str | None, against: Move | str | None) -> Explanation:
    """See `Analysis.explain`."""
    scene = _Scene(analysis, evidence)
    scored = scene.proven(analysis.score(analysis.best if move is None else move))
    rival = scene.best_other(scored.move) if against is None else scene.proven(analysis.score(against))
    return scene.explain(scored, rival)._replace(rival_was_asked=against is not None)


class _Scene:
    def __init__(self, analysis: Analysis, evidence: Evidence) -> None:
        self.analysis, self.evidence, self.beliefs = analysis, evidence, analysis.beliefs
        self.position, self.ply, self.next_ranks = self.evidence.position, self.evidence.ply, self.evidence.next_ranks
        self.rules, self.table = self.position.rules, facts_of(self.position).table

    def proven(self, scored: ScoredMove) -> ScoredMove:
        """With its exact value, if the best move has one."""
        if scored.exact or (value := self.evidence.exact_value(scored.move)) is None:
            return scored
        return ScoredMove(scored.move, value, 0.0, True, scored.win_chance)

    def best_other(self, move: Move) -> ScoredMove | None:
        others = [other for other in self.analysis.moves if not other.move.is_equivalent(move)]
        if self.analysis.exact and self.evidence.is_open and not all(other.exact for other in others):
            return max(map(self.proven, others), key=lambda other: other.value)
        return self.proven(others[0]) if others else None

    def explain(self, scored: ScoredMove, rival: ScoredMove | None) -> Explanation:
        analysis, move = self.analysis, scored.move
        left, threats = self._left_by(move), self._threats(move)
        line = self.evidence.exact_line(move) if scored.exact else ()
        is_proof = bool(line) and self.evidence.is_open and (rival is None or rival.exact)
        takings = Takings(*(self.evidence.takings_of_line(line) if is_proof else self.evidence.takings_after(move)))
        follow_ups = self._follow_ups(move)
        why = Explanation(
            move=move,
            value=scored.value,
            exact=scored.exact,
            points=self._points(move, self.table, self.ply),
            table=from_mask(left),
            capture_chance=self._chance_of_any(threats),
            clear_chance=self._chance_of_any([rank for rank, threat in threats.items() if threat.clears]),
            threats=tuple(sorted(threats.values(), key=_fear, reverse=True)),
            follow_ups=follow_ups,
            unlikely=tuple(sorted(self._unlikely(), key=lambda clue: clue.chance)),
            line=line,
            is_best=move.is_equivalent(analysis.best),
            rival=None,
            margin=0.0,
            rival_points=0,
            rival_capture_chance=0.0,
            guessed=self.position.guessed,
            sets_up=tuple(self._set_ups(move, follow_ups, takings)),
            points_known=analysis.points_known,
            missing=analysis.missing,
            unproven=self.evidence.is_open and not scored.exact,
            evaluator=analysis.evaluator,
        )
        return why if rival is None else self._weighed(why, takings, scored, rival, is_proof)

    def _weighed(
        self, why: Explanation, own: Takings, scored: ScoredMove, rival: ScoredMove, is_proof: bool
    ) -> Explanation:
        line = self.evidence.exact_line(rival.move) if is_proof else ()
        other = Takings(*(self.evidence.takings_of_line(line) if line else self.evidence.takings_after(rival.move)))
        margin, for_match = scored.value - rival.value, self.analysis.objective == "match"
        return why._replace(
            rival=rival.move,
            margin=margin,
            rival_points=self._points(rival.move, self.table, self.ply),
            rival_capture_chance=self._chance_of_any(self._threats(rival.move)),
            causes=tuple(_cause(name, own.points[name], other.points[name]) for name in own.points),
            card_margin=own.cards - other.cards,
            chance_margin=(scored.win_chance or 0) - (rival.win_chance or 0) if for_match else None,
            rival_line=line,
            parting=self._parting(why.line, line) if margin >= 0 else self._parting(line, why.line),
        )

    def _parting(self, better: Sequence[Move], worse: Sequence[Move]) -> int | None:
        """Of the later turns at which two lines differ, the one that does most for the better."""
        swings = {}
        for turn, (gain, loss) in enumerate(zip(self._hauls(better), self._hauls(worse), strict=False)):
            if turn and not better[turn].is_equivalent(worse[turn]):
                sign = -1 if turn % self.rules.sides else 1
                swings[turn] = sign * (gain[0] - loss[0]), sign * (gain[1] - loss[1])
        return max(swings, key=swings.__getitem__, default=None)

    def _hauls(self, line: Sequence[Move]) -> Iterator[tuple[int, int]]:
        table = self.table
        for ply, move in enumerate(line, self.ply):
            yield self._haul(move, table, ply)
            table ^= move.taken_mask or move.card.mask

    def _haul(self, move: Move | None, table: int, ply: int) -> tuple[int, int]:
        return (self._points(move, table, ply), len(move.taken)) if move else (0, 0)

    def _follow_ups(self, move: Move) -> tuple[Move, ...]:
        left, ply = self._left_by(move), self.ply + self.rules.players
        captures = (self.evidence.best_capture(card.index, left) for card in self.position.hand if card != move.card)
        return tuple(sorted(filter(None, captures), key=lambda capture: self._haul(capture, left, ply), reverse=True))

    def _set_ups(self, move: Move, follow_ups: Sequence[Move], takings: Takings) -> Iterator[SetUp]:
        """Only a card that is laid can make a new capture. It must beat the one that was there already."""
        for capture in follow_ups:
            if capture.taken_mask & move.card.mask:
                before = self.evidence.best_capture(capture.card.index, self.table)
                is_new = not before or (capture.points, len(capture.taken)) > (before.points, len(before.taken))
                chance = takings.still_there[KINDS.index(kind_of(capture.card.index))]
                if is_new and chance >= _LEAST_SET_UP:
                    is_sure = self.evidence.is_open or (not self._threats(move) and self.rules.players == 2)
                    yield SetUp(capture, min(chance, 1.0 if is_sure else 1 - _RARE))

    def _left_by(self, move: Move) -> int:
        return self.table ^ (move.taken_mask or move.card.mask)

    def _points(self, move: Move, table: int, ply: int) -> int:
        if not move.taken_mask:
            return 0
        bonus = clearing_bonus(self.rules, move.card.index, move.taken_mask, table, ply)
        return card_points(self.rules, move.card.mask | move.taken_mask) + bonus

    def _chance_of_any(self, ranks: Collection[int]) -> float:
        """That the next seat holds one of the ranks. It is 0 or 1 only if that is certain, not if all worlds agree."""
        wanted, seat = sum(1 << rank for rank in ranks), (self.ply + 1) % self.rules.players
        chance = sum((chance for held, chance in self.next_ranks.items() if held & wanted), 0.0)
        if 0 < chance < 1:
            return chance
        believed = max((self.beliefs[seat][CODE_TEXTS[KINDS[rank]]] for rank in ranks), default=0.0)
        if not chance:
            return min(believed, _RARE)
        harmless = sum(card.index // 4 not in ranks for card in self.position.unseen)
        return 1.0 if believed == 1 or harmless < hand_sizes(self.rules, self.ply + 1)[seat] else 1 - _RARE

    def _threats(self, move: Move) -> dict[int, Threat]:
        left, threats = self._left_by(move), {}
        for rank, card in _one_of_each_rank(self.position.unseen).items():
            if (reply := self.evidence.best_capture(card.index, left)) and (chance := self._chance_of_any([rank])):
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
                passed = self.evidence.best_capture(card.index, table)
                if passed and self._haul(passed, table, ply) > self._haul(made, table, ply):
                    yield Unlikely(seat, card.rank, doubted.pop((seat, card)), passed.taken)


def _one_of_each_rank(cards: Sequence[Card]) -> dict[int, Card]:
    """A card with the fewest points stands for its rank."""
    return {card.index // 4: card for card in sorted(cards, key=lambda card: not card.mask & SPECIAL)}


def _fear(threat: Threat) -> float:
    return threat.chance * (threat.points + len(threat.taken) / 5)


def _cause(name: str, own: dict[int, float], other: dict[int, float]) -> Cause:
    gains = {kind: own.get(kind, 0.0) - other.get(kind, 0.0) for kind in sorted({*own, *other})}
    points = sum(gains.values(), 0.0)
    if name == "most_cards" or not points:
        return Cause(name, points, ())
    shares = {kind: gain / points for kind, gain in gains.items()}
    weighty = [kind for kind in shares if shares[kind] >= max(shares.values()) / 3]
    kinds = sorted(weighty, key=shares.__getitem__, reverse=True)[:_MOST_CARDS_NAMED]
    return Cause(name, points, tuple(CODE_TEXTS[KINDS[kind]] for kind in kinds))
