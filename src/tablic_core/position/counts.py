"""Refuses counts that no deal can reach, and works out the seat from those that one can.

kernel/plausible.pxd gives the same verdict for batch rows, without the GIL: change the two together.
"""

from __future__ import annotations

from functools import lru_cache

from tablic_core.errors import PositionError
from tablic_core.notation.codes import DECK, JACKS, card_text, counted, indexes_of, mask_text
from tablic_core.position.facts import Facts
from tablic_core.position.history import OPENING_SIZE, PLIES
from tablic_core.rules.queries import card_points, hand_sizes
from tablic_core.rules.rules import Rules

HAND_SIZE = 6
_HIGHEST_VALUE = 14


def find_seat(rules: Rules, facts: Facts) -> int:
    """The first seat with which some moment of a deal fits `facts`, whose `seat` and `turn` are as they were given."""
    if facts.ply is not None:
        seat = _seat_at(rules, facts, facts.ply)
        if fault := _fault(rules, facts, facts.ply, seat):
            raise PositionError(fault)
        return seat
    size, first_fault = facts.hand.bit_count(), ""
    for seat, ply in _moments(rules, size, facts.seat, facts.turn):
        if not (fault := _fault(rules, facts, ply, seat)):
            return seat
        first_fault = first_fault or fault
    if first_fault:
        raise PositionError(
            f"no moment of a deal fits; even the latest with {counted(size)} in hand fails: {first_fault}"
        )
    if size == 0 and facts.turn in (None, facts.seat):
        raise PositionError("hand: it is empty, so there is nothing to play")
    raise PositionError(f"hand: seat {facts.seat} never holds {counted(size)} while seat {facts.turn} is to move")


def check_match_scores(rules: Rules, scores: tuple[int, ...]) -> None:
    """Refuses totals with which the match would already be over."""
    if max(scores) >= rules.target and scores.count(max(scores)) == 1:
        raise PositionError(f"match_scores: {max(scores)} has already won a match to {rules.target}")


@lru_cache(maxsize=256)
def _moments(rules: Rules, hand_size: int, seat: int | None, turn: int | None) -> list[tuple[int, int]]:
    """Each (seat, ply) at which a hand has this size: by seat, and the latest ply first."""
    moments = []
    for ply in reversed(range(PLIES)):
        mover = ply % rules.players
        viewer = mover if seat is None else seat
        if (viewer if turn is None else turn) == mover and hand_sizes(rules, ply)[viewer] == hand_size:
            moments.append((viewer, ply))
    return sorted(moments, key=lambda moment: moment[0])


def _seat_at(rules: Rules, facts: Facts, ply: int) -> int:
    if not 0 <= ply <= PLIES:
        raise PositionError(f"{_account(facts, ply)} add up to {ply + OPENING_SIZE}, but a deal shows from 4 to 52")
    mover = ply % rules.players
    field, claimed = ("seat", facts.seat) if facts.turn is None else ("turn", facts.turn)
    if claimed not in (None, mover):
        raise PositionError(f"{field}: {_after(facts, ply)}, so seat {mover} is to move, not seat {claimed}")
    return mover if facts.seat is None else facts.seat


def _fault(rules: Rules, facts: Facts, ply: int, seat: int) -> str:
    """Why the facts cannot hold for this seat after `ply` cards, or nothing if they can."""
    sizes = hand_sizes(rules, ply)
    on_table = facts.table.bit_count()
    gone = OPENING_SIZE + ply - on_table
    if facts.hand.bit_count() != sizes[seat]:
        return f"hand: {_after(facts, ply)}, so seat {seat} holds {counted(sizes[seat])}, not {facts.hand.bit_count()}"
    if gone < 0:
        return f"table: after {counted(ply, 'move')} it holds at most {OPENING_SIZE + ply} cards, not {on_table}"
    if gone == 1:
        return f"{_account(facts, ply)} cannot be: a capture removes at least 2"
    if ply == 0 and gone:
        return f"{_account(facts, ply)} mean that nobody has played yet, so none can be gone"
    if ply == 0 and rules.bury_jacks and facts.table & JACKS:
        return f"table: {mask_text(facts.table & JACKS)} cannot open the table, since jacks are buried"
    fault = _known_fault(facts, ply, seat, sizes)
    if fault or facts.history:  # a history that replays is proof enough of the past
        return fault
    return _capture_fault(rules, facts, ply, gone) or _points_fault(rules, facts, ply, gone)


