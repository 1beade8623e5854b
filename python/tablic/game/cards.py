"""Between a written deal and its cards: gives bare ranks their suits, and finds a deck that fits."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tablic._rounds import OPENING_CARDS, PLIES, round_of, rounds_of
from tablic._seating import Seating
from tablic.game.script import Codes, DealScript, blaming
from tablic_core.cards import Card, Move, from_mask, to_mask
from tablic_core.errors import ArgumentError, IllegalMoveError, PositionError
from tablic_core.game.deal import Deal
from tablic_core.game.follower import Follower
from tablic_core.notation.codes import DECK
from tablic_core.rules.rules import Rules


class DealCards(NamedTuple):
    """A deal in which every card has its suit."""

    deck: Sequence[Card]
    """Cards that nobody has seen are in any free place."""
    buried: tuple[Card, ...]
    hands: tuple[tuple[tuple[Card, ...] | None, ...], ...]
    """By round and player: those that were written down or played out."""
    moves: tuple[Move, ...]
    guessed: tuple[Card, ...]

    @property
    def table(self) -> tuple[Card, ...]:
        return tuple(sorted(self.deck[:OPENING_CARDS]))


def cards_of(deal: Deal, seating: Seating) -> DealCards:
    """All of a deal, with the hands of the rounds still to come."""
    if (deck := deal.deck) is None:
        raise ArgumentError("a record starts from a full deck, and this deal began in the middle")
    rounds = ([tuple(sorted(deck[at.start : at.stop])) for at in round_.hands] for round_ in rounds_of(deal.rules))
    return DealCards(deck, deal.buried, tuple(map(seating.in_match_order, rounds)), deal.history, ())


def script_of(cards: DealCards, rules: Rules) -> DealScript:
    """A deal that is known in full, as it is written."""

    def codes(cards: Iterable[Card]) -> Codes:
        return tuple(sorted(card.index for card in cards))

    hands = {(at, player): codes(hand or ()) for at, row in enumerate(cards.hands) for player, hand in enumerate(row)}
    moves = tuple((move.card.index, *codes(move.taken)) for move in cards.moves)
    bottom = codes(cards.deck[-1:] if rules.show_bottom else ())
    return DealScript(codes(cards.table), codes(cards.buried), bottom, hands, moves)


def follow_cards(rules: Rules, script: DealScript, seating: Seating) -> DealCards:
    """Check a deal up to its first gap, line by line, so that the first fault is the one reported."""
    moves, players = script.moves, seating.in_deal_order(range(rules.players))
    if script.has_gap and not (script.table or moves):
        unknown = ((None,) * rules.players,) * len(rounds_of(rules))
        return cards_of(Deal.new(rules, 0), seating)._replace(hands=unknown)  # Any deck fits.
    last = round_of(rules, len(moves) if script.has_gap else PLIES)
    hands = {at: hand for at, hand in script.hands.items() if at[0] <= last}
    is_one_hand = len({player for _, player in hands}) == 1
    names = ["the hand" if is_one_hand else f"hand {player + 1}" for player in players]
    follower = Follower(rules, tuple(f"in {name}" for name in names))
    with blaming("table"):
        follower.open(script.table)
    with blaming("buried"):
        follower.bury(script.buried)
    with blaming("bottom"):
        follower.show(script.bottom)
        if rules.show_bottom and not script.bottom and (hands or moves):
            raise PositionError("these rules show the bottom card: name it under `bottom`")
    for number, (plies, _) in enumerate(rounds_of(rules)):
        for seat, player in enumerate(players):
            if (codes := hands.get((number, player))) is not None:
                with blaming("hand", number, player):
                    follower.receive(plies.start, seat, codes, f"{names[seat]} of round {number + 1}")
        for ply, codes in zip(plies, moves[plies.start :], strict=False):
            with blaming("move", ply):
                follower.play(list(codes))
    if len(moves) > PLIES:
        raise IllegalMoveError(f"the deal is over after {PLIES} moves").about(spot=("move", PLIES))
    return _lay_out(rules, follower, seating)


def _lay_out(rules: Rules, follower: Follower, seating: Seating) -> DealCards:
    (table, buried, bottom), received, moves = follower.start, follower.received, follower.moves

    def stock_last(card: Card) -> tuple[bool, Card]:
        return bool(card.mask & (buried | bottom)), card

    shown = table | sum(received.values()) | to_mask([move.card for move in moves])
    spare = iter(sorted(from_mask(DECK & ~shown), key=stock_last))
    guessed = from_mask(follower.guessed)
    deck, hands = list(from_mask(table)), list[list[tuple[Card, ...] | None]]()
    for plies, _ in rounds_of(rules):
        hands.append([])
        for seat in range(rules.players):
            played = to_mask([move.card for move in moves[plies.start + seat : plies.stop : rules.players]])
            hand = from_mask(received.get((plies.start, seat), played))
            missing = len(plies) // rules.players - len(hand)
            hands[-1].append(None if missing else hand)
            deck += sorted([*hand, *(next(spare) for _ in range(missing))], key=stock_last)
    return DealCards(deck, from_mask(buried), tuple(map(seating.in_match_order, hands)), moves, guessed)
