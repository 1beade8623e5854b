"""A deal whose cards are drawn one at a time as they are needed, which is how OpenSpiel models chance."""

from __future__ import annotations

from collections.abc import Callable

from tablic._rounds import CARDS, OPENING_CARDS, rounds_of
from tablic.adapters._stepped import SteppedDeal
from tablic.batch import KINDS
from tablic_core.cards import Card, Move, from_mask
from tablic_core.checks import whole_number
from tablic_core.errors import IllegalMoveError
from tablic_core.game.deal import Deal
from tablic_core.rules.rules import Rules

PACK = from_mask(2**CARDS - 1)

KIND_OF = tuple(KINDS.index(str(card) if str(card) in KINDS else card.rank) for card in PACK)
"""Each card's kind, by its index: its rank, unless it is one of the two cards that score more than their rank."""


class ChanceDeal:
    """Cards are indexes here. No card has a place until it is drawn, so a copy holds nothing of the future."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.deck: list[int] = []  # What has been dealt, in the order of Deal.from_deck.
        self.buried: list[int] = []
        self.moves: list[Move] = []
        self.play: SteppedDeal | None = None  # None while cards are being drawn.

    def __deepcopy__(self, memo: object) -> ChanceDeal:
        """OpenSpiel clones a state this way, in the inner loop of its searches."""
        twin = ChanceDeal(self.rules)
        twin.deck, twin.buried, twin.moves = self.deck.copy(), self.buried.copy(), self.moves.copy()
        twin.play = self.play and self.play.copy()
        return twin

    def drawable(self) -> list[int]:
        """The cards that may be drawn next, all equally likely."""
        return self._stock_above_buried(len(self.deck)) or self._stock()

    def draw(self, card: int) -> None:
        card = whole_number("a chance outcome", card, 0, CARDS - 1)
        if card in self.deck or (card in self.buried and card not in self.drawable()):
            raise IllegalMoveError(f"{PACK[card]} cannot be dealt: it is {'out' if card in self.deck else 'buried'}")
        if self.rules.bury_jacks and len(self.deck) < OPENING_CARDS and PACK[card].rank == "J":
            self.buried.append(card)
            return
        self.deck.append(card)
        if any(len(self.deck) == round_.hands[-1].stop for round_ in rounds_of(self.rules)):
            self.play = SteppedDeal(self._as_deal())

    def step(self, action: int) -> None:
        assert self.play is not None
        if move := self.play.step(action):
            self.moves.append(move)
            if OPENING_CARDS + len(self.moves) == len(self.deck) < CARDS:
                self.play = None

    def hands_dealt_to(self, seat: int) -> list[list[int]]:
        """The seat's cards in each round so far, whether played since or not."""
        places = [round_.hands[seat] for round_ in rounds_of(self.rules)]
        return [self.deck[hand.start : hand.stop] for hand in places if hand.start < len(self.deck)]

    def redealt(self, viewer: int, uniform: Callable[[], float]) -> list[int]:
        """The deck so far, with fresh cards in the places that `viewer` has not seen."""
        deck, hidden = self.deck.copy(), self._hidden_places(viewer)
        pool = sorted([deck[place] for place in hidden] + self._stock_above_buried(len(deck) - 1))
        pool.sort(key=lambda _: uniform())
        for place, card in zip(hidden, pool, strict=False):
            deck[place] = card
        return deck

    def _hidden_places(self, viewer: int) -> list[int]:
        """Where the cards in other hands lay in the deck, except for jacks that were seen to go to its bottom."""
        bottom = CARDS if self.rules.reshuffle else CARDS - len(self.buried)
        hidden = []
        for plies, hands in rounds_of(self.rules):
            for seat, hand in enumerate(hands):
                if seat == viewer or plies.stop <= len(self.moves):
                    continue
                # From the back, so that a jack which the dealer has played counts as a buried one, whatever its suit.
                places = [place for place in reversed(hand) if place < len(self.deck)]
                for move in self.moves[plies.start + seat : plies.stop : self.rules.players]:
                    kinds = [KIND_OF[self.deck[place]] for place in places]
                    del places[kinds.index(KIND_OF[move.card.index])]
                hidden += [place for place in places if place < bottom]
        return hidden

    def _stock(self) -> list[int]:
        return sorted(set(range(CARDS)).difference(self.deck))

    def _stock_above_buried(self, place: int) -> list[int]:
        """The stock, less the jacks that are still at its bottom when `place` is dealt."""
        if not self.buried or (self.rules.reshuffle and place >= rounds_of(self.rules)[0].hands[-1].stop):
            return self._stock()
        return [card for card in self._stock() if card not in self.buried]

    def _as_deal(self) -> Deal:
        """The stock's order is a stand-in, which is never dealt from: each round makes a new Deal."""
        deck = self.deck + sorted(self._stock(), key=self.buried.__contains__)
        deal = Deal.from_deck(cards_of(deck), self.rules, buried=cards_of(self.buried))
        for move in self.moves:
            deal.play(move)
        return deal


def cards_of(indexes: list[int]) -> list[Card]:
    return [PACK[index] for index in indexes]
