"""Playing the games of a deck. This is the part that runs on the workers."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import NamedTuple

from tablic.arena._lineup import Lineup, borrow_lineup
from tablic.bots._base import Bot, BotError
from tablic.bots._hosted import describe_crash
from tablic.match import Match
from tablic.record import Record
from tablic_core.cards import Move
from tablic_core.errors import IllegalMoveError
from tablic_core.game.deal import Deal
from tablic_core.position.position import Position
from tablic_core.rules.rules import Rules

_MAX_REASON = 300


class Setup(NamedTuple):
    """All that a worker needs to play any deck of a run."""

    run_id: str
    bots: tuple[Bot, Bot]
    rules: Rules
    seed: int
    matches: bool
    with_records: bool


class Game(NamedTuple):
    """One deal or match, as the first bot sees it. Pairs hold the first bot's figure, then the second's."""

    lead: float
    """Its points less the mean of the other sides'."""
    deals: int
    win: float
    """1 for a win, 0 for a loss, and an equal share for a tie."""
    moves: tuple[int, int]
    seconds: tuple[float, float]
    forfeit: tuple[int, str] | None = None
    """Which bot forfeited, and why."""


class Deck(NamedTuple):
    """The games of one deck, by the side that the first bot had."""

    number: int
    games: tuple[Game, ...]
    records: tuple[str, ...] = ()


def derive_seed(*parts: object) -> int:
    """A seed that tells nothing about its parts, so that a bot cannot work out the deck from its own seed."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=8).digest(), "little")


def play_decks(setup: Setup, numbers: range) -> list[Deck]:
    with borrow_lineup(setup.run_id, setup.bots, setup.rules) as lineup:
        return [_play_deck(setup, lineup, number) for number in numbers]


def _play_deck(setup: Setup, lineup: Lineup, number: int) -> Deck:
    deck_seed = derive_seed("deck", setup.seed, number)
    # A player's seed belongs to the seat, so that equal bots make equal choices and only their differences count.
    seeds = [derive_seed("player", setup.seed, number, player) for player in range(setup.rules.players)]
    games, records = [], []
    for side in range(setup.rules.sides):
        players = lineup.seated(side)
        for player, seed in zip(players, seeds, strict=True):
            player.reseed(seed)
        for player in lineup.processes:
            player.start()
        state = Match.new(setup.rules, deck_seed) if setup.matches else Deal.new(setup.rules, deck_seed)
        games.append(play_game(state, players, side))
        if setup.with_records:
            records.append(_record(state, players, games[-1], f"deck {number} of seed {setup.seed}", setup.bots))
    return Deck(number, tuple(games), tuple(records))


def play_game(state: Deal | Match, players: Sequence[Callable[[Position], Move]], side: int) -> Game:
    """Play `state` to its end, or to a forfeit. The first bot's players are those of `side`."""
    sides = state.rules.sides
    owners = [int(player % sides != side) for player in range(len(players))]
    moves, seconds = [0, 0], [0.0, 0.0]
    forfeit = None
    while not state.is_over:
        turn = state.turn
        owner = owners[turn]
        position = state.view()
        start = perf_counter()
        try:
            move = players[turn](position)
        except Exception as error:
            forfeit = owner, _one_line(str(error) if isinstance(error, BotError) else describe_crash(error))
            break
        seconds[owner] += perf_counter() - start
        moves[owner] += 1
        try:
            state.play(move)
        except IllegalMoveError as error:
            forfeit = owner, _one_line(f"made an illegal move: {error}")
            break

    effort = (moves[0], moves[1]), (seconds[0], seconds[1])
    if forfeit is not None:
        return Game(0.0, 0, float(forfeit[0] == 1), *effort, forfeit)
    scores = state.scores
    lead = scores[side] - (sum(scores) - scores[side]) / (sides - 1)
    if isinstance(state, Match):
        return Game(lead, len(state.results), float(state.winner == side), *effort)
    return Game(lead, 1, (scores[side] == max(scores)) / scores.count(max(scores)), *effort)


def _one_line(reason: str) -> str:
    """A bot's own words end up in the reason."""
    return "".join(letter if letter.isprintable() else " " for letter in reason[:_MAX_REASON])


def _record(state: Deal | Match, players: Sequence[Bot], game: Game, source: str, bots: tuple[Bot, Bot]) -> str:
    names = [player.name for player in players]
    notes = {"arena": source}
    if game.forfeit is not None:
        notes["forfeit"] = f"{bots[game.forfeit[0]].name} {game.forfeit[1]}"
    if isinstance(state, Match):
        return str(Record.from_match(state, names, notes))
    return str(Record.from_deal(state, names, notes))
