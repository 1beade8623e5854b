"""A results file is extended only by the players who began it."""

import json
import runpy
import sys
import zipfile
from pathlib import Path

import pytest

import tablic
from arena_support import run
from cli_support import tablic_command
from release import FORMATS
from tablic.bots import _fingerprint
from tablic.bots._fingerprint import fingerprint
from tablic.bots._spec import read_spec

FILES = {
    "bot.py": "import policy\nfrom parts import near\ndef choose(p):\n    import late\n    open('weights.npy')\n",
    "dynamic.py": "import importlib, sys\nsys.path.append('lib')\nimport helper\nimportlib.import_module('late')\n",
    "policy.py": "PLACE = 0\ndef pick(position): return PLACE\n",
    "late.py": "",
    "lib/helper.py": "",
    "parts/__init__.py": "",
    "parts/near.py": "from . import far\n",
    "parts/far.py": "",
    "weights.npy": "",
    "bot.js": "const policy = require('./rules');\nfs.appendFileSync('moves.log', 'x');\n",
    "rules.js": "import { x } from './parts/deep.mjs';\n",
    "parts/deep.mjs": "",
    "start.sh": "#!/bin/sh\nexec python3 bot.py\n",
    "unrelated.py": "",
    "moves.log": "",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)


def fingerprint_of(spec):
    return fingerprint(read_spec(spec, 10, {}), tablic.Rules.preset())


def edit(name):
    Path(name).write_text(Path(name).read_text() + "EDITED = 1\n")


PYTHON_FILES = {"bot.py", "policy.py", "late.py", "parts/__init__.py", "parts/near.py", "parts/far.py", "weights.npy"}


@pytest.mark.parametrize(
    ("spec", "covered"),
    [
        *((spec, PYTHON_FILES) for spec in ("bot.py:choose", "bot:choose", "run:python3 bot.py", "run:python3 -m bot")),
        ("run:sh start.sh", {"start.sh", *PYTHON_FILES}),
        ("dynamic.py:choose", {"dynamic.py", "lib/helper.py", "late.py"}),
        ("run:node bot.js --net=weights.npy moves.log", {"bot.js", "rules.js", "parts/deep.mjs", "weights.npy"}),
    ],
)
def test_an_edit_shows_in_just_the_files_that_a_bot_leads_to(spec, covered):
    noticed = set()
    for name in FILES:
        before = fingerprint_of(spec)
        edit(name)
        if fingerprint_of(spec) != before:
            noticed.add(name)
    assert noticed == covered


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [("RISK = 1", "RISK = 2", False), ("* 2", "* 3", False), ("PLACE = 0", "PLACE = 1", False), ("100", "200", True)],
)
def test_a_callable_is_what_it_uses_and_not_the_rest_of_its_script(old, new, is_same, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)
    Path("script.py").write_text(
        "import random\nfrom policy import pick\nRISK = 1\nrng = random.Random()\ndecks = 100\n"
        "def helper(): return RISK * 2\ndef choose(position): return helper() + pick(position) + rng.random()\n"
    )
    before = fingerprint_of(runpy.run_path("script.py")["choose"])
    for path in map(Path, ("script.py", "policy.py")):
        path.write_text(path.read_text().replace(old, new))
    assert (fingerprint_of(runpy.run_path("script.py")["choose"]) == before) == is_same
    del sys.modules["policy"]


def test_an_edited_import_is_refused_and_a_file_that_the_bot_writes_is_not():
    Path("bot.py").write_text(
        "import policy\ndef choose(position):\n    open('seen.json', 'a').write('1')\n"
        "    return str(position.hand[policy.PLACE])\n"
    )
    run("bot.py:choose", decks=1, results="run.jsonl")
    assert run("bot.py:choose", decks=1, results="run.jsonl").decks == 1
    edit("policy.py")
    with pytest.raises(tablic.ArgumentError, match=r"before an edit to 'policy\.py'"):
        run("bot.py:choose", decks=1, results="run.jsonl")


@pytest.mark.parametrize("bot", ["expert", "engine:nodes=50", "user.py:choose"])
def test_the_games_of_another_engine_are_reported_as_such_and_not_extended(bot, monkeypatch):
    Path("user.py").write_text("import tablic\ndef choose(position): return tablic.best_move(position, nodes=50)\n")
    report = run(bot, decks=1, results="run.jsonl")
    monkeypatch.setattr(_fingerprint, "_of_engine", lambda rules: "another")
    with pytest.warns(UserWarning, match="another version of the engine"):
        assert run(bot, decks=1, results="run.jsonl") == report
    with pytest.raises(tablic.ArgumentError, match="cannot be extended"):
        run(bot, decks=2, results="run.jsonl")


def test_the_engines_fingerprint_repeats_and_follows_its_search(monkeypatch):
    of_engine, rules = _fingerprint._of_engine.__wrapped__, tablic.Rules.preset()
    before = of_engine(rules)
    assert of_engine(rules) == before
    monkeypatch.setattr(_fingerprint, "_PROBE_NODES", 500)
    assert of_engine(rules) != before


@pytest.mark.parametrize("name", ["engine", "imports"])
def test_a_released_file_that_cannot_vouch_for_its_players_still_gives_its_report(name):
    zipfile.ZipFile(FORMATS / "arena-runs-1.zip").extractall()
    stored, before = json.loads(Path(f"{name}.json").read_text()), Path(f"{name}.jsonl").read_bytes()
    words = ["arena", *stored["names"], "--results", f"{name}.jsonl", "--workers", 1, "--json", "--decks"]
    outcome = tablic_command(*words, 3)
    assert outcome.err.startswith(f"tablic: warning: {name}.jsonl holds the games of")
    kept = "decks", "wins", "ties", "losses", "seconds_per_move", "nodes_per_move"
    [report] = outcome.objects
    assert [report[key] for key in kept] == [stored[key] for key in kept]
    assert report["points"]["value"] == stored["points"]["value"]
    assert "ask for its 3 decks" in tablic_command(*words, 4).refusal()
    assert Path(f"{name}.jsonl").read_bytes() == before


def test_a_released_file_of_the_same_players_is_extended_with_its_forfeits_counted():
    zipfile.ZipFile(FORMATS / "arena-runs-1.zip").extractall()
    report = run("alone.py:choose", "casual", decks=4, results="forfeits.jsonl")
    assert (len(report.forfeits), report.points.value) == (8, -51)
