"""Entering and mending a game at a real table. A change makes a new script, so a refusal loses nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import chain

from tablic import Card, Rules, from_mask, to_mask
from tablic._rounds import OPENING_CARDS, PLIES, round_of, rounds_of
from tablic._seating import Seating
from tablic.game.game import Game
from tablic.game.script import YOU, Codes, DealScript, Gap, Script, blaming
from tablic.game.undo import Place, places
from tablic.session.plausibility import check_gap, check_totals
from tablic_core.errors import IllegalMoveError, PositionError, TablicError
from tablic_core.notation.codes import BARE, SPECIAL, counted, indexes_of, is_jack, rank_of
from tablic_core.notation.parser import read_cards, read_move
from tablic_core.position.keywords import MAX_SCORE, read_by_side
from tablic_core.rules.queries import hand_sizes


def next_place(game: Game) -> Place | None:
    """What is to be entered next, unless the match is over."""
    if not game.deals or game.deals[-1].points is not None:
        return None if game.is_over else Place(len(game.deals), "table")
    number, deal, written = len(game.deals) - 1, game.deals[-1], game.script.deals[-1]
    if game.rules.show_bottom and not (written.bottom or written.has_gap):
        return Place(number, "bottom")
    if deal.ply == PLIES:
        return Place(number, "totals")
    if not deal.knows_hand(YOU, deal.ply):
        return Place(number, "hand", round_of(game.rules, deal.ply))
    return Place(number, "move", len(written.entries))


def lost(game: Game) -> list[str]:
    """What the gaps of the last deal have cost, while it goes on."""
    if game.turn is None or not (step := game.deals[-1].steps[-1]).is_after_gap:
        return []
    is_open = step.rules.leftovers == "last_capture" and step.last_capture is None and bool(step.table)
    return ["history", "points", *["cards"] * (step.unknown > 0), *["last_capture"] * is_open]


def assumed(game: Game) -> set[Card]:
    """The 2♣ and the 10♦ of the last deal, where they were never named but all four of the rank have appeared."""
    if not game.deals:
        return set()
    written, step = game.script.deals[-1], game.deals[-1].steps[-1]
    cards = chain(step.table, step.hand or (), *(hands[YOU] or () for hands in game.deals[-1].hands))
    typed = {*_named(written), *written.bottom}
    return {card for card in from_mask((step.gone | to_mask(set(cards))) & SPECIAL) if card.index not in typed}


def with_entry(rules: Rules, deal: DealScript, place: Place, value: object) -> DealScript:
    """The deal with an entry added or replaced, unchecked. `value` is as it was typed, or a Gap."""
    with blaming(*place):
        if place.entry == "table":
            return _opened(rules, deal, read_cards(value, "table"))
        if place.entry == "bottom":
            return deal._replace(bottom=tuple(read_cards(value, "bottom")))
        if place.entry == "totals":
            return deal._replace(totals=read_by_side(value, "totals", rules, MAX_SCORE))
        if place.entry == "hand":
            if place.number >= (rounds := len(rounds_of(rules))):
                raise PositionError(f"a deal has {rounds} rounds, and this is hand {place.number + 1}")
            return deal._replace(hands={**deal.hands, (place.number, YOU): tuple(read_cards(value, "hand"))})
        if place.number > len(deal.entries):
            raise IllegalMoveError(f"the deal has only {counted(len(deal.entries), 'move')}")
        field = f"move {deal.plies[place.number] + 1}"
        return deal.with_entry(place.number, value if isinstance(value, Gap) else tuple(read_move(value, field)))


def entered(script: Script, place: Place, value: object) -> Script:
    """The script with a person's entry, unchecked. Later moves go on meaning the cards that it now names."""
    old = (*script.deals, DealScript())[place.deal]
    deal = with_entry(script.rules, old, place, value)
    deal = _without_stale_names(old, deal, (place.number + 1) * (place.entry == "move"), script.seating(place.deal))
    return script._replace(deals=(*script.deals[: place.deal], deal, *script.deals[place.deal + 1 :]))


def checked(script: Script, new: Iterable[Place], like: Game | None = None) -> Game:
    """The game, if it can have happened. Its `new` entries must be plausible too, which stored ones need not be."""
    game = Game.followed(script, like)
    for place in new:
        if place.entry in ("move", "totals") and place.deal < len(game.deals) and place in places(script, place.deal):
            with blaming(*place):
                deal = game.deals[place.deal]
                check_totals(deal) if place.entry == "totals" else check_gap(*deal.steps[place.number :][:2])
    return game


def place_of(error: TablicError) -> Place:
    """The entry on which a refusal falls. That of a whole deal falls on its table."""
    deal, entry, number = (*error.spot, *("table", 0)[len(error.spot) - 1 :])[:3]
    return Place(int(deal), "table" if entry == "buried" else str(entry), int(number))


def read_gap(script: Script, deal: int, table: object, hand: object, turn: int, round_: int) -> Gap:
    """The size of the hand, the player to move and the round tell how many moves have been made."""
    held, seating = tuple(read_cards(hand, "hand")), script.seating(deal)
    for ply in rounds_of(script.rules)[round_].plies:
        if seating.player_at(ply) == turn and hand_sizes(script.rules, ply)[seating.seat_of(YOU)] == len(held):
            return Gap(ply, tuple(read_cards(table, "table")), held)
    error = IllegalMoveError(f"in round {round_ + 1} you never hold {counted(len(held))} while that player is to move")
    raise error.because("no_such_turn", count=len(held))


def _opened(rules: Rules, deal: DealScript, codes: list[int]) -> DealScript:
    """The deal with the cards that were turned up. Where jacks are buried, those among them were."""
    buried = tuple(filter(is_jack, codes)) if rules.bury_jacks else ()
    table = tuple(code for code in codes if code not in buried)
    if buried and len(table) < OPENING_CARDS:
        raise IllegalMoveError("a jack is buried and replaced: type it along with the four cards that stay")
    if not table:
        raise IllegalMoveError(f"a deal opens with {OPENING_CARDS} cards, not 0").in_field("table")
    return deal._replace(table=table, buried=buried)


def _named(deal: DealScript) -> list[int]:
    entries = (entry.table + entry.hand if isinstance(entry, Gap) else entry for entry in deal.entries)
    return [*deal.table, *chain(*deal.hands.values()), *chain(*entries)]


def _without_stale_names(old: DealScript, deal: DealScript, start: int, seating: Seating) -> DealScript:
    """A bare rank gives way to a card named later, so a 10♦ that is mended away must leave the later entries too."""
    gone, later = Counter(_named(old)) - Counter(_named(deal)), deal.entries[start:]
    earlier = _named(deal._replace(entries=deal.entries[:start]))
    brought = {
        code
        for ply, entry in zip(deal.plies[start:], later, strict=False)
        for code in (entry.table + entry.hand if isinstance(entry, Gap) else entry[: seating.player_at(ply) != YOU])
    }
    # One that was never named may have been taken for the fourth of its rank, and is in doubt once another has gone.
    stale = {code for code in indexes_of(SPECIAL) if rank_of(code) in map(rank_of, gone) and code not in earlier}
    stale -= brought.difference(gone)

    def bare(codes: Codes) -> Codes:
        return tuple(BARE + rank_of(code) if code in stale else code for code in codes)

    mended = (Gap(at.ply, bare(at.table), bare(at.hand)) if isinstance(at, Gap) else bare(at) for at in later)
    return deal._replace(entries=(*deal.entries[:start], *mended))
