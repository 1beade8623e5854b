"""The lines typed into `advise`. A change makes a new sheet and checks the whole game, so a refusal loses nothing."""

from __future__ import annotations

import enum
from itertools import chain
from typing import NamedTuple

from tablic import Card, Position
from tablic.record import Record
from tablic.record._script import DealScript, Script, ScriptError, round_of, round_plies
from tablic.record._writing import written_move
from tablic.session.setup import YOU, Setup
from tablic_core.errors import IllegalMoveError
from tablic_core.notation.codes import SPECIAL, is_jack
from tablic_core.notation.parser import read_cards, read_move


class Need(enum.Enum):
    """What is to be typed next."""

    DEALER = enum.auto()
    TABLE = enum.auto()
    BOTTOM = enum.auto()
    HAND = enum.auto()
    MOVE = enum.auto()
    NOTHING = enum.auto()


class ScoreSheet(NamedTuple):
    """A match as one player sees it."""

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
        if record.rules.show_bottom and not self._deal.bottom:
            return Need.BOTTOM
        return Need.MOVE if record.deals[-1].knows_hand(YOU, self.ply) else Need.HAND

    @property
    def ply(self) -> int:
        """How many moves the last deal has."""
        return len(self._deal.moves)

    @property
    def turn(self) -> int:
        """The player to move."""
        return self.record.deals[-1].player_at(self.ply)

    def view(self) -> Position:
        """What the player knows now."""
        return self.record.deals[-1].view(YOU, self.ply)

    def typed_moves(self) -> list[str]:
        """The last deal's moves, with bare ranks as they were typed."""
        return [written_move(codes) for codes in self._deal.moves]

    def assumed(self) -> set[Card]:
        """The 2♣ and the 10♦ of the last deal, where they were never named but all four of the rank have appeared."""
        if not self.record.deals:
            return set()
        deal = self._deal
        typed = [*deal.table, *deal.bottom, *chain(*deal.hands.values()), *chain(*deal.moves)]
        seen = self.record.deals[-1]
        cards = chain(seen.table, (move.card for move in seen.moves), *(hands[YOU] or () for hands in seen.hands))
        return {card for card in cards if card.mask & SPECIAL and card.index not in typed}

    def with_dealer(self, dealer: int) -> ScoreSheet:
        """The sheet once the first dealer is known."""
        return ScoreSheet(Record._from_script(self.record._script._replace(first_dealer=dealer)), True)

    def with_line(self, text: str) -> ScoreSheet:
        """The sheet with what it needs next."""
        match self.need:
            case Need.TABLE:
                return self._with_deals(len(self.record.deals), self._opened(DealScript(()), text))
            case Need.BOTTOM:
                return self.with_fixed(Need.BOTTOM, text)
            case Need.HAND:
                return self._with_hand(round_of(self.record.rules, self.ply), text)
            case Need.MOVE:
                return self.with_move(self.ply, text)
        raise IllegalMoveError("the match is over")

    def with_whole_deal(self, table: str, bottom: str, hands: list[str], moves: list[str]) -> ScoreSheet:
        """The sheet with all the lines of a further deal, which is quicker than adding them one by one."""
        if self.need is Need.NOTHING:
            raise IllegalMoveError("the match is over")
        if len(hands) > (rounds := len(round_plies(self.record.rules))):
            raise IllegalMoveError(f"a deal has {rounds} rounds, and there are {len(hands)} hands")
        deal = DealScript(
            (),
            bottom=tuple(read_cards(bottom, "bottom")),
            hands={(number, YOU): tuple(read_cards(text, f"hand {number + 1}")) for number, text in enumerate(hands)},
            moves=tuple(tuple(read_move(text, f"move {ply + 1}")) for ply, text in enumerate(moves)),
        )
        return self._with_deals(len(self.record.deals), self._opened(deal, table))

    def with_move(self, ply: int, text: str) -> ScoreSheet:
        """The sheet with the move after `ply` others added or replaced."""
        moves = self._deal.moves
        moves = (*moves[:ply], tuple(read_move(text, "move")), *moves[ply + 1 :])
        return self._with_deal(self._deal._replace(moves=moves), "move", ply)

    def with_fixed(self, what: Need, text: str) -> ScoreSheet:
        """The sheet with the last deal's table, bottom card or latest hand replaced."""
        if what is Need.TABLE:
            return self._with_deal(self._opened(self._deal, text), "table")
        if what is Need.BOTTOM:
            return self._with_deal(self._deal._replace(bottom=tuple(read_cards(text, "bottom"))), "bottom")
        return self._with_hand(max((number for number, player in self._deal.hands if player == YOU), default=0), text)

    def without_last_line(self) -> tuple[ScoreSheet, str]:
        """The sheet as it was one line ago, and what that line was."""
        if not self.record.deals:
            if not self.knows_dealer:
                raise IllegalMoveError("there is nothing to take back")
            return self._replace(knows_dealer=False), "the dealer"
        deal, rules = self._deal, self.record.rules
        number = round_of(rules, self.ply)
        if (number, YOU) in deal.hands and self.ply == round_plies(rules)[number].start:
            hands = {place: codes for place, codes in deal.hands.items() if place != (number, YOU)}
            return self._with_deal(deal._replace(hands=hands)), "your hand"
        if deal.moves:
            return self._with_deal(deal._replace(moves=deal.moves[:-1])), f"move {self.ply}, {self.typed_moves()[-1]}"
        if deal.bottom:
            return self._with_deal(deal._replace(bottom=())), "the bottom card"
        return self._with_deals(len(self.record.deals) - 1), "the table"

    @property
    def _deal(self) -> DealScript:
        return self.record._script.deals[-1]

    def _opened(self, deal: DealScript, text: str) -> DealScript:
        """Where jacks are buried, those among the cards turned up were."""
        codes = read_cards(text, "table")
        buried = tuple(filter(is_jack, codes)) if self.record.rules.bury_jacks else ()
        table = tuple(code for code in codes if code not in buried)
        if buried and len(table) < 4:
            raise IllegalMoveError("a jack is buried and replaced: type it along with the four cards that stay")
        return deal._replace(table=table, buried=buried)

    def _with_hand(self, number: int, text: str) -> ScoreSheet:
        hands = {**self._deal.hands, (number, YOU): tuple(read_cards(text, "hand"))}
        return self._with_deal(self._deal._replace(hands=hands), "hand")

    def _with_deal(self, deal: DealScript, *typed: str | int) -> ScoreSheet:
        """`typed` is the spot of the new line. A refusal that falls on another move says which."""
        try:
            return self._with_deals(len(self.record.deals) - 1, deal)
        except ScriptError as error:
            match error.spot[1:]:
                case ("move", int(ply)) as spot:
                    message = str(error).removeprefix(f"move {ply + 1}: ")
                    if spot != typed:
                        message = f"then move {ply + 1}, {written_move(deal.moves[ply])}, would not fit: {message}"
                    raise IllegalMoveError(message) from None
            raise

    def _with_deals(self, start: int, *deals: DealScript) -> ScoreSheet:
        return self._replace(record=self.record._with_last_deals(start, *deals))
