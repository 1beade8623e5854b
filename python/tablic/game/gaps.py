"""Follows a deal in which moves went unseen, as far as its first player can."""

from __future__ import annotations

from collections import Counter
from functools import lru_cache, reduce

from tablic._rounds import PLIES, round_of, rounds_of
from tablic._seating import Seating
from tablic.game.cards import DealCards, follow_cards
from tablic.game.script import YOU, Codes, DealScript, Gap, blaming
from tablic.game.step import Step, kinds_of
from tablic_core.cards import Card, from_mask
from tablic_core.errors import TablicError
from tablic_core.game.follower import Follower
from tablic_core.notation.codes import KINDS, SPECIAL, kind_of, rank_of
from tablic_core.rules.rules import Rules


@lru_cache(maxsize=64)
def bridged(rules: Rules, script: DealScript, seating: Seating) -> DealScript:
    """The deal with the move in place of its first gap, if one move is missing and only one can have been made."""
    at = len(script.moves)
    gap = script.entries[at] if script.table and script.has_gap else None
    if not isinstance(gap, Gap) or gap.ply != at + 1 or gap.ply == PLIES:
        return script
    number, hands = round_of(rules, gap.ply), dict(script.hands)
    if len(gap.hand) == len(rounds_of(rules)[number].hands[0]):
        hands.setdefault((number, YOU), gap.hand)

    def table_of(cards: DealCards) -> tuple[Card, ...]:
        return reduce(Step.after, cards.moves, Step(rules, 0, cards.table, ())).table

    table, lying, held = table_of(follow_cards(rules, script, seating)), *(Counter(map(kind_of, c)) for c in gap[1:])
    taken = []
    for kind, count in (kinds_of(table) - lying).items():
        alike = [card.index for card in table if kind_of(card.index) == kind]
        # Beside the 2 of clubs or the 10 of diamonds a bare rank would be in doubt.
        is_doubtful = any(card.mask & SPECIAL and rank_of(card.index) == rank_of(kind) for card in table)
        taken += alike[:count] if is_doubtful else [kind] * count

    def fits(move: Codes) -> bool:
        try:
            cards = follow_cards(rules, script._replace(hands=hands, entries=(*script.moves, move, gap)), seating)
        except TablicError:
            return False
        hand = set(cards.hands[number][YOU] or ()) - {move.card for move in cards.moves}
        return (kinds_of(table_of(cards)), kinds_of(hand)) == (lying, held)

    fitting = [(kind, *taken) for kind in KINDS if fits((kind, *taken))]
    if len(fitting) != 1:
        return script
    return bridged(rules, script._replace(hands=hands).with_entry(at, fitting[0]), seating)


def steps_after_gap(rules: Rules, script: DealScript, seating: Seating) -> tuple[Step, ...]:
    """A step after each entry from the first gap on. Buried jacks and a shown bottom card count as unseen."""
    follower, seat = Follower(rules), seating.seat_of(YOU)
    starts = {round_.plies.start: number for number, round_ in enumerate(rounds_of(rules))}
    if script.table:
        follower.open(script.table)
    for index, entry in enumerate((*script.entries, None)):
        if (number := starts.get(follower.ply, -1), YOU) in script.hands and follower.lacks_hand(seat):
            with blaming("hand", number, YOU):
                follower.receive(follower.ply, seat, script.hands[number, YOU])
        with blaming("move", index):
            if isinstance(entry, Gap):
                follower.skip(entry.ply, seat, entry.table, entry.hand)
            elif entry:
                follower.play(list(entry))

    # Only now are the made-up suits settled.
    moves, gaps, received = iter(follower.moves), iter(follower.gaps), follower.received
    steps = [Step(rules, 0, from_mask(follower.start[0]), from_mask(follower.guessed), is_after_gap=True)]
    for entry in script.entries:
        if isinstance(entry, Gap):
            (table, hand, gone), last = next(gaps), steps[-1]
            step = Step(rules, entry.ply, from_mask(table), last.guessed, last.gone | gone, None, True, from_mask(hand))
        else:
            steps[-1] = steps[-1]._replace(move=(move := next(moves)))
            if (step := steps[-1].after(move)).ply in starts:
                step = step._replace(hand=from_mask(received.get((step.ply, seat), 0)) or None)
        steps.append(step)
    return tuple(steps[len(script.moves) + 1 :])
