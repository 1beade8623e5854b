"""No value passed through the Python API reaches unchecked code."""

import contextlib
import copy
import pickle
import random
from pathlib import Path

import numpy as np
import pytest

import oracle
import tablic
import tablic_core
from support import random_deal, snapshot

NONSENSE = [object(), 1j, float("nan"), -1, -(2**70), 2**64, 10**5000, "\0", "\ud800", b"\xff", [object()], np.eye(2)]
# Wrong for most parameters, right for some.
DOUBTFUL = [None, True, 0, 0.5, 52, 2**52, 2**63, float("inf"), "", "AS", [], [[]], [-1, -1], {}, {0: 0}, np.int64(1)]

MIDDLE, ENDING = random_deal("tablic", 0, 14), random_deal("tablic", 0, 42)
MOVE = MIDDLE.legal_moves()[-1]
ENGINE = tablic.Engine(hash_mb=1)
SEARCH = {"position": MIDDLE.view(), "time": 5, "nodes": 50, "depth": 2, "threads": 1, "seed": 0}
SEARCH |= {"search": "auto", "objective": "auto", "evaluator": "auto"}
CAPTURES = {"card": "9S", "table": "AH 8S", "rules": "tablic"}
BATCH = {"n": 2, "policy": "greedy", "seed": 0, "threads": 1}
PAST = {"piles": ENDING.piles, "points": ENDING.scores, "last_capture": ENDING.last_capture}

# Each call with arguments that work.
CALLS = {
    "Card": (tablic.Card, {"card": "AS"}),
    "Card.from_index": (tablic.Card.from_index, {"index": 3}),
    "Move": (tablic.Move, {"card": "9S", "taken": "9C"}),
    "Move.parse": (tablic.Move.parse, {"text": "9S:9C"}),
    "Move.from_masks": (tablic.Move.from_masks, {"card_index": 3, "taken_mask": 1}),
    "Move.is_equivalent": (MOVE.is_equivalent, {"other": MOVE}),
    "to_mask": (tablic.to_mask, {"cards": "AS"}),
    "from_mask": (tablic.from_mask, {"mask": 5}),
    "captures": (tablic.captures, CAPTURES),
    "iter_captures": (tablic.iter_captures, CAPTURES),
    "Rules.preset": (tablic.Rules.preset, {"name": "tablic", "players": 2, "jack_value": 11, "clearing_bonus": 2}),
    "Position": (tablic.Position, {"hand": ENDING.hands[0], "table": ENDING.table, "seat": 0, **PAST}),
    "Position.sample": (MIDDLE.view().sample, {"seed": 0}),
    "Deal.new": (tablic.Deal.new, {"rules": "tablic", "seed": 0}),
    "Deal.from_deck": (tablic.Deal.from_deck, {"cards": oracle.NAMES, "rules": "tablanette", "buried": ""}),
    "Deal.from_hands": (tablic.Deal.from_hands, {"hands": ENDING.hands, "table": ENDING.table, **PAST}),
    "Deal.play": (lambda move: MIDDLE.copy().play(move), {"move": MOVE}),
    "Deal.view": (MIDDLE.view, {"seat": 1, "match_scores": (1, 2)}),
    "perft": (tablic.perft, {"deal": ENDING, "depth": 2}),
    "Match.new": (tablic.Match.new, {"rules": "tablic", "seed": 0, "scores": (1, 2), "dealer": 0}),
    "Match.from_decks": (tablic.Match.from_decks, {"decks": [oracle.NAMES], "buried": [""]}),
    "Match.view": (tablic.Match.new(seed=0).view, {"player": 1}),
    "Engine": (tablic.Engine, {"hash_mb": 1, "seed": 0, "weights": None}),
    "analyse": (tablic.analyse, SEARCH),
    "best_move": (tablic.best_move, SEARCH),
    "solve": (tablic.solve, {"deal": ENDING, "time": 5, "nodes": 10**6}),
    "playouts": (tablic.playouts, {"rules": "tablic", **BATCH}),
    "rollouts": (tablic.rollouts, {"start": MIDDLE, **BATCH}),
    "Engine.policy_move": (ENGINE.policy_move, {"position": MIDDLE.view(), "policy": "random", "seed": 0}),
    "Analysis.score": (tablic.analyse(MIDDLE.view(), nodes=50).score, {"move": MOVE}),
    "Weights.from_bytes": (tablic.Weights.from_bytes, {"data": None}),
}
WEIGHTS_FILE = min(
    (Path(tablic_core.__file__).parent / "weights/networks").glob("*.weights"), key=lambda p: p.stat().st_size
)
CALLS["Weights.from_bytes"][1]["data"] = WEIGHTS_FILE.read_bytes()
PARAMETERS = [(name, parameter) for name, (_, arguments) in CALLS.items() for parameter in arguments]
PICKLED = {
    "Card": tablic.Card("AS"),
    "Move": MOVE,
    "Rules": tablic.Rules.preset("tablanette", target=151),
    "Position": MIDDLE.view(match_scores=(3, 4)),
    "Deal": MIDDLE,
    "Deal from hands": tablic.Deal.from_hands(ENDING.hands, ENDING.table, **PAST),
    "sampled Deal": MIDDLE.view().sample(seed=0),
    "Match": tablic.Match.from_decks([oracle.NAMES], seed=0),
    "Weights": tablic.Weights.load(WEIGHTS_FILE),
}


