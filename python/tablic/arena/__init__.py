"""Play bots against each other, each deck from every seat, and measure the differences."""

from tablic.arena._report import Comparison, Forfeit, Interrupted, Rating, Report
from tablic.arena._run import compare, run
from tablic.arena._statistics import Estimate, SequentialTest

__all__ = ["Comparison", "Estimate", "Forfeit", "Interrupted", "Rating", "Report", "SequentialTest", "compare", "run"]
