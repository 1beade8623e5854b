"""Short arena runs."""

import dataclasses
import sys

from support import HELPERS
from tablic import arena
from tablic.record import Record


def run(first, second="greedy", **keywords):
    return arena.run(first, second, **{"decks": 3, "workers": 1, **keywords})


def totals(report):
    return dataclasses.replace(report, seconds_per_move=None)


def program(*arguments):
    return "run:" + " ".join(f'"{word}"' for word in (sys.executable, HELPERS / "sample_bots.py", *arguments))


def records_in(folder):
    return [Record.load(path) for path in sorted(folder.iterdir())]
