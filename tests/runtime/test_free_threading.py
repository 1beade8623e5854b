"""Objects that threads share, with no GIL to make them take turns. `make test-free-threaded` runs these."""

import contextlib
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

import tablic
from support import random_deal, run_python, snapshot
from tablic import batch
from tablic_core.runtime.locking import FREE_THREADED

pytestmark = pytest.mark.skipif(not FREE_THREADED, reason="needs a free-threaded Python")

THREADS = 4
IMPORT_EVERY_MODULE = """
import importlib, pkgutil, sys, tablic_core
from tablic_core.runtime.door import AVAILABLE

for module in pkgutil.walk_packages(tablic_core.__path__, "tablic_core."):
    if not module.name.endswith(("avx2", "avx512")) or module.name.endswith(AVAILABLE):
        importlib.import_module(module.name)
print(sys._is_gil_enabled())
"""


@pytest.fixture(autouse=True)
def _without_the_gil():
    assert not sys._is_gil_enabled()


def race(*jobs):
    """What each job returns. They start together, each on a thread of its own."""
    start = threading.Barrier(len(jobs))

    def run(job):
        start.wait()
        return job()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))


@contextlib.contextmanager
def meanwhile(*steps):
    """Two other threads repeat `steps` for as long as the block runs. A refusal is no fault."""
    done = threading.Event()

    def repeat():
        while not done.is_set():
            for step in steps * 50:
                with contextlib.suppress(tablic.TablicError):
                    step()

    with ThreadPoolExecutor(2) as pool:
        others = [pool.submit(repeat) for _ in range(2)]
        try:
            yield
        finally:
            done.set()
    for other in others:
        other.result()


def test_no_module_turns_the_gil_on():
    assert run_python(IMPORT_EVERY_MODULE).strip() == "False"


def test_a_shared_engine_lets_one_search_in_at_a_time():
    engine = tablic.Engine()
    positions = [random_deal(rules, 0, 7).view() for rules in ("tablic", "tablanette")]
    questions = [(position, evaluator) for position in positions for evaluator in ("auto", "plain")]

    def search(position, evaluator):
        analysis = engine.analyse(position, depth=1, seed=0, evaluator=evaluator)
        return analysis.best, analysis.value, analysis.nodes

    def keep_asking(question):
        answers = set()
        for _ in range(30_000):
            with contextlib.suppress(tablic.EngineBusyError):
                answers.add(search(*question))
        return answers

    expected = [{search(*question)} for question in questions]
    assert race(*[partial(keep_asking, question) for question in questions]) == expected


def test_under_a_stream_of_stops_playouts_are_whole_or_say_that_they_were_stopped():
    engine, position = tablic.Engine(), random_deal("tablic", 0, 7).view()
    expected = engine.playouts(40, "random").tolist()
    with meanwhile(engine.stop):
        for _ in range(3000):
            engine.best_move(position, depth=1)
            with contextlib.suppress(tablic.LimitReachedError):
                assert engine.playouts(40, "random").tolist() == expected
    assert engine.playouts(40, "random").tolist() == expected


def assert_only_seen_between_moves(game, readings, times):
    """Each reading gives what it does before or after the last move, while others take that back and play it again."""
    turn = threading.Lock()

    def undo_and_replay():
        with turn:
            game.play(game.undo())

    after, move = [read() for read in readings], game.undo()
    before = [read() for read in readings]
    game.play(move)
    with meanwhile(undo_and_replay):
        for read, *allowed in zip(readings, before, after, strict=True):
            assert {read() for _ in range(times)} <= set(allowed)


def test_a_shared_deal_is_only_seen_between_moves():
    deal = random_deal("tablic", 0, 45)
    readings = [
        deal.view,
        lambda: deal.copy().view(),
        lambda: tuple(deal.legal_moves()),
        lambda: tablic.solve(deal).value,
        lambda: tablic.rollouts(deal, 1).tobytes(),
        *[partial(getattr, deal, name) for name in sorted(snapshot(deal).keys() - {"view"})],
    ]
    assert_only_seen_between_moves(deal, readings, 4000)


def test_a_shared_match_is_never_seen_between_two_deals():
    match = tablic.Match.new(seed=0)
    for _ in range(48):
        match.play(match.legal_moves()[-1])
    assert_only_seen_between_moves(match, [match.view, lambda: match.history, partial(repr, match)], 3000)


@pytest.mark.parametrize(
    ("start", "rounds"),
    [(tablic.Deal.copy, 200_000), (lambda deal: tablic.Tracker(deal.table, deal.hands[0]), 3000)],
    ids=["Deal", "Tracker"],
)
def test_of_threads_that_play_the_same_move_only_one_succeeds(start, rounds):
    deal = tablic.Deal.new(seed=0)
    game, move = start(deal), deal.legal_moves()[0]

    def play_and_undo():
        for _ in range(rounds):
            try:
                game.play(move)
            except tablic.IllegalMoveError:
                continue
            assert game.history == (move,)
            assert game.undo() == move

    race(*[play_and_undo] * THREADS)
    assert game.view() == start(deal).view()


def test_what_is_worked_out_on_demand_is_worked_out_once():
    deal = random_deal("tablic", 0, 47)
    positions = [deal.view() for _ in range(20_000)]
    analyses = [tablic.solve(deal) for _ in range(20_000)]

    # A thread that finds the work done catches up with the one that does it, so they keep meeting.
    def read_all():
        return [position.captured for position in positions] + [analysis.moves for analysis in analyses]

    first, *others = race(*[read_all] * THREADS)
    assert all(mine is theirs for other in others for mine, theirs in zip(first, other, strict=True))


def test_a_shared_environment_lets_one_call_in_at_a_time():
    env = batch.Environment(4, seed=0)
    expected = [{env.reset(seed).observations.tobytes()} for seed in range(THREADS)]

    def keep_resetting(seed):
        seen = set()
        for _ in range(60_000):
            with contextlib.suppress(tablic.EngineBusyError):
                seen.add(env.reset(seed).observations.tobytes())
        return seen

    assert race(*[partial(keep_resetting, seed) for seed in range(THREADS)]) == expected


def test_a_shared_lazy_iterator_gives_each_move_once():
    table = "AC AD AH 2C 2D 2H 3C 3D 3H 4C 4D 4H 5C 5D 6C 6D 7C 8C 9C 10C"
    shares = race(*[partial(list, tablic.iter_captures("KS", table))] * THREADS)
    assert Counter(move for share in shares for move in share) == Counter(tablic.captures("KS", table))


def test_a_shared_move_builder_takes_each_action_once():
    position = tablic.Deal.new(seed=0).view()
    builders = [batch.MoveBuilder(position) for _ in range(150_000)]
    lay = builders[0].legal_actions()[0]

    def finish_all():
        finished = []
        for number, builder in enumerate(builders):
            with contextlib.suppress(tablic.IllegalMoveError):
                if builder.legal_actions():
                    builder.step(lay)
                    finished.append(number)
        return finished

    counts = Counter(number for finished in race(*[finish_all] * THREADS) for number in finished)
    assert counts == Counter(range(len(builders)))
