"""setup.py asks for the right kernels and flags on platforms that cannot be built here."""

import runpy
import sysconfig
from types import SimpleNamespace

import pytest

from support import TESTS

setuptools = pytest.importorskip("setuptools")
pytest.importorskip("Cython")

ALL_KERNELS = ["portable", "avx2", "avx512"]


@pytest.fixture
def flags_on(monkeypatch):
    """Gives each module's compiler flags, by the last part of its name."""

    def flags(platform: str, archflags: str = "", compiler: str = "unix") -> dict[str, list[str]]:
        given = {}
        monkeypatch.chdir(TESTS.parent)
        monkeypatch.setenv("ARCHFLAGS", archflags)
        monkeypatch.setattr(sysconfig, "get_platform", lambda: platform)
        monkeypatch.setattr("Cython.Build.cythonize", lambda extensions, **options: extensions)
        monkeypatch.setattr("setuptools.setup", lambda **keywords: given.update(keywords))
        monkeypatch.setattr("setuptools.command.build_ext.build_ext.build_extension", lambda self, extension: None)
        runpy.run_path("setup.py")
        command = given["cmdclass"]["build_ext"](setuptools.Distribution())
        command.compiler = SimpleNamespace(compiler_type=compiler)
        for extension in given["ext_modules"]:
            command.build_extension(extension)
        return {each.name.rpartition(".")[2]: each.extra_compile_args for each in given["ext_modules"]}

    return flags


@pytest.mark.parametrize(
    ("platform", "archflags", "kernels"),
    [
        ("linux-x86_64", "", ALL_KERNELS),
        ("linux-aarch64", "", ["portable"]),
        ("win-amd64", "", ALL_KERNELS),
        ("win-arm64", "", ["portable"]),
        ("macosx-11.0-arm64", "", ["portable"]),
        ("macosx-10.9-universal2", "", ALL_KERNELS),
        ("macosx-10.9-universal2", "-arch x86_64", ALL_KERNELS),
        ("macosx-10.9-universal2", "-arch arm64", ["portable"]),
        ("macosx-11.0-arm64", "-arch arm64 -arch x86_64", ALL_KERNELS),
    ],
)
def test_the_wide_kernels_are_built_wherever_x86_64_is(flags_on, platform, archflags, kernels):
    assert [name for name in flags_on(platform, archflags) if name in ALL_KERNELS] == kernels


@pytest.mark.parametrize("kernel", ["avx2", "avx512"])
def test_universal2_keeps_x86_flags_from_its_arm_half(flags_on, kernel):
    flags = flags_on("macosx-10.9-universal2")[kernel]
    assert "-mavx2" in flags
    assert {flags[at - 1] for at, flag in enumerate(flags) if flag.startswith("-m")} == {"-Xarch_x86_64"}


def test_a_build_for_one_processor_has_no_flag_that_only_clang_knows(flags_on):
    assert "-Xarch_x86_64" not in flags_on("macosx-10.9-x86_64")["avx2"]


def test_no_module_may_fuse_multiply_adds(flags_on):
    assert all("-ffp-contract=off" in flags for flags in flags_on("linux-aarch64").values())
    header = "kernel/base/unfused.h"
    assert all(f"/FI{header}" in flags for flags in flags_on("win-amd64", compiler="msvc").values())
    assert "#pragma fp_contract(off)" in (TESTS.parent / "src/tablic_core" / header).read_text()
