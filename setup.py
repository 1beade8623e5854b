"""Builds the compiled core.

TABLIC_SANITIZE=1 adds bounds checks, AddressSanitizer and UBSan. TABLIC_QUICK=1 is for tests that need no speed: it
leaves out the optimiser and all kernels but the portable one.
"""

import multiprocessing
import os
import re
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

CORE = Path("src/tablic_core")
HEADER = Path("include/tablic.h")
SANITIZE = os.environ.get("TABLIC_SANITIZE") == "1"
QUICK = os.environ.get("TABLIC_QUICK") == "1"

# Listed by name, so that a source missing from an sdist fails the build.
MODULES = [
    "api",
    "batch.environment",
    "batch.move_builder",
    "batch.movegen",
    "batch.search",
    "cards",
    "game.deal",
    "game.follower",
    "notation.ledger",
    "position.view",
    "rules.compiled",
    "rules.movegen",
    "rules.queries",
    "runtime.door",
    "search.analysis",
    "search.engine",
    "search.reading",
    "search.steering",
    "search.trainer",
    "weights.weights",
]

# The kernel is built once for each processor path, and `door` picks one at import: GCC and clang, then MSVC.
AVX2 = ["-mavx2", "-mbmi", "-mbmi2", "-mpopcnt"]
AVX512 = [*AVX2, "-mavx512f", "-mavx512bw", "-mavx512vl", "-mavx512dq", "-mprefer-vector-width=512"]


def target_processors() -> set[str]:
    """A Mac can build for two at once, and there ARCHFLAGS overrides what Python itself was built for."""
    platform = sysconfig.get_platform()
    if platform.startswith("macosx") and (named := re.findall(r"-arch\s+(\S+)", os.environ.get("ARCHFLAGS", ""))):
        return set(named)
    processor = platform.rpartition("-")[2]
    return {"universal2": {"x86_64", "arm64"}, "amd64": {"x86_64"}}.get(processor, {processor})


def on_x86(flags: list[str]) -> list[str]:
    """In a build for two processors, keeps the flags from the ARM half, whose copy of that kernel is never loaded."""
    return flags if len(target_processors()) == 1 else [word for flag in flags for word in ("-Xarch_x86_64", flag)]


KERNELS: dict[str, tuple[list[str], list[str]]] = {"portable": ([], [])}
if "x86_64" in target_processors() and not QUICK:
    KERNELS["avx2"] = (on_x86(AVX2), ["/arch:AVX2"])
    KERNELS["avx512"] = (on_x86(AVX512), ["/arch:AVX512"])


class BuildCore(build_ext):
    """Builds in parallel, with the flags that suit the compiler."""

    def finalize_options(self) -> None:
        super().finalize_options()
        self.parallel = self.parallel or os.cpu_count()

    def build_extension(self, extension: Extension) -> None:
        kernel = KERNELS.get(extension.name.rpartition(".")[2])
        if self.compiler.compiler_type == "msvc":
            extension.extra_compile_args = ["/fp:precise", "/FIkernel/base/unfused.h", *(kernel[1] if kernel else [])]
        else:
            # Fused multiply-adds would round differently from one processor path to the next.
            flags = ["-g0", "-ffp-contract=off", "-fno-math-errno", "-fwrapv"]
            flags += ["-Wno-unused-const-variable", "-Wno-unused-function"]  # no module uses all that it cimports
            flags += ["-O3", *kernel[0]] if kernel else ["-O2"]
            if QUICK:
                flags.append("-O0")
            if SANITIZE:
                extension.extra_link_args = ["-fsanitize=address,undefined"]
                flags += [*extension.extra_link_args, "-O1", "-g1", "-fno-sanitize-recover=all", "-fno-wrapv"]
            extension.extra_compile_args = flags
        super().build_extension(extension)


def extension(name: str, suffix: str = ".pyx") -> Extension:
    return Extension(
        f"tablic_core.{name}",
        [(CORE / name.replace(".", "/")).with_suffix(suffix).as_posix()],
        include_dirs=[CORE.as_posix(), HEADER.parent.as_posix()],
        depends=[header.as_posix() for header in [HEADER, *CORE.rglob("*.h")]],
    )


portable, *others = cythonize(
    [extension(name) for name in ["kernel.portable", *MODULES]],
    build_dir="build/cython-sanitize" if SANITIZE else "build/cython-quick" if QUICK else "build/cython",
    include_path=["src"],
    # Any other way of starting processes would run this script again in each.
    nthreads=os.cpu_count() if multiprocessing.get_start_method() == "fork" else 0,
    compiler_directives={
        "language_level": 3,
        "annotation_typing": False,
        "auto_pickle": False,
        "autotestdict": False,
        "boundscheck": SANITIZE,
        "cdivision": True,
        "cpow": True,
        "freethreading_compatible": True,
    },
)
wider = [extension(f"kernel.{name}", ".c") for name in KERNELS if name != "portable"]
for kernel in wider:
    kernel.include_dirs.append(Path(portable.sources[0]).parent.as_posix())
    kernel.depends += portable.sources

setup(
    version=re.findall(r'TABLIC_VERSION "(.*)"', HEADER.read_text("utf-8"))[0],
    cmdclass={"build_ext": BuildCore},
    ext_modules=[portable, *wider, *others],
)
