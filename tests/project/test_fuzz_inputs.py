"""Replays the inputs from which the fuzzer starts, and those with which it once found a fault."""

import runpy

import pytest

from support import TESTS

FUZZ = TESTS.parent / "fuzz"
INPUTS = runpy.run_path(str(FUZZ / "inputs.py"))["INPUTS"]
TARGETS = runpy.run_path(str(FUZZ / "targets.py"))["TARGETS"]


@pytest.mark.parametrize("name", TARGETS)
def test_each_input_and_each_cut_of_it_meets_the_targets_assertions(name):
    assert INPUTS[name]
    for data in INPUTS[name]:
        for length in range(len(data), 0, -max(1, len(data) // 20)):
            TARGETS[name](data[:length])
