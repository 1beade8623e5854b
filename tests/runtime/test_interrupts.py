"""Ctrl-C ends a long call, and the engine works afterwards."""

import pytest

from endless import ENDLESS_CALLS
from support import run_python

CHILD = """
import signal, sys, threading, tablic
from endless import ENDLESS_CALLS

def answer():
    return tablic.analyse(tablic.Deal.new(seed=2).view(), nodes=3000, seed=0, threads=2).moves

# A background job starts with the signal ignored.
expected = answer(), tablic.playouts(5).tolist()
try:
    # The timer's thread can only run if the call releases the GIL.
    threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    ENDLESS_CALLS[sys.argv[1]]()
except KeyboardInterrupt:
    print("interrupted")
assert (answer(), tablic.playouts(5).tolist()) == expected
"""


@pytest.mark.parametrize("call", ENDLESS_CALLS)
def test_ctrl_c_ends_the_call(call):
    assert run_python(CHILD, call) == "interrupted\n"
