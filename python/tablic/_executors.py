"""Executors for the arena and self-play, and a way to run tasks on any of them that outlives a dead worker."""

from __future__ import annotations

import logging
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from multiprocessing import Pipe, resource_tracker
from multiprocessing.connection import Connection
from typing import Any, ParamSpec, TypeVar

import loky

from tablic._extras import import_extra
from tablic_core.checks import whole_number
from tablic_core.errors import ArgumentError, shown

P = ParamSpec("P")
T = TypeVar("T")

MAX_WORKERS = 1024
_ATTEMPTS = 4  # A task that kills its worker every time must not be resubmitted for ever.
_IDLE_SECONDS = 300  # On Windows, this is what ends the workers of a parent that was killed.
_UNKNOWN_WORKERS = 32
_SAFE_PATH = "PYTHONSAFEPATH"

_is_called_off: Callable[[], bool] = bool  # in a worker


class LocalExecutor(Executor):
    """Processes on this machine. They leave Ctrl-C to their parent, and are replaced if one dies.

    Unlike the standard pool, loky's needs no `if __name__ == "__main__"` in a script, and can kill its workers.
    """

    def __init__(self, workers: int | None = None) -> None:
        self._max_workers: int = loky.cpu_count() if workers is None else workers
        self._unfinished: set[Future[Any]] = set()
        self._called_off, self._call_off = Pipe(duplex=False)
        self._pool = self._new_pool()

    def submit(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        with interrupts_held():
            try:
                inner = self._pool.submit(_unless_called_off, function, *args, **kwargs)
            except BrokenExecutor:
                self._pool = self._new_pool()
                inner = self._pool.submit(_unless_called_off, function, *args, **kwargs)
        # loky fails to kill its workers once one of its futures was cancelled, so callers get one that cannot be.
        outer: Future[T] = Future()
        outer.set_running_or_notify_cancel()
        self._unfinished.add(outer)
        inner.add_done_callback(partial(self._finish, outer))
        return outer

    def wind_down(self) -> None:
        """Skip the tasks that have not begun, and wait for the others, so that no worker's children need be killed."""
        self._call_off.send(None)
        while self._unfinished:
            wait(self._unfinished.copy(), timeout=0.1)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """With `cancel_futures`, tasks that are already running are stopped too."""
        with interrupts_held():
            self._pool.shutdown(wait=wait, kill_workers=cancel_futures and bool(self._unfinished))

    def _finish(self, outer: Future[T], inner: Future[T]) -> None:
        self._unfinished.discard(outer)
        if inner.exception() is None:
            outer.set_result(inner.result())
        else:
            outer.set_exception(inner.exception())

    def _new_pool(self) -> Any:
        # Whatever start method the program has chosen, these workers must be its own children, and not run its script.
        context = loky.backend.get_context("loky")
        # They and their trackers would import any `random.py` in the current folder. Their children may need to.
        added = {} if _SAFE_PATH in os.environ else {_SAFE_PATH: "1"}
        os.environ.update(added)
        try:
            if sys.platform != "win32":
                resource_tracker.ensure_running()  # Left to the first worker's launch, this would let Ctrl-C reach it.
            with interrupts_held():
                return loky.ProcessPoolExecutor(
                    self._max_workers,
                    context=context,
                    timeout=_IDLE_SECONDS,
                    initializer=_prepare_worker,
                    initargs=(os.getpid(), self._called_off, added),
                    env=added,
                )
        finally:
            _unset(added)


def _unset(variables: Iterable[str]) -> None:
    for name in variables:
        os.environ.pop(name, None)


def _unless_called_off(function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    if _is_called_off():
        raise CancelledError
    return function(*args, **kwargs)


def _prepare_worker(parent: int, called_off: Connection, added_variables: Iterable[str]) -> None:
    def leave_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    global _is_called_off
    _is_called_off = called_off.poll
    _unset(added_variables)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        threading.Thread(target=leave_with_parent, daemon=True).start()


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Ctrl-C waits until the end. Processes started in here inherit the hold, so their start-up prints no traceback."""
    with ExitStack() as stack:
        handler = signal.getsignal(signal.SIGINT)
        # The mask alone would not do: another thread can receive the signal, and Python then raises it in this one.
        if callable(handler) and threading.current_thread() is threading.main_thread():
            held = stack.enter_context(ExitStack())
            signal.signal(signal.SIGINT, lambda number, frame: held.callback(signal.raise_signal, number))
            stack.callback(signal.signal, signal.SIGINT, handler)
        if sys.platform != "win32":
            before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


@contextmanager
def open_executor(workers: int | None = None, scheduler: str | None = None) -> Iterator[Executor]:
    """Local processes (by default one a core), or the Dask cluster at `scheduler`. Leaving stops what still runs."""
    if scheduler is not None:
        with _dask_silenced(), _open_cluster(scheduler) as cluster:
            yield cluster
        return
    executor = LocalExecutor(None if workers is None else whole_number("workers", workers, 1, MAX_WORKERS))
    try:
        yield executor
        executor.wind_down()
    except BrokenExecutor as error:
        raise ChildProcessError(
            "the worker processes keep dying: they crash, are killed, or run out of memory"
        ) from error
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def _dask_silenced() -> Iterator[None]:
    """The client logs pages of tracebacks about a lost scheduler, which would bury the one error that is raised."""
    logging.disable()
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)


@contextmanager
def _open_cluster(scheduler: str) -> Iterator[Executor]:
    distributed = import_extra("distributed", "dask")
    if not scheduler.strip():  # Dask would start a cluster of its own.
        raise ArgumentError("scheduler must be an address, such as tcp://127.0.0.1:8786")
    try:
        client = distributed.Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ArgumentError(f"cannot reach a Dask scheduler at {shown(scheduler)}: {error}") from error
    try:
        yield client.get_executor(pure=False)
    except distributed.KilledWorker as error:
        raise ChildProcessError("the Dask workers keep dying; see their logs") from error
    finally:
        with suppress(OSError, distributed.TimeoutError):  # A slow goodbye must not cost a finished run its result.
            client.close()


def workers_of(executor: Executor) -> int:
    """How many tasks `executor` runs at once. The interface does not say, so this is a generous guess for a cluster."""
    if (client := _dask_client(executor)) and client.status == "running":
        return max(_UNKNOWN_WORKERS, sum(client.nthreads().values()))  # More may join later.
    return getattr(executor, "_max_workers", _UNKNOWN_WORKERS)


def _dask_client(executor: Executor) -> Any:
    return getattr(executor, "_client", None) if type(executor).__module__.startswith("distributed.") else None


def _has_lost_scheduler(executor: Executor) -> bool:
    """Dask runs a dead worker's tasks again, but leaves them waiting for ever if the scheduler dies."""
    return (client := _dask_client(executor)) is not None and client.status != "running"


def run_in_order(
    executor: Executor | None,
    function: Callable[..., T],
    argument_tuples: Iterable[tuple[Any, ...]],
    window: int | None = None,
) -> Generator[T, None, None]:
    """Yield `function(*arguments)` for each tuple, in order, with at most `window` tasks under way.

    The tuples are drawn only as room comes free. A task whose worker died is submitted again, and closing the generator
    cancels the rest. With no executor the tasks run here.
    """
    if executor is None:
        yield from (function(*arguments) for arguments in argument_tuples)
        return
    window = window or 4 * workers_of(executor)
    tasks: deque[_Task] = deque()
    try:
        for arguments in argument_tuples:
            tasks.append(_Task(executor, function, arguments))
            if len(tasks) >= window:
                yield _take_first(executor, tasks)
        while tasks:
            yield _take_first(executor, tasks)
    except Exception as error:
        if _has_lost_scheduler(executor) or (isinstance(error, CancelledError) and _dask_client(executor)):
            raise ConnectionError("lost the Dask scheduler") from error
        raise
    finally:
        for task in tasks:
            task.future.cancel()


class _Task:
    def __init__(self, executor: Executor, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        self.submit = partial(executor.submit, function, *arguments)
        self.future = self.submit()

    def is_lost(self) -> bool:
        return self.future.done() and isinstance(self.future.exception(), BrokenExecutor)


def _take_first(executor: Executor, tasks: deque[_Task]) -> Any:
    for attempt in range(1, _ATTEMPTS + 1):
        while not tasks[0].future.done():
            if _has_lost_scheduler(executor):
                raise CancelledError
            wait([tasks[0].future], timeout=0.1)  # On Windows, Ctrl-C cannot break a wait with no end.
        if attempt == _ATTEMPTS or not tasks[0].is_lost():
            break
        with suppress(BrokenExecutor):  # A pool that stays broken fails below, with the first cause.
            for task in tasks:
                if task.is_lost():
                    task.future = task.submit()
    return tasks.popleft().future.result()
