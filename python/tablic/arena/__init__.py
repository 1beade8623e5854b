"""Play two bots against each other, each deck from every seat, and measure the difference."""

from tablic.arena._report import Forfeit, Interrupted, Report
from tablic.arena._run import run
from tablic.arena._statistics import Estimate, SequentialTest

__all__ = ["Estimate", "Forfeit", "Interrupted", "Report", "SequentialTest", "run"]
