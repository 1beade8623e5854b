"""Threads and forked processes."""

import contextlib
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import tablic
from support import plain_deal, random_deal, run_python

THREADS = 8
FORKING = """
import os, signal, sys, threading, tablic

position = tablic.Deal.new(seed=1).view()
engine = tablic.Engine()

def search(owner):
    return owner.analyse(position, nodes=5000, seed=0, threads=2).moves

def fresh_randomness():
    return f"{tablic.Deal.new().deck} {tablic.playouts(20, seed=None).tolist()}".replace(" ", "")

def keep_busy():
    while not stop.is_set():
        search(tablic)

expected = search(engine)
assert search(tablic) == expected
fresh_randomness()
stop = threading.Event()
busy = threading.Thread(target=keep_busy)
busy.start()
if sys.argv[1] == "idle":
    stop.set()
    busy.join()
statuses = []
for _ in range(3):
    if (child := os.fork()) == 0:
        signal.alarm(200)
        print(fresh_randomness(), tablic.analyse(position, nodes=5000).value, flush=True)
        os._exit(0 if search(engine) == search(tablic) == expected else 1)
    statuses.append(os.waitpid(child, 0)[1])
stop.set()
busy.join()
assert statuses == [0, 0, 0] and search(engine) == expected
"""


def all_kinds_of_work(seed, engine=tablic):
    deal = random_deal(["tablic", "tablanette"][seed % 2], seed, 20)
    return (
        engine.analyse(deal.view(), nodes=3000, seed=seed, threads=1 + seed % 3).moves,
        engine.solve(random_deal("tablic", seed, 37), every_move=True).moves,
        engine.playouts(200, "random", seed=seed).tolist(),
        engine.rollouts(deal.view(), 50, seed=seed).tolist(),
        tablic.perft(deal, 3),
    )


def in_threads(work, arguments):
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(work, arguments))


def test_many_threads_get_the_answers_that_one_gets():
    assert in_threads(all_kinds_of_work, range(24)) == [all_kinds_of_work(seed) for seed in range(24)]


def test_an_engine_may_pass_from_thread_to_thread():
    engine = tablic.Engine()
    for seed in range(3):
        assert in_threads(lambda seed: all_kinds_of_work(seed, engine), [seed]) == [all_kinds_of_work(seed)]


def test_an_engine_shared_by_mistake_refuses_or_answers_rightly():
    engine, position = tablic.Engine(), random_deal("tablic", 0, 6).view()
    expected = engine.analyse(position, nodes=50_000, seed=0).moves
    refused = threading.Event()

    def search_until_refused(_):
        for _ in range(2000):
            if refused.is_set():
                return
            try:
                assert engine.analyse(position, nodes=50_000, seed=0).moves == expected
                assert engine.playouts(10).tolist() == tablic.playouts(10).tolist()
            except tablic.EngineBusyError:
                refused.set()

    in_threads(search_until_refused, range(THREADS))
    assert refused.is_set()
    assert engine.analyse(position, nodes=50_000, seed=0).moves == expected


def test_a_deal_shared_by_mistake_stays_a_real_deal():
    deal = random_deal("tablic", 0, 38)

    def meddle(number):
        steps = [lambda: deal.play(str(deal.legal_moves()[-1])), deal.undo, lambda: tablic.solve(deal)]
        steps += [lambda: tablic.perft(deal, 3), lambda: tablic.rollouts(deal, 20), deal.view]
        for step in range(number, number + 300):
            with contextlib.suppress(tablic.TablicError, IndexError):
                steps[step % len(steps)]()

    in_threads(meddle, range(THREADS))
    assert deal.scores == plain_deal(deal).scores


def test_a_lazy_iterator_shared_between_threads_gives_each_move_once():
    table = "AC AD 2D 2H 3C 3D 4C 4D 5C 6C 7C 8C 9C 10C JC"
    moves = tablic.iter_captures("KS", table)
    taken = [move for share in in_threads(list, [moves] * THREADS) for move in share]
    assert sorted(taken, key=str) == sorted(tablic.captures("KS", table), key=str)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this platform has no fork")
@pytest.mark.parametrize("other_thread", ["idle", "searching"])
def test_a_forked_child_searches_with_threads_and_draws_its_own_randomness(other_thread):
    if other_thread == "searching" and "ASAN_OPTIONS" in os.environ:
        pytest.skip("AddressSanitizer's malloc hangs in a child that was forked while another thread was in it")
    fresh, values = zip(*(line.split() for line in run_python(FORKING, other_thread).splitlines()), strict=True)
    assert len(set(fresh)) == 3
    assert len(set(values)) > 1
