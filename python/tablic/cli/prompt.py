"""The prompt of `play` and `advise`, which survives any line."""

from __future__ import annotations

import argparse
import contextlib
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from rich.text import Text

from tablic import Analysis, Position
from tablic.cli.flags import options
from tablic.cli.output.console import command_line, make_console, plain_table
from tablic.cli.output.streams import safe
from tablic.game.game import Game
from tablic.record.writing import write_game
from tablic.session.game_file import GameFile, latest_unfinished
from tablic_core.errors import ArgumentError, NotationError, TablicError, closest, shown
from tablic_core.notation.parser import MAX_TEXT
from tablic_core.search.limits import LIMITS

_THINKING_SECONDS = 0.3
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


class Prompt(ABC):
    """One run of a game at the prompt."""

    game: Game

    def __init__(self, args: argparse.Namespace, file: GameFile) -> None:
        self.console = make_console()
        self.file = file
        self._file_was_named = args.file is not None
        self._engine = options.engine_from(args)
        self._search = options.search_from(args)
        if self._search.keys().isdisjoint(LIMITS):
            self._search["time"] = _THINKING_SECONDS

    @abstractmethod
    def begin(self) -> None:
        """Greet the player, and show where the game stands."""

    @abstractmethod
    def question(self) -> str | None:
        """What to ask for next, or None to stop."""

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
        earlier = None if self._file_was_named or self.file.game else latest_unfinished(self.file.command)
        self.file.start(self.game)
        if earlier is not None:
            self.note(f"This is a new game. To go on with your last: {command_line(self.file.command, earlier)}")
        try:
            self.begin()
            while (question := self.question()) is not None:
                self._obey(_read_line(question))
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

    def greet(self, text: str) -> None:
        """Print the rules, the text, and the order of play."""
        game = self.game
        self.console.print(f"Rules: {game.rules}. {text}")
        if len(game.names) > 2:
            self.note(f"The order of play is {', '.join(game.names)}.")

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
            message = safe(error.detail if error.fields == ("move",) else str(error))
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
        game, path = self.game, self.file.path
        if not self.file.is_current:
            self.file.save(game)
        if not self.file.is_current:
            self.console.print(
                f"The game could not be saved. Here it is, to paste into a file:\n\n{write_game(game)}", soft_wrap=True
            )
        elif game.is_over:
            self.console.print(f"Saved. To see your mistakes: {command_line('review', path)}", soft_wrap=True)
        else:
            self.console.print(f"Saved. To go on: {command_line(self.file.command, path)}", soft_wrap=True)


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
