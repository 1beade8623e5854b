"""headline.py and the baseline work, at a size that measures nothing."""

import subprocess
import sys
from pathlib import Path


def test_every_figure_is_printed():
    command = [sys.executable, "-X", "utf8", Path(__file__).with_name("headline.py")]
    printed = subprocess.check_output([*command, "--scale", "0.01", "--decks", "3", "--workers", "1"], encoding="utf-8")
    *ratios, greedy, minimax = printed.splitlines()
    assert len([float(line.rpartition(": ")[2]) for line in ratios]) == 8
    assert greedy.startswith("Against greedy, 3 decks: ")
    assert minimax.startswith("Against pimc:40:6, 3 decks: ")
