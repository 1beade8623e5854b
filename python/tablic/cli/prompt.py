"""What `play` and `advise` share: their flags, and a prompt that survives any line."""

from __future__ import annotations

import argparse
import contextlib
import os
import shlex
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from rich.text import Text

from tablic import Analysis, Position, Rules
from tablic.cli.flags import options
from tablic.cli.flags.numerals import read_whole
from tablic.cli.output.display import make_console, plain_table, safe
from tablic.record import Record
from tablic.record._script import as_label
from tablic.session.game_file import COMMAND_NOTE, PLAYER_NOTE, GameFile, latest_unfinished
from tablic.session.setup import YOU, Setup
from tablic_core.errors import ArgumentError, NotationError, TablicError, closest
from tablic_core.notation.parser import MAX_TEXT, shown
from tablic_core.rules.rules import parse_rule

_MAX_SCORE = 100_000
_THINKING_SECONDS = 0.3
_TABLE_NAMES = {3: ("You", "East", "West"), 4: ("You", "East", "Partner", "West")}
# No short form may be a card: `q` is a queen.
_ALIASES = {"u": "undo", "h": "hint", "m": "more", "?": "help", "exit": "quit"}


class Command(NamedTuple):
    """A word that can be typed at the prompt."""

    run: Callable[[str], None]
    meaning: str
    argument: str = ""
    """What may follow the word, as the help shows it."""


class _QuitError(Exception):
    pass


