"""`best_moves` on frames and lists of mappings: each row gets what `tablic best` gives it."""

import csv
import io
import pickle
import threading

import numpy as np
import pytest

import tablic
from cli_support import tablic_command
from support import random_deal
from tablic import batch

SHEET = """\
id,Hand,TABLE,Match scores,seat,players,must_capture,nodes,unseen,captured,points,beliefs,note
1,KS 9D 4C 2C 7H 5S,AH 3C 6D 8S,,,,,,,,,,only the cards
2,KS 4C,,97 99,1,,,300,,,,,a cleared table
3,KS KS,AH,,,,,,,,,,a card twice
4,K 9 4,7,,2,4,true,,,,,,bare ranks
5,,AH,,,,,,,,,,no hand
6,9S,AH 8S,,,,false,,10D,24 24,10 9,,exact
7,KS 9D 4C,AH 3C,,0,,,,,,,1: K=1,
8,KS 9D 4C,AH 3C,,,,,0,,,,,no nodes
"""
ROW = {"hand": "KS 9D 4C", "table": "AH 3C 6D"}


def from_pandas(**keywords):
    import pandas

    return pandas.read_csv(io.StringIO(SHEET), **keywords).set_index("id")


def from_polars():
    import polars

    return polars.read_csv(SHEET.encode())


TABLES = {
    "reader": lambda: csv.DictReader(io.StringIO(SHEET)),
    "pandas": from_pandas,
    "pandas with NA": lambda: from_pandas(dtype_backend="numpy_nullable"),
    "pandas records": lambda: from_pandas().to_dict("records"),
    "polars": from_polars,
    "polars records": lambda: from_polars().to_dicts(),
}


@pytest.mark.parametrize(
    "kind", [name if name == "reader" else pytest.param(name, marks=pytest.mark.extras) for name in TABLES]
)
def test_a_table_is_answered_as_its_file_is(kind):
    told = []
    found = batch.best_moves(TABLES[kind](), nodes=500, seed=3, threads=2, progress=lambda *done: told.append(done))
    printed = tablic_command("best", "--json", "--nodes=500", "--seed=3", stdin=SHEET.encode())
    good = [row for row, error in enumerate(found["error"]) if error is None]
    assert good == [answer["input_line"] - 2 for answer in printed.objects] == [0, 1, 3, 5, 6]
    for row, answer in zip(good, printed.objects, strict=True):
        assert (found["best"][row], found["plain"][row]) == (answer["best"], answer["evaluator"] == "plain")
        assert found["value"][row] == pytest.approx(answer["value"], abs=1e-3)
    for row, line in zip((2, 4, 7), printed.err.splitlines(), strict=True):
        assert line.endswith(found["error"][row])
        assert [name for name, column in found.items() if column[row] is not None] == ["error"]
    assert [found["exact"][row] for row in good] == [False, False, False, True, False]
    assert [row for row in good if found["win_chance"][row] is not None] == [1]
    assert [row for row in good if found["guessed"][row]] == [3]
    assert told == [(done, 8) for done in range(1, 9)]


@pytest.mark.extras
def test_the_columns_go_back_into_a_frame():
    import polars

    frame = from_pandas()
    assert frame.assign(**batch.best_moves(frame, depth=1)).loc[6, "best"] == "9S:AH+8S"
    assert polars.DataFrame(batch.best_moves(from_polars(), depth=1))["value"].null_count() == 3
    assert batch.best_moves(frame[:0])["best"] == []
    lists = polars.DataFrame({"hand": [["9S"]], "table": [["AH", "8S"]], "match_scores": [[5, 7]]})
    assert batch.best_moves(lists, depth=1)["best"] == ["9S:AH+8S"]


def test_cells_may_hold_objects_and_keywords_are_defaults():
    rules = tablic.Rules.preset("tablanette", players=4)
    view = random_deal(tablic.Rules.preset(), 1, 9).view()
    rows = [
        {"position": view, "table": None},
        {"hand": np.array(["KS", "7D"]), "table": np.float64(7), "seed": np.uint64(2**64 - 1), "id": object()},
        {"hand": view.hand, "table": view.table, "rules": view.rules, "match_scores": (3, 4)},
    ]
    singles = [
        (view, 0),
        (tablic.Position("KS 7D", "7", rules), 2**64 - 1),
        (tablic.Position(view.hand, view.table, match_scores=(3, 4)), 0),
    ]
    found = batch.best_moves(rows, rules=rules, nodes=300, seed=0)
    assert found["value"] == [tablic.analyse(position, nodes=300, seed=seed).value for position, seed in singles]


@pytest.mark.filterwarnings("error")
def test_rows_that_hold_their_answers_can_be_searched_again():
    answered = ROW | {name: column[0] for name, column in batch.best_moves([ROW], depth=1).items()}
    assert batch.best_moves([answered], nodes=900, seed=0) == batch.best_moves([ROW], nodes=900, seed=0)


def test_a_row_of_the_wrong_shape_is_a_bad_row():
    found = batch.best_moves([None, ROW | {None: ["KD"]}, {"hand": "KS"}, ROW], depth=1)
    for error, cause in zip(found["error"], ("a mapping", "more cells", "table"), strict=False):
        assert cause in error
    assert [best is None for best in found["best"]] == [True, True, True, False]


def test_an_everyday_column_must_be_settled():
    rows = [ROW | {"Moves": "9D"}]
    with pytest.raises(tablic.FormatError, match=r"'Moves' is ambiguous: add use_columns=\['moves'\]"):
        batch.best_moves(rows, depth=1)
    assert batch.best_moves(rows, depth=1, use_columns=["moves"])["best"] == ["9D"]
    assert batch.best_moves(rows, depth=1, ignore_columns="Moves")["best"] != ["9D"]


def test_a_likely_typo_gets_a_warning_at_the_callers_line():
    with pytest.warns(UserWarning, match="did you mean match_scores") as caught:
        batch.best_moves([ROW | {"match_score": "9 9"}], depth=1)
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize(
    ("row", "keywords", "cause"),
    [
        ({"cards": "KS"}, {}, "need the columns .* have 'cards'"),
        (ROW | {"Hand": "KS"}, {}, "two columns named hand"),
        (ROW, {"node": 5}, "did you mean nodes"),
        (ROW, {"seed": [1]}, "seed"),
        (ROW, {"rules": "tablik"}, "tablik"),
        (ROW, {"threads": 0}, "threads"),
        (ROW, {"progress": True}, "progress"),
        (ROW, {"engine": "strong"}, "engine"),
        (ROW, {"use_columns": [3]}, "use_columns"),
    ],
)
def test_a_fault_of_the_whole_call_is_raised(row, keywords, cause):
    with pytest.raises(tablic.TablicError, match=cause):
        batch.best_moves([row], **keywords)


@pytest.mark.parametrize("threads", [1, 2])
def test_stopping_the_engine_leaves_no_search_running(threads):
    engine, before = tablic.Engine(), set(threading.enumerate())
    rows = [ROW | {"nodes": 1}] * 2 + [ROW | {"nodes": 10**15}] * 9

    def stop(done, total):
        if done == 1:
            engine.stop()

    with pytest.raises(tablic.LimitReachedError, match="stopped"):
        batch.best_moves(rows, engine=engine, threads=threads, progress=stop)
    for thread in set(threading.enumerate()) - before:
        thread.join(30)
        assert not thread.is_alive()


def test_the_function_can_be_sent_to_a_worker():
    assert pickle.loads(pickle.dumps(batch.best_moves)) is batch.best_moves
