"""Each way of installing gives a working `tablic`, away from the checkout."""

import json
import shutil
import sys
import tarfile
import zipfile
from pathlib import Path, PurePosixPath

import pytest

import tablic
from installing import ROOT, copy_sources, install, run

pytestmark = pytest.mark.extras

HAND, TABLE = "KS 9D 4C 2C 7H 5S", "AH 3C 6D 8S"
LOCATE = "import tablic, tablic_core; print(*tablic.__path__, *tablic_core.__path__, tablic.get_include(), sep='\\n')"


def files(folder, *patterns):
    found = {path.relative_to(folder).as_posix() for pattern in patterns for path in folder.rglob(pattern)}
    assert found, f"{folder} has no {patterns}"
    return found


def assert_works(python, folder, home=None):
    """`home` is where the packages must be found: by default, the folder that holds the virtual environment."""
    elsewhere = folder / "elsewhere"
    elsewhere.mkdir()
    flags = "--hand", HAND, "--table", TABLE, "--nodes", "2000", "--seed", "0"
    answer = json.loads(run(python.with_name("tablic"), "best", *flags, "--json", cwd=elsewhere))
    expected = tablic.best_move(tablic.Position(hand=HAND, table=TABLE), nodes=2000, seed=0)
    assert (answer["best"], answer["evaluator"]) == (str(expected), "learned")
    assert str(expected.card) in run(python.with_name("tablic"), "best", *flags, cwd=elsewhere)

    package, core, include = map(Path, run(python, "-c", LOCATE, cwd=elsewhere).splitlines())
    assert all(path.resolve().is_relative_to((home or python.parents[2]).resolve()) for path in (package, core))
    assert (include / "tablic_core" / "api.pxd").is_file()
    for installed, source in [(package, ROOT / "python" / "tablic"), (core, ROOT / "src" / "tablic_core")]:
        patterns = "*.py", "*.pyi", "*.weights", "*.jsonl", "py.typed", "page/**/*.*"
        assert files(installed, *patterns) == files(source, *patterns)


def test_the_wheel_built_from_the_sdist(wheel_python, tmp_path):
    assert_works(wheel_python, tmp_path)


@pytest.fixture
def quick_build(monkeypatch):
    """The wheel has shown that the optimised core builds."""
    monkeypatch.setenv("TABLIC_QUICK", "1")


def test_the_sdist(distributions, tmp_path, quick_build):
    assert_works(install(tmp_path, distributions[0]), tmp_path)


def test_an_editable_install(tmp_path):
    python = Path(sys.executable)
    if Path(tablic.__file__).is_relative_to(ROOT / "python") and shutil.which("tablic", path=python.parent):
        # The tests already run in one, as they do under make, which saves compiling the core again.
        assert_works(python, tmp_path, home=ROOT)
    else:
        assert_works(install(tmp_path, "--editable", copy_sources(tmp_path)), tmp_path)


def test_an_install_from_git(tmp_path, quick_build):
    sources = copy_sources(tmp_path)
    settings = "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"
    for command in (["init"], ["add", "."], ["commit", "-m", "Everything"]):
        run("git", *settings, *command, cwd=sources)
    assert_works(install(tmp_path, f"git+{sources.as_uri()}"), tmp_path)


def test_the_wheel_holds_one_cython_interface_and_all_weights_in_under_15_megabytes(distributions):
    with zipfile.ZipFile(distributions[1]) as wheel:
        sizes = {PurePosixPath(member.filename): member.file_size for member in wheel.infolist()}
    assert [str(path) for path in sizes if path.suffix in (".pxd", ".pyx", ".pxi", ".c")] == ["tablic_core/api.pxd"]
    assert sum(path.suffix == ".weights" for path in sizes) == 12
    assert distributions[1].stat().st_size < 15_000_000


def test_the_sdist_holds_the_cores_sources_and_nothing_built(distributions):
    with tarfile.open(distributions[0]) as sdist:
        held = {name.partition("/")[2] for name in sdist.getnames()}
    assert {f"src/{name}" for name in files(ROOT / "src", "*.pyx", "*.pxd", "*.pxi", "*.h")} <= held
    assert not [name for name in held if name.startswith("build/") or name.endswith((".so", ".pyd"))]


def test_a_missing_extra_names_the_command_that_installs_it(wheel_python, tmp_path):
    with pytest.raises(AssertionError, match=r"pip install .*\[pettingzoo\]"):
        run(wheel_python, "-c", "import tablic.adapters.pettingzoo as adapter; adapter.env()", cwd=tmp_path)
