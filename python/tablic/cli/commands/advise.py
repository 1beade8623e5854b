"""`tablic advise`: a companion for a game with real cards."""

from __future__ import annotations

import argparse
from collections.abc import Mapping, Sequence

from tablic import Analysis
from tablic.cli.flags import options
from tablic.cli.flags.game import add_game_options, file_from, setup_from
from tablic.cli.flags.values import read_whole
from tablic.cli.output import table_view
from tablic.cli.output.analysis import show_advice, show_ranking, show_unseen
from tablic.cli.output.console import does, plain_table
from tablic.cli.prompt import Command, Prompt
from tablic.record import Record
from tablic.record._script import round_of
from tablic.session.game_file import GameFile
from tablic.session.moves import legal_move
from tablic.session.score_sheet import Need, ScoreSheet
from tablic.session.setup import YOU, numbered_names, read_player
from tablic_core.errors import ArgumentError, IllegalMoveError

DESCRIPTION = """\
Get advice during a game with real cards. Type the table, your hand, and each move as it happens: `K 6 8` is a king \
that takes a 6 and an 8, and `9` is a 9 laid. Only the 2 of clubs and the 10 of diamonds need a suit (2C, 10D).

On your turn it shows what is still out, what the others probably hold, and the move to play. \
The game is saved after every line, and `undo` and `fix` mend a slip."""
EXAMPLES = """\
tablic advise
tablic advise --resume
tablic advise friday.tablic --names Ana,Bora --dealer Bora
tablic advise --players 4 --scores 48,61"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the flags of `advise`."""
    add_game_options(parser, "advise")
    options.add_rule_options(parser)
    options.add_search_options(parser)
    options.add_engine_options(parser)


def run(args: argparse.Namespace) -> int:
    """Follow the game until the input ends."""
    return _Advise(args, file_from(args, "advise")).run()


