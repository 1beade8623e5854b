"""Weights: their file, and training them."""

import pickle
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import tablic
from support import TESTS
from tablic.training import RECIPES, train
from tablic_core.weights.weights import FOLDER

POSITION = tablic.Position("KS 9D 4C 2C 7H 5S", "AH 3C 6D 8S")
SMALL_RUN = {"rules": "tablic", "deals": 2100, "seed": 3}


@pytest.fixture(scope="module")
def trained():
    return train(**SMALL_RUN)


def test_the_shipped_weights_are_those_of_the_recipes_and_fit_in_twelve_megabytes():
    files = sorted(Path(FOLDER).glob("*.weights"))
    shipped = {file.stem: tablic.Weights.load(file) for file in files}
    assert {name: (weights.rules, weights.width) for name, weights in shipped.items()} == {
        name: (recipe["rules"], recipe["width"]) for name, recipe in RECIPES.items()
    }
    assert sum(file.stat().st_size for file in files) <= 12_000_000


def test_weights_in_the_first_format_still_judge_as_they_did():
    weights = tablic.Weights.load(TESTS / "formats" / "weights-1.weights")
    assert weights.rules == tablic.Rules.preset("tablic", must_capture=True)
    deal = tablic.Deal.new(weights.rules, seed=0)
    engine, values = tablic.Engine(weights=weights), []
    for _ in range(6):
        analysis = engine.analyse(deal.view(), depth=1)
        values.append(round(256 * analysis.value))
        deal.play(analysis.best)
    assert values == [-206, 534, -414, 415, -104, -43]


def test_weights_that_name_the_first_network_still_judge_as_they_did_and_save_unchanged():
    path = TESTS / "formats" / "weights-named-1.weights"
    engine, deal, values = tablic.Engine(weights=tablic.Weights.load(path)), tablic.Deal.new(seed=0), []
    for _ in range(30):
        analysis = engine.analyse(deal.view(), depth=1)
        values.append(round(256 * analysis.value))
        deal.play(analysis.best)
    assert values[::5] == [-950, 1209, -1158, 1837, -1392, 280]
    assert engine.best_move(deal.view(), effort=1000) in deal.legal_moves()
    assert zlib.decompress(engine.weights.to_bytes()[12:]) == zlib.decompress(path.read_bytes()[12:])


def test_they_come_back_the_same_from_a_file_and_from_a_pickle(trained, tmp_path):
    trained.save(tmp_path / "own.weights")
    assert tablic.Weights.load(tmp_path / "own.weights") == trained == pickle.loads(pickle.dumps(trained))


def test_a_later_format_is_refused_by_name(trained):
    data = trained.to_bytes()
    with pytest.raises(tablic.FormatError, match="version 2"):
        tablic.Weights.from_bytes(data[:8] + b"\2" + data[9:])


def test_a_file_names_its_network_and_another_one_is_refused_by_name(trained):
    head, body = trained.to_bytes()[:12], zlib.decompress(trained.to_bytes()[12:])
    with pytest.raises(tablic.FormatError, match="nnue-9"):
        tablic.Weights.from_bytes(head + zlib.compress(body.replace(b"network=nnue-2", b"network=nnue-9")))


def test_an_engine_uses_the_weights_it_is_given(trained):
    engine = tablic.Engine(weights=trained)
    assert engine.analyse(POSITION, depth=1).value != tablic.analyse(POSITION, depth=1).value
    assert engine.analyse(POSITION.replace(must_capture=True), depth=1).evaluator == "borrowed"
    with pytest.raises(tablic.ArgumentError, match="2 players"):
        engine.analyse(POSITION.replace(players=4), depth=1)


def test_training_learns_what_a_hand_is_worth(trained):
    engine = tablic.Engine(weights=trained)
    rich, poor = (
        engine.analyse(tablic.Position(hand, "3C 4D 5H 6S"), depth=1).score("9S").value
        for hand in ("9S AH 10D JH QH KH", "9S 9H 9D 8H 8D 8C")
    )
    assert rich > poor


def test_an_interrupted_run_on_an_executor_ends_with_the_same_weights(trained, tmp_path):
    def interrupt(done, total, error):
        raise KeyboardInterrupt

    checkpoint, reports = tmp_path / "run.checkpoint", []
    with pytest.raises(KeyboardInterrupt):
        train(**SMALL_RUN, checkpoint=checkpoint, progress=interrupt)
    with ThreadPoolExecutor(2) as pool:
        resumed = train(**SMALL_RUN, checkpoint=checkpoint, executor=pool, progress=lambda *row: reports.append(row[0]))
    assert resumed == trained
    assert 0 < reports[0] < reports[-1] == SMALL_RUN["deals"]

    with pytest.raises(tablic.FormatError, match="another run"):
        train(**SMALL_RUN | {"seed": 4}, checkpoint=checkpoint)
    checkpoint.write_bytes(checkpoint.read_bytes()[:1000])
    with pytest.raises(tablic.FormatError, match="damaged"):
        train(**SMALL_RUN, checkpoint=checkpoint)


def test_training_can_go_on_from_other_weights(trained):
    before, after = (
        tablic.Engine(weights=weights).analyse(POSITION, depth=1).value
        for weights in (trained, train("tablic", 1, start=trained))
    )
    assert after == pytest.approx(before, abs=0.3)


@pytest.mark.parametrize(
    ("overrides", "label"),
    [
        ({"tied_most_cards": True}, "learned"),
        ({"tied_most_cards": True, "players": 3}, "borrowed"),
        ({"two_of_clubs": 2}, "borrowed"),
    ],
)
def test_tabinet_house_rules_keep_a_network(overrides, label):
    position = tablic.Deal.new(tablic.Rules.preset("tablic-classic", **overrides), seed=0).view()
    assert tablic.analyse(position, depth=1).evaluator == label
