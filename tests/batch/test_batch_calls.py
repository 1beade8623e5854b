"""The batch calls give what the single calls give, and refuse what those refuse."""

import math
import random
import re
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tablic
from batch_support import masks, open_arrays, view_arrays
from support import PRESET_RULES, TESTS, house_rules, laid_out_deal, random_deal, rules_id, run_python, seeds
from tablic import batch

HAND, TABLE = tablic.to_mask("KS 9D 4C 2C 7H 5S"), tablic.to_mask("AH 3C 6D 8S")
OPENING = tablic.Deal.new(seed=0).view()
TWO_SIDES = [rules for rules in PRESET_RULES if rules.sides == 2]


def position_at(arrays, row, rules):
    """The Position that one row of `best_moves` stands for."""
    cells = {name: array[row].tolist() for name, array in arrays.items()}
    known = dict(enumerate(cells.pop("known", ()))) | {"stock": cells.pop("known_stock", 0)}
    hand, table = tablic.from_mask(cells.pop("hands")), tablic.from_mask(cells.pop("tables"))
    if "unseen" in cells:
        cells["unseen"] = tablic.from_mask(cells["unseen"])
    known = {holder: tablic.from_mask(mask) for holder, mask in known.items()}
    return tablic.Position(hand, table, rules, known=known, **{k: v for k, v in cells.items() if v != -1})


def move_at(found, row):
    return tablic.Move.from_masks(found.card[row], found.taken[row])


def assert_row_is(found, row, analysis):
    chance = None if math.isnan(found.win_chance[row]) else found.win_chance[row]
    assert (move_at(found, row), found.value[row], found.error[row], found.exact[row], chance, found.nodes[row]) == (
        analysis.best, analysis.value, analysis.error, analysis.exact, analysis.win_chance, analysis.nodes,
    )  # fmt: skip


def same(first, second):
    return all(np.array_equal(a, b, equal_nan=True) for a, b in zip(first, second, strict=True))


@pytest.mark.parametrize("rules", PRESET_RULES, ids=rules_id)
@pytest.mark.parametrize("search", ["auto", "minimax", "expectimax"])
def test_each_row_is_the_single_search(rules, search):
    arrays = view_arrays([random_deal(rules, ply, ply) for ply in range(0, 48, 3)])
    nodes, seed = np.arange(16) * 100 + 500, [2**64 - 1, *range(15)]
    found = batch.best_moves(**arrays, rules=rules, nodes=nodes, seed=seed, search=search, threads=3)
    for row in range(16):
        position = position_at(arrays, row, rules)
        assert_row_is(found, row, tablic.analyse(position, nodes=nodes[row], seed=seed[row], search=search))


@pytest.mark.parametrize("rules", PRESET_RULES, ids=rules_id)
@pytest.mark.parametrize("search", ["auto", "minimax", "expectimax"])
def test_each_position_is_searched_as_by_the_single_call(rules, search):
    positions = [random_deal(rules, ply, ply).view() for ply in range(0, 48, 3)]
    nodes, seed = np.arange(16) * 500 + 8000, [2**64 - 1, *range(15)]
    found = batch.best_moves(positions, nodes=nodes, seed=seed, search=search, threads=3)
    for row, position in enumerate(positions):
        assert_row_is(found, row, tablic.analyse(position, nodes=nodes[row], seed=seed[row], search=search))


@pytest.mark.parametrize("threads", [1, 4])
def test_positions_may_differ_in_rules_match_score_and_what_they_know(threads):
    house = tablic.Rules.preset("tablanette", clearing_bonus=7)
    positions = [tablic.Position("K 9 4 2C 7 5", "A 3 6 8")]
    for row, rules in enumerate([*PRESET_RULES, house] * 3):
        match_scores = [90 - side for side in range(rules.sides)] if row % 3 else None
        positions.append(random_deal(rules, row, 5 + row).view(match_scores=match_scores))
    found = batch.best_moves(iter(positions), nodes=9000, seed=range(len(positions)), threads=threads)
    for row, position in enumerate(positions):
        assert_row_is(found, row, tablic.analyse(position, nodes=9000, seed=row))


