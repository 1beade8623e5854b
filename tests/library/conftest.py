"""The C library and the npm package, installed away from the checkout."""

import shutil
import sys

import pytest

from c_library import Library
from installing import ROOT, run


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("the Makefile builds the library on Linux")
    folder = tmp_path_factory.mktemp("a prefix")
    run("make", "install", f"PREFIX={folder}", cwd=ROOT)
    return folder


@pytest.fixture(scope="session")
def library(prefix):
    return Library(prefix / "lib" / "libtablic.so")


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """A Node project that has the package, a bundler, and copies of the scripts that use them."""
    if not (tarballs := list((ROOT / "build" / "npm").glob("*"))):
        pytest.skip("`make npm` has not been run")
    [tarball], folder = tarballs, tmp_path_factory.mktemp("project")
    (folder / "package.json").write_text('{"type": "module"}')
    run("npm", "install", "--no-audit", "--no-fund", tarball, "vite@8", "typescript@5.9", cwd=folder)
    for script in [ROOT / "examples" / "match.mjs", *(ROOT / "tests" / "library").glob("*.mjs")]:
        shutil.copy(script, folder)
    return folder
