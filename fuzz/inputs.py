"""Where each fuzz target starts from, followed by the inputs that once made it fail."""

from pathlib import Path

_FORMATS = Path(__file__).resolve().parent.parent / "tests" / "formats"

_CARDS = [
    "KS 9D 4C 2C 7H 5S",
    "[10d, Td; qs,]",
    "10♦ ♢9 2♣️ 🃊",
    "10karo tref 2 herc10 K pik",
    "kec pik, as tref, žandar herc, 10 каро",
    "ten of diamonds queen of spades",
    "K 9 4 2♣ 7 5 2 2 2",
    "K pik 9",
    "10K 12 К♠",
]
_MOVES = ["KS", "KS:6D+8H", "K 6 8", "10 karo: 2 tref + 8", "10H 2 2 6", "A a", "🃊 10"]
_POSITIONS = [
    "hand=KS 9D 4C 2C 7H 5S table=AH 3C 6D 8S",
    "hand=K 9 table=2 2 2 10 seat=1 points=5 3 last_capture=0 match_scores=95 90 known=0: Q; stock: J",
    "hand=KS 4C table=AH unseen=9D 2C captured=24 23 points=11 10",
    "hand=4 5 7 J Q table=6 piles=K 6 8 | 3 3 played=K 6 8 3 3 players=3 turn=0 seat=1",
    "hand=4C 2C 7H 5S QD history=AH 3C 6D 8S | KS:6D+8S 9D rules=tablanette-classic",
    "hand=4 2 7 5 10 history=A 3 6 8 | K 6 8, 2, 10, 4 A 3 players=4 must_capture=no clearing_bonus=sum",
    '{"hand": ["KS", "9"], "table": "", "captured": [20, 20], "points": [9, 9], "known": {"stock": "JD"}}',
    '{"format": 1, "hand": "4 2 7 5 Q", "history": ["A 3 6 8", ["K 6 8", "9D"]], "piles": ["K 6 8", []]}',
]
_REQUESTS = [
    '{"command": "hello", "protocol": 1}',
    '{"id": 1, "hand": "KS 9D", "table": ["AH", "8S"], "rules": "tablanette", "nodes": 100, "seed": 3}',
    '{"command": "analyse", "hand": "K 2", "table": "6 8 2", "search": "minimax", "depth": 2, "threads": 2}',
    '{"command": "moves", "position": "hand=K 9 table=6 8 A", "distinct": true, "limit": 3}',
    '{"id": "a", "position": {"hand": "KS", "table": ""}, "match_scores": [97, 99], "objective": "match"}',
    '{"hand": "KS 4C", "table": "AH", "unseen": "9D 2C", "captured": [24, 23], "points": [11, 10], "time": 0.001}',
    *(text for text in _POSITIONS if text.startswith("{")),
]

_ONCE_FAILED = {
    "position": ["hand=KS table" + "\x03" * 50 + "=AH"],  # escapes made the message four times too long
}

INPUTS = {
    "cards": [text.encode() for text in _CARDS],
    "move": [text.encode() for text in _MOVES],
    "position": [text.encode() for text in _POSITIONS] + [path.read_bytes() for path in _FORMATS.glob("position-*")],
    "record": [path.read_bytes() for path in _FORMATS.glob("record-*")],
    "protocol": [text.encode() for text in _REQUESTS],
}
for _target, _texts in _ONCE_FAILED.items():
    INPUTS[_target] += [text.encode(errors="surrogateescape") for text in _texts]

_WORDS = """
    A 2 10 T J Q K AS 2C 10D JH KS ♣ ♦ ♥ ♠ ♢ 🃊 🂬 tref karo herc pik каро пик kec as žandar dama kralj ten of diamonds
    format hand table rules seat turn played unseen piles captured points last_capture known stock history match_scores
    guessed players jack_value queen_value king_value mixed_aces jack_takes_table clearing_bonus last_card_bonus
    leftovers bury_jacks reshuffle target instant_bonus card_points most_cards multiple_groups must_capture show_bottom
    two_of_clubs tied_most_cards
    tablic-classic tablanette sum dealer yes no true false null NaN 1e999 -1 \\ud800 command analyse moves position
    distinct limit id time nodes depth threads seed search expectimax rollouts objective evaluator plain
"""
WORDS = [*_WORDS.split(), "\ufe0f", "\ufeff", "\xa0", "\x1b[31m", "\r\n"]
"""Pieces that the fuzzer splices in."""
