import re
import shlex

import pytest

import tablic
from tablic import arena, training
from tablic.cli.main import main


def train(*words):
    return main(["train", *map(str, words), "--workers", "1"])


def weights_in(path):
    return tablic.Weights.load(path).to_bytes()


def test_house_rules_get_weights_that_the_printed_command_can_use(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert train("house.weights", "--deals", 50, "--rules", "tablanette", "--players", 3, "--must-capture") == 0
    assert [path.name for path in tmp_path.iterdir()] == ["house.weights"]
    rules = tablic.Rules.preset("tablanette", players=3, must_capture=True)
    engine = tablic.Engine(weights=tablic.Weights.load("house.weights"))
    assert engine.analyse(tablic.Deal.new(rules, seed=1).view(), nodes=100).evaluator == "learned"

    command = shlex.split(re.search(r"tablic (arena .*)", capsys.readouterr().out)[1])
    assert main([*command, "--decks", "2", "--workers", "1"]) == 0
    assert "tablanette with house rules, 3 players" in capsys.readouterr().out


def test_an_interrupted_recipe_ends_with_the_same_weights(tmp_path, monkeypatch, capsys):
    def interrupt(done, total, loss):
        raise KeyboardInterrupt

    path, real_train = tmp_path / "a.weights", training.train
    words = path, "--recipe", "tablic-4", "--deals", 2000
    with monkeypatch.context() as patch:
        patch.setattr(training, "train", lambda **keywords: real_train(**keywords | {"progress": interrupt}))
        assert train(*words) == 130
    assert "a.weights.checkpoint" in capsys.readouterr().err
    assert not path.exists()

    assert train(*words, "--seed", 5) == 2
    assert train(*words) == 0
    assert weights_in(path) == real_train(**training.RECIPES["tablic-4"] | {"deals": 2000}).to_bytes()


def test_arena_results_are_not_resumed_with_other_weights(tmp_path):
    path = tmp_path / "a.weights"
    keywords = {"decks": 2, "workers": 1, "results": tmp_path / "run.jsonl"}
    training.train("tablic", 10).save(path)
    arena.run(f"expert:weights={path}", "greedy", **keywords)
    training.train("tablic", 10, seed=1).save(path)
    with pytest.raises(tablic.ArgumentError, match="another run"):
        arena.run(f"expert:weights={path}", "greedy", **keywords)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["old.weights"], "--force"),
        (["no/such/folder.weights"], "cannot write"),
        (["."], "is a folder"),
        (["new.weights", "--checkpoint", "new.weights"], "different files"),
        (["new.weights", "--checkpoint", "old.weights"], "checkpoint"),
        (["new.weights", "--start", "old.weights"], "weights"),
        (["new.weights", "--recipe", "tablic-2", "--players", "4"], "either --recipe or rule flags"),
        (["new.weights", "--recipe", "soup"], "tablic-2"),
        (["new.weights", "--width", "200"], "width"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_lost(words, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.weights").write_text("precious")
    assert train(*words, "--deals", 10) == 2
    assert message in capsys.readouterr().err.splitlines()[-1]
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old.weights": "precious"}
