"""Follows each card of a written deal, to give bare ranks their suits and to find a deck that fits."""

from __future__ import annotations

from typing import NamedTuple

from tablic.record._script import DEAL_MOVES, TABLE_CARDS, Codes, DealScript, blaming, player_at, round_plies
from tablic_core.errors import IllegalMoveError, PositionError
from tablic_core.notation.codes import CODE_TEXTS, RANKS, indexes_of, mask_of, rank_of
from tablic_core.notation.ledger import HAND, TABLE, UNSEEN, Ledger
from tablic_core.rules.queries import check_move
from tablic_core.rules.rules import Rules

_STOCK = "in the stock"
_GONE = "among the captured cards"


class DealCards(NamedTuple):
    """A deal in card indexes."""

    deck: list[int]
    """Cards that nobody has seen are in any free place."""
    buried: list[int]
    hands: dict[tuple[int, int], list[int]]
    """Those that were written down or played out, by round and player."""
    moves: list[list[int]]
    guessed: int


def follow_cards(rules: Rules, script: DealScript, dealer: int) -> DealCards:
    """Check a deal line by line, so that the first fault is the one reported."""
    return _Follower(rules, script, dealer).follow()


class _Follower:
    def __init__(self, rules: Rules, script: DealScript, dealer: int) -> None:
        self._rules, self._script, self._dealer = rules, script, dealer
        self._rounds = round_plies(rules)
        self._ledger = Ledger(PositionError)
        self._hands: dict[tuple[int, int], slice] = {}
        self._moves: list[slice] = []
        self._holders = {player for _, player in script.hands}

    def follow(self) -> DealCards:
        table, buried, bottom = self._open()
        for number, plies in enumerate(self._rounds):
            for seat in range(self._rules.players):
                self._receive(number, player_at(self._rules, self._dealer, seat))
            for ply, codes in zip(plies, self._script.moves[plies.start :], strict=False):
                with blaming("move", ply):
                    self._play(number, ply, codes)
        with blaming("move", DEAL_MOVES):
            if len(self._script.moves) > DEAL_MOVES:
                raise IllegalMoveError(f"the deal is over after {DEAL_MOVES} moves")
        cards = self._ledger.cards
        return self._lay_out(cards(table), cards(buried), cards(bottom))

    def _open(self) -> tuple[slice, slice, slice]:
        rules, script, note = self._rules, self._script, self._ledger.note
        with blaming("table"):
            if len(script.table) != TABLE_CARDS:
                raise PositionError(f"the table starts with {TABLE_CARDS} cards, not {len(script.table)}")
            if rules.bury_jacks and any(map(is_jack, script.table)):
                raise PositionError("these rules bury a jack among the first four cards: name it under `buried`")
            table = note(script.table, (UNSEEN,), TABLE, "the opening table")
        with blaming("buried"):
            if script.buried and not rules.bury_jacks:
                raise PositionError("these rules bury no jacks")
            if not all(map(is_jack, script.buried)):
                raise PositionError("only jacks are buried")
            buried = note(script.buried, (UNSEEN,), _STOCK, "the buried jacks")
        with blaming("bottom"):
            if script.bottom and not rules.show_bottom:
                raise PositionError("these rules do not show the bottom card")
            if len(script.bottom) > 1:
                raise PositionError(f"the bottom card is one card, not {len(script.bottom)}")
            if rules.show_bottom and not script.bottom and (script.hands or script.moves):
                raise PositionError("these rules show the bottom card: name it under `bottom`")
            bottom = note(script.bottom, (UNSEEN,), _STOCK, "the bottom card")
        return table, buried, bottom

    def _receive(self, number: int, player: int) -> None:
        codes = self._script.hands.get((number, player))
        if codes is not None:
            with blaming("hand", number, player):
                if len(codes) != self._hand_size(number):
                    raise PositionError(f"a hand of this round has {self._hand_size(number)} cards, not {len(codes)}")
                field = f"{self._whose(player)} of round {number + 1}"
                self._hands[number, player] = self._ledger.note(
                    codes, self._sources(number, player), self._hand(player), field
                )

    def _play(self, number: int, ply: int, codes: Codes) -> None:
        ledger, field = self._ledger, f"move {ply + 1}"
        player = player_at(self._rules, self._dealer, ply)
        played, taken = codes[:1], codes[1:]
        sources = self._sources(number, player)
        if (number, player) in self._hands:
            sources = (self._hand(player),)
            ledger.refuse_doubt(played, sources[0])
        ledger.refuse_doubt(taken, TABLE)
        first = ledger.note(played, sources, _GONE if taken else TABLE, field)
        key = slice(first.start, ledger.note(taken, (TABLE,), _GONE, field).stop)
        card, *others = ledger.cards(key)
        try:
            check_move(self._rules, card, mask_of(others), ledger.mask_at(TABLE) & ~(1 << card) | mask_of(others))
        except IllegalMoveError as error:
            reason = str(error)
            for guess in indexes_of(ledger.guessed()):
                reason = reason.replace(CODE_TEXTS[guess], RANKS[rank_of(guess)])
            raise IllegalMoveError(reason) from None
        self._moves.append(key)

    def _sources(self, number: int, player: int) -> tuple[str, ...]:
        """Where a player's new cards can come from: a card that all saw go into the stock comes out only so soon."""
        if number == len(self._rounds) - 1 and (player == self._dealer or not self._rules.show_bottom):
            return _STOCK, UNSEEN
        return (UNSEEN, _STOCK) if number and self._rules.reshuffle else (UNSEEN,)

    def _whose(self, player: int) -> str:
        return f"hand {player + 1}" if len(self._holders) > 1 else "the hand"

    def _hand(self, player: int) -> str:
        return f"in hand {player + 1}" if len(self._holders) > 1 else HAND

    def _hand_size(self, number: int) -> int:
        return len(self._rounds[number]) // self._rules.players

    def _lay_out(self, table: list[int], buried: list[int], bottom: list[int]) -> DealCards:
        ledger, players = self._ledger, self._rules.players
        moves = [ledger.cards(key) for key in self._moves]
        spare = iter(indexes_of(ledger.mask_at(UNSEEN)) + indexes_of(ledger.mask_at(_STOCK)))
        deck, hands = table[:], {}
        for number, plies in enumerate(self._rounds):
            for seat in range(players):
                place = number, player_at(self._rules, self._dealer, seat)
                if place in self._hands:
                    hand = ledger.cards(self._hands[place])
                else:
                    hand = [move[0] for move in moves[plies.start + seat : plies.stop : players]]
                missing = self._hand_size(number) - len(hand)
                if not missing:
                    hands[place] = hand
                hand = hand + [next(spare) for _ in range(missing)]
                deck += sorted(hand, key=lambda card: (card in buried + bottom, card))
        if bottom and deck[-1:] != bottom:
            last = len(self._rounds) - 1, self._dealer
            with blaming(*(("hand", *last) if last in self._hands else ("bottom",))):
                raise PositionError(
                    f"the dealer's last hand must hold the bottom card, {CODE_TEXTS[self._script.bottom[0]]}"
                )
        return DealCards(deck, buried, hands, moves, ledger.guessed())


def is_jack(code: int) -> bool:
    """Whether a code is a jack, with a suit or without."""
    return RANKS[rank_of(code)] == "J"
