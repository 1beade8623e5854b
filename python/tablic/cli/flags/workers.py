"""The flags that say where a long run does its work."""

from __future__ import annotations

import argparse
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext

from tablic._executors import MAX_WORKERS, open_executor
from tablic.cli.flags.options import whole


def add_worker_options(parser: argparse.ArgumentParser) -> None:
    """Add --workers and --scheduler."""
    group = parser.add_argument_group("workers", "Where the work is done does not change the result.")
    group.add_argument(
        "--workers", type=whole(1, MAX_WORKERS), metavar="N", help="local processes (default: one for each core)"
    )
    group.add_argument("--scheduler", metavar="ADDRESS", help="use this Dask cluster instead; needs the dask extra")


def cluster_from(args: argparse.Namespace) -> AbstractContextManager[Executor | None]:
    """The cluster that --scheduler names, if any."""
    return nullcontext() if args.scheduler is None else open_executor(scheduler=args.scheduler)
