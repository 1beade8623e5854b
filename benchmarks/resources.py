"""Print the import time, the memory use, and how soon Ctrl-C stops each kind of long call."""

import argparse
import signal
import statistics
import sys
import threading
import time
from pathlib import Path

import psutil

import tablic

sys.path.append(str(Path(__file__).parent.parent / "tests" / "helpers"))
from endless import ENDLESS_CALLS
from support import random_deal, run_python

MEGABYTE = 2**20
TIMED_IMPORT = "import numpy, time; start = time.perf_counter(); import tablic; print(time.perf_counter() - start)"
FIRST_SEARCH = """
import psutil
before = psutil.Process().memory_info().rss
import tablic
tablic.analyse(tablic.Deal.new(seed=0).view(), search="{search}")
print(psutil.Process().memory_info().rss - before)
"""


def growth_over(calls):
    """Bytes gained over `calls` small searches and solves, after a warm-up."""
    middles = [random_deal("tablic", seed, seed % 36) for seed in range(100)]
    endings = [random_deal("tablic", seed, 42) for seed in range(100)]

    def resident_after(calls):
        for call in range(calls // 2):
            tablic.analyse(middles[call % 100].view(), nodes=50)
            tablic.solve(endings[call % 100])
        return psutil.Process().memory_info().rss

    before = resident_after(10_000)
    return resident_after(calls) - before


def seconds_to_stop(call, after):
    """From the moment the signal was due, so that a call which holds the GIL is charged for the wait."""
    due = time.perf_counter() + after
    threading.Timer(after, signal.raise_signal, [signal.SIGINT]).start()
    try:
        call()
    except KeyboardInterrupt:
        return time.perf_counter() - due
    raise AssertionError("the call ended before the signal")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=1_000_000, help="calls over which memory is watched")
    calls = parser.parse_args().calls
    imports = [float(run_python(TIMED_IMPORT)) for _ in range(15)]
    print(f"import tablic, after numpy: {1e3 * statistics.median(imports):.1f} ms (median of {len(imports)})")
    for search in ("auto", "minimax", "expectimax"):
        used = int(run_python(FIRST_SEARCH.format(search=search)))
        print(f"memory for the import and a default search ({search}): {used / MEGABYTE:.1f} MB")
    print(f"growth over {calls:,} calls: {growth_over(calls) / MEGABYTE:.2f} MB")
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for name, call in ENDLESS_CALLS.items():
        delays = [seconds_to_stop(call, after) for after in (0.11, 0.23, 0.37, 0.59, 0.83)]
        print(f"Ctrl-C stops {name}: within {1e3 * max(delays):.0f} ms (worst of {len(delays)})")


if __name__ == "__main__":
    main()