def test_the_history_and_the_opponent_bear_on_each_row():
    deals = [random_deal("tablic", seed, 27) for seed in range(4)]
    positions = [deal.view() for deal in deals]
    values = {tuple(batch.best_moves(**view_arrays(deals), nodes=20000, seed=0).value)}
    for opponent in ("auto", "engine", "greedy", tablic.Opponents().after(random_deal("tablic", 9, 48).view())):
        found = batch.best_moves(positions, nodes=20000, seed=0, opponent=opponent, threads=2)
        values.add(tuple(found.value))
        for row, position in enumerate(positions):
            assert_row_is(found, row, tablic.analyse(position, nodes=20000, seed=0, opponent=opponent))
    assert len(values) == 5


def test_no_positions_give_no_rows():
    assert [len(array) for array in batch.best_moves([], nodes=100)] == [0] * 7


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"hands": OPENING}, "must be a frame, or a list of Positions or mappings, not Position"),
        ({"hands": np.array(HAND)}, "must be a frame, or a list of Positions or mappings, not ndarray"),
        ({"hands": [OPENING, tablic.Deal.new(seed=0)]}, "row 1: .* must be a Position, not Deal"),
        ({"hands": [OPENING, tablic.Deal.new(seed=0).view(1)]}, "row 1: .*it is seat 0's turn"),
        ({"hands": [OPENING, random_deal("tablic", 0, 48).view()]}, "row 1: .*the deal is over"),
        ({"tables": "tablanette"}, "tables cannot be given with Positions"),
        ({"match_scores": (1, 2)}, "match_scores cannot be given with Positions"),
        ({"rules": "tablanette"}, "row 0: rules is tablanette, but this Position has its own: tablic"),
        ({"hands": [OPENING.replace(match_scores=(1, 2)), OPENING], "objective": "match"}, "row 1: objective"),
        ({"nodes": [1, 2, 3]}, "nodes has 3 rows, but the batch has 2"),
        ({"depth": [1, 49]}, "row 1: depth must be"),
        ({"opponent": "wily"}, "opponent must be one of"),
    ],
)
def test_bad_arguments_beside_positions_are_named(arguments, message):
    with pytest.raises(tablic.TablicError, match=message):
        batch.best_moves(**{"hands": [OPENING, OPENING]} | arguments)


def test_neither_threads_nor_earlier_searches_change_a_row():
    arrays = view_arrays([random_deal("tablic", seed, seed % 36) for seed in range(60)])
    expected = batch.best_moves(**arrays, nodes=2000, seed=1, engine=tablic.Engine())
    engine, position = tablic.Engine(), position_at(arrays, 0, "tablic")
    single = tablic.analyse(position, nodes=20000, seed=2).moves
    for threads in (2, 4, 1024):
        assert engine.analyse(position, nodes=20000, seed=2, threads=threads).moves == single
        assert same(batch.best_moves(**arrays, nodes=2000, seed=1, threads=threads, engine=engine), expected)


def perturbed(arrays, rules, rng):
    """Some of the keywords of a true position, with perhaps one value made false."""
    arrays = {name: array for name, array in arrays.items() if name in ("hands", "tables") or rng.random() < 0.6}
    if rng.random() < 0.3:
        arrays["match_scores"] = np.array([[rng.randrange(rules.target + 9) for _ in range(rules.sides)]])
    if rng.random() < 0.3:
        arrays["seat"] = np.array([rng.randrange(-1, rules.players)])
    name = rng.choice(sorted(arrays))
    array = arrays[name] = arrays[name].copy()
    at = rng.randrange(array.size)
    if array.dtype == np.uint64:
        array.flat[at] ^= np.uint64(rng.choice([0, 1 << rng.randrange(52)]))
    elif name == "last_capture":
        array[0] = rng.randrange(-1, rules.sides)
    elif array.ndim == 2:
        moved = rng.randint(0, array.flat[at])
        array.flat[at] += rng.choice([0, 0, 1, 9]) - moved
        array.flat[at - 1] += moved
        array.clip(0, 52 if name == "captured" else None, out=array)
    return arrays