def outcome(function, *arguments, **keywords):
    """The result, or the exception, of a call."""
    try:
        return function(*arguments, **keywords)
    except Exception as error:
        return error


def exercise(value):
    """Put a value that was accepted to work. It may be refused later, but only in the proper way."""
    repr(value)
    with contextlib.suppress(tablic.TablicError):
        if isinstance(value, tablic.Position):
            tablic.best_move(value, nodes=50)
            value = value.sample(seed=0)
        if isinstance(value, (tablic.Deal, tablic.Match)):
            for _ in range(48):
                if not value.is_over:
                    value.play(next(value.iter_legal_moves()))
            while True:
                value.undo()
        if isinstance(value, tablic.Rules):
            tablic.playouts(2, rules=value)
        if isinstance(value, tablic.Weights):
            tablic.Engine(hash_mb=1, weights=value).best_move(tablic.Deal.new(value.rules).view(), nodes=50)


def damaged(value, rng):
    """Copies of `value` with one part of it wrong."""
    yield from NONSENSE + DOUBTFUL
    if type(value) is int:
        yield from (value + 1, value - 1, value ^ 1 << rng.randrange(52), value | 1 << 52, value | 1 << 63)
    if isinstance(value, (bytes, str, tuple, list)) and value:
        yield from (value[:-1], value[1:], value + value[-1:], value[::-1])
    if isinstance(value, bytes) and value:
        for place in rng.sample(range(len(value)), min(len(value), 60)):
            yield value[:place] + bytes([value[place] ^ rng.randrange(1, 256)]) + value[place + 1 :]
    if isinstance(value, dict):
        yield from ({**value, key: wrong} for key in value for wrong in damaged(value[key], rng))
    if isinstance(value, (tuple, list)):
        rebuild = getattr(value, "_make", type(value))
        for place in range(len(value)) if len(value) < 20 else rng.sample(range(len(value)), 3):
            yield from (rebuild([*value[:place], wrong, *value[place + 1 :]]) for wrong in damaged(value[place], rng))


@pytest.mark.parametrize(("name", "parameter"), PARAMETERS)
def test_nonsense_is_refused_and_nothing_changes(name, parameter):
    function, arguments = CALLS[name]
    before = snapshot(MIDDLE), snapshot(ENDING)
    for place, value in enumerate(NONSENSE):
        result = outcome(function, **arguments | {parameter: value})
        assert isinstance(result, tablic.TablicError), f"NONSENSE[{place}] gave {result!r}"
        assert len(str(result)) < 400
    assert (snapshot(MIDDLE), snapshot(ENDING)) == before
    function(**arguments)


@pytest.mark.parametrize(("name", "parameter"), PARAMETERS)
def test_a_doubtful_value_works_or_is_refused_properly(name, parameter):
    function, arguments = CALLS[name]
    for value in DOUBTFUL:
        result = outcome(function, **arguments | {parameter: value})
        assert isinstance(result, tablic.TablicError) or not isinstance(result, Exception), f"{value!r}: {result!r}"
        exercise(result)


