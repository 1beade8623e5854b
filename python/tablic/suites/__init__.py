"""Positions with known answers, and how many points a bot loses on them."""

from tablic.suites._bench import bench
from tablic.suites._build import NAMES, build
from tablic.suites._format import Problem, load
from tablic.suites._scores import Benchmark, Figures, Miss, Score

__all__ = ["NAMES", "Benchmark", "Figures", "Miss", "Problem", "Score", "bench", "build", "load"]