@given(house_rules(), seeds)
def test_a_row_is_accepted_and_completed_just_as_a_position_is(rules, seed):
    rng = random.Random(seed)
    for ply in (rng.randrange(5), rng.randrange(48)):
        truth = view_arrays([random_deal(rules, seed, ply)])
        for _ in range(15):
            arrays = perturbed(truth, rules, rng)
            try:
                expected = tablic.analyse(position_at(arrays, 0, rules), nodes=200, seed=seed)
            except tablic.TablicError as error:
                with pytest.raises(type(error)) as raised:
                    batch.best_moves(**arrays, rules=rules, nodes=200, seed=seed)
                assert str(raised.value) == f"row 0: {error}"
            else:
                assert_row_is(batch.best_moves(**arrays, rules=rules, nodes=200, seed=seed), 0, expected)


def test_one_value_serves_every_row():
    position = tablic.Position(tablic.from_mask(HAND), tablic.from_mask(TABLE), match_scores=(90, 95))
    found = batch.best_moves(HAND, TABLE, match_scores=(90, 95), depth=[1, 2, 3], seed=4, evaluator="plain")
    for row in range(3):
        assert_row_is(found, row, tablic.analyse(position, depth=row + 1, seed=4, evaluator="plain"))


def test_without_a_seed_each_row_draws_its_own():
    assert len(set(batch.best_moves([HAND] * 4, TABLE, nodes=5000).value)) > 1


def test_each_row_has_its_own_time():
    found = batch.best_moves(HAND, TABLE, time=[0, 3600, 0], nodes=50000, seed=0)
    assert found.nodes[0] < found.nodes[1] == batch.best_moves(HAND, TABLE, nodes=50000, seed=0).nodes[0]
    assert all(move_at(found, row).card.mask & HAND for row in range(3))


def test_a_crowded_table_is_searched():
    deal = laid_out_deal("tablic", 1, 40)
    deal.play(move_at(batch.best_moves(**view_arrays([deal]), nodes=2000, seed=0), 0))
    assert deal.ply == 37


@pytest.mark.parametrize("rules", TWO_SIDES, ids=rules_id)
def test_each_row_is_the_single_solve(rules):
    deals = [random_deal(rules, seed, 36 + seed % 12) for seed in range(36)]
    found = batch.solve(**open_arrays(deals), rules=rules, threads=3)
    assert found.solved.all()
    assert same(found, batch.solve(**open_arrays(deals), rules=rules))
    for row, deal in enumerate(deals):
        expected = tablic.solve(deal)
        assert (move_at(found, row), found.value[row]) == (expected.best, expected.value)


def test_a_solve_without_the_past_assumes_what_from_hands_does():
    deals = [random_deal("tablic-classic", seed, 38) for seed in range(20)]
    arrays = open_arrays(deals)
    found = batch.solve(arrays["hands"], arrays["tables"], "tablic-classic")
    opened = [tablic.Deal.from_hands(deal.hands, deal.table, "tablic-classic") for deal in deals]
    assert found.value.tolist() == [tablic.solve(deal).value for deal in opened]


def test_a_row_whose_limit_runs_out_is_marked_and_the_others_are_solved():
    deal = random_deal("tablic", 1, 36)
    found = batch.solve(**open_arrays([deal] * 3), nodes=[10**9, 1, 10**9])
    assert found.solved.tolist() == [True, False, True]
    assert found.card[1] == -1 and math.isnan(found.value[1])
    assert found.value[2] == tablic.solve(deal).value


@pytest.mark.parametrize(
    ("hands", "message"),
    [
        (["KS", "KS"], "KS is given twice"),
        (["KS 2D", "QS"], "no last round has hands of 2, 1 cards"),
        (["", ""], "no last round has hands of 0, 0 cards"),
        (["KS", "AH"], "AH"),
        (["2C 3D 4C 5C 6C 7C 8C", "2S 3S 4S 5S 6S 7S 9S"], "no last round has hands of 7, 7 cards"),
    ],
)
def test_solve_refuses_what_is_no_last_round(hands, message):
    with pytest.raises(tablic.TablicError, match=f"row 1: .*{message}"):
        batch.solve([masks(["KS", "QS"]), masks(hands)], TABLE)


def test_solve_refuses_three_sides():
    with pytest.raises(tablic.PositionError, match="two sides"):
        batch.solve([1, 2, 4], TABLE, tablic.Rules.preset(players=3))


def lists_of(found):
    moves = [move_at(found, at) for at in range(found.offsets[-1])]
    assert len(moves) == len(found.card) == len(found.taken)
    return [moves[start:end] for start, end in zip(found.offsets[:-1], found.offsets[1:], strict=True)]


