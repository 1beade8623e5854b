"""Every processor path that this machine can run gives the same results."""

import json
from functools import cache
from pathlib import Path

import pytest

from fingerprint import fingerprint
from support import run_python
from tablic_core.runtime import door

CHILD = """
import json
from fingerprint import fingerprint
from tablic_core.runtime.door import KERNEL

print(json.dumps([KERNEL, fingerprint()]))
"""
LOADED = """
import sys, tablic
tablic.playouts(1)
print(*{module.__name__.split(".")[-1] for name, module in sys.modules.items() if "tablic_core.kernel." in name})
"""
CPU_INFO = Path("/proc/cpuinfo")
AVX2 = {"avx2", "bmi1", "bmi2", "popcnt"}
FEATURES = {"portable": set(), "avx2": AVX2, "avx512": AVX2 | {"avx512f", "avx512bw", "avx512vl", "avx512dq"}}
own_fingerprint = cache(fingerprint)


def test_asked_for_the_portable_path_it_loads_no_other():
    assert run_python(LOADED, TABLIC_KERNEL="portable").split() == ["portable"]


@pytest.mark.skipif(not CPU_INFO.exists(), reason="only Linux lists the processor's features")
def test_by_default_it_loads_the_widest_path_that_the_processor_has():
    features = set(CPU_INFO.read_text().split())
    widest = [path for path, needs in FEATURES.items() if needs <= features][-1]
    assert run_python(LOADED, TABLIC_KERNEL="").split() == [widest]


@pytest.mark.parametrize("kernel", door.AVAILABLE)
def test_a_path_gives_the_same_results_as_the_one_in_use(kernel):
    assert json.loads(run_python(CHILD, TABLIC_KERNEL=kernel)) == [kernel, own_fingerprint()]


def test_an_unknown_path_is_refused_by_name():
    with pytest.raises(AssertionError, match=r"TABLIC_KERNEL.*portable"):
        run_python("import tablic; tablic.playouts(1)", TABLIC_KERNEL="abacus")