class Sitting(ABC):
    """One run of a game at the prompt."""

    def __init__(self, args: argparse.Namespace, file: GameFile) -> None:
        self.console = make_console()
        self.file = file
        self._file_was_named = args.file is not None
        self._engine = options.engine_from(args)
        self._search = options.search_from(args)
        if self._search.keys().isdisjoint(("time", "nodes", "depth")):
            self._search["time"] = _THINKING_SECONDS

    @abstractmethod
    def record(self) -> Record:
        """The game so far."""

    @abstractmethod
    def begin(self) -> None:
        """Greet the player and show where the game stands."""

    @abstractmethod
    def prompt(self) -> str | None:
        """What to ask for next, or None if the sitting is over."""

    @abstractmethod
    def answer(self, line: str) -> None:
        """Act on a line that is no command. A TablicError must leave the game as it was."""

    @abstractmethod
    def commands(self) -> Mapping[str, Command]:
        """The game's own commands."""

    @abstractmethod
    def move_forms(self) -> Sequence[tuple[str, str]]:
        """Examples of a move for the help, each with its meaning."""

    def run(self) -> int:
        """Play until the game or the input ends, and say how to go on."""
        if self.file.record is None:
            earlier = None if self._file_was_named else latest_unfinished(self.file.command)
            self.file.start(self.record())
            if earlier is not None:
                self.note(f"This is a new game. To go on with your last: {_command_line(self.file.command, earlier)}")
        try:
            self.begin()
            while (prompt := self.prompt()) is not None:
                self._obey(_read_line(prompt))
        except _QuitError:
            pass
        except EOFError:
            self.console.print()
        except KeyboardInterrupt:
            self.console.print()
            self._say_goodbye()
            raise
        self._say_goodbye()
        return 0 if self.file.is_current else 2

    def analyse(self, position: Position) -> Analysis:
        """The engine's view of a position, within the limits that the flags set."""
        return self._engine.analyse(position, **self._search)

    def note(self, text: str) -> None:
        """Print an aside."""
        self.console.print(text, style="dim")

    def _all_commands(self) -> dict[str, Command]:
        return {
            **self.commands(),
            "help": Command(self._show_help, "show this list"),
            "quit": Command(_quit, "stop; the game is saved after every move"),
        }

    def _obey(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        commands = self._all_commands()
        command = commands.get(_ALIASES.get(word.lower(), word.lower()))
        try:
            if len(line) > MAX_TEXT:
                raise ArgumentError(f"a line may have up to {MAX_TEXT:,} characters")
            if command is None:
                self.answer(line)
            elif rest and not command.argument:
                raise ArgumentError(f"type {shown(word)} on its own")
            else:
                command.run(rest.strip())
        except TablicError as error:
            message = safe(str(error)).removeprefix("move: ")
            may_be_command = isinstance(error, NotationError) and command is None and len(word) > 2
            if may_be_command and (close := closest(word, commands, cutoff=0.7)):
                message = f"{shown(word)} is no card or command; did you mean `{close}`?"
            self.console.print(Text.assemble(("Not done: ", "bold yellow"), message))

    def _show_help(self, _: str) -> None:
        table = plain_table("Type", "To")
        for example, meaning in self.move_forms():
            table.add_row(Text(example, "bold"), meaning)
        shortened = {word: short for short, word in _ALIASES.items() if len(short) == 1}
        for word, command in self._all_commands().items():
            short = f" (or {shortened[word]})" if word in shortened else ""
            table.add_row(Text.assemble((f"{word} {command.argument}".strip(), "bold"), short), command.meaning)
        self.console.print(table)

    def _say_goodbye(self) -> None:
        record, path = self.record(), self.file.path
        if not self.file.is_current:
            self.file.save(record)
        if not self.file.is_current:
            self.console.print(
                f"The game could not be saved. Here it is, to paste into a file:\n\n{record}", soft_wrap=True
            )
        elif record.is_over:
            self.console.print(f"Saved. To see your mistakes: {_command_line('review', path)}", soft_wrap=True)
        else:
            self.console.print(f"Saved. To go on: {_command_line(self.file.command, path)}", soft_wrap=True)


def add_game_options(parser: argparse.ArgumentParser, command: str) -> argparse._ArgumentGroup:
    """Add the file and the flags that set up a match, and return their group."""
    parser.add_argument(
        "file",
        nargs="?",
        metavar="FILE",
        help=f"where the game is saved; if it exists, that game goes on (default: a new {command}-N.tablic)",
    )
    group = parser.add_argument_group("game")
    group.add_argument("--resume", action="store_true", help="go on with the latest unfinished game in this folder")
    group.add_argument("--names", metavar="A,B", help="the players in order of play, you first")
    group.add_argument("--dealer", metavar="WHO", help="who deals first: a name, or a number with you as 1")
    group.add_argument("--scores", metavar="A,B", help="the match score to start from, your side first")
    return group


def setup_from(args: argparse.Namespace, file: GameFile, opponent: str) -> Setup:
    """The match that the flags ask for, or the saved one, which they may rename but not contradict."""
    saved = file.record
    if saved is None:
        rules = options.rules_from(args)
        names = _TABLE_NAMES.get(rules.players, ("You", opponent))
        setup = Setup(rules, names, (0,) * rules.sides, None, {COMMAND_NOTE: file.command, PLAYER_NOTE: str(YOU + 1)})
    else:
        scores = saved.match_scores or (0,) * saved.rules.sides
        dealer = saved.deals[0].dealer if saved.deals else None
        setup = Setup(saved.rules, saved.names, scores, dealer, dict(saved.notes))
        for flag, text in options.rule_flags(args).items():
            if flag == "rules":
                refuse_change(file, "--rules", Rules.preset(text).name, saved.rules.name)
            else:
                refuse_change(file, options.flag_of(flag), parse_rule(flag, text), getattr(saved.rules, flag))
    if args.names is not None:
        setup = setup._replace(names=_read_names(args.names, setup.names))
    if args.scores is not None:
        scores = _read_scores(args.scores, setup.rules.sides)
        refuse_change(file, "--scores", scores, setup.scores)
        setup = setup._replace(scores=scores)
    if args.dealer is not None:
        dealer = read_player(args.dealer, setup.names)
        refuse_change(file, "--dealer", dealer, setup.dealer)
        setup = setup._replace(dealer=dealer)
    return setup


def refuse_change(file: GameFile, flag: str, asked: object, saved: object) -> None:
    """Refuse a flag that contradicts the saved game, if there is one."""
    if file.record is not None and saved is not None and asked != saved:
        raise ArgumentError(
            f"{file.path} holds a game that was started with another {flag}: "
            "leave the flag out to go on with it, or name another file for a new game"
        )


def read_player(text: str, names: Sequence[str]) -> int:
    """A player from a number that counts from 1, a name, or `me`."""
    word = as_label(text).casefold()
    numbers = [str(player + 1) for player in range(len(names))]
    named = [player for player, name in enumerate(names) if name.casefold() == word]
    if word in numbers:
        return numbers.index(word)
    if len(named) == 1:
        return named[0]
    if word in ("me", "you") and not named:
        return YOU
    raise ArgumentError(f"{shown(text)} does not name one player: choose {numbered_names(names)}")


def numbered_names(names: Sequence[str]) -> str:
    """`1 You, 2 Ana`."""
    return ", ".join(f"{player + 1} {name}" for player, name in enumerate(names))


def _read_names(text: str, defaults: tuple[str, ...]) -> tuple[str, ...]:
    names = [as_label(name) for name in text.split(",")]
    if len(names) > len(defaults):
        raise ArgumentError(f"--names has {len(names)} names for {len(defaults)} players; --players sets how many play")
    return (*(name or default for name, default in zip(names, defaults, strict=False)), *defaults[len(names) :])


def _read_scores(text: str, sides: int) -> tuple[int, ...]:
    words = text.translate(str.maketrans(",:", "  ")).split()
    if len(words) == 1:
        words = words[0].split("-")
    if len(words) != sides:
        raise ArgumentError(f"--scores needs a total for each of the {sides} sides, with commas, not {shown(text)}")
    return tuple(read_whole("--scores", word, 0, _MAX_SCORE) for word in words)


def _command_line(command: str, path: os.PathLike[str]) -> str:
    name = os.fspath(path)
    quoted = (f'"{name}"' if " " in name else name) if os.name == "nt" else shlex.quote(name)
    return safe(f"tablic {command} {quoted}")


def _quit(_: str) -> None:
    raise _QuitError


def _read_line(prompt: str) -> str:
    """The next line, with single spaces. Piped lines are echoed, so that the output reads as a dialogue."""
    if sys.stdin.isatty():
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401 (importing it gives `input` its line editing)
        line = input(prompt)
    else:
        print(prompt, end="", flush=True)
        line = rest = sys.stdin.readline(MAX_TEXT + 2)
        while rest and not rest.endswith("\n"):
            rest = sys.stdin.readline(MAX_TEXT)
        if not line:
            raise EOFError
        print(safe(line.strip()[:200]))
    line = line.rstrip("\r\n")
    return line if len(line) > MAX_TEXT else " ".join(line.lstrip("\ufeff").split())
