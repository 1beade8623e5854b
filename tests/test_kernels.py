"""Every processor path that this machine can run gives the same results."""

import json
from functools import cache

import pytest

from fingerprint import fingerprint
from support import run_python
from tablic_core import dispatch

CHILD = """
import json
from fingerprint import fingerprint
from tablic_core.dispatch import KERNEL

print(json.dumps([KERNEL, fingerprint()]))
"""
own_fingerprint = cache(fingerprint)


def test_the_portable_path_is_always_there():
    assert "portable" in dispatch.AVAILABLE
    assert dispatch.KERNEL in dispatch.AVAILABLE


@pytest.mark.parametrize("kernel", dispatch.AVAILABLE)
def test_a_path_gives_the_same_results_as_the_one_in_use(kernel):
    assert json.loads(run_python(CHILD, TABLIC_KERNEL=kernel)) == [kernel, own_fingerprint()]


def test_an_unknown_path_is_refused_by_name():
    with pytest.raises(AssertionError, match=r"TABLIC_KERNEL.*portable"):
        run_python("import tablic; tablic.playouts(1)", TABLIC_KERNEL="abacus")
