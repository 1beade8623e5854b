"""Follows each card of a written deal, to give bare ranks their suits and to find a deck that fits."""

from __future__ import annotations

from typing import NamedTuple

from tablic.record._script import DEAL_MOVES, DealScript, blaming, player_at, round_plies
from tablic_core.cards import Card, Move, from_mask, to_mask
from tablic_core.errors import IllegalMoveError, PositionError
from tablic_core.game.follower import Follower
from tablic_core.notation.codes import DECK
from tablic_core.rules.rules import Rules


class DealCards(NamedTuple):
    """A deal in which every card has its suit."""

    deck: list[Card]
    """Cards that nobody has seen are in any free place."""
    buried: tuple[Card, ...]
    hands: dict[tuple[int, int], tuple[Card, ...]]
    """Those that were written down or played out, by round and player."""
    moves: tuple[Move, ...]
    guessed: tuple[Card, ...]


def follow_cards(rules: Rules, script: DealScript, dealer: int) -> DealCards:
    """Check a deal line by line, so that the first fault is the one reported."""
    players = [player_at(rules, dealer, seat) for seat in range(rules.players)]
    is_one_hand = len({player for _, player in script.hands}) == 1
    names = ["the hand" if is_one_hand else f"hand {player + 1}" for player in players]
    follower = Follower(rules, tuple(f"in {name}" for name in names))
    with blaming("table"):
        follower.open(script.table)
    with blaming("buried"):
        follower.bury(script.buried)
    with blaming("bottom"):
        follower.show(script.bottom)
        if rules.show_bottom and not script.bottom and (script.hands or script.moves):
            raise PositionError("these rules show the bottom card: name it under `bottom`")
    for number, plies in enumerate(round_plies(rules)):
        for seat, player in enumerate(players):
            if (codes := script.hands.get((number, player))) is not None:
                with blaming("hand", number, player):
                    follower.receive(plies.start, seat, codes, f"{names[seat]} of round {number + 1}")
        for ply, codes in zip(plies, script.moves[plies.start :], strict=False):
            with blaming("move", ply):
                follower.play(list(codes))
    with blaming("move", DEAL_MOVES):
        if len(script.moves) > DEAL_MOVES:
            raise IllegalMoveError(f"the deal is over after {DEAL_MOVES} moves")
    return _lay_out(rules, follower, players)


def _lay_out(rules: Rules, follower: Follower, players: list[int]) -> DealCards:
    (table, buried, bottom), received, moves = follower.start, follower.received, follower.moves

    def stock_last(card: Card) -> tuple[bool, Card]:
        return bool(card.mask & (buried | bottom)), card

    shown = table | sum(received.values()) | to_mask([move.card for move in moves])
    spare = iter(sorted(from_mask(DECK & ~shown), key=stock_last))
    deck, hands = list(from_mask(table)), {}
    for number, plies in enumerate(round_plies(rules)):
        for seat, player in enumerate(players):
            played = to_mask([move.card for move in moves[plies.start + seat : plies.stop : rules.players]])
            hand = from_mask(received.get((plies.start, seat), played))
            missing = len(plies) // rules.players - len(hand)
            if not missing:
                hands[number, player] = hand
            deck += sorted([*hand, *(next(spare) for _ in range(missing))], key=stock_last)
    return DealCards(deck, from_mask(buried), hands, moves, from_mask(follower.guessed))
