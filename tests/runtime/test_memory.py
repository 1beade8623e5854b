"""Memory stays small and does not grow with use."""

import os

import pytest

from support import run_python

pytestmark = pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="AddressSanitizer holds on to freed memory")

MEGABYTE = 2**20
PRELUDE = """
import contextlib, gc, pickle, sys, numpy, psutil, tablic

def resident():
    gc.collect()
    return psutil.Process().memory_info().rss
"""
DEFAULT_SEARCH = """
before = resident()
for seed in range(3):
    tablic.analyse(tablic.Deal.new(seed=seed).view(), nodes=300_000, search=["auto", "minimax", "expectimax"][seed])
print(resident() - before)
"""
REPEATED_CALLS = """
ending = tablic.Deal.new(seed=0)
while ending.ply < 42:
    ending.play(ending.legal_moves()[-1])

# The same work each time, since new positions touch new pages of the hash table until it is full.
def work():
    for seed in range(100):
        deal = tablic.Deal.new("tablanette", seed=seed)
        deal.play(tablic.best_move(deal.view(), nodes=20, seed=seed))
        tablic.analyse(deal.view(), nodes=20, seed=seed, threads=1 + (seed % 16 == 0)).moves
        next(deal.iter_legal_moves()), deal.legal_moves(), deal.history, deal.piles, deal.copy().undo()
        tablic.solve(ending, every_move=True).line, tablic.playouts(1), tablic.rollouts(deal, 1), tablic.perft(deal, 1)
        pickle.loads(pickle.dumps(deal.view().sample()))
        with contextlib.suppress(tablic.TablicError):
            deal.play(deal.history[0])
    tablic.Engine(hash_mb=1).solve(ending)

for _ in range(5):
    work()
before, blocks = resident(), sys.getallocatedblocks()
for _ in range(30):
    work()
print(resident() - before, sys.getallocatedblocks() - blocks)
"""
SHORT_LIVED_THREADS = """
import threading

def search():
    tablic.analyse(tablic.Deal.new().view(), nodes=20_000, search="minimax")

def work(threads):
    for _ in range(threads):
        thread = threading.Thread(target=search)
        thread.start()
        thread.join()

work(5)
before = resident()
work(30)
print(resident() - before)
"""


def test_a_default_search_takes_at_most_64_megabytes():
    assert int(run_python(PRELUDE + DEFAULT_SEARCH)) <= 64 * MEGABYTE


def test_repeated_calls_leave_nothing_behind():
    grown, python_objects = map(int, run_python(PRELUDE + REPEATED_CALLS).split())
    assert python_objects < 1000
    assert grown < MEGABYTE


def test_a_threads_engine_goes_with_the_thread():
    assert int(run_python(PRELUDE + SHORT_LIVED_THREADS)) < 16 * MEGABYTE
