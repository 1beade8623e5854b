"""`tablic advise`: a companion for a game with real cards."""

from __future__ import annotations

import argparse
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rich.text import Text

from tablic import Analysis
from tablic.cli.flags import options
from tablic.cli.flags.game import add_game_options, file_from, setup_from
from tablic.cli.flags.values import read_whole
from tablic.cli.output import table_view
from tablic.cli.output.analysis import show_advice, show_ranking, show_unseen
from tablic.cli.output.console import does, plain_table, show_labelled
from tablic.cli.prompt import Command, Prompt
from tablic.record import Record
from tablic.record._script import Gap, round_of, round_plies
from tablic.record._writing import written_entry
from tablic.session.game_file import GameFile
from tablic.session.moves import legal_move
from tablic.session.score_sheet import Need, ScoreSheet, read_gap
from tablic.session.setup import YOU, numbered_names, read_player
from tablic_core.errors import ArgumentError, IllegalMoveError
from tablic_core.notation.parser import read_cards, read_move

DESCRIPTION = """\
Get advice during a game with real cards. Type the table, your hand, and each move as it happens: `K 6 8` is a king \
that takes a 6 and an 8, and `9` is a 9 laid. Only the 2 of clubs and the 10 of diamonds need a suit (2C, 10D).

On your turn it shows what is still out, what the others probably hold, and the move to play. \
The game is saved after every line, and `undo` and `fix` mend a slip. \
`missed` goes on from the cards as they now lie, and `join` starts in the middle of a deal."""
EXAMPLES = """\
tablic advise
tablic advise --resume
tablic advise friday.tablic --names Ana,Bora --dealer Bora
tablic advise --players 4 --scores 48,61"""