class _Advise(Prompt):
    def __init__(self, args: argparse.Namespace, file: GameFile) -> None:
        super().__init__(args, file)
        self._sheet = ScoreSheet.start(setup_from(args, file), file.record)
        self._advice: Analysis | None = None
        """None unless it is the player's turn."""

    def record(self) -> Record:
        return self._sheet.record

    def begin(self) -> None:
        record = self.record()
        self.greet("Type cards as they appear, or `help`.")
        self.note("Ranks will do, as in `K 9 4 7`, but give the suit of the 2C and the 10D.")
        if record.deals and record.deals[-1].moves:
            table_view.show_move(self.console, record, record.deals[-1], len(record.deals[-1].moves) - 1)
        self._show(in_full=True)

    def question(self) -> str:
        sheet, record = self._sheet, self.record()
        match sheet.need:
            case Need.DEALER:
                return f"Who deals? ({numbered_names(record.names)})> "
            case Need.TABLE:
                jacks = ", with any jacks buried" if record.rules.bury_jacks else ""
                return f"Deal {len(record.deals) + 1}: the four table cards{jacks}> "
            case Need.BOTTOM:
                return "The bottom card> "
            case Need.HAND:
                return f"Your hand for round {round_of(record.rules, sheet.ply) + 1}> "
            case Need.MOVE if sheet.turn == YOU:
                return "Your move (`ok` for the advice)> "
            case Need.MOVE:
                return f"{does(record.names[sheet.turn], 'play')}> "
        return "The match is over (`undo`, `fix` or `quit`)> "

    def answer(self, line: str) -> None:
        if not line:
            self._show(in_full=True)
        elif self._sheet.need is Need.DEALER:
            self._sheet = self._sheet.with_dealer(read_player(line, self.record().names))
        else:
            was_move = self._sheet.need is Need.MOVE
            self._keep(self._sheet.with_line(line))
            if was_move:
                table_view.show_move(self.console, self.record(), self.record().deals[-1], self._sheet.ply - 1)
            self._show()

    def commands(self) -> Mapping[str, Command]:
        return {
            "ok": Command(self._accept, "say that you played the advised move"),
            "why": Command(self._why, "see the value of each move, or the reasons for one", "[MOVE]"),
            "out": Command(self._out, "see what is still out"),
            "moves": Command(self._list_moves, "see this deal's moves with their numbers"),
            "undo": Command(self._undo, "take back the last line"),
            "fix": Command(self._fix, "mend an earlier line: `fix 7 K 6 8`, `fix hand ...`, `fix table ...`", "WHAT"),
        }

    def move_forms(self) -> Sequence[tuple[str, str]]:
        return [
            ("K 6 8", "say that a king took a 6 and an 8"),
            ("9", "say that a 9 was laid"),
            ("10D 2C 8", "name the two cards whose suits score"),
            ("Enter", "see the table again"),
        ]

    def _keep(self, sheet: ScoreSheet) -> None:
        for card in sorted(sheet.assumed() - self._sheet.assumed()):
            self.note(f"The last {card.rank} counts as the {card}, since none was named so. If another was, `fix` it.")
        self._sheet, self._advice = sheet, None
        self.file.save(sheet.record)

    def _show(self, *, in_full: bool = False) -> None:
        """Show what the next line is typed against: a count, the table, or on the player's turn everything."""
        sheet, record, console = self._sheet, self.record(), self.console
        if record.deals and record.deals[-1].points is not None:
            table_view.show_count(console, record, len(record.deals) - 1)
        elif sheet.need is Need.MOVE:
            position = sheet.view()
            if sheet.turn == YOU or in_full:
                console.print()
                table_view.show_score(console, record)
            table_view.show_cards(console, position, faces=False, with_hand=sheet.turn == YOU or in_full)
            if sheet.turn == YOU:
                self._advice = self._advice or self.analyse(position)
                console.print()
                self._out("")
                show_advice(console, position, self._advice)

    def _current_advice(self) -> Analysis:
        if self._advice is None:
            raise ArgumentError("there is advice only on your turn")
        return self._advice

    def _accept(self, _: str) -> None:
        best = self._current_advice().best
        guessed = self._sheet.view().guessed
        self.answer(" ".join(card.rank if card in guessed else str(card) for card in (best.card, *best.taken)))

    def _why(self, text: str) -> None:
        advice, position = self._current_advice(), self._sheet.view()
        if not text:
            show_ranking(self.console, position, advice)
        move = legal_move(text, position.hand, position, position.unseen) if text else None
        self.console.print(str(advice.explain(move)))

    def _out(self, _: str) -> None:
        if self._sheet.need is not Need.MOVE:
            raise ArgumentError("type the cards that are asked for first")
        show_unseen(self.console, self.record(), self._sheet.view(), self._advice)

    def _list_moves(self, _: str) -> None:
        record = self.record()
        if not (record.deals and record.deals[-1].moves):
            raise ArgumentError("no move has been made in this deal")
        table = plain_table(">#", "Player", "Move")
        for ply, text in enumerate(self._sheet.typed_moves()):
            table.add_row(str(ply + 1), record.names[record.deals[-1].player_at(ply)], text)
        self.console.print(table)

    def _undo(self, _: str) -> None:
        sheet, what = self._sheet.without_last_line()
        self._keep(sheet)
        self.console.print(f"Took back {what}.")
        self._show()

    def _fix(self, rest: str) -> None:
        what, _, cards = rest.partition(" ")
        what = what.lower().rstrip(".:")
        if not cards or not (what.isdigit() or what in ("hand", "table", "bottom")):
            raise ArgumentError(
                "say what to fix and how, as in `fix 7 K 6 8`, `fix hand A 4 7 9 J K` or `fix table ...`"
            )
        if not self.record().deals or (what.isdigit() and not self._sheet.ply):
            raise IllegalMoveError("there is nothing of that kind to fix yet")
        if what.isdigit():
            self._keep(self._sheet.with_move(read_whole("the move to fix", what, 1, self._sheet.ply) - 1, cards))
        else:
            self._keep(self._sheet.with_fixed(Need[what.upper()], cards))
        self.console.print("Fixed.")
        self._show(in_full=True)
