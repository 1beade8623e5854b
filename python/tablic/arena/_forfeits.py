"""What a forfeit costs: at least as much as any way of playing on, so that it never pays."""

from __future__ import annotations

import math

from tablic.arena._games import Deck, Setup
from tablic.bots._base import BotError
from tablic_core.notation.codes import BARE, DECK
from tablic_core.rules.queries import card_points, clearing_bonus
from tablic_core.rules.rules import Rules


def worst_deal(rules: Rules) -> int:
    """The loss if the others take every card, and clear the table with each pair of equal ranks."""
    bonuses = sum(clearing_bonus(rules, card, 2 << card, 2 << card, 0) for card in range(0, BARE, 2))
    return card_points(rules, DECK) + rules.most_cards + bonuses


def deals_forfeited(rules: Rules, matches: bool) -> int:
    """For a match, enough to lose it twice: once would spare a bot that leads the deals which dilute its lead."""
    return 2 * (math.ceil(rules.target / worst_deal(rules)) + 1) if matches else 1


def check_all_can_play(setup: Setup, deck: Deck) -> None:
    """A bot that forfeits on a run's first deck without making any move is broken, and would give a false result."""
    pairs = [pair for pair in setup.pairs for _ in range(setup.rules.sides)]
    games = list(zip(pairs, deck.games, strict=True))
    movers = {bot for pair, game in games for bot, moves in zip(pair, game.moves, strict=True) if moves}
    for pair, game in games:
        if game.forfeit and (culprit := pair[game.forfeit[0]]) not in movers:
            raise BotError(f"{setup.bots[culprit].name} has made no move: it {game.forfeit[1]}")
