"""The bot that plays is the one that was named, with its own modules, and it repeats with the run's seed."""

import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import tablic
from arena_support import run, totals
from cli_support import COMMAND, HAND, TABLE
from tablic.bots import make_bot

POSITION = tablic.Position(hand=HAND, table=TABLE)
BOT = """\
import pickle, sys
from dataclasses import dataclass
from pathlib import Path

sys.path.append(str(Path(__file__).parent / "lib"))
import policy

@dataclass
class Memory:
    place: "int"

def choose(position):
    import helper, parts.late
    assert policy.PLACE == helper.PLACE == parts.late.PLACE == OWN
    memory = pickle.loads(pickle.dumps(Memory(policy.PLACE)))
    return str(position.hand[memory.place])
"""


@pytest.fixture
def versions(tmp_path, monkeypatch):
    for version, place in (("old", -1), ("new", 0)):
        for name in ("policy.py", "parts/late.py", "lib/helper.py"):
            (tmp_path / version / name).parent.mkdir(exist_ok=True, parents=True)
            (tmp_path / version / name).write_text(f"PLACE = {place}\n")
        (tmp_path / version / "bot.py").write_text(f"OWN = {place}\n{BOT}")
    monkeypatch.chdir(tmp_path / "new")


@pytest.mark.parametrize("new", ["bot.py:choose", "bot:choose"])
def test_two_versions_of_a_bot_each_play_with_their_own_modules(new, versions):
    assert run(new, "../old/bot.py:choose", decks=1).forfeits == ()


def test_two_versions_share_a_process_with_a_program_that_has_a_namesake(versions, monkeypatch):
    monkeypatch.setitem(sys.modules, "policy", sys.modules[__name__])
    path = list(sys.path)
    new, old = make_bot("bot.py:choose"), make_bot("../old/bot.py:choose")
    assert [str(bot(POSITION)) for bot in (new, old, new, old)] == ["2C", "KS"] * 2
    assert (sys.modules["policy"].__name__, sys.path) == (__name__, path)
    os.chdir("../old")
    assert str(pickle.loads(pickle.dumps(new))(POSITION)) == "2C"


@pytest.mark.skipif(sys.version_info < (3, 11), reason="only PYTHONSAFEPATH keeps the folder from loky's processes")
def test_files_in_the_current_folder_do_not_replace_pythons_modules(versions):
    for name in ("random", "pickle", "json", "queue", "secrets"):
        Path(f"{name}.py").write_text("raise SystemExit('the wrong module')\n")
    Path("../old/main.py").write_text("import policy, sample_bots\nsample_bots.serve()\n")
    words = ["arena", "bot.py:choose", f'run:"{sys.executable}" ../old/main.py', "--decks", "2", "--workers", "2"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run([*COMMAND, *words, "--json"], capture_output=True, env=environment, check=False)
    assert (done.returncode, done.stderr) == (0, b"")
    assert json.loads(done.stdout)["forfeits"] == []


def test_every_draw_without_a_seed_follows_from_the_runs(tmp_path):
    (tmp_path / "lucky.py").write_text(
        """\
import functools, random, tablic
import numpy as np
from tablic.bots import make_bot

OFFSET, fallback, engine = random.randrange(6), make_bot("random"), functools.cache(tablic.Engine)

def choose(position):
    return [
        lambda: str(position.hand[(OFFSET + np.random.randint(6)) % len(position.hand)]),
        lambda: tablic.best_move(position, nodes=200),
        lambda: engine().policy_move(position, "random"),
        lambda: str(position.hand[hash(tablic.to_mask(sum(position.sample().hands, ()))) % len(position.hand)]),
        lambda: fallback(position),
    ][position.ply % 5 if position.ply < 46 else 0]()
"""
    )
    bot, files = f"{tmp_path / 'lucky.py'}:choose", {"results": tmp_path / "run.jsonl"}
    whole = run(bot, decks=6)
    run(bot, decks=2, **files)
    assert totals(run(bot, decks=6, **files)) == totals(whole)
    assert whole.forfeits == ()
