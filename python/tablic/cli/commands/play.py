"""`tablic play`: a match against the engine."""

from __future__ import annotations

import argparse
import random
import sys
from collections.abc import Mapping, Sequence

from rich.text import Text

from tablic import Match, Move
from tablic.bots import LEVELS, describe_level, make_bot
from tablic.cli.flags import options
from tablic.cli.flags.numerals import read_whole
from tablic.cli.output import table_view
from tablic.cli.output.display import draw_cards, move_in_words
from tablic.cli.prompt import Command, Sitting, add_game_options, refuse_change, setup_from
from tablic.record import Record
from tablic.session.game_file import GameFile
from tablic.session.move_menu import MoveMenu
from tablic.session.setup import YOU, Setup
from tablic_core.errors import ArgumentError, FormatError, IllegalMoveError, TablicError
from tablic_core.notation.codes import RANKS, rank_of
from tablic_core.notation.parser import parse_number, read_cards

_DEFAULT_LEVEL = "expert"
_LEARNED_LEVELS = LEVELS[LEVELS.index("expert") :]

DESCRIPTION = (
    "Play a match against the engine. Type a move's number, or its cards, as in `K 6 8`; `help` lists the rest. "
    "The game is saved after every move.\n\nlevels:\n"
    + "\n".join(f"  {level:<9} {describe_level(level)}" for level in LEVELS)
)
EXAMPLES = """\
tablic play
tablic play --resume
tablic play friday.tablic --level master --names Ana
tablic play --rules tablic-classic --players 3 --target 51"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the flags of `play`."""
    group = add_game_options(parser, "play")
    group.add_argument(
        "--level",
        type=str.lower,
        choices=LEVELS,
        metavar="LEVEL",
        help=f"how well the engine plays (default: {_DEFAULT_LEVEL})",
    )
    group.add_argument("--seed", type=options.seed, metavar="N", help="the same seed deals the same cards")
    options.add_rule_options(parser)
    options.add_search_options(parser, skip=("seed",))
    options.add_engine_options(parser)


def run(args: argparse.Namespace) -> int:
    """Play until the match or the input ends."""
    return _Play(args, GameFile.from_args("play", args)).run()