@pytest.mark.parametrize(
    ("name", "parameter", "value"),
    [
        ("from_mask", "mask", 1 << 52),
        ("from_mask", "mask", 1 << 63),
        ("Card.from_index", "index", 52),
        ("Move.from_masks", "card_index", 52),
        ("Move.from_masks", "taken_mask", 1 << 52),
        ("Move.from_masks", "taken_mask", 1 << 3),
        ("captures", "table", "AH 9S"),
        ("Deal.view", "seat", 2),
        ("Deal.view", "match_scores", (1, 2, 3)),
        ("perft", "depth", 49),
        ("Engine", "hash_mb", 0),
        ("Engine", "hash_mb", 4097),
        ("analyse", "threads", 0),
        ("analyse", "threads", 1025),
        ("analyse", "depth", 0),
        ("analyse", "depth", 49),
        ("analyse", "nodes", 1.5),
        ("analyse", "time", "1"),
        ("analyse", "time", -0.001),
        ("analyse", "objective", "match"),
        ("analyse", "position", MIDDLE),
        ("solve", "deal", ENDING.view()),
        ("playouts", "threads", 1025),
        ("playouts", "n", 2**40),
        ("Analysis.score", "move", MIDDLE.history[0]),
    ],
    ids=lambda value: value if isinstance(value, (str, int)) else type(value).__name__,
)
def test_a_value_just_out_of_range_is_refused(name, parameter, value):
    function, arguments = CALLS[name]
    with pytest.raises(tablic.TablicError):
        function(**arguments | {parameter: value})


@pytest.mark.parametrize(
    "view", [MIDDLE.view(1 - MIDDLE.turn), random_deal("tablic", 0, 48).view(0)], ids=["wait", "end"]
)
def test_a_seat_that_is_not_to_move_has_no_best_move(view):
    for call in (tablic.analyse, tablic.best_move, ENGINE.policy_move):
        with pytest.raises(tablic.TablicError):
            call(view)


@pytest.mark.parametrize("name", ["Card", "Move", "Rules", "Position", "Deal", "Analysis", "Weights"])
def test_an_object_that_was_never_set_up_does_not_crash(name):
    kind = getattr(tablic, name)
    hollow = outcome(kind.__new__, kind)
    if not isinstance(hollow, Exception):
        for attribute in dir(hollow):
            outcome(outcome(getattr, hollow, attribute))
        for function, arguments in CALLS.values():
            for parameter in arguments:
                outcome(exercise, outcome(function, **arguments | {parameter: hollow}))
    assert tablic.best_move(ENDING.view()) in ENDING.legal_moves()


@pytest.mark.parametrize("name", ["Rules", "Position"])
def test_a_value_cannot_be_set_up_a_second_time(name):
    value = copy.deepcopy(PICKLED[name])
    outcome(value.__init__, **({"players": 3} if name == "Rules" else {"hand": "AS", "table": ""}))
    assert value == pickle.loads(pickle.dumps(PICKLED[name]))


@pytest.mark.parametrize("name", PICKLED)
def test_a_cut_off_pickle_is_an_error(name):
    data = pickle.dumps(PICKLED[name])
    for length in range(0, len(data), 1 + len(data) // 200):
        with pytest.raises((pickle.UnpicklingError, EOFError, tablic.FormatError)):
            pickle.loads(data[:length])


@pytest.mark.parametrize("name", PICKLED)
def test_a_pickle_with_wrong_contents_is_refused_or_harmless(name):
    rebuild, arguments = PICKLED[name].__reduce_ex__(pickle.DEFAULT_PROTOCOL)[:2]
    refused, rng = 0, random.Random(0)
    for place, argument in enumerate(arguments):
        for wrong in damaged(argument, rng):
            result = outcome(rebuild, *arguments[:place], wrong, *arguments[place + 1 :])
            refused += isinstance(result, Exception)
            exercise(result)
    assert refused >= len(NONSENSE)


def test_damaged_weights_are_refused(tmp_path):
    data, rng = WEIGHTS_FILE.read_bytes(), random.Random(0)
    places = [*range(200), *rng.sample(range(len(data)), 50), len(data) - 1]
    cut = [data[:place] for place in places]
    flipped = [data[:place] + bytes([data[place] ^ 0x40]) + data[place + 1 :] for place in places]
    for wrong in [*cut, *flipped, data + b"\0"]:
        with pytest.raises(tablic.FormatError):
            tablic.Weights.from_bytes(wrong)
    (tmp_path / "cut.weights").write_bytes(data[: len(data) // 2])
    with pytest.raises(tablic.FormatError):
        tablic.Weights.load(tmp_path / "cut.weights")
