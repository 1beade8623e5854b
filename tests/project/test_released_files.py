"""Pickles, checkpoints and arena results that a release wrote still open whole."""

import io
import json
import lzma
import pickle
import shutil
import zipfile

import numpy as np
import pytest

import tablic
from release import ARENA_RUN, FORMATS, adapter_contents, contents, training_run
from tablic import arena, training
from tablic._learner import Learner
from tablic_core.weights.weights import shapes

PICKLES = zipfile.Path(FORMATS / "pickles-1.zip")
CONTENTS = json.loads((PICKLES / "contents.json").read_bytes())
CHECKPOINT = lzma.decompress((FORMATS / "checkpoint-1.xz").read_bytes())


def unpickled(name):
    return pickle.loads((PICKLES / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("name", CONTENTS)
def test_a_pickle_holds_all_that_it_held(name):
    assert contents(unpickled(name), like=CONTENTS[name]) == CONTENTS[name]


@pytest.mark.parametrize("name", ["deal", "match"])
def test_a_pickled_game_undoes_to_its_start(name):
    game = unpickled(name)
    for _ in range({"deal": 15, "match": 53}[name]):
        game.undo()
    start = tablic.Deal.new(seed=1) if name == "deal" else tablic.Match.new(seed=2, scores=(30, 41))
    assert game.view() == start.view()


@pytest.mark.parametrize("name", [name for name in CONTENTS if name.startswith("bot-") and name != "bot-run"])
def test_a_pickled_bot_plays(name):
    position = unpickled("position")
    assert unpickled(name)(position) in position.legal_moves()


def test_pickled_weights_are_those_of_their_file():
    assert unpickled("weights").to_bytes() == training_run()["start"].to_bytes()


def test_a_pickled_environment_goes_on_from_its_step():
    assert contents(unpickled("environment").observe(), like=CONTENTS["step"]) == CONTENTS["step"]


def test_a_pickled_report_prints_and_converts():
    report = unpickled("report")
    assert str(report).startswith("greedy against random, 5 decks: ")
    assert report.to_dict()["games"] == 10


@pytest.mark.extras
def test_the_adapters_pickles_hold_all_that_they_held():
    found = adapter_contents(*map(unpickled, ("openspiel-game", "openspiel-state", "pettingzoo-env")))
    assert found == json.loads((PICKLES / "adapters.json").read_bytes())


def test_a_checkpoint_opens_whole():
    saved, start = np.load(io.BytesIO(CHECKPOINT)), training_run()["start"]
    learner = Learner(start.rules, start.width, 0)
    learner.resume(CHECKPOINT, str(saved["run"]))
    weights, _, _, variance = saved["state"].reshape(4, -1)
    for plane, stored in enumerate((weights, variance)):
        rows, *layers = (array.ravel() for array in learner.arrays(plane)[:5])
        kept = np.concatenate([rows[: shapes("nnue-1", start.width)[0][0][0] * start.width], *layers])
        assert np.array_equal(kept, stored[: len(kept)])
        assert not stored[len(kept) + 15 :].size
    assert learner.arrays()[-1][: len(saved["beliefs"])] * 256 == pytest.approx(saved["beliefs"])
    kept = np.load(io.BytesIO(learner.checkpoint(str(saved["run"]))))
    assert (kept["deals"], list(kept["deal_sums"])) == (saved["deals"], list(saved["deal_sums"]))


def test_a_checkpoint_resumes(tmp_path):
    (tmp_path / "checkpoint").write_bytes(CHECKPOINT)
    done = []
    training.train(**training_run(), checkpoint=tmp_path / "checkpoint", progress=lambda deals, *_: done.append(deals))
    assert done == [2, 12]


def test_arena_results_open_whole_and_resume(tmp_path):
    results = shutil.copyfile(FORMATS / "arena-1.jsonl", tmp_path / "results.jsonl")
    stored = results.read_bytes()
    assert contents(arena.run(**ARENA_RUN, decks=5, results=results), like=CONTENTS["report"]) == CONTENTS["report"]
    assert results.read_bytes() == stored

    resumed, fresh = arena.run(**ARENA_RUN, decks=8, results=results), arena.run(**ARENA_RUN, decks=8)
    assert (resumed.decks, resumed.points, resumed.win_rate) == (8, fresh.points, fresh.win_rate)
    assert results.read_bytes().startswith(stored)
    assert len(results.read_bytes().splitlines()) == 1 + 8
