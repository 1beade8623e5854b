"""Builds the static site: the page, Pyodide, and the package as WebAssembly. `make site` runs it.

It needs Python 3.13, as Pyodide has, with Emscripten 4.0.9 on the PATH, and the C that the native build generated.
Its argument is the folder of the installed `charset_normalizer`, whose plain Python the page needs to open a file.
"""

from __future__ import annotations

import gzip
import hashlib
import json
import marshal
import os
import re
import runpy
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from concurrent.futures import ThreadPoolExecutor
from importlib.util import MAGIC_NUMBER
from pathlib import Path

HERE, CORE, PACKAGE = Path("wasm"), Path("src/tablic_core"), Path("python/tablic")
GENERATED_C, WORK, SITE = Path("build/cython"), Path("build/wasm"), Path("build/site")
PYODIDE = WORK / "node_modules/pyodide"

HEADERS = sorted([*CORE.rglob("*.h"), *Path("include").glob("*.h")])
MOST_BYTES = 8_000_000
FIRST_WEIGHTS = "tablic-2.weights"
NOT_IN_A_BROWSER = {"adapters", "arena", "suites", "cli", "web", "batch", "_rows", "api", "trainer"}
FLAGS = ["-fPIC", "-DNDEBUG", "-ffp-contract=off", "-fno-math-errno", "-fwrapv", "-w"]
KERNEL_FLAGS = ["-O3", "-msimd128", "-msse2"]  # Without SIMD the search is seven times slower.


def main(library: Path) -> None:
    include = python_headers()
    with ThreadPoolExecutor(int(os.environ.get("JOBS") or os.cpu_count() or 1)) as pool:
        sources = wanted(CORE, "*.pyx")
        modules = dict(zip(sources, pool.map(lambda source: compiled(source, include), sources), strict=True))

    shutil.rmtree(SITE, ignore_errors=True)
    shutil.copytree(PACKAGE / "web/page", SITE, ignore=shutil.ignore_patterns("*.d.ts"))
    engine = SITE / "engine"
    shutil.copytree(CORE / "weights/networks", engine)
    shutil.copy(PYODIDE / "pyodide.mjs", engine / "pyodide.js")  # Some hosts do not know .mjs for a script.
    for name in ("pyodide.asm.js", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip"):
        shutil.copy(PYODIDE / name, engine)
    write_package(engine / "tablic.zip", modules, library)
    shutil.copy(next(library.parent.glob(f"{library.name}-*/**/LICENSE")), SITE / f"{library.name}-LICENSE.txt")
    (SITE / "carrier.json").write_text(json.dumps({"worker": "worker.js", "service_worker": "service-worker.js"}))
    write_workers()


def wanted(folder: Path, pattern: str) -> list[Path]:
    return sorted(path for path in folder.rglob(pattern) if NOT_IN_A_BROWSER.isdisjoint(path.with_suffix("").parts))


def python_headers() -> Path:
    """Pyodide comes without headers. This Python's serve, with the settings that Pyodide was built with."""
    with zipfile.ZipFile(PYODIDE / "python_stdlib.zip") as library:
        [name] = [name for name in library.namelist() if name.startswith("_sysconfigdata")]
        settings = runpy.run_path(library.extract(name, WORK))["build_time_vars"]

    def setting(line: re.Match[str]) -> str:
        name = line[1] or line[2]
        if name not in settings:
            return line[0]
        return f"#define {name} {settings[name]}" if settings[name] else f"/* #undef {name} */"

    include = shutil.copytree(sysconfig.get_path("include"), WORK / "include", dirs_exist_ok=True)
    config = include / "pyconfig.h"
    config.write_text(re.sub(r"^#define (\w+) .*$|^/\* #undef (\w+) \*/$", setting, config.read_text(), flags=re.M))
    return include


def compiled(source: Path, include: Path) -> Path:
    """The module as WebAssembly, which is built again only if what goes into it has changed."""
    code, module = GENERATED_C / source.with_suffix(".c"), WORK / source.with_suffix(".so")
    flags = [*FLAGS, *(KERNEL_FLAGS if source.parent.name == "kernel" else ["-O2"])]
    key, stamp = digest([code, include / "pyconfig.h", *HEADERS]) + str(flags), module.with_suffix("")
    if not (stamp.exists() and stamp.read_text() == key):
        print("Compiling", source, flush=True)
        module.parent.mkdir(parents=True, exist_ok=True)
        built = module.with_suffix(".o")
        subprocess.run(["emcc", *flags, f"-I{include}", f"-I{CORE}", "-Iinclude", "-c", code, "-o", built], check=True)
        # conda-forge's binaryen refuses to link at a higher level.
        link = ["-O1", "-sSIDE_MODULE=2", f"-sEXPORTED_FUNCTIONS=_PyInit_{source.stem}"]
        subprocess.run(["emcc", *link, built, "-o", module], check=True)
        stamp.write_text(key)
    return module


def write_package(path: Path, modules: dict[Path, Path], library: Path) -> None:
    """Python goes in as bytecode, which spares every start the compiling."""
    with zipfile.ZipFile(path, "w") as archive:

        def add(source: Path, suffix: str, data: bytes) -> None:
            name = Path(*source.parts[1:]).with_suffix(suffix).as_posix()
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, 9)

        for source, module in modules.items():
            add(source, ".so", module.read_bytes())
        sources = {source: source for source in [*wanted(PACKAGE, "*.py"), *wanted(CORE, "*.py"), HERE / "carrier.py"]}
        sources |= {Path("lib", library.name, file.name): file for file in sorted(library.glob("*.py"))}
        for source, file in sources.items():
            code = compile(file.read_bytes(), source.as_posix(), "exec", dont_inherit=True)
            add(source, ".pyc", MAGIC_NUMBER + bytes(12) + marshal.dumps(code))


def write_workers() -> None:
    """Both scripts start with `SITE`: a version that changes with any file, their sizes, and those of a first visit."""
    scripts = [HERE / "worker.js", HERE / "service-worker.js"]
    files = sorted(path for path in SITE.rglob("*") if path.is_file())
    first = [path for path in files if path.suffix != ".weights" or path.name == FIRST_WEIGHTS]
    site = {
        "version": digest([*files, *scripts]),
        "sizes": {path.relative_to(SITE).as_posix(): path.stat().st_size for path in files},
        "first": [path.relative_to(SITE).as_posix() for path in first],
    }
    for script in scripts:
        (SITE / script.name).write_text(f"const SITE = {json.dumps(site)};\n{script.read_text()}")
    size = sum(len(gzip.compress(path.read_bytes(), 6)) for path in first)
    print(f"The site is in {SITE}. A first visit downloads {size / 1e6:.1f} MB, compressed.")
    if size > MOST_BYTES:
        sys.exit(f"That is over the limit of {MOST_BYTES / 1e6:.0f} MB.")


def digest(paths: list[Path]) -> str:
    return hashlib.sha256(b"".join(path.name.encode() + path.read_bytes() for path in paths)).hexdigest()[:16]


if __name__ == "__main__":
    main(Path(sys.argv[1]))