_LOSSES = {
    "history": "what the others' earlier moves told of their hands",
    "points": "the points and cards taken in this deal, which count as level",
    "cards": "which cards were captured unseen, so that the advice has to guess and `Still out` counts them too",
    "last_capture": "who captured last",
}
_FIX = re.compile(r"(?:deal ([0-9]+) )?([0-9]+|round [0-9]+|hand|table|bottom|scores|dealer)[.:]?( .*|)")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the flags of `advise`."""
    add_game_options(parser, "advise")
    options.add_rule_options(parser)
    options.add_search_options(parser)
    options.add_engine_options(parser)


def run(args: argparse.Namespace) -> int:
    """Follow the game until the input ends."""
    return _Advise(args, file_from(args, "advise")).run()


class _GapForm(NamedTuple):
    """The questions about a gap, as far as they have been answered."""

    replaces: tuple[int, int] | None = None
    """The deal and the index of a gap that is being fixed."""
    table: str | None = None
    hand: str | None = None
    turn: int | None = None


class _Advise(Prompt):
    def __init__(self, args: argparse.Namespace, file: GameFile) -> None:
        super().__init__(args, file)
        self._sheet = ScoreSheet.start(setup_from(args, file), file.record)
        self._advice: Analysis | None = None
        """None unless it is the player's turn."""
        self._form: _GapForm | None = None

    def record(self) -> Record:
        return self._sheet.record

    def begin(self) -> None:
        record = self.record()
        self.greet("Type cards as they appear, or `help`.")
        self.note("Ranks will do, as in `K 9 4 7`, but give the suit of the 2C and the 10D.")
        if record.deals and self._sheet.written().entries:
            self._show_last_move()
        self._show_losses()
        self._show(in_full=True)

    def question(self) -> str:
        sheet, record = self._sheet, self.record()
        match self._form:
            case _GapForm(table=None):
                return "The table now (Enter if empty)> "
            case _GapForm(hand=None):
                return "Your hand now (Enter if empty)> "
            case _GapForm(turn=None):
                return f"Who plays next? ({numbered_names(record.names)})> "
            case _GapForm():
                return f"Which round? (1 to {len(round_plies(record.rules))})> "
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
            case Need.SCORES:
                return "The match score now, yours first> "
        return "The match is over (`undo`, `fix` or `quit`)> "

    def answer(self, line: str) -> None:
        if self._form is not None:
            self._fill(self._form, line)
        elif not line:
            self._show(in_full=True)
        elif self._sheet.need is Need.DEALER:
            self._sheet = self._sheet.with_dealer(read_player(line, self.record().names))
        else:
            was_move = self._sheet.need is Need.MOVE
            self._keep(self._sheet.with_line(line))
            if was_move:
                self._show_last_move()
            self._show()

    def commands(self) -> Mapping[str, Command]:
        return {
            "ok": Command(self._accept, "say that you played the advised move"),
            "why": Command(self._why, "see the value of each move, or the reasons for one", "[MOVE]"),
            "out": Command(self._out, "see what is still out"),
            "moves": Command(self._list_moves, "see this deal's moves with their numbers"),
            "undo": Command(self._undo, "take back the last line"),
            "fix": Command(self._fix, "mend an earlier line: `fix 7 K 6 8`, `fix hand ...`, `fix table ...`", "WHAT"),
            "missed": Command(self._ask_gap, "say that you missed a move, and go on from the cards as they lie"),
            "join": Command(self._ask_gap, "start in the middle of a deal"),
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
        self._sheet, self._advice, self._form = sheet, None, None
        self.file.save(sheet.record)

    def _show_last_move(self) -> None:
        table_view.show_move(self.console, self.record(), self.record().deals[-1], -2)

    def _show_losses(self) -> None:
        if lost := self._sheet.lost():
            self.console.print("The advice goes on without knowing:")
            for what in lost:
                show_labelled(self.console, Text("- "), Text(_LOSSES[what]))

    def _ask_gap(self, _: str) -> None:
        if self._sheet.need in (Need.DEALER, Need.SCORES, Need.NOTHING):
            raise ArgumentError("no deal is going on: answer the question first")
        self._form = _GapForm()

    def _fill(self, form: _GapForm, line: str) -> None:
        sheet, record = self._sheet, self.record()
        if form.table is None or form.hand is None:
            read_cards(line, "table" if form.table is None else "hand")
            self._form = form._replace(table=line) if form.table is None else form._replace(hand=line)
        elif form.turn is None:
            self._form = form._replace(turn=read_player(line, record.names))
        else:
            round_ = read_whole("the round", line, 1, len(round_plies(record.rules))) - 1
            self._form = None  # The fault may be in any of the answers.
            number, index = form.replaces or (len(record.deals) - (sheet.need is not Need.TABLE), None)
            gap = read_gap(record.rules, record._script.dealer(number), form.table, form.hand, form.turn, round_)
            self._keep(sheet.with_gap(gap) if index is None else sheet.with_entry(index, gap, number))
            if index is None and not self._sheet.lost():
                self.note("Only one move fits, so nothing is lost.")
                self._show_last_move()
            self._show_losses()
            self._show(in_full=True)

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
        if self._advice is None or self._form is not None:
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
        if not (record.deals and self._sheet.written().entries):
            raise ArgumentError("no move has been made in this deal")
        table = plain_table(">#", "Player", "Move")
        deal = record.deals[-1]
        for step, entry in zip(deal._steps, self._sheet.written().entries, strict=False):
            table.add_row(str(step.ply + 1), record.names[deal.player_at(step.ply)], written_entry(entry))
        self.console.print(table)

    def _undo(self, _: str) -> None:
        sheet, what = (self._sheet, "the answers") if self._form else self._sheet.without_last_line()
        self._keep(sheet)
        self.console.print(f"Took back {what}.")
        self._show()

    def _fix(self, rest: str) -> None:
        sheet, record = self._sheet, self.record()
        if not (parts := _FIX.fullmatch(rest.lower())):
            raise ArgumentError(
                "say what to fix and how, as in `fix 7 K 6 8`, `fix hand A 4 7 9 J K`, `fix round 2 ...`, "
                "`fix table ...`, `fix dealer 1` or `fix deal 1 7 K 6 8`"
            )
        deal, what, cards = parts[1] or str(len(record.deals)), parts[2], parts[3].strip()
        if what == "dealer":
            sheet = sheet.with_dealer(read_player(cards, record.names))
        elif not record.deals:
            raise IllegalMoveError("there is nothing of that kind to fix yet")
        else:
            number = read_whole("the deal to fix", deal, 1, len(record.deals)) - 1
            if what.isdigit():
                index = self._index_of(what, number)
                if not cards and isinstance(sheet.written(number).entries[index], Gap):
                    self._form = _GapForm((number, index))
                    return
                sheet = sheet.with_entry(index, tuple(read_move(cards, "move")), number)
            elif what.startswith("round"):
                last = round_of(record.rules, sheet.written(number).ply) + 1
                sheet = sheet.with_hand(read_whole("the round to fix", what.split()[1], 1, last) - 1, cards, number)
            else:
                sheet = sheet.with_fixed(Need[what.upper()], cards, number)
        self._keep(sheet)
        self.console.print("Fixed.")
        self._show(in_full=True)

    def _index_of(self, move: str, number: int) -> int:
        """Which entry of a deal a move's number names. A gap has the numbers of all its moves."""
        *steps, now = self.record().deals[number]._steps
        if not steps:
            raise IllegalMoveError("there is nothing of that kind to fix yet")
        ply = read_whole("the move to fix", move, 1, max(now.ply, 1)) - 1
        return sum(step.ply <= ply for step in steps) - 1
