"""`tablic advise`: a companion for a game with real cards."""

from __future__ import annotations

import argparse
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rich.text import Text

from tablic import Analysis
from tablic._rounds import round_of, rounds_of
from tablic._rows.values import read_whole
from tablic.cli.flags import options
from tablic.cli.flags.game import add_game_options, file_from, setup_from
from tablic.cli.output import table_view
from tablic.cli.output.analysis import show_advice, show_ranking, show_unseen
from tablic.cli.output.console import does, plain_table, show_labelled
from tablic.cli.prompt import Command, Prompt
from tablic.game.game import Game
from tablic.game.labels import numbered_names, read_player
from tablic.game.script import END, YOU, Gap, Script, entry_text
from tablic.game.undo import Place, before, last_place
from tablic.session import score_sheet
from tablic.session.game_file import GameFile
from tablic.session.moves import legal_move
from tablic_core.errors import ArgumentError, IllegalMoveError, TablicError
from tablic_core.notation.parser import read_cards

DESCRIPTION = """\
Get advice during a game with real cards. Type the table, your hand, and each move as it happens: `K 6 8` is a king \
that takes a 6 and an 8, and `9` is a 9 laid. Only the 2 of clubs and the 10 of diamonds need a suit (2C, 10D).

On your turn it shows what is still out, what the others probably hold, and the move to play. \
The game is saved after every line, and `undo` and `fix` mend a slip. \
`missed` goes on from the cards as they now lie, `join` starts in the middle of a deal, and `over` closes one whose \
end you missed."""
EXAMPLES = """\
tablic advise
tablic advise --resume
tablic advise friday.tablic --names Ana,Bora --dealer Bora
tablic advise --players 4 --scores 48,61"""

_LOSSES = {
    "history": "what the others' earlier moves told of their hands",
    "points": "the points and cards taken in this deal, so that values are from here on",
    "cards": "which cards were captured unseen, so that any unseen card may be gone, and `Still out` counts them too",
    "last_capture": "who captured last",
}
_ENTRY_NAMES = {"table": "the table", "bottom": "the bottom card", "hand": "your hand", "totals": "the match score"}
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

    place: Place
    table: str | None = None
    hand: str | None = None
    turn: int | None = None


