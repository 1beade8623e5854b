"""How lucky the cards of a game were, as terms whose mean is exactly zero: control variates, as in poker's AIVAT.

A hand has had no effect on the game until its holder first moves, so up to then it is an even draw from the undealt
cards, whatever the bots do. Its luck is the value of the game with that hand, less the value with others drawn in its
place. A poor guess at the value leaves more noise in the result, but never a bias.
"""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from statistics import fmean

from tablic._rounds import CARDS, PLIES, Round, rounds_of
from tablic.bots import Bot, make_bot
from tablic.bots._builtin import EngineBot
from tablic.match import Match
from tablic_core.errors import LimitReachedError
from tablic_core.game.deal import Deal
from tablic_core.search.engine import thread_engine

# The value comes from playing out the round between quick stand-ins. Where none is the bot's twin, two share the job.
_EVALUATOR = "expert:depth=1"  # With an option given, it does not search even under rules that have no weights.
_TWINS = {
    "random": "random",
    **dict.fromkeys(("greedy", "beginner", "casual"), "greedy"),
    "expert": _EVALUATOR,
}
_FOR_A_SEARCH = (_EVALUATOR, "expert:search=expectimax,evaluator=plain,depth=2")
_FOR_A_STRANGER = (_EVALUATOR, "greedy")

_DRAWS = 12  # More would take longer, and help much only where both stand-ins are twins.
_MAX_NODES = 200_000
_CARDS_FOR_MOST = 20  # A lead of so many cards is about as good as having most cards.

# The terms: the evaluator's opinion, the solver's, and each pairing of stand-ins before the last round and in it.
_OPINION, _SOLVER, _EARLY, _LAST, TERMS = 0, 1, 2, 6, 10


def stand_ins_for(bot: Bot) -> list[Bot]:
    if bot.name in _TWINS:
        return [make_bot(_TWINS[bot.name])]
    searches = isinstance(bot, EngineBot) and bot.name != "club"
    return [make_bot(spec) for spec in (_FOR_A_SEARCH if searches else _FOR_A_STRANGER)]


def lead_of(scores: Sequence[float], side: int) -> float:
    """One side's figure less the mean of the others'."""
    return scores[side] - (sum(scores) - scores[side]) / (len(scores) - 1)


def luck_of(state: Deal | Match, side: int, stand_ins: Sequence[Sequence[Bot]], seed: int) -> tuple[float, ...]:
    """The terms of a game that has been played, for the first bot on `side`. `stand_ins` are those of each bot."""
    for bot in itertools.chain(*stand_ins):
        bot.reseed(seed)
    pairings = list(itertools.product(*stand_ins))
    hands = [
        luck
        for number, (deal, deal_side) in enumerate(_deals_of(state, side))
        for luck in _Judge(deal, deal_side, pairings, f"{seed} {number}").luck_of_hands()
    ]
    return tuple(round(sum(luck[term] for luck in hands), 4) for term in range(TERMS))


def _deals_of(state: Deal | Match, side: int) -> list[tuple[Deal, int]]:
    """Each deal, and the number that `side` has within it."""
    if isinstance(state, Deal):
        return [(state, side)]
    match, sides = state.copy(), {state.deal_number: state.deal_side(side)}
    for _ in state.history:
        match.undo()
        sides[match.deal_number] = match.deal_side(side)
    return [(deal, sides[number]) for number, deal in enumerate(state.deals)]


class _Judge:
    """Values one deal as it was, and as it might have been dealt."""

    def __init__(self, deal: Deal, side: int, pairings: Sequence[Sequence[Bot]], seed: str) -> None:
        assert deal.deck is not None
        self._deck, self._moves, self._rules, self._buried = deal.deck, deal.history, deal.rules, deal.buried
        self._side, self._pairings, self._seed = side, pairings, seed
        # The players know something of where these lie, so they stay there.
        self._shown = {*deal.buried, *(deal.deck[-1:] if deal.rules.show_bottom else ())}

    def luck_of_hands(self) -> Iterator[list[float]]:
        for round_ in rounds_of(self._rules):
            for ply, hand in zip(round_.plies, round_.hands, strict=False):
                if ply > len(self._moves) or hand.stop == CARDS:
                    return
                nothing_to_draw = hand == round_.hands[-1] or CARDS - hand.stop == len(hand)
                dealt = self._mean_values(round_, ply, hand.stop, 1 if nothing_to_draw else _DRAWS)
                usual = self._mean_values(round_, ply, hand.start, _DRAWS)
                yield [value - mean for value, mean in zip(dealt, usual, strict=True)]

    def _mean_values(self, round_: Round, ply: int, first_drawn: int, draws: int) -> list[float]:
        """With the deck shuffled from a place on. Shuffles from one place are the same, so their noise cancels."""
        places = [place for place in range(first_drawn, CARDS) if self._deck[place] not in self._shown]
        cards, deck = sorted(self._deck[place] for place in places), list(self._deck)
        shuffle, values = random.Random(f"{self._seed} {first_drawn}").shuffle, []
        for _ in range(draws):
            shuffle(cards)
            for place, card in zip(places, cards, strict=True):
                deck[place] = card
            deal = Deal.from_deck(deck, self._rules, self._buried)
            for move in self._moves[:ply]:
                deal.play(move)
            values.append(self._values(deal, round_.plies.stop))
        return [fmean(term) for term in zip(*values, strict=True)]

    def _values(self, deal: Deal, end: int) -> list[float]:
        values, engine, sides = [0.0] * TERMS, thread_engine(), self._rules.sides
        movers_share = 1 if deal.turn % sides == self._side else -1 / (sides - 1)
        values[_OPINION] = movers_share * engine.analyse(deal.view(), depth=1, nodes=_MAX_NODES, seed=0).value
        if end == PLIES and self._rules.players == 2:
            values[_SOLVER] = values[_OPINION]
            with suppress(LimitReachedError):
                values[_SOLVER] = movers_share * engine.solve(deal, nodes=_MAX_NODES).value
        for term, pairing in enumerate(self._pairings, _LAST if end == PLIES else _EARLY):
            values[term] = self._played_out(deal.copy(), end, pairing)
        return values

    def _played_out(self, deal: Deal, end: int, pairing: Sequence[Bot]) -> float:
        for _ in range(deal.ply, end):
            deal.play(pairing[deal.turn % self._rules.sides != self._side](deal.view()))
        card_worth = 0 if deal.is_over else self._rules.most_cards / _CARDS_FOR_MOST
        return lead_of(deal.scores, self._side) + card_worth * lead_of(deal.captured, self._side)
