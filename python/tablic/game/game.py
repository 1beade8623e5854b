"""A checked game, whose cards were dealt here or are followed at a table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from tablic._rounds import PLIES
from tablic._seating import Seating
from tablic.game.cards import cards_of, follow_cards, script_of
from tablic.game.deal import DealRecord
from tablic.game.gaps import bridged, steps_after_gap
from tablic.game.labels import checked_names, checked_notes
from tablic.game.script import DealScript, Script, blaming
from tablic.match import Match
from tablic_core.cards import Move
from tablic_core.errors import IllegalMoveError, PositionError
from tablic_core.game.deal import Deal
from tablic_core.position.keywords import MAX_SCORE, read_by_side
from tablic_core.position.position import Position
from tablic_core.rules.queries import winner_at
from tablic_core.rules.rules import Rules

_Scores = tuple[int, ...]


class Game(NamedTuple):
    """One deal or one match. A change makes a new one, which takes its unchanged deals from the game it is `like`."""

    script: Script
    deals: tuple[DealRecord, ...]
    scores: _Scores
    """As a Match or a Deal keeps them."""
    source: Match | Deal | None = None
    """What deals the cards, unless they are followed."""

    @staticmethod
    def dealt(
        source: Match | Deal,
        names: Sequence[str] | None = None,
        notes: Mapping[str, str] | None = None,
        like: Game | None = None,
    ) -> Game:
        """Its moves have been checked, so nothing is played again."""
        rules = source.rules
        script = Script(rules, checked_names(rules, names), checked_notes(notes), None, rules.players - 1)
        if isinstance(source, Match):
            script = script._replace(match_scores=source.starting_scores, first_dealer=source.first_dealer)
            played, points = source.deals, [result.points for result in source.results]
        else:
            played, points = (source.copy(),), [source.scores] * source.is_over
        kept = min(len(played), len(like.deals)) - 1 if like else 0
        written, deals = ([*like.script.deals[:kept]], [*like.deals[:kept]]) if like else ([], [])
        for number, deal in enumerate(played[kept:], start=kept):
            seating, before = script.seating(number), deals[-1].totals if deals else script.match_scores
            cards, scored = cards_of(deal, seating), (*points, None)[number]
            written.append(script_of(cards, rules))
            deals.append(DealRecord(seating.dealer, cards.table, cards.hands, cards.moves, (), before, scored, deal))
        return Game(script._replace(deals=tuple(written)), tuple(deals), source.scores, source)

    @staticmethod
    def followed(script: Script, like: Game | None = None) -> Game:
        """Raises at the first thing that cannot have happened, with its `spot`."""
        rules, deals = script.rules, list[DealRecord]()
        with blaming("match score"):
            scores = Match.new(rules, 0, script.match_scores).scores
        if like and like.script.first_dealer == script.first_dealer:
            for deal, old, new in zip(like.deals, like.script.deals, script.deals, strict=False):
                if old is not new or deal.totals is None:
                    break
                deals, scores = [*deals, deal], deal.totals
        for number, written in enumerate(script.deals[len(deals) :], start=len(deals)):
            with blaming(number):
                if deals and deals[-1].points is None:
                    lack = "a gap, and no totals" if deals[-1].has_gap else f"{deals[-1].ply} of {PLIES} moves"
                    raise IllegalMoveError(f"deal {number} is not over: it has {lack}").because("unfinished")
                if deals and winner_at(rules, scores) is not None:
                    raise _over()
                deal, scores = _follow(
                    rules, rules.name, written, script.seating(number), script.match_scores and scores
                )
                deals.append(deal)
        return Game(script, tuple(deals), scores)

    @property
    def rules(self) -> Rules:
        return self.script.rules

    @property
    def names(self) -> tuple[str, ...]:
        return self.script.names

    @property
    def winner(self) -> int | None:
        """The side that has won a match."""
        return winner_at(self.rules, self.scores) if self.deals and self.deals[-1].totals else None

    @property
    def is_over(self) -> bool:
        """Whether the match is won, or the single deal played out."""
        return self.winner is not None if self.script.match_scores else any(deal.points for deal in self.deals)

    @property
    def turn(self) -> int | None:
        """The player to move, while a deal goes on."""
        deal = self.deals[-1] if self.deals else None
        return deal.player_at(deal.ply) if deal and deal.points is None and deal.ply < PLIES else None

    def view(self, player: int) -> Position:
        """What a player knows now."""
        return self.deals[-1].view(player, self.deals[-1].ply)

    def after(self, move: Move | str) -> Game:
        """A dealt game after anyone's move."""
        assert self.source is not None
        (source := self.source.copy()).play(move)
        return Game.dealt(source, self.names, self.script.notes, self)


@lru_cache(maxsize=64)
def _follow(
    rules: Rules, preset: str, written: DealScript, seating: Seating, before: _Scores | None
) -> tuple[DealRecord, _Scores]:
    """Cached because a client sends every deal with each request. `preset` tells equal rules apart by name."""
    written = bridged(rules, written, seating)
    cards = follow_cards(rules, written, seating)
    match = Match.from_decks([cards.deck], rules, buried=[cards.buried], seed=0, scores=before, dealer=seating.dealer)
    source = match if before else match.deal
    for ply, move in enumerate(cards.moves):
        if source.is_over:
            raise _over().about(spot=("move", ply))
        source.play(move)
    if isinstance(source, Match):
        played, scores, points = source.deals[0], source.scores, next((each.points for each in source.results), None)
    else:
        played, scores = source, seating.in_match_order(source.scores)
        points = scores if source.is_over else None
    table = cards.table if written.table else ()
    deal = DealRecord(seating.dealer, table, cards.hands, cards.moves, cards.guessed, before, points, played)
    if not written.has_gap:
        return deal, scores
    if points is not None:
        raise IllegalMoveError("the deal is already over").because("over").about(spot=("move", len(cards.moves)))
    deal = replace(deal, _after_gap=steps_after_gap(rules, written, seating))
    if not (before and written.totals):
        return deal, scores
    with blaming("totals"):
        totals = read_by_side(written.totals, "totals", rules, MAX_SCORE)
        points = tuple(total - earlier for total, earlier in zip(totals, before, strict=True))
        if min(points) < 0:
            error = PositionError(f"the match score was {' '.join(map(str, before))}, and it cannot fall")
            raise error.because("too_low", scores=before).in_field("totals")
    return replace(deal, points=points), totals


def _over() -> IllegalMoveError:
    return IllegalMoveError("the match is already over").because("over")
