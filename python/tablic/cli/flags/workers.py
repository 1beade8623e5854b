"""The flags that say where `arena` and `train` play their games."""

from __future__ import annotations

import argparse

from tablic._executors import MAX_WORKERS
from tablic.cli.flags.options import whole


def add_worker_options(parser: argparse.ArgumentParser) -> None:
    """Add --workers and --scheduler."""
    group = parser.add_argument_group("workers", "Where the games are played does not change the result.")
    group.add_argument(
        "--workers", type=whole(1, MAX_WORKERS), metavar="N", help="local processes (default: one for each core)"
    )
    group.add_argument("--scheduler", metavar="ADDRESS", help="use this Dask cluster instead; needs the dask extra")
