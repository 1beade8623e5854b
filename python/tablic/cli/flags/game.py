"""The flags that set up a match of `play` or `advise`."""

from __future__ import annotations

import argparse
from functools import partial
from pathlib import Path

from tablic import Rules
from tablic._rows.values import read_whole
from tablic.cli.flags import options
from tablic.cli.output.streams import report
from tablic.game.labels import as_label, new_script, read_player
from tablic.game.script import Script
from tablic.session.game_file import GameFile, latest_unfinished
from tablic_core.errors import ArgumentError, shown

_MAX_SCORE = 100_000


def add_game_options(parser: argparse.ArgumentParser, command: str) -> None:
    """Add the file and the flags that set up a match."""
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help=f"where the game is saved; if it exists, that game goes on (default: a new {command}-N.tablic)",
    )
    group = parser.add_argument_group("game")
    group.add_argument("--resume", action="store_true", help="go on with the latest unfinished game in this folder")
    group.add_argument("--names", metavar="A,B", help="the players in order of play, you first")
    group.add_argument("--dealer", metavar="WHO", help="who deals first: a name, or a number with you as 1")
    group.add_argument("--scores", metavar="A,B", help="the match score to start from, your side first")


def file_from(args: argparse.Namespace, command: str) -> GameFile:
    """The file that was named, the latest unfinished game for a bare --resume, or else a new file."""
    path = args.file
    if args.resume and path is None and (path := latest_unfinished(command)) is None:
        raise ArgumentError(f"this folder has no unfinished {command}-N.tablic: name the file to resume")
    file = GameFile(command, path, warn=partial(report, label="warning"))
    if args.resume and file.game is None:
        raise ArgumentError(f"{file.path}: there is no game to resume")
    return file


def setup_from(args: argparse.Namespace, file: GameFile) -> tuple[Script, int | None]:
    """The match that the flags ask for, or the saved one, which they may rename but not contradict.

    With it comes its first dealer, if that is settled.
    """
    setup = new_script(file.command, options.rules_from(args)) if file.game is None else file.game.script
    setup = setup._replace(match_scores=setup.match_scores or (0,) * setup.rules.sides)
    dealer = setup.first_dealer if setup.deals else None
    for name, value in options.rule_flags(args).items():
        if name == "rules":
            refuse_change(file, "--rules", Rules.preset(value).name, setup.rules.name)
        else:
            refuse_change(file, options.flag_of(name), value, getattr(setup.rules, name))
    if args.names is not None:
        setup = setup._replace(names=_read_names(args.names, setup.names))
    if args.scores is not None:
        scores = _read_scores(args.scores, setup.rules.sides)
        refuse_change(file, "--scores", scores, setup.match_scores)
        setup = setup._replace(match_scores=scores)
    if args.dealer is not None:
        saved, dealer = dealer, read_player(args.dealer, setup.names)
        refuse_change(file, "--dealer", dealer, saved)
    return setup._replace(first_dealer=dealer or 0), dealer


def refuse_change(file: GameFile, flag: str, asked: object, saved: object) -> None:
    """Refuse a flag that contradicts the saved game, if there is one."""
    if file.game is not None and saved is not None and asked != saved:
        raise ArgumentError(
            f"{file.path} holds a game that was started with another {flag}: "
            "leave the flag out to go on with it, or name another file for a new game"
        )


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
