import dataclasses
import json
import logging
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import sample_bots
import tablic
from cli_support import wait_until
from support import run_python
from tablic import arena, training
from tablic._executors import open_executor, run_in_order
from tablic.cli.main import main


def test_a_task_whose_worker_died_is_run_again(tmp_path):
    def square(number):
        if number == 5:
            sample_bots.fail_once(tmp_path, "exit")
        return number * number

    with open_executor(2) as executor:
        assert list(run_in_order(executor, square, ((n,) for n in range(20)))) == [n * n for n in range(20)]
    assert (tmp_path / "failed").exists()


def test_a_task_that_always_kills_its_worker_is_given_up():
    with pytest.raises(ChildProcessError, match="keep dying"), open_executor(1) as executor:
        list(run_in_order(executor, os._exit, [(1,)]))


def test_tasks_are_drawn_only_as_room_comes_free():
    numbers = iter(range(1000))
    with ThreadPoolExecutor(2) as executor:
        assert next(run_in_order(executor, abs, ((n,) for n in numbers), window=4)) == 0
    assert next(numbers) == 4


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from tablic import arena\n"
        "def lay(position): return str(position.hand[0])\n"
        "print(arena.run(lay, 'greedy', decks=2, workers=2).losses)\n"
    )
    assert run_python("import runpy, sys; runpy.run_path(sys.argv[1], run_name='__main__')", str(script)) == "4\n"


@pytest.mark.parametrize("method", ["spawn"] if sys.platform == "win32" else ["spawn", "forkserver"])
def test_the_programs_own_start_method_does_not_matter(method):
    code = f"""
import loky.backend.context, multiprocessing
from tablic import arena
loky.backend.context.set_start_method({method!r})
multiprocessing.set_start_method({method!r})
print(arena.run("greedy", "random", decks=2, workers=2).games)
"""
    assert run_python(code) == "4\n"


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT to a process")
def test_workers_that_are_still_starting_are_spared_ctrl_c():
    code = """
import os, psutil, signal
from tablic._executors import open_executor
with open_executor(2) as executor:
    future = executor.submit(os.getpid)
    children = psutil.Process().children()
    for child in children:
        child.send_signal(signal.SIGINT)
    print(future.result() in [child.pid for child in children], {child.status() for child in children} & {"zombie"})
"""
    assert run_python(code) == "True set()\n"


def test_a_missing_extra_names_the_install_command(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert main(["arena", "greedy", "random", "--scheduler", ""]) == 2
    assert 'pip install ".[dask]"' in capsys.readouterr().err


class Killer:
    """A progress callback that kills one worker of the cluster, once, when `is_time` says so."""

    def __init__(self, cluster, is_time):
        self.pids, self.is_time, self.killed = [nanny.pid for nanny in cluster.workers.values()], is_time, False

    def __call__(self, *progress):
        if not self.killed and self.is_time(*progress):
            psutil.Process(self.pids[0]).kill()
            self.killed = True


@pytest.fixture
def cluster():
    from distributed import LocalCluster

    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        yield cluster


@pytest.mark.extras
def test_the_arena_on_dask_outlives_a_killed_worker(cluster):
    bots, size = ("engine:nodes=2000", lambda position: str(position.hand[-1])), {"decks": 30, "seed": 3}
    killer = Killer(cluster, lambda report: 3 <= report.decks < 20)
    with open_executor(scheduler=cluster.scheduler_address) as executor:
        report = arena.run(*bots, **size, executor=executor, workers=2, progress=killer)
    assert killer.killed
    here = arena.run(*bots, **size, workers=1)
    assert dataclasses.replace(report, seconds_per_move=None) == dataclasses.replace(here, seconds_per_move=None)
    assert report.forfeits == ()


@pytest.mark.extras
def test_self_play_on_dask_outlives_a_killed_worker(cluster):
    rules, deals = tablic.Rules.preset(), 5000
    killer = Killer(cluster, lambda done, total, loss: 0 < done < total)
    with open_executor(scheduler=cluster.scheduler_address) as executor:
        weights = training.train(rules, deals, executor=executor, progress=killer)
    assert killer.killed
    assert weights.to_bytes() == training.train(rules, deals).to_bytes()


@pytest.mark.extras
def test_the_commands_take_a_scheduler(cluster, capsys, tmp_path):
    scheduler = ["--scheduler", cluster.scheduler_address]
    assert main(["arena", "greedy", "random", "--decks", "5000", "--stop-points", "0", "1", *scheduler]) == 0
    assert "stopped, for a lead of +1" in capsys.readouterr().out
    sweep = ["arena", "expert", "club", "greedy", "--sweep", "depth=1,2", "--decks", "2", "--remove-luck", "--json"]
    ratings = []
    for where in (scheduler, ["--workers", "1"]):
        assert main([*sweep, *where]) == 0
        ratings.append([rating["points"] for rating in json.loads(capsys.readouterr().out)["ratings"]])
    assert ratings[0] == ratings[1]
    assert main(["train", str(tmp_path / "a.weights"), "--deals", "200", *scheduler]) == 0
    assert {prefix.name for prefix in cluster.scheduler.task_prefixes.values()} > {"play_decks"}


@pytest.mark.extras
def test_a_lost_scheduler_ends_the_run_and_keeps_its_results(cluster, tmp_path, caplog):
    def close_cluster(report):
        if report.decks:
            cluster.close()
            logging.getLogger("tornado.application").error("the stream is closed")

    results = tmp_path / "run.jsonl"
    with (
        pytest.raises(ConnectionError, match="lost the Dask scheduler"),
        open_executor(scheduler=cluster.scheduler_address) as executor,
    ):
        arena.run("greedy", "random", decks=10**6, results=results, executor=executor, progress=close_cluster)
    assert "the stream is closed" not in caplog.text
    assert arena.run("greedy", "random", decks=1, results=results, progress=pytest.fail).decks == 1


@pytest.mark.extras
def test_a_clients_own_executor_does_not_wait_for_a_killed_scheduler(tmp_path):
    from distributed import Client

    address = tmp_path / "scheduler.json"
    flags = "--host", "127.0.0.1", "--port", "0", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    command = [sys.executable, "-m", "distributed.cli.dask_scheduler", *flags, "--scheduler-file", address]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as scheduler:
        try:
            wait_until(address.exists)
            with Client(scheduler_file=str(address), set_as_default=False) as client:
                executor = client.get_executor()
                submit = executor.submit
                executor.submit = lambda *task: (submit(*task), scheduler.kill())[0]
                with pytest.raises(ConnectionError, match="lost the Dask scheduler"):
                    arena.run("greedy", "random", decks=1, executor=executor)
        finally:
            scheduler.kill()