class _Advise(Prompt):
    def __init__(self, args: argparse.Namespace, file: GameFile) -> None:
        super().__init__(args, file)
        script, dealer = setup_from(args, file)
        self.game, self._knows_dealer = Game.followed(script), dealer is not None
        self._advice: Analysis | None = None
        """None unless it is the player's turn."""
        self._form: _GapForm | None = None

    @property
    def _need(self) -> str | None:
        """What is to be typed next: the dealer, or an entry."""
        place = score_sheet.next_place(self.game)
        return place and (place.entry if self._knows_dealer else "dealer")

    def begin(self) -> None:
        self.greet("Type cards as they appear, or `help`.")
        self.note("Ranks will do, as in `K 9 4 7`, but give the suit of the 2C and the 10D.")
        if self.game.deals and self.game.script.deals[-1].entries:
            self._show_last_move()
        self._show_losses()
        self._show(in_full=True)

    def question(self) -> str:
        game = self.game
        match self._form:
            case _GapForm(table=None):
                return "The table now (Enter if empty)> "
            case _GapForm(hand=None):
                return "Your hand now (Enter if empty)> "
            case _GapForm(turn=None):
                return f"Who plays next? ({numbered_names(game.names)})> "
            case _GapForm():
                return f"Which round? (1 to {len(rounds_of(game.rules))})> "
        match self._need:
            case "dealer":
                return f"Who deals? ({numbered_names(game.names)})> "
            case "table":
                jacks = ", with any jacks buried" if game.rules.bury_jacks else ""
                return f"Deal {len(game.deals) + 1}: the four table cards{jacks}> "
            case "bottom":
                return "The bottom card> "
            case "hand":
                return f"Your hand for round {round_of(game.rules, game.deals[-1].ply) + 1}> "
            case "move" if game.turn:
                return f"{does(game.names[game.turn], 'play')}> "
            case "move":
                return "Your move (`ok` for the advice)> "
            case "totals":
                return "The match score now, yours first> "
        return "The match is over (`undo`, `fix` or `quit`)> "

    def answer(self, line: str) -> None:
        if self._form is not None:
            self._fill(self._form, line)
        elif not line:
            self._show(in_full=True)
        elif not self._knows_dealer:
            self.game, self._knows_dealer = Game.followed(self._with_dealer(line)), True
        elif (place := score_sheet.next_place(self.game)) is None:
            raise IllegalMoveError("the match is over")
        else:
            self._enter(place, line)
            if place.entry == "move":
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
            "over": Command(self._end_deal, "say that the deal is over, though you missed its end"),
        }

    def move_forms(self) -> Sequence[tuple[str, str]]:
        return [
            ("K 6 8", "say that a king took a 6 and an 8"),
            ("9", "say that a 9 was laid"),
            ("10D 2C 8", "name the two cards whose suits score"),
            ("Enter", "see the table again"),
        ]

    def _with_dealer(self, name: str) -> Script:
        return self.game.script._replace(first_dealer=read_player(name, self.game.names))

    def _enter(self, place: Place, value: str | Gap) -> None:
        script = self.game.script
        try:
            script = score_sheet.entered(script, place, value)
            self._keep(score_sheet.checked(script, [place], self.game))
        except TablicError as error:
            raise error.recast(type(error), _refusal(error, script, place)) from None

    def _keep(self, game: Game) -> None:
        for card in sorted(score_sheet.assumed(game) - score_sheet.assumed(self.game)):
            self.note(f"The last {card.rank} counts as the {card}, since none was named so. If another was, `fix` it.")
        self.game, self._advice, self._form = game, None, None
        self.file.save(game)

    def _show_last_move(self) -> None:
        table_view.show_move(self.console, self.game, self.game.deals[-1], -2)

    def _show_losses(self) -> None:
        if lost := score_sheet.lost(self.game):
            self.console.print("The advice goes on without knowing:")
            for what in lost:
                show_labelled(self.console, Text("- "), Text(_LOSSES[what]))

    def _gap_place(self) -> Place:
        """Between deals, the next is joined in the middle."""
        if self._need in ("dealer", "totals", None):
            raise ArgumentError("no deal is going on: answer the question first")
        deals = self.game.script.deals
        if self._need == "table":
            return Place(len(deals), "move")
        return Place(len(deals) - 1, "move", len(deals[-1].entries))

    def _ask_gap(self, _: str) -> None:
        self._form = _GapForm(self._gap_place())

    def _end_deal(self, _: str) -> None:
        self._enter(self._form.place if self._form else self._gap_place(), END)
        self.note("Count this deal at the table.")

    def _fill(self, form: _GapForm, line: str) -> None:
        if form.table is None or form.hand is None:
            read_cards(line, "table" if form.table is None else "hand")
            self._form = form._replace(table=line) if form.table is None else form._replace(hand=line)
        elif form.turn is None:
            self._form = form._replace(turn=read_player(line, self.game.names))
        else:
            round_ = read_whole("the round", line, 1, len(rounds_of(self.game.rules))) - 1
            self._form, place = None, form.place  # The fault may be in any of the answers.
            self._enter(
                place, score_sheet.read_gap(self.game.script, place.deal, form.table, form.hand, form.turn, round_)
            )
            if (deal := self.game.deals[place.deal]).steps[place.number].move:
                self.note("Only one move fits, so nothing is lost.")
                table_view.show_move(self.console, self.game, deal, place.number)
            self._show_losses()
            self._show(in_full=True)

    def _show(self, *, in_full: bool = False) -> None:
        """Show what the next line is typed against: a count, the table, or on the player's turn everything."""
        game, console = self.game, self.console
        if game.deals and game.deals[-1].points is not None:
            table_view.show_count(console, game, len(game.deals) - 1)
        elif self._need == "move":
            position = game.view(YOU)
            if game.turn == YOU or in_full:
                console.print()
                table_view.show_score(console, game)
            table_view.show_cards(console, position, faces=False, with_hand=game.turn == YOU or in_full)
            if game.turn == YOU:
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
        guessed = self.game.view(YOU).guessed
        self.answer(" ".join(card.rank if card in guessed else str(card) for card in (best.card, *best.taken)))

    def _why(self, text: str) -> None:
        advice, position = self._current_advice(), self.game.view(YOU)
        if not text:
            show_ranking(self.console, position, advice)
        move = legal_move(text, position.hand, position, position.unseen) if text else None
        self.console.print(str(advice.explain(move)))

    def _out(self, _: str) -> None:
        if self._need != "move":
            raise ArgumentError("type the cards that are asked for first")
        show_unseen(self.console, self.game, self.game.view(YOU), self._advice)

    def _list_moves(self, _: str) -> None:
        game = self.game
        if not (game.deals and (written := game.script.deals[-1]).entries):
            raise ArgumentError("no move has been made in this deal")
        table = plain_table(">#", "Player", "Move")
        for ply, entry in zip(written.plies, written.entries, strict=False):
            table.add_row(str(ply + 1), game.names[game.deals[-1].player_at(ply)], entry_text(entry))
        self.console.print(table)

    def _undo(self, _: str) -> None:
        script = self.game.script
        if self._form:
            self._form, what = None, "the answers"
        elif self._knows_dealer and not script.deals:
            self._knows_dealer, what = False, "the dealer"
        else:
            what = _entry_name(script, place := last_place(script))
            self._keep(Game.followed(before(script, place), self.game))
        self.console.print(f"Took back {what}.")
        self._show()

    def _fix(self, rest: str) -> None:
        deals = self.game.script.deals
        if not (parts := _FIX.fullmatch(rest.lower())):
            raise ArgumentError(
                "say what to fix and how, as in `fix 7 K 6 8`, `fix hand A 4 7 9 J K`, `fix round 2 ...`, "
                "`fix table ...`, `fix dealer 1` or `fix deal 1 7 K 6 8`"
            )
        deal, what, cards = parts[1] or str(len(deals)), parts[2], parts[3].strip()
        if what == "dealer":
            self._keep(Game.followed(self._with_dealer(cards)))
            self._knows_dealer = True
        elif not deals:
            raise IllegalMoveError("there is nothing of that kind to fix yet")
        else:
            place = self._place_named(what, read_whole("the deal to fix", deal, 1, len(deals)) - 1)
            if not cards and place.entry == "move" and isinstance(deals[place.deal].entries[place.number], Gap):
                self._form = _GapForm(place)
                return
            self._enter(place, cards)
        self.console.print("Fixed.")
        self._show(in_full=True)

    def _place_named(self, what: str, number: int) -> Place:
        """A gap has the numbers of all its moves."""
        deal = self.game.script.deals[number]
        *starts, now = deal.plies
        if what.isdigit():
            if not starts:
                raise IllegalMoveError("there is nothing of that kind to fix yet")
            ply = read_whole("the move to fix", what, 1, max(now, 1)) - 1
            return Place(number, "move", sum(start <= ply for start in starts) - 1)
        if what.startswith("round"):
            last = round_of(self.game.rules, now) + 1
            return Place(number, "hand", read_whole("the round to fix", what.split()[1], 1, last) - 1)
        if what == "hand":
            return Place(number, "hand", max((at for at, player in deal.hands if player == YOU), default=0))
        return Place(number, "totals" if what == "scores" else what)


def _entry_name(script: Script, place: Place) -> str:
    if place.entry != "move":
        return _ENTRY_NAMES[place.entry]
    deal = script.deals[place.deal]
    entry = deal.entries[place.number]
    return "the missed moves" if isinstance(entry, Gap) else f"move {deal.plies[place.number] + 1}, {entry_text(entry)}"


def _refusal(error: TablicError, script: Script, typed: Place) -> str:
    """A refusal that falls on another line than the one typed says which."""
    place = score_sheet.place_of(error) if error.spot else typed
    if place.deal != typed.deal:
        return f"then deal {place.deal + 1} would not fit: {error}"
    if place.entry != "move":
        return str(error)
    if place != typed:
        return f"then {_entry_name(script, place)}, would not fit: {error.detail}"
    if error.reason and error.reason["code"] in ("none_missed", "unreachable"):
        return f"{error.detail}. If a card was typed wrongly, find it with `moves` and mend it with `fix`"
    return error.detail
