"""What several test files share: rule combinations, deals to test on, and the bridge to the oracle."""

import dataclasses
import json
import os
import random
import subprocess
import sys
from functools import cache
from pathlib import Path

from hypothesis import strategies as st

import oracle
import tablic

HELPERS = Path(__file__).parent
TESTS = HELPERS.parent
PRESET_RULES = [
    tablic.Rules.preset(name, players=players)
    for name, counts in {
        "tablic": (2, 4),
        "tablic-classic": (2, 3, 4),
        "tablanette": (2,),
        "tablanette-classic": (2,),
    }.items()
    for players in counts
]

seeds = st.integers(0, 2**64 - 1)


def rules_id(rules):
    return f"{rules.name}-{rules.players}"


@st.composite
def house_rules(draw, players=(2, 3, 4)):
    """Any combination of rules that makes sense."""
    jack_value = draw(st.sampled_from([12, 0, 0, 10, 11, 13, 14]))
    bury_jacks, reshuffle = draw(st.booleans()), draw(st.booleans())
    clearing_bonus = draw(st.sampled_from([1, "sum", "sum", 0, 5, 50]))
    most_cards = draw(st.sampled_from([3, 0, 1, 50]))
    return tablic.Rules.preset(
        "tablic",
        players=draw(st.sampled_from(players)),
        jack_value=jack_value,
        queen_value=draw(st.integers(10, 14)),
        king_value=draw(st.integers(10, 14)),
        mixed_aces=draw(st.booleans()),
        jack_takes_table=jack_value == 0 or draw(st.booleans()),
        clearing_bonus=clearing_bonus,
        last_card_bonus=draw(st.booleans()),
        leftovers=draw(st.sampled_from(["dealer", "last_capture"])),
        bury_jacks=bury_jacks,
        reshuffle=reshuffle,
        instant_bonus=draw(st.booleans()),
        card_points=not (clearing_bonus or most_cards) or draw(st.sampled_from([True, True, False])),
        two_of_clubs=draw(st.sampled_from([1, 2, 0])),
        most_cards=most_cards,
        tied_most_cards=draw(st.booleans()),
        multiple_groups=draw(st.sampled_from([True, True, False])),
        must_capture=draw(st.sampled_from([False, False, True])),
        show_bottom=not bury_jacks and not reshuffle and draw(st.booleans()),
    )


@cache
def read_cases(name):
    return [json.loads(line) for line in (TESTS / "cases" / f"{name}.jsonl").read_text().splitlines()]


def plain_rules(rules):
    return oracle.Rules(**{field.name: getattr(rules, field.name) for field in dataclasses.fields(oracle.Rules)})


def plain_cards(cards):
    return frozenset(card.index for card in cards)


def plain_move(move):
    return move.card.index, plain_cards(move.taken)


def plain_deal(deal):
    """The oracle's deal after the same moves from the same deck."""
    plain = oracle.Deal.from_deck([card.index for card in deal.deck], plain_rules(deal.rules))
    for move in deal.history:
        plain = plain.play(plain_move(move))
    return plain


def names(indexes):
    return [oracle.NAMES[index] for index in indexes]


def texts(items):
    return [str(item) for item in items]


def stacked_deck(*tops):
    """A deck that starts with the cards in `tops` and goes on with the others in order."""
    top = " ".join(tops).split()
    return top + [name for name in oracle.NAMES if name not in top]


def played(deal, moves):
    for move in moves.split():
        deal.play(move)
    return deal


def lively_move(deal, rng):
    """A random move that prefers captures, which keeps the table small enough for the oracle."""
    moves = sorted(deal.legal_moves(), key=str)
    captures = [move for move in moves if move.is_capture]
    return rng.choice(captures if captures and rng.random() < 0.8 else moves)


def random_deal(rules, seed, plies):
    deal, rng = tablic.Deal.new(rules, seed=seed), random.Random(seed)
    for _ in range(plies):
        deal.play(lively_move(deal, rng))
    return deal


def laid_out_deal(rules, seed, table_size):
    """A deal in which nobody captured until the table held `table_size` cards."""
    deal, rng = tablic.Deal.new(rules, seed=seed), random.Random(seed)
    while len(deal.table) < table_size:
        deal.play(tablic.Move(rng.choice(deal.hands[deal.turn])))
    return deal


def snapshot(deal):
    """All that can be read from a deal."""
    fields = "rules turn ply hands table stock deck buried history is_over scores bonuses captured piles last_capture"
    return {field: getattr(deal, field) for field in fields.split()} | {"view": deal.view()}


def run_python(code, *arguments, **environment):
    """What a fresh interpreter prints. It can import the helpers; the timeout only catches a hang."""
    path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(HELPERS)]))
    done = subprocess.run(
        [sys.executable, "-c", code, *arguments],
        env=os.environ | {"PYTHONPATH": path} | environment,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout
