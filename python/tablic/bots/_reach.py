"""Finds what a bot's code imports and names, without running it."""

from __future__ import annotations

import ast
import dis
import inspect
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from importlib.machinery import PathFinder
from pathlib import Path
from types import CodeType, ModuleType

from tablic.bots._imports import is_library

SCRIPT_ENDINGS = (".py", ".pyz", ".js", ".mjs", ".cjs", ".ts", ".jar", ".dll", ".rb", ".pl", ".lua", ".php", ".sh")
# Compiled code, weights and settings. Any other file may be a log, which changes as the bot plays.
_OTHER_ENDINGS = (
    *(".so", ".dylib", ".wasm", ".weights", ".npy", ".npz", ".pt", ".pth", ".onnx", ".safetensors", ".h5", ".keras"),
    *(".bin", ".pkl", ".pickle", ".joblib", ".json", ".toml", ".yaml", ".yml", ".ini"),
)
_MAX_SCRIPT_BYTES = 4 << 20
_FILE_NAME = re.compile(r"""(?<=["'])[\w./-]+(?=["'])|(?<![\w./-])[\w-]*[./][\w./-]+""")


class Reach:
    """A user's files that some code leads to, and the values that a callable holds. Libraries are passed over."""

    def __init__(self, folder: Path, package: str = "") -> None:
        """Imports are looked up in `folder` first. The bot's own `package` is followed even if it is installed."""
        self.files: set[Path] = set()
        self.values: list[bytes] = []
        self.uses_engine = False
        self._folders, self._package = [folder], package
        self._seen: dict[int, object] = {}

    def add_file(self, path: Path) -> None:
        if not os.path.isfile(path) or not os.access(path, os.R_OK) or (path := path.resolve()) in self.files:
            return
        self.files.add(path)
        with path.open("rb") as file:
            text = file.read(_MAX_SCRIPT_BYTES)
        if path.suffix == ".py" or re.match(rb"#!.*python", text):
            with suppress(SyntaxError, ValueError):  # Loading it will say what is wrong.
                self._add_python(ast.parse(text), path)
        elif b"\0" not in text and (path.suffix in SCRIPT_ENDINGS or text.startswith(b"#!")):
            for name in dict.fromkeys(_FILE_NAME.findall(text.decode(errors="replace"))):
                self.add_named(name, path)

    def add_named(self, name: str, script: Path) -> None:
        """The file that a word in `script` names, if there is one. Another script may lack its ending."""
        for folder in (script.parent, *self._folders, Path()):
            path = folder / name
            is_program = name.startswith(".") and os.path.isfile(path) and os.access(path, os.X_OK)
            if is_program or name.lower().endswith(SCRIPT_ENDINGS + _OTHER_ENDINGS):
                self.add_file(path)
            elif script.suffix:
                self.add_file(folder / (name + script.suffix))
                self.add_file(path / f"index{script.suffix}")

    def add_module(self, module: str) -> None:
        package = module.partition(".")[0]
        if package in ("tablic", "tablic_core"):
            self.uses_engine = True
            return
        for file in module_files(module, [*map(str, self._folders), *sys.path]):
            if package == self._package or not is_library(Path(file).resolve()):
                self.add_file(Path(file))

    def add_value(self, value: object, home: str | None = None) -> None:
        """Of the module `home` only what the callable uses counts, since the run's own settings may stand there too."""
        if value is None or isinstance(value, str | bytes | int | float | Path):
            self.values.append(repr(value).encode())
            if isinstance(value, str | Path):
                self.add_named(str(value), Path())
        elif id(value) not in self._seen:
            self._seen[id(value)] = value
            for part in self._parts_of(value, home):
                self.add_value(part, home)

    def _parts_of(self, value: object, home: str | None) -> Iterator[object]:
        if isinstance(value, ModuleType):
            self.add_module(value.__name__)
        elif isinstance(value, dict):
            yield from value.items()
        elif isinstance(value, list | tuple):
            yield from value
        elif isinstance(value, set | frozenset):
            yield from sorted(value, key=repr)
        elif isinstance(value, partial):
            yield from (value.func, value.args, value.keywords)
        elif inspect.ismethod(value):
            yield from (value.__func__, value.__self__)
        elif inspect.isfunction(value) or inspect.isclass(value) or inspect.isbuiltin(value):
            if value.__module__ != home:
                self.add_module(value.__module__ or "")
                yield getattr(value, "__wrapped__", None)
            elif inspect.isclass(value):
                yield from (value.__bases__, {key: part for key, part in vars(value).items() if key[:2] != "__"})
                yield from (vars(value).get("__init__"), vars(value).get("__call__"))
            elif inspect.isfunction(value):
                yield from self._parts_of_code(value.__code__, value.__globals__)
                yield from (value.__defaults__, value.__kwdefaults__)
                for cell in value.__closure__ or ():
                    with suppress(ValueError):  # A variable that is not yet set.
                        yield cell.cell_contents
        else:
            with suppress(TypeError, ValueError):
                yield bytes(memoryview(value))  # type: ignore[arg-type]
            yield from (type(value), getattr(value, "__wrapped__", None), getattr(value, "__dict__", None))

    def _parts_of_code(self, code: CodeType, names: dict[str, object]) -> Iterator[object]:
        yield from (code.co_code, code.co_names)
        for constant in code.co_consts:
            yield from self._parts_of_code(constant, names) if isinstance(constant, CodeType) else [constant]
        yield from (names[name] for name in code.co_names if name in names)
        for instruction in dis.get_instructions(code):
            if instruction.opname == "IMPORT_NAME":
                self.add_module(instruction.argval)

    def _add_python(self, tree: ast.AST, path: Path) -> None:
        nodes = list(ast.walk(tree))
        texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
        # A script may put the folder above it, or one that it names, on sys.path.
        if any(isinstance(node, ast.Attribute) and ast.unparse(node) == "sys.path" for node in nodes):
            named = (folder / text for folder in path.parents[:2] for text in ("", *texts))
            self._folders += filter(os.path.isdir, named)
        for text in texts:
            self.add_named(text, path)
        for node in nodes:
            if isinstance(node, ast.Import):
                for alias in node.names:
                    self.add_module(alias.name)
            elif isinstance(node, ast.ImportFrom):
                for alias in node.names:
                    module = f"{node.module}.{alias.name}" if node.module else alias.name
                    if not node.level:
                        self.add_module(module)
                    for file in module_files(module, list(map(str, path.parents[node.level - 1 : node.level]))):
                        self.add_file(Path(file))


def module_files(module: str, folders: list[str]) -> Iterator[str]:
    """Those of a module and of the packages above it. Unlike `importlib.util.find_spec`, this imports none of them."""
    for name in module.split("."):
        spec = PathFinder.find_spec(name, folders)
        if spec is None:
            return
        yield spec.origin or ""
        folders = list(spec.submodule_search_locations or ())
