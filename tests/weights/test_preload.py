"""When the weights are read: ahead of time where that was asked for, and otherwise on demand."""

import pytest

import tablic
from support import run_python

WATCH_FILES = """
import os, sys, tablic

def report(event, arguments):
    if event == "open" and str(arguments[0]).endswith(".weights"):
        print(os.path.basename(arguments[0]).removesuffix(".weights"))

sys.addaudithook(report)
exec(sys.argv[1])
print("ready")
tablic.best_move(tablic.Deal.new(sys.argv[2], seed=0).view(), nodes=100)
"""
OWN_WEIGHTS = """
from tablic_core.weights.weights import FOLDER
tablic.Engine(weights=tablic.Weights.load(os.path.join(FOLDER, "tablic-3.weights")))
"""
ENGINE_COMMAND = """
import io
from tablic.cli.main import main
sys.stdin = io.TextIOWrapper(io.BytesIO())
main(["engine", "--rules", "tablanette"])
"""


@pytest.mark.parametrize(
    ("start", "rules", "expected"),
    [
        ("tablic.playouts(1)", "tablanette", "ready tablanette-2"),
        ("tablic.preload()", "tablic", "tablic-2 ready"),
        ("tablic.preload('tablanette')", "tablanette", "tablanette-2 ready"),
        ("tablic.Engine()", "tablic", "tablic-2 ready"),
        ("tablic.Engine().preload('tablanette')", "tablanette", "tablic-2 tablanette-2 ready"),
        (OWN_WEIGHTS, "tablic", "tablic-3 ready tablic-2"),
        (ENGINE_COMMAND, "tablanette", "tablic-2 tablanette-2 ready"),
    ],
    ids=["lazy", "default", "named", "engine", "method", "own weights", "command"],
)
def test_which_weights_are_read_before_the_first_search(start, rules, expected):
    assert run_python(WATCH_FILES, start, rules).split() == expected.split()


def test_preloading_leaves_an_engines_run_of_seeds_alone():
    position = tablic.Deal.new(seed=0).view()
    preloaded, cold = tablic.Engine(seed=5), tablic.Engine(seed=5, _lazy=True)
    preloaded.preload("tablanette")
    assert preloaded.analyse(position, nodes=3000).moves == cold.analyse(position, nodes=3000).moves


def test_unknown_rules_are_named():
    with pytest.raises(tablic.RulesError, match="no preset 'poker'"):
        tablic.preload("poker")
