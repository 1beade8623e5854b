import os
import signal
import sys

import pytest
from hypothesis import HealthCheck, settings

from installing import copy_sources, install, run

# Every run tries the same examples, and none fails for being slow on a busy machine.
_untimed = settings(deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow])
settings.register_profile("seeded", _untimed, derandomize=True, max_examples=60)
settings.register_profile("thorough", _untimed, derandomize=False, max_examples=2000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))

# A background job ignores Ctrl-C, and one under nohup a hang-up. Every process that a test starts would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.fixture(scope="session")
def distributions(tmp_path_factory):
    """The sdist, and the wheel that `build` makes from it."""
    sources = copy_sources(tmp_path_factory.mktemp("distributions"))
    run(sys.executable, "-m", "build", cwd=sources)
    [sdist], [wheel] = (sources / "dist").glob("*.tar.gz"), (sources / "dist").glob("*.whl")
    return sdist, wheel


@pytest.fixture(scope="session")
def wheel_python(distributions, tmp_path_factory):
    """The interpreter of a fresh virtual environment that holds the wheel and no extra."""
    return install(tmp_path_factory.mktemp("wheel"), distributions[1])