class _Play(Sitting):
    def __init__(self, args: argparse.Namespace, file: GameFile) -> None:
        super().__init__(args, file)
        setup = setup_from(args, file, "Engine")
        if file.record is None:
            self._match = Match.new(setup.rules, args.seed, setup.scores, setup.dealer)
        else:
            self._match = _resumed(file, file.record, setup)
            if args.seed is not None:
                refuse_change(file, "--seed", args.seed, self._match.seed)
        self._level = args.level or setup.notes.get("level", _DEFAULT_LEVEL)
        if self._level not in LEVELS:
            raise FormatError(f"{file.path}: its level is unknown: choose one with --level")
        weights = options.weights_from(args) if self._level in _LEARNED_LEVELS else None
        self._bot = make_bot(self._level) if weights is None else make_bot(self._level, weights=weights)
        self._names = setup.names
        self._notes = setup.notes | {"level": self._level, "seed": str(self._match.seed)}
        self._record = self._recorded()
        self._menu: MoveMenu | None = None
        """None unless it is the player's turn."""

    def record(self) -> Record:
        return self._record

    def begin(self) -> None:
        self.console.print(f"Rules: {self._match.rules}. Level: {self._level}. Type `help` for help.")
        if self._match.rules.players > 2:
            self.note(f"The order of play is {', '.join(self._names)}.")
        deal = self._record.deals[-1]
        if self._match.is_over:
            table_view.show_count(self.console, self._record, self._match.deal_number)
            return
        for ply in range(len(deal.moves))[1 - len(self._names) :]:
            table_view.show_move(self.console, self._record, deal, ply)
        self._go_on()

    def prompt(self) -> str | None:
        if self._match.is_over:
            return None
        return "Your move (its number, or cards)> " if self._menu else "Press Enter for the next deal> "

    def answer(self, line: str) -> None:
        if not line or self._menu is None:
            self._go_on()
            return
        number = parse_number(line.strip("[]#."))
        move = line if number is None else self._menu.pick(number)
        namesakes = [card for card in self._match.view().hand if card.rank == line]
        if isinstance(move, Move) and namesakes and move.card not in namesakes:
            self.note(f"That is move [{line}] of the list. If you meant your {line}, `undo` and type {namesakes[0]}.")
        if self._play(move):
            self._go_on()

    def commands(self) -> Mapping[str, Command]:
        return {
            "more": Command(self._more, "list further captures, or those of one card", "[CARD]"),
            "hint": Command(self._hint, "see the engine's choice"),
            "why": Command(self._why, "see the value of each move"),
            "out": Command(self._out, "see what is still out, and who probably holds it"),
            "undo": Command(self._undo, "take back your last move"),
        }

    def move_forms(self) -> Sequence[tuple[str, str]]:
        return [
            ("3", "play move [3] of the list; a number alone is never a card"),
            ("K 6 8", "take the 6 and the 8 with a king"),
            ("7H", "lay the seven of hearts"),
            ("Enter", "see the table again"),
        ]

    def _recorded(self) -> Record:
        return Record.from_match(self._match, self._names, self._notes)

    def _save(self) -> None:
        self._record = self._recorded()
        self.file.save(self._record)

    def _go_on(self) -> None:
        """Let the others move, and then show the player their turn."""
        match = self._match
        while match.turn != YOU:
            # Seeded by the moment, so that undoing and resuming do not change the engine's answers.
            self._bot.reseed(random.Random(f"{match.seed} {match.deal_number} {match.deal.ply}").getrandbits(64))
            if not self._play(self._bot(match.view())):
                return
        position = match.view()
        self._menu = MoveMenu(position)
        self.console.print()
        table_view.show_score(self.console, self._record)
        table_view.show_cards(self.console, position, faces=True)
        self._menu.show(self.console)

    def _play(self, move: Move | str) -> bool:
        """Play, save and announce a move, and say whether play goes straight on."""
        number, ply = self._match.deal_number, self._match.deal.ply
        self._match.play(move)
        self._menu = None
        self._save()
        deal = self._record.deals[number]
        table_view.show_move(self.console, self._record, deal, ply)
        if deal.points is None:
            return True
        table_view.show_count(self.console, self._record, number)
        # On a terminal the next deal would push the count off the screen.
        return not (self._match.is_over or sys.stdin.isatty())

    def _open_menu(self) -> MoveMenu:
        if self._menu is None:
            raise ArgumentError("press Enter for the next deal first")
        return self._menu

    def _more(self, cards: str) -> None:
        self._open_menu().show_more(self.console, [RANKS[rank_of(code)] for code in read_cards(cards, "more")])

    def _hint(self, _: str) -> None:
        menu, position = self._open_menu(), self._match.view()
        analysis = self.analyse(position)
        number = menu.number_of(analysis.best)
        tag = "" if number is None else f"[{number}] "
        words = move_in_words(analysis.best, position.rules, position.table, ply=position.ply)
        self.console.print(Text.assemble(("Hint: ", "bold green"), (tag, "cyan"), words))

    def _why(self, _: str) -> None:
        menu, position = self._open_menu(), self._match.view()
        table_view.show_ranking(self.console, position, self.analyse(position), menu.number_of)

    def _out(self, _: str) -> None:
        self._open_menu()
        position = self._match.view()
        names = [self._names[self._match.player_at(seat)] for seat in range(len(self._names))]
        table_view.show_unseen(self.console, position, self.analyse(position), names)

    def _undo(self, _: str) -> None:
        if not any(deal.player_at(ply) == YOU for deal in self._record.deals[-2:] for ply in range(len(deal.moves))):
            raise IllegalMoveError("you have no move to take back")
        move = self._match.undo()
        while self._match.turn != YOU:
            move = self._match.undo()
        self._save()
        self.console.print(Text.assemble("Took back your ", draw_cards([move.card]), "."))
        self._go_on()


def _resumed(file: GameFile, record: Record, setup: Setup) -> Match:
    """The saved match, dealt again from its seed so that the deals still to come are the same too."""
    try:
        seed = read_whole("seed", record.notes.get("seed", ""), 0, 2**64 - 1)
        match = Match.new(setup.rules, seed, setup.scores, setup.dealer)
        for deal in record.deals:
            for move in deal.moves:
                match.play(move)
        if Record.from_match(match).deals[: len(record.deals)] == record.deals:
            return match
    except TablicError:
        pass
    raise FormatError(f"{file.path}: its cards are not those that its `note seed` deals, so it cannot be played on")
