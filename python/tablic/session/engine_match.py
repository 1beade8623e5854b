"""A person's match against the engine. Its notes hold the seed and the level."""

from __future__ import annotations

import random
from contextlib import suppress

from tablic import Match, Move
from tablic.bots import Bot
from tablic.game.game import Game
from tablic.game.script import Script
from tablic_core.errors import FormatError

DEFAULT_LEVEL = "expert"


def started(match: Match, script: Script, level: str) -> Game:
    """The match under the names and notes of `script`, with all that it takes to go on with it later."""
    return Game.dealt(match, script.names, {**script.notes, "level": level, "seed": str(match.seed)})


def resumed(saved: Game) -> Match:
    """The saved match, dealt again from its seed so that the deals still to come are the same too."""
    script = saved.script
    with suppress(ValueError):
        dealer = script.first_dealer if saved.deals else None
        match = Match.new(script.rules, int(script.notes.get("seed", "")), script.match_scores, dealer)
        for deal in saved.deals:
            for move in deal.moves:
                match.play(move)
        if Game.dealt(match).deals[: len(saved.deals)] == saved.deals:
            return match
    raise FormatError("its cards are not those that its `note seed` deals, so it cannot be played on")


def engine_move(game: Game, bot: Bot, player: int) -> Move:
    """Seeded by the moment, so that undoing and resuming do not change the engine's answers."""
    moment = f"{game.script.notes['seed']} {len(game.deals) - 1} {game.deals[-1].ply}"
    bot.reseed(random.Random(moment).getrandbits(64))
    return bot(game.view(player))
