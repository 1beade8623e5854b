"""`tablic play`: a match against the engine."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Mapping, Sequence
from functools import partial

from rich.text import Text

from tablic import Analysis, Match, Move, Position
from tablic.bots import LEVELS, describe_level
from tablic.cli.flags import options
from tablic.cli.flags.game import add_game_options, file_from, refuse_change, setup_from
from tablic.cli.output import table_view
from tablic.cli.output.analysis import note_plain_rules, show_ranking, show_unseen
from tablic.cli.output.cards import draw_card, move_in_words
from tablic.cli.prompt import Command, Prompt
from tablic.game.script import YOU
from tablic.game.undo import without_last_move
from tablic.session.engine_match import DEFAULT_LEVEL, engine_move, resumed, started
from tablic.session.game_file import GameFile
from tablic.session.levels import level_bot
from tablic.session.move_menu import MoveMenu
from tablic_core.errors import ArgumentError, FormatError
from tablic_core.notation.codes import RANKS, rank_of
from tablic_core.notation.parser import parse_number, read_cards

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
    add_game_options(parser, "play")
    parser.add_argument(
        "--level",
        type=str.lower,
        choices=LEVELS,
        metavar="LEVEL",
        help=f"how well the engine plays (default: {DEFAULT_LEVEL})",
    )
    parser.add_argument("--seed", type=options.seed, metavar="N", help="the same seed deals the same cards")
    options.add_rule_options(parser)
    options.add_search_options(parser, skip=("seed",))
    options.add_engine_options(parser)


def run(args: argparse.Namespace) -> int:
    """Play until the match or the input ends."""
    return _Play(args, file_from(args, "play")).run()


class _Play(Prompt):
    def __init__(self, args: argparse.Namespace, file: GameFile) -> None:
        super().__init__(args, file)
        setup, dealer = setup_from(args, file)
        self._level = args.level or setup.notes.get("level", DEFAULT_LEVEL)
        try:
            match = resumed(file.game) if file.game else Match.new(setup.rules, args.seed, setup.match_scores, dealer)
            if self._level not in LEVELS:
                raise FormatError("its level is unknown: choose one with --level")
        except FormatError as error:
            raise FormatError(f"{file.path}: {error}") from None
        if args.seed is not None:
            refuse_change(file, "--seed", args.seed, match.seed)
        self._weights = options.weights_from(args)
        self.game, self._bot = started(match, setup, self._level), level_bot(self._level, self._weights)
        self._menu: MoveMenu | None = None
        """None unless it is the player's turn."""
        self._analysed: tuple[Position, Analysis] | None = None

    def begin(self) -> None:
        self.greet(f"Level: {self._level}. Type `help` for help.")
        note_plain_rules(self.console, self.game.rules, self._weights)
        deal = self.game.deals[-1]
        if self.game.is_over:
            table_view.show_count(self.console, self.game, len(self.game.deals) - 1)
            return
        for ply in range(len(deal.moves))[1 - self.game.rules.players :]:
            table_view.show_move(self.console, self.game, deal, ply)
        self._go_on()

    def question(self) -> str | None:
        if self.game.is_over:
            return None
        return "Your move (its number, or cards)> " if self._menu else "Press Enter for the next deal> "

    def answer(self, line: str) -> None:
        if not line or self._menu is None:
            self._go_on()
            return
        number = parse_number(line.strip("[]#."))
        move = line if number is None else self._menu.pick(number)
        namesakes = [card for card in self._menu.position.hand if card.rank == line]
        if isinstance(move, Move) and namesakes and move.card not in namesakes:
            self.note(f"That is move [{line}] of the list. If you meant your {line}, `undo` and type {namesakes[0]}.")
        if self._play(move):
            self._go_on()

    def commands(self) -> Mapping[str, Command]:
        return {
            "more": Command(self._more, "list further captures, or those of one card", "[CARD]"),
            "hint": Command(self._hint, "see the engine's choice, and why"),
            "why": Command(self._why, "see the value of each move, or the reasons for one", "[MOVE]"),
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

    def _go_on(self) -> None:
        """Let the others move, and then show the player their turn."""
        while (turn := self.game.turn) is not None and turn != YOU:
            if not self._play(engine_move(self.game, self._bot, turn)):
                return
        position = self.game.view(YOU)
        self._menu = MoveMenu(position)
        self.console.print()
        table_view.show_score(self.console, self.game)
        table_view.show_cards(self.console, position, faces=True)
        table_view.show_menu(self.console, self._menu, self._menu.first_page)

    def _play(self, move: Move | str) -> bool:
        """Play, save and announce a move, and say whether play goes straight on."""
        number, ply = len(self.game.deals) - 1, self.game.deals[-1].ply
        self.game, self._menu = self.game.after(move), None
        self.file.save(self.game)
        deal = self.game.deals[number]
        table_view.show_move(self.console, self.game, deal, ply)
        if deal.points is None:
            return True
        table_view.show_count(self.console, self.game, number)
        # On a terminal the next deal would push the count off the screen.
        return not (self.game.is_over or sys.stdin.isatty())

    def _open_menu(self) -> MoveMenu:
        if self._menu is None:
            raise ArgumentError("press Enter for the next deal first")
        return self._menu

    def _analysis(self) -> Analysis:
        """One for the turn, so that `hint` and `why` agree."""
        position = self._open_menu().position
        if self._analysed is None or self._analysed[0] != position:
            self._analysed = position, self.analyse(position)
        return self._analysed[1]

    def _more(self, cards: str) -> None:
        menu = self._open_menu()
        page = menu.next_page([RANKS[rank_of(code)] for code in read_cards(cards, "more")])
        table_view.show_menu(self.console, menu, page)

    def _hint(self, _: str) -> None:
        menu = self._open_menu()
        analysis = self._analysis()
        best = analysis.best
        parts = Text("Hint:", "bold green"), table_view.menu_tag(menu, best), move_in_words(best, menu.position)
        self.console.print(Text(" ").join(filter(None, parts)))
        self.console.print(str(analysis.explain()))

    def _why(self, text: str) -> None:
        menu, analysis = self._open_menu(), self._analysis()
        if not text:
            show_ranking(self.console, menu.position, analysis, tag=partial(table_view.menu_tag, menu))
        number = parse_number(text.strip("[]#."))
        self.console.print(str(analysis.explain((text or None) if number is None else menu.pick(number))))

    def _out(self, _: str) -> None:
        position = self._open_menu().position
        show_unseen(self.console, self.game, position, self._analysis())

    def _undo(self, _: str) -> None:
        self.game, move = without_last_move(self.game, YOU)
        self.file.save(self.game)
        self.console.print(Text.assemble("Took back your ", draw_card(move.card), "."))
        self._go_on()