@given(house_rules(), seeds, st.booleans())
def test_each_list_is_the_single_list(rules, seed, distinct):
    deals = [random_deal(rules, seed, ply) for ply in (0, 7, 20)]
    hands, tables = [deal.hands[deal.turn] for deal in deals], masks(deal.table for deal in deals)
    found = batch.legal_moves(masks(hands), tables, rules, distinct=distinct)
    assert lists_of(found) == [deal.legal_moves(distinct) for deal in deals]
    found = batch.captures([hand[-1].index for hand in hands], tables, rules, distinct=distinct)
    assert lists_of(found) == [
        tablic.captures(deal.hands[deal.turn][-1], deal.table, rules, distinct) for deal in deals
    ]


@pytest.mark.parametrize("threads", [1, 4])
@pytest.mark.parametrize("rows", [512, 1700, 17_000])
def test_many_lists_are_joined_in_order(rows, threads):
    """The tables grow, so the result outgrows what the first rows suggest."""
    rng = random.Random(rows)
    draws = [rng.sample(tablic.from_mask(2**52 - 1), rng.randint(1, 2 + 8 * row // rows)) for row in range(rows)]
    found = batch.captures([draw[0].index for draw in draws], masks(draw[1:] for draw in draws), threads=threads)
    assert lists_of(found) == [tablic.captures(draw[0], draw[1:]) for draw in draws]


def test_no_list_is_cut_off():
    with pytest.raises(tablic.TooManyMovesError, match="row 2: there are over a million"):
        batch.captures(51, [0, TABLE, 2**30 - 1, 2**30 - 1], threads=2)


def test_no_rows_give_empty_arrays():
    assert batch.best_moves([], []).card.shape == batch.solve([], []).value.shape == (0,)
    assert [array.tolist() for array in batch.legal_moves([], [])] == [[0], [], []]


@pytest.mark.parametrize(
    "convert",
    [list, lambda a: a.astype(">u8"), lambda a: a.astype(np.int64), lambda a: np.repeat(a, 2)[::2], memoryview],
)
def test_any_layout_of_integers_is_read(convert):
    tables = masks(["AH 8S", "3C 6D", "QS"])
    assert same(batch.captures(35, convert(tables)), batch.captures(35, tables))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"hands": [HAND, HAND | 1 << 52]}, "row 1: hands must be a mask of cards"),
        ({"tables": [-1, TABLE]}, "row 0: tables must be a mask of cards"),
        ({"unseen": [0, 2**64 - 1]}, "row 1: unseen must be a mask of cards"),
        ({"tables": [TABLE, 2**64]}, "tables must be an array of integers"),
        ({"tables": np.array([TABLE] * 2, float)}, "tables must be an array of integers .*, not float64"),
        ({"tables": [True, False]}, "tables must be an array of integers .*, not bool"),
        ({"tables": "AH 3C"}, "tables must be an array of integers .*, not str"),
        ({"tables": None}, "row 0: without tables, each row must be a Position, not int"),
        ({"tables": [TABLE] * 3}, "tables has 3 rows, but hands has 2"),
        ({"tables": [TABLE]}, "tables has 1 rows?, but hands has 2"),
        ({"tables": [[TABLE], [TABLE]]}, r"tables must have the shape \(rows,\)"),
        ({"points": [[0, 0], [0]]}, "points must be (a rectangular|an) array"),
        ({"points": 0}, r"points must have the shape \(rows, 2\)"),
        ({"points": [[0, 0], [0, 70000]]}, "row 1: points must be a whole number"),
        ({"captured": [[0, 256], [0, 0]]}, "row 0: captured must be a whole number from 0 to 52"),
        ({"known": [[0, 0, 0]] * 2}, r"known must have the shape \(rows, 2\)"),
        ({"last_capture": [-1, 2]}, "row 1: last_capture must be a whole number from -1 to 1"),
        ({"seat": -2}, "^seat must be a whole number from -1 to 1"),
        ({"time": [0.1, math.nan]}, "row 1: time must be from 0"),
        ({"nodes": [5, 0]}, "row 1: nodes must be a whole number from 1"),
        ({"depth": 49}, "depth must be a whole number from 1 to 48"),
        ({"seed": [0, -1]}, "row 1: seed must be"),
        ({"threads": 0}, "threads must be"),
        ({"engine": "strong"}, "engine must be an Engine"),
        ({"objective": "match"}, "needs the position's match_scores"),
        ({"tables": [TABLE, TABLE | HAND]}, "row 1: 2C is given twice"),
        ({"hands": [HAND, 0]}, "row 1: hand: it is empty"),
        ({"captured": [[0, 0], [1, 0]]}, "row 1: "),
        ({"hands": 0, "captured": [24, 24]}, "row 0: .*the deal is over"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(tablic.TablicError, match=message):
        batch.best_moves(**{"hands": [HAND, HAND], "tables": TABLE, "nodes": 100} | arguments)


def test_bad_lists_are_named():
    with pytest.raises(tablic.PositionError, match="row 1: cards and tables both have AH"):
        batch.captures([51, 2], TABLE)
    with pytest.raises(tablic.ArgumentError, match="row 0: cards must be a whole number from 0 to 51"):
        batch.captures([52], TABLE)
    with pytest.raises(tablic.PositionError, match="row 0: a hand holds at most six cards, not 7"):
        batch.legal_moves([HAND | 1], TABLE)


def test_the_first_bad_row_is_named_on_any_number_of_threads():
    hands = np.full(20000, HAND)
    hands[[7001, 7300, 19000]] = TABLE
    for threads in (1, 4):
        with pytest.raises(tablic.PositionError, match="row 7001: "):
            batch.best_moves(hands, TABLE, depth=1, threads=threads)


def test_a_bad_value_far_down_is_named():
    tables = np.full(100_000, TABLE)
    tables[70_001] = -1
    with pytest.raises(tablic.ArgumentError, match="row 70001: tables"):
        batch.captures(51, tables)


def test_an_array_that_another_thread_changes_is_read_once():
    tables, stop = np.full(2000, TABLE, np.uint64), threading.Event()
    expected = batch.best_moves(HAND, TABLE, depth=1, seed=0).value[0]

    def scribble():
        while not stop.is_set():
            tables[:] = 2**64 - 1
            tables[:] = TABLE

    scribbler = threading.Thread(target=scribble)
    scribbler.start()
    try:
        for _ in range(5):
            try:
                assert (batch.best_moves(HAND, tables, depth=1, seed=0).value == expected).all()
            except tablic.ArgumentError as error:
                assert "tables must be a mask" in str(error)
    finally:
        stop.set()
        scribbler.join()


INTERRUPTED = """
import signal, threading, tablic
from batch_support import open_arrays
from support import random_deal
from tablic import batch

hand, table = tablic.to_mask("KS 9D 4C 2C 7H 5S"), tablic.to_mask("AH 3C 6D 8S")
last_round = open_arrays([random_deal(tablic.Rules.preset(players=4), 1, 24)])
last_round = {name: array[0] for name, array in last_round.items()}
calls = [
    lambda: batch.best_moves(hand, table, time=[3600] * 5, threads=2),
    lambda: batch.best_moves(hand, table, nodes=[5000] * 10**6),
    lambda: batch.solve(**last_round, rules=tablic.Rules.preset(players=4), nodes=[10**9] * 10**6, threads=2),
]
expected = batch.best_moves(hand, table, nodes=[900] * 3, seed=0, threads=2).value.tolist()
for call in calls:
    try:
        threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
        call()
    except KeyboardInterrupt:
        print("interrupted")
    assert batch.best_moves(hand, table, nodes=[900] * 3, seed=0, threads=2).value.tolist() == expected
"""


def test_ctrl_c_ends_a_batch_of_long_or_of_short_rows():
    assert run_python(INTERRUPTED) == "interrupted\n" * 3


def test_the_programs_in_the_manual_run(capsys):
    text = (TESTS.parent / "docs" / "batch.md").read_text(encoding="utf-8")
    for program in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(program, {})
    assert len(capsys.readouterr().out.splitlines()) == 8


def test_rules_that_are_given_must_be_those_of_the_positions():
    positions = [
        tablic.Position("KS 9D", "AH", "tablanette"),
        tablic.Position("KS 9D", "AH", tablic.Rules.preset(card_points=False)),
    ]
    assert batch.best_moves(positions, nodes=10).plain.tolist() == [False, True]
    with pytest.raises(tablic.TablicError, match="rules"):
        batch.best_moves(positions, rules="tablic", nodes=10)
