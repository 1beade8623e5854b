"""The rules stated slowly and plainly, with nothing taken from the engine.

A card is its index, `4 * rank + suit`. A move is `(card, frozenset of the cards taken)`.
"""

import itertools
from dataclasses import dataclass, replace
from functools import lru_cache

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
NAMES = [rank + suit for rank in RANKS for suit in "CDHS"]
TWO_OF_CLUBS, TEN_OF_DIAMONDS = NAMES.index("2C"), NAMES.index("10D")
NOTHING = frozenset()
PLIES = 48


@dataclass(frozen=True)
class Rules:
    players: int = 2
    jack_value: int = 12
    queen_value: int = 13
    king_value: int = 14
    mixed_aces: bool = False
    jack_takes_table: bool = False
    clearing_bonus: int | str = 1
    last_card_bonus: bool = True
    leftovers: str = "dealer"
    bury_jacks: bool = False
    reshuffle: bool = False
    target: int = 101
    instant_bonus: bool = False
    card_points: bool = True
    two_of_clubs: int = 1
    most_cards: int = 3
    tied_most_cards: bool = False
    multiple_groups: bool = True
    must_capture: bool = False
    show_bottom: bool = False

    @property
    def sides(self):
        return 3 if self.players == 3 else 2

    @property
    def rounds(self):
        """The cards that each player gets in each round."""
        return {2: (6, 6, 6, 6), 3: (6, 6, 4), 4: (6, 6)}[self.players]


_TABLANETTE = Rules(
    jack_value=0,
    queen_value=12,
    king_value=13,
    mixed_aces=True,
    jack_takes_table=True,
    clearing_bonus="sum",
    leftovers="last_capture",
    bury_jacks=True,
    reshuffle=True,
    target=251,
    instant_bonus=True,
)
PRESETS = {
    "tablic": Rules(),
    "tablic-classic": Rules(mixed_aces=True, last_card_bonus=False, leftovers="last_capture"),
    "tablanette": _TABLANETTE,
    "tablanette-classic": replace(_TABLANETTE, queen_value=13, king_value=14, reshuffle=False),
}


def cards(text):
    return [NAMES.index(name) for name in text.split()]


def move_text(move):
    card, taken = move
    return NAMES[card] + (":" if taken else "") + "+".join(NAMES[each] for each in sorted(taken))


def parse_move(text):
    card, *taken = cards(text.replace(":", " ").replace("+", " "))
    return card, frozenset(taken)


