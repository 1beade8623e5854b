"""The lines typed into `advise`. A change makes a new sheet and checks the whole game, so a refusal loses nothing."""

from __future__ import annotations

import enum
from itertools import chain
from typing import NamedTuple

from tablic import Card, Position, Rules, from_mask, to_mask
from tablic.record import Record
from tablic.record._script import (
    DEAL_MOVES,
    TABLE_CARDS,
    Codes,
    DealScript,
    Gap,
    Script,
    ScriptError,
    player_at,
    round_of,
    round_plies,
)
from tablic.record._writing import written_entry
from tablic.session.setup import YOU, Setup
from tablic_core.errors import IllegalMoveError
from tablic_core.notation.codes import SPECIAL, counted, is_jack
from tablic_core.notation.parser import read_cards, read_move
from tablic_core.position.keywords import MAX_SCORE, read_by_side
from tablic_core.rules.queries import hand_sizes


class Need(enum.Enum):
    """What is to be typed next."""

    DEALER = enum.auto()
    TABLE = enum.auto()
    BOTTOM = enum.auto()
    HAND = enum.auto()
    MOVE = enum.auto()
    SCORES = enum.auto()
    NOTHING = enum.auto()


class ScoreSheet(NamedTuple):
    """A match as one player sees it. Deals count from 0, and -1 is the last."""

    record: Record
    knows_dealer: bool

    @staticmethod
    def start(setup: Setup, saved: Record | None) -> ScoreSheet:
        """An empty sheet, or that of a saved game."""
        deals = () if saved is None else saved._script.deals
        script = Script(setup.rules, setup.names, setup.notes, setup.scores, setup.dealer or 0, deals)
        return ScoreSheet(Record._from_script(script), setup.dealer is not None)

    @property
    def need(self) -> Need:
        """What is to be typed next."""
        record = self.record
        if not self.knows_dealer:
            return Need.DEALER
        if record.is_over:
            return Need.NOTHING
        if not record.deals or record.deals[-1].points is not None:
            return Need.TABLE
        if record.rules.show_bottom and not (self.written().bottom or self.written().later):
            return Need.BOTTOM
        if self.ply == DEAL_MOVES:
            return Need.SCORES
        return Need.MOVE if record.deals[-1].knows_hand(YOU, self.ply) else Need.HAND

    @property
    def ply(self) -> int:
        """How many moves the last deal has."""
        return self.written().ply

    @property
    def turn(self) -> int:
        """The player to move."""
        return self.record.deals[-1].player_at(self.ply)

    def view(self) -> Position:
        """What the player knows now."""
        return self.record.deals[-1].view(YOU, self.ply)

    def written(self, number: int = -1) -> DealScript:
        """A deal as it was typed."""
        return self.record._script.deals[number]

    def lost(self) -> list[str]:
        """What the gaps of the last deal have cost, while it goes on."""
        deals = self.record.deals
        if not deals or deals[-1].points is not None or not (step := deals[-1]._steps[-1]).is_after_gap:
            return []
        is_open = step.rules.leftovers == "last_capture" and step.last_capture is None and bool(step.table)
        return ["history", "points", *["cards"] * (step.unknown > 0), *["last_capture"] * is_open]

    def assumed(self) -> set[Card]:
        """The 2♣ and the 10♦ of the last deal, where they were never named but all four of the rank have appeared."""
        if not self.record.deals:
            return set()
        deal, seen = self.written(), self.record.deals[-1]
        entries = (entry.table + entry.hand if isinstance(entry, Gap) else entry for entry in deal.entries)
        typed = [*deal.table, *deal.bottom, *chain(*deal.hands.values()), *chain(*entries)]
        step = seen._steps[-1]
        cards = chain(step.table, step.hand or (), *(hands[YOU] or () for hands in seen.hands))
        return {card for card in from_mask((step.gone | to_mask(set(cards))) & SPECIAL) if card.index not in typed}

    def with_dealer(self, dealer: int) -> ScoreSheet:
        """The sheet with this first dealer."""
        return ScoreSheet(Record._from_script(self.record._script._replace(first_dealer=dealer)), True)

    def with_line(self, text: str) -> ScoreSheet:
        """The sheet with what it needs next."""
        match self.need:
            case Need.TABLE:
                return self.with_new_deal(opened(self.record.rules, DealScript(()), text))
            case Need.BOTTOM | Need.SCORES as need:
                return self.with_fixed(need, text)
            case Need.HAND:
                return self.with_hand(round_of(self.record.rules, self.ply), text)
            case Need.MOVE:
                return self.with_entry(len(self.written().entries), tuple(read_move(text, "move")))
        raise IllegalMoveError("the match is over")

    def with_new_deal(self, deal: DealScript) -> ScoreSheet:
        """The sheet with all the lines of a further deal, which is quicker than adding them one by one."""
        if self.need is Need.NOTHING:
            raise IllegalMoveError("the match is over")
        return self._with_deals(len(self.record.deals), deal)

    def with_gap(self, gap: Gap) -> ScoreSheet:
        """The sheet after moves that went unseen. Between deals, the next is joined in the middle."""
        if self.need in (Need.TABLE, Need.NOTHING):
            return self.with_new_deal(DealScript((), later=(gap,)))
        return self.with_entry(len(self.written().entries), gap)

    def with_entry(self, index: int, entry: Codes | Gap, number: int = -1) -> ScoreSheet:
        """The sheet with the move or gap after `index` others added or replaced."""
        deal = self.written(number)
        entries = (*deal.entries[:index], entry, *deal.entries[index + 1 :])
        return self._with_deal(deal.with_entries(entries), number, "move", index)

    def with_hand(self, round_: int, text: str, number: int = -1) -> ScoreSheet:
        """The sheet with the hand of a round added or replaced."""
        deal = self.written(number)
        hands = {**deal.hands, (round_, YOU): tuple(read_cards(text, "hand"))}
        return self._with_deal(deal._replace(hands=hands), number)

    def with_fixed(self, what: Need, text: str, number: int = -1) -> ScoreSheet:
        """The sheet with a deal's table, bottom card, latest hand or match score replaced."""
        deal, rules = self.written(number), self.record.rules
        if what is Need.HAND:
            return self.with_hand(max((at for at, player in deal.hands if player == YOU), default=0), text, number)
        if what is Need.TABLE:
            deal = opened(rules, deal, text)
        elif what is Need.BOTTOM:
            deal = deal._replace(bottom=tuple(read_cards(text, "bottom")))
        elif self.record.deals[number]._after_gap:
            deal = deal._replace(totals=read_by_side(text, "scores", rules, MAX_SCORE))
        else:
            raise IllegalMoveError("this deal's score follows from its moves, so fix those")
        return self._with_deal(deal, number)

    def without_last_line(self) -> tuple[ScoreSheet, str]:
        """The sheet as it was one line ago, and what that line was."""
        if not self.record.deals:
            if not self.knows_dealer:
                raise IllegalMoveError("there is nothing to take back")
            return self._replace(knows_dealer=False), "the dealer"
        deal, rules = self.written(), self.record.rules
        number = round_of(rules, self.ply)
        if deal.totals:
            return self._with_deal(deal._replace(totals=())), "the match score"
        if (number, YOU) in deal.hands and self.ply == round_plies(rules)[number].start:
            hands = {place: codes for place, codes in deal.hands.items() if place != (number, YOU)}
            return self._with_deal(deal._replace(hands=hands)), "your hand"
        if len(deal.entries) > (not deal.table):
            last = deal.entries[-1]
            what = "the missed moves" if isinstance(last, Gap) else f"move {self.ply}, {written_entry(last)}"
            return self._with_deal(deal.with_entries(deal.entries[:-1])), what
        if deal.bottom:
            return self._with_deal(deal._replace(bottom=())), "the bottom card"
        return self._with_deals(len(self.record.deals) - 1), "the table"

    def _with_deal(self, deal: DealScript, number: int = -1, *typed: str | int) -> ScoreSheet:
        """`typed` is the spot of the new line. A refusal that falls on another move says which."""
        deals = self.record._script.deals
        number %= len(deals)
        try:
            return self._with_deals(number, deal, *deals[number + 1 :])
        except ScriptError as error:
            match error.spot:
                case (int(at), "move", int(index)) if at == number and index < len(deal.entries):
                    name = f"move {deal.with_entries(deal.entries[:index]).ply + 1}"
                    message = str(error).removeprefix(f"{name}: ")
                    if error.spot[1:] != typed:
                        message = f"then {name}, {written_entry(deal.entries[index])}, would not fit: {message}"
                    raise IllegalMoveError(message) from None
                case (int(at), *_) if at != number:
                    raise IllegalMoveError(f"then deal {at + 1} would not fit: {error}") from None
            raise

    def _with_deals(self, start: int, *deals: DealScript) -> ScoreSheet:
        return self._replace(record=self.record._with_last_deals(start, *deals))


def opened(rules: Rules, deal: DealScript, text: str) -> DealScript:
    """The deal with the cards that were turned up. Where jacks are buried, those among them were."""
    codes = read_cards(text, "table")
    buried = tuple(filter(is_jack, codes)) if rules.bury_jacks else ()
    table = tuple(code for code in codes if code not in buried)
    if buried and len(table) < TABLE_CARDS:
        raise IllegalMoveError("a jack is buried and replaced: type it along with the four cards that stay")
    if not table:
        raise IllegalMoveError(f"table: a deal opens with {TABLE_CARDS} cards, not 0")
    return deal._replace(table=table, buried=buried)


def read_gap(rules: Rules, dealer: int, table: str, hand: str, turn: int, round_: int) -> Gap:
    """The size of the hand, the player to move and the round tell how many moves have been made."""
    held, seat = tuple(read_cards(hand, "hand")), (YOU - dealer - 1) % rules.players
    for ply in round_plies(rules)[round_]:
        if player_at(rules, dealer, ply) == turn and hand_sizes(rules, ply)[seat] == len(held):
            return Gap(ply, tuple(read_cards(table, "table")), held)
    raise IllegalMoveError(f"in round {round_ + 1} you never hold {counted(len(held))} while that player is to move")
