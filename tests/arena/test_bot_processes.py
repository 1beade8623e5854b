"""A bot's process gets the time that it is due, and does not outlive the run."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import pytest

from arena_support import program, run
from cli_support import COMMAND, HANG_SECONDS, wait_until, wait_until_ended
from support import HELPERS
from tablic import arena

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")


@contextmanager
def arena_process(*words):
    command = [*COMMAND, "arena", *map(str, words), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


@posix_only
@pytest.mark.parametrize(
    ("ending", "workers", "kind"), [("SIGTERM", 1, "program"), ("SIGHUP", 2, "program"), ("SIGKILL", 1, "function")]
)
def test_a_stuck_bot_ends_with_the_arena(ending, workers, kind, tmp_path):
    bot = (
        program("stuck", tmp_path) if kind == "program" else f"{HELPERS / 'sample_bots.py'}:get_stuck:folder={tmp_path}"
    )
    with arena_process(bot, "greedy", "--workers", workers, "--timeout", 1000) as process:
        wait_until((tmp_path / "pid").exists)
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(getattr(signal, ending))
        assert len(children) >= 3
        wait_until_ended(children)


@posix_only
def test_a_sound_bot_may_still_save_when_the_arena_is_killed(tmp_path):
    with arena_process(
        program("saving", tmp_path), program("stuck", tmp_path), "--workers", 1, "--timeout", 1000
    ) as it:
        wait_until((tmp_path / "pid").exists)
        children = psutil.Process(it.pid).children(recursive=True)
        it.kill()
        wait_until_ended(children)
    assert len(list(tmp_path.glob("saved-*"))) == 1


@pytest.mark.parametrize("settings", [{}, {"workers": 2, "decks": 10**6, "test": arena.SequentialTest(0, 20)}])
def test_a_program_has_the_timeout_to_save_after_its_input_ends(settings, tmp_path):
    run(program("saving", tmp_path), timeout=HANG_SECONDS, **settings)
    assert len(list(tmp_path.glob("saved-*"))) == len(list(tmp_path.glob("started-*"))) > 0


@posix_only
def test_a_pause_longer_than_the_timeout_is_no_forfeit(tmp_path):
    """The bot holds its answer back until the pause is over, as one does that is stopped along with the arena."""
    with arena_process(program("waiting", tmp_path), "greedy", "--workers", 1, "--decks", 1, "--timeout", 3) as process:
        wait_until((tmp_path / "pid").exists)
        os.kill(process.pid, signal.SIGSTOP)
        time.sleep(3.2)
        os.kill(process.pid, signal.SIGCONT)
        time.sleep(0.1)
        (tmp_path / "go").touch()
        assert json.load(process.stdout)["forfeits"] == []