def _known_fault(facts: Facts, ply: int, seat: int, sizes: tuple[int, ...]) -> str:
    if facts.known_stock.bit_count() > (stock := PLIES - ply - sum(sizes)):
        return f"known: the stock has {counted(stock)}, so it cannot hold {mask_text(facts.known_stock)}"
    for holder, cards in enumerate(facts.known_hands):
        if not cards:
            continue
        if holder == seat and cards & ~facts.hand:
            return f"known: seat {seat} holds the hand, which has no {card_text(indexes_of(cards & ~facts.hand)[0])}"
        if holder != seat and cards & facts.hand:
            return f"{card_text(indexes_of(cards & facts.hand)[0])} is given twice: in hand and in known"
        if cards.bit_count() > sizes[holder]:
            return f"known: seat {holder} has {counted(sizes[holder])}, so it cannot hold {mask_text(cards)}"
    return ""


def _capture_fault(rules: Rules, facts: Facts, ply: int, gone: int) -> str:
    for side, cards in enumerate(facts.captured or ()):
        field = "piles" if facts.piles else "captured"
        if cards == 1:
            return f"{field}: side {side} cannot have just 1 card, since a capture brings at least 2"
        if cards > (most := _cards_within_reach(rules, ply, side)):
            return f"{field}: after {counted(ply, 'move')} side {side} has at most {counted(most)}, not {cards}"
    if (last := facts.last_capture) is not None:
        if not gone or (facts.captured and not facts.captured[last]):
            return f"last_capture: side {last} has captured no cards"
        if gone > _cards_within_reach(rules, ply, last):
            return f"last_capture: the table has too few cards for all moves since side {last}'s to have been lays"
    return ""


def _points_fault(rules: Rules, facts: Facts, ply: int, gone: int) -> str:
    if facts.points is None:
        return ""
    in_play = card_points(rules, DECK & ~(facts.hand | facts.table) if facts.played is None else facts.played)
    # A deal whose past points are unknown starts level, at an even share of the card points, rounded up. Its views
    # must be readable, so where the piles do not say otherwise each side may have that share whatever its cards.
    share = 0 if facts.piles or not gone else -(-in_play // rules.sides)
    level = min(share, *facts.points)
    most_bonuses = 0
    for side, points in enumerate(facts.points):
        cards = facts.captured[side] if facts.captured else min(gone, _cards_within_reach(rules, ply, side))
        most_bonus = _most_bonus(rules, cards, len(range(side, ply, rules.sides)))
        most_bonuses += most_bonus
        if facts.piles:
            least = most = card_points(rules, facts.piles[side])
            if (bonus := rules.clearing_bonus) != "sum" and bonus and points > least and (points - least) % bonus:
                return f"points: side {side}'s pile scores {least}, and bonuses of {bonus} never make that {points}"
        else:
            least, most = 0, min(in_play, cards + max(1, rules.two_of_clubs) if cards else 0) + level
        if points < least:
            return f"points: side {side}'s pile alone scores {least}, which is more than {points}"
        if points > most + most_bonus:
            return f"points: side {side} cannot have {points} with {counted(cards)}"
    total = sum(facts.points)
    if facts.played is not None and total < in_play:
        return f"points: they add up to {total}, but the cards that are gone score {in_play}"
    if total > (most := in_play + (rules.sides - 1 if level else 0) + min(most_bonuses, _most_bonus(rules, gone, ply))):
        return f"points: they add up to {total}, but the cards that are gone and their bonuses make at most {most}"
    return ""


def _most_bonus(rules: Rules, cards: int, moves: int) -> int:
    if rules.clearing_bonus == "sum":
        return _HIGHEST_VALUE * cards
    return rules.clearing_bonus * min(moves, cards // 2)


def _cards_within_reach(rules: Rules, ply: int, side: int) -> int:
    """How many cards had come to the table when `side` last moved, its own included."""
    last_move = ply - 1 - (ply - 1 - side) % rules.sides
    return OPENING_SIZE + last_move + 1 if last_move >= 0 else 0


def _account(facts: Facts, ply: int) -> str:
    on_table = facts.table.bit_count()
    return f"{counted(on_table)} on the table and {OPENING_SIZE + ply - on_table} gone"


def _after(facts: Facts, ply: int) -> str:
    return f"{_account(facts, ply)} make {counted(ply, 'move')} so far"
