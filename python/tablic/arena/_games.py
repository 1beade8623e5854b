"""Playing the games of a deck. This is the part that runs on the workers."""

from __future__ import annotations

import hashlib
import itertools
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import NamedTuple

from tablic.arena._lineup import Lineup, borrow_lineup
from tablic.arena._luck import lead_of, luck_of, stand_ins_for
from tablic.bots._base import Bot, BotError
from tablic.bots._hosted import describe_crash
from tablic.bots._program import ProcessBot, ProgramBot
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
    bots: tuple[Bot, ...]
    pairs: tuple[tuple[int, int], ...]
    """Who plays whom, by place in `bots`."""
    rules: Rules
    seed: int
    matches: bool
    remove_luck: bool
    with_records: bool

    def names(self, pair: tuple[int, int]) -> tuple[str, str]:
        return self.bots[pair[0]].name, self.bots[pair[1]].name


class Game(NamedTuple):
    """One deal or match, as the first bot sees it. Pairs hold the first bot's figure, then the second's."""

    lead: float
    """Its points less the mean of the other sides'."""
    deals: int
    win: float
    """1 for a win, 0 for a loss, and an equal share for a tie."""
    moves: tuple[int, ...]
    seconds: tuple[float, ...]
    forfeit: tuple[int, str] | None = None
    """Which bot forfeited, and why."""
    searches: tuple[int, ...] = (0, 0)
    """For how many of its moves a bot told the nodes and the depth, which are totals."""
    nodes: tuple[int, ...] = (0, 0)
    depth: tuple[int, ...] = (0, 0)
    luck: tuple[float, ...] = ()


class Deck(NamedTuple):
    """The games of one deck: by pair, and then by the side that the first bot had."""

    number: int
    games: tuple[Game, ...]
    records: tuple[str, ...] = ()
    seconds: float = 0.0


def derive_seed(*parts: object) -> int:
    """A seed that tells nothing about its parts, so that a bot cannot work out the deck from its own seed."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=8).digest(), "little")


def play_decks(setup: Setup, numbers: range) -> list[Deck]:
    stand_ins = [stand_ins_for(bot) for bot in setup.bots if setup.remove_luck]
    with borrow_lineup(setup.run_id, setup.bots, setup.rules) as lineup:
        return [_play_deck(setup, lineup, stand_ins, number) for number in numbers]


def source_note(setup: Setup, number: int) -> str:
    return f"deck {number} of seed {setup.seed}"


def _play_deck(setup: Setup, lineup: Lineup, stand_ins: list[list[Bot]], number: int) -> Deck:
    start, deck_seed = perf_counter(), derive_seed("deck", setup.seed, number)
    # A player's seed belongs to the seat, so that equal bots make equal choices and only their differences count.
    seeds = [derive_seed("player", setup.seed, number, player) for player in range(setup.rules.players)]
    games, records = [], []
    for pair, side in itertools.product(setup.pairs, range(setup.rules.sides)):
        players = lineup.seated(pair, side)
        for player, seed in zip(players, seeds, strict=True):
            player.reseed(seed)
            if isinstance(player, ProcessBot):
                player.start()
        state = Match.new(setup.rules, deck_seed) if setup.matches else Deal.new(setup.rules, deck_seed)
        game = play_game(state, players, side)
        if game.forfeit and isinstance(culprit := players[state.turn], ProgramBot):
            culprit.close()  # After one line too many, each of its answers would be to the request before.
        if setup.remove_luck:
            luck = luck_of(state, side, [stand_ins[bot] for bot in pair], derive_seed("luck", setup.seed, number))
            game = game._replace(luck=luck)
        games.append(game)
        if setup.with_records:
            records.append(_record(state, players, game, source_note(setup, number)))
    return Deck(number, tuple(games), tuple(records), perf_counter() - start)


def play_game(state: Deal | Match, players: Sequence[Callable[[Position], Move]], side: int) -> Game:
    """Play `state` to its end, or to a forfeit. The first bot's players are those of `side`."""
    sides = state.rules.sides
    owners = [int(player % sides != side) for player in range(len(players))]
    moves, seconds = [0, 0], [0.0, 0.0]
    searches, nodes, depth = [0, 0], [0, 0], [0, 0]
    forfeit = None
    while not state.is_over:
        turn = state.turn
        owner = owners[turn]
        position = state.view()
        start = perf_counter()
        try:
            move = players[turn](position)
        except Exception as error:
            forfeit = owner, forfeit_reason(error)
            break
        elapsed = perf_counter() - start
        try:
            state.play(move)
        except IllegalMoveError as error:
            forfeit = owner, _one_line(f"made an illegal move: {error}")
            break
        seconds[owner] += elapsed
        moves[owner] += 1
        if search := getattr(players[turn], "last_search", None):
            searches[owner] += 1
            nodes[owner] += search[0]
            depth[owner] += search[1]

    scores = state.scores
    if forfeit is not None:
        result = 0.0, 0, float(forfeit[0] == 1)
    elif isinstance(state, Match):
        result = lead_of(scores, side), len(state.results), float(state.winner == side)
    else:
        result = lead_of(scores, side), 1, (scores[side] == max(scores)) / scores.count(max(scores))
    return Game(*result, tuple(moves), tuple(seconds), forfeit, tuple(searches), tuple(nodes), tuple(depth))


def forfeit_reason(error: Exception) -> str:
    return _one_line(str(error) if isinstance(error, BotError) else describe_crash(error))


def _one_line(reason: str) -> str:
    """A bot's own words end up in the reason."""
    return "".join(letter if letter.isprintable() else " " for letter in reason[:_MAX_REASON])


def _record(state: Deal | Match, players: Sequence[Bot], game: Game, source: str) -> str:
    names = [player.name for player in players]
    notes = {"arena": source}
    if game.forfeit is not None:
        notes["forfeit"] = f"{names[state.turn]} {game.forfeit[1]}"
    if isinstance(state, Match):
        return str(Record.from_match(state, names, notes))
    return str(Record.from_deal(state, names, notes))
