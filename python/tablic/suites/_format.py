"""A suite's file: one JSON object a line, each a position and the values of its moves."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from tablic._text import read_lines
from tablic_core.cards import Move
from tablic_core.checks import wrong_type
from tablic_core.errors import ArgumentError, FormatError, TablicError, did_you_mean, shown
from tablic_core.game.deal import Deal
from tablic_core.notation.strict_json import read_json
from tablic_core.position.position import Position

VERSION = 1
SHIPPED = Path(__file__).with_name("data")
MAX_MOVES = 200
_MAX_LINE = 65_536
_MAX_POINTS = 10**6


class Problem(NamedTuple):
    """A position with known answers."""

    id: str
    stage: str
    position: Position
    values: Mapping[Move, float]
    """The final lead of the mover's side after each distinct move."""
    errors: Mapping[Move, float]
    """The standard errors of the values that are not exact."""
    deal: Deal | None = None
    """The whole deal, if all its cards are open."""

    def listed(self, move: Move) -> Move | None:
        """The move in `values` that stands for `move`, or None if that is illegal."""
        if move in self.values:
            return move
        if move.card not in self.position.hand or not set(move.taken) <= set(self.position.table):
            return None
        return next(filter(move.is_equivalent, self.values), None)

    def to_json(self) -> str:
        """Its line in a suite."""
        fields: dict[str, Any] = {"version": VERSION, "id": self.id, "stage": self.stage}
        fields["position"] = str(self.position)
        if self.deal is not None:
            fields["deck"] = " ".join(map(str, self.deal.deck or ()))
            if self.deal.buried:
                fields["buried"] = " ".join(map(str, self.deal.buried))
        fields["values"] = {
            str(move): [value, self.errors[move]] if move in self.errors else value
            for move, value in self.values.items()
        }
        return json.dumps(fields, separators=(",", ":"))


def open_view(deal: Deal) -> Position:
    """The mover's view with every hand known, which is as much as a Position can hold."""
    view = deal.view()
    hands = {seat: hand for seat, hand in enumerate(deal.hands) if seat != deal.turn}
    return view.replace(known=view.known | hands)


def load(suite: str | os.PathLike[str]) -> list[Problem]:
    """The problems of a shipped suite, such as "decisions", or of a file."""
    return list(read_problems(suite))


def read_problems(suite: str | os.PathLike[str]) -> Iterator[Problem]:
    if not isinstance(suite, str | os.PathLike):
        raise wrong_type("suite", suite, "a shipped suite's name, or a path")
    names = sorted(path.stem for path in SHIPPED.glob("*.jsonl"))
    path = SHIPPED / f"{suite}.jsonl" if suite in names else Path(suite)
    if not os.path.exists(path):
        hint = did_you_mean(str(suite), names, f"the shipped ones are {', '.join(names)}")
        raise ArgumentError(f"there is no suite or file {shown(str(suite))}; {hint}")
    place, is_empty = str(suite), True
    with path.open("rb", buffering=0) as stream:
        try:
            for number, line in enumerate(read_lines(stream, _MAX_LINE), start=1):
                if len(line) > _MAX_LINE or (line.strip() and not line.lstrip().startswith(("#", "//"))):
                    place, is_empty = f"{suite}, line {number}", False
                    yield _read_problem(line, number)
        except TablicError as error:
            raise FormatError(f"{place}: {error}") from None
    if is_empty:
        raise FormatError(f"{suite} holds no positions")


def _read_problem(line: str, number: int) -> Problem:
    if len(line) > _MAX_LINE:
        raise FormatError(f"the line is longer than {_MAX_LINE:,} characters")
    fields = read_json(line)
    if not isinstance(fields, dict) or not all(key in fields for key in ("version", "position", "values")):
        raise FormatError('each line of a suite is a JSON object with the keys "version", "position" and "values"')
    if fields["version"] != VERSION:
        raise FormatError(f"its version is {shown(fields['version'])}, and this release reads version {VERSION}")
    written = fields["position"]
    position = Position.from_dict(written) if isinstance(written, dict) else Position.parse(written)
    deal = None if fields.get("deck") is None else _read_deal(fields, position)
    name, stage = ("" if fields.get(key) is None else str(fields[key]) for key in ("id", "stage"))
    problem = Problem(name or f"line {number}", stage, position, *_read_values(fields["values"]), deal)
    _check_moves(problem)
    return problem


def _read_deal(fields: Mapping[str, Any], position: Position) -> Deal:
    if position.history is None:
        raise FormatError("a position with a deck needs its history")
    deal = Deal.from_deck(fields["deck"], position.rules, fields.get("buried") or ())
    for move in position.history[1]:
        deal.play(move)
    if open_view(deal) != position:
        raise FormatError(f"the deck and the history lead to another position: {open_view(deal)}")
    return deal


def _read_values(written: object) -> tuple[dict[Move, float], dict[Move, float]]:
    if not isinstance(written, dict) or not 0 < len(written) <= MAX_MOVES:
        raise FormatError(f'values must hold 1 to {MAX_MOVES} moves, as in {{"KS": 2, "9D:3C+6D": [1.5, 0.2]}}')
    values, errors = {}, {}
    for text, entry in written.items():
        move, numbers = Move.parse(text), entry if isinstance(entry, list) and len(entry) == 2 else [entry]
        if not all(type(figure) in (int, float) and abs(figure) < _MAX_POINTS for figure in numbers):
            raise FormatError(f"the value of {move} must be a number, or a number and its error, not {shown(entry)}")
        if move in values:
            raise FormatError(f"{move} has two values")
        values[move] = numbers[0]
        if len(numbers) == 2:
            errors[move] = numbers[1]
    return values, errors


def _check_moves(problem: Problem) -> None:
    """A bot's move must never go unvalued, and nothing illegal may set the mark."""
    legal = list(islice(problem.position.iter_legal_moves(distinct=True), MAX_MOVES + 1))
    if problem.values.keys() == set(legal):
        return
    for move in legal:
        if problem.listed(move) is None:
            raise FormatError(f"the legal move {move} has no value")
    only_legal = problem._replace(values=dict.fromkeys(legal, 0))
    for move in problem.values:
        if only_legal.listed(move) is None:
            raise FormatError(f"{move} has a value, but is not a legal move")