def rank(card):
    return RANKS[card // 4]


def possible_values(card, rules):
    named = {"A": (1, 11), "J": (rules.jack_value,), "Q": (rules.queen_value,), "K": (rules.king_value,)}
    return named.get(rank(card)) or (int(rank(card)),)


def card_points(pile, rules):
    if not rules.card_points:
        return 0
    honours = sum(rank(card) in ("A", "10", "J", "Q", "K") for card in pile)
    return honours + rules.two_of_clubs * (TWO_OF_CLUBS in pile) + (TEN_OF_DIAMONDS in pile)


def takes_whole_table(card, rules):
    return rules.jack_takes_table and rank(card) == "J"


@lru_cache(maxsize=100_000)
def splits_into_groups(values, target):
    """Whether the sorted `values` can all be put into groups that each add up to `target`."""

    def completes(missing, skipped, rest):
        if missing == 0:
            return splits_into_groups(skipped + rest, target)
        return any(
            completes(missing - value, skipped + rest[:place], rest[place + 1 :])
            for place, value in enumerate(rest)
            if value <= missing and value not in rest[:place]
        )

    return not values or completes(target - values[-1], (), values[:-1])


def readings(card, taken, rules):
    """The sum of the play under each way of counting the aces that makes it a capture."""
    play = [card, *taken]
    sums = set()
    for values in itertools.product(*(possible_values(each, rules) for each in play)):
        ace_values = {value for each, value in zip(play, values, strict=True) if rank(each) == "A"}
        if len(ace_values) > 1 and not rules.mixed_aces:
            continue
        # A jack worth nothing joins any capture, but is no capture by itself.
        target, counting = values[0], tuple(sorted(value for value in values[1:] if value))
        if not counting or sum(counting) % target or (sum(counting) != target and not rules.multiple_groups):
            continue
        if splits_into_groups(counting, target):
            sums.add(sum(values))
    return sums


def is_capture(card, taken, table, rules):
    if not taken or not taken <= table:
        return False
    return taken == table if takes_whole_table(card, rules) else bool(readings(card, taken, rules))


@lru_cache(maxsize=20_000)
def captures(card, table, rules):
    """Every set that `card` may take from the frozenset `table`, found by trying all subsets."""
    if takes_whole_table(card, rules):
        return [table] if table else []
    highest = max(possible_values(card, rules))
    fitting = [each for each in table if min(possible_values(each, rules)) <= highest]
    subsets = (subset for size in range(len(fitting)) for subset in itertools.combinations(fitting, size + 1))
    return [frozenset(subset) for subset in subsets if readings(card, subset, rules)]


def forget():
    """Empty the caches, so that a benchmark times the work and not a look-up."""
    captures.cache_clear()
    splits_into_groups.cache_clear()


def legal_moves(hand, table, rules):
    moves = []
    for card in sorted(hand):
        takings = captures(card, table, rules)
        if not (rules.must_capture and takings):
            moves.append((card, NOTHING))
        moves += [(card, taken) for taken in takings]
    return moves


def kind(move):
    """What equivalent moves have in common."""

    def face(card):
        return NAMES[card] if card in (TWO_OF_CLUBS, TEN_OF_DIAMONDS) else rank(card)

    card, taken = move
    return face(card), tuple(sorted(map(face, taken)))


def clearing_bonus(move, table, ply, rules):
    card, taken = move
    if not taken or taken != table or takes_whole_table(card, rules):
        return 0
    if ply == PLIES - 1 and not rules.last_card_bonus:
        return 0
    return max(readings(card, taken, rules)) if rules.clearing_bonus == "sum" else rules.clearing_bonus


@dataclass(frozen=True)
class Deal:
    """One moment of a deal. `play` gives the next, and trusts its move."""

    rules: Rules
    table: frozenset
    hands: tuple
    stock: tuple
    piles: tuple
    bonuses: tuple
    ply: int = 0
    rounds_dealt: int = 0
    last_capture: int | None = None

    @staticmethod
    def from_deck(deck, rules):
        piles, bonuses = (NOTHING,) * rules.sides, (0,) * rules.sides
        return Deal(rules, frozenset(deck[:4]), (), tuple(deck[4:]), piles, bonuses).with_next_round()

    @property
    def turn(self):
        return self.ply % self.rules.players

    @property
    def side(self):
        return self.turn % self.rules.sides

    @property
    def is_over(self):
        return self.ply == PLIES

    @property
    def scores(self):
        sizes = [len(pile) for pile in self.piles]
        scores = [card_points(pile, self.rules) + bonus for pile, bonus in zip(self.piles, self.bonuses, strict=True)]
        leaders = [side for side, size in enumerate(sizes) if size == max(sizes)]
        if self.is_over and (len(leaders) == 1 or self.rules.tied_most_cards):
            for side in leaders:
                scores[side] += self.rules.most_cards
        return tuple(scores)

    def legal_moves(self):
        return legal_moves(self.hands[self.turn], self.table, self.rules)

    def play(self, move):
        card, taken = move
        hands = _changed(self.hands, self.turn, self.hands[self.turn] - {card})
        after = replace(self, hands=hands, ply=self.ply + 1, table=self.table - taken if taken else self.table | {card})
        if taken:
            bonus = clearing_bonus(move, self.table, self.ply, self.rules)
            after = replace(
                after,
                piles=_changed(self.piles, self.side, self.piles[self.side] | taken | {card}),
                bonuses=_changed(self.bonuses, self.side, self.bonuses[self.side] + bonus),
                last_capture=self.side,
            )
        if any(hands):
            return after
        return after.with_next_round() if self.stock else after.with_leftovers_taken()

    def with_next_round(self):
        size, players = self.rules.rounds[self.rounds_dealt], self.rules.players
        hands = tuple(frozenset(self.stock[seat * size : (seat + 1) * size]) for seat in range(players))
        return replace(self, hands=hands, stock=self.stock[players * size :], rounds_dealt=self.rounds_dealt + 1)

    def with_leftovers_taken(self):
        side = (self.rules.players - 1) % self.rules.sides
        if self.rules.leftovers == "last_capture" and self.last_capture is not None:
            side = self.last_capture
        return replace(self, table=NOTHING, piles=_changed(self.piles, side, self.piles[side] | self.table))


def _changed(values, place, value):
    return (*values[:place], value, *values[place + 1 :])


def perft(deal, depth):
    if depth == 0:
        return 1
    return sum(perft(deal.play(move), depth - 1) for move in deal.legal_moves())


def final_lead(deal):
    """Side 0's final lead under best play with all hands open, by minimax with no pruning."""
    if deal.is_over:
        return deal.scores[0] - deal.scores[1]
    choose = max if deal.side == 0 else min
    return choose(final_lead(deal.play(move)) for move in deal.legal_moves())


def move_values(deal):
    """The mover's final lead after each legal move."""
    sign = 1 if deal.side == 0 else -1
    return {move: sign * final_lead(deal.play(move)) for move in deal.legal_moves()}


def can_force(deal, goal, known):
    """Whether side 0 can force a final lead of `goal`. It stops at the first move that settles that."""
    if deal.is_over:
        return deal.scores[0] - deal.scores[1] >= goal
    cards = tuple(kind((0, held)) for held in (deal.table, *deal.hands))
    key = cards, deal.ply, goal - deal.scores[0] + deal.scores[1], len(deal.piles[0]), deal.last_capture
    if key not in known:
        moves = sorted(deal.legal_moves(), key=lambda move: -len(move[1]))
        known[key] = (all if deal.side else any)(can_force(deal.play(move), goal, known) for move in moves)
    return known[key]


def greedy_moves(deal):
    """Every move that the greedy policy may choose."""

    def merit(move):
        card, taken = move
        if not taken:
            return (0, -card_points({card}, deal.rules), -RANKS.index(rank(card)))
        bonus = clearing_bonus(move, deal.table, deal.ply, deal.rules)
        return (1, card_points(taken | {card}, deal.rules) + bonus, len(taken))

    merits = {move: merit(move) for move in deal.legal_moves()}
    best = max(merits.values())
    return [move for move in merits if merits[move] == best]


def match_winner(totals, rules):
    leaders = [side for side, total in enumerate(totals) if total == max(totals)]
    return leaders[0] if len(leaders) == 1 and max(totals) >= rules.target else None
