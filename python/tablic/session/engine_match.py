"""A person's match against the engine."""

from __future__ import annotations

import random
from contextlib import suppress

from tablic import Match, Move, Weights
from tablic.bots import LEVELS
from tablic.record import Record
from tablic.record._script import script_of
from tablic.session.levels import level_bot
from tablic.session.setup import YOU, Setup
from tablic_core.errors import FormatError, IllegalMoveError

DEFAULT_LEVEL = "expert"


class EngineMatch:
    """The match, its record, and the bot that plays the other seats."""

    def __init__(
        self, setup: Setup, saved: Record | None, seed: int | None, level: str | None, weights: Weights | None
    ) -> None:
        """A saved match keeps its seed. Raises FormatError if it cannot be played on."""
        self.match = Match.new(setup.rules, seed, setup.scores, setup.dealer) if saved is None else resumed(saved)
        self.level = level or setup.notes.get("level", DEFAULT_LEVEL)
        if self.level not in LEVELS:
            raise FormatError("its level is unknown: choose one with --level")
        self._bot = level_bot(self.level, weights)
        self.record = Record.from_match(
            self.match, setup.names, setup.notes | {"level": self.level, "seed": str(self.match.seed)}
        )

    def engine_move(self) -> Move:
        """Seeded by the moment, so that undoing and resuming do not change the engine's answers."""
        match = self.match
        self._bot.reseed(random.Random(f"{match.seed} {match.deal_number} {match.deal.ply}").getrandbits(64))
        return self._bot(match.view())

    def play(self, move: Move | str) -> None:
        """Play anyone's move."""
        self.match.play(move)
        self._update_record()

    def undo(self) -> Move:
        """Take back the person's last move and all since, and return it."""
        if not any(deal.player_at(ply) == YOU for deal in self.record.deals[-2:] for ply in range(len(deal.moves))):
            raise IllegalMoveError("you have no move to take back")
        move = self.match.undo()
        while self.match.turn != YOU:
            move = self.match.undo()
        self._update_record()
        return move

    def _update_record(self) -> None:
        """Only the deals that have changed are recorded again, so that a move costs the same in any deal."""
        match, last = self.match, len(self.record.deals) - 1
        deals = [script_of(match.deal, match.dealer)]
        if match.deal_number > last:
            deals.insert(0, script_of(match.deals[last], self.record.deals[last].dealer))
        self.record = self.record._with_last_deals(min(last, match.deal_number), *deals)


def resumed(saved: Record) -> Match:
    """The saved match, dealt again from its seed so that the deals still to come are the same too."""
    setup = Setup.of(saved)
    with suppress(ValueError):
        match = Match.new(setup.rules, int(saved.notes.get("seed", "")), setup.scores, setup.dealer)
        for deal in saved.deals:
            for move in deal.moves:
                match.play(move)
        if Record.from_match(match).deals[: len(saved.deals)] == saved.deals:
            return match
    raise FormatError("its cards are not those that its `note seed` deals, so it cannot be played on")
