"""The core's imports run down the layers and make no cycle, also where import-linter cannot look: in Cython."""

import configparser
import graphlib
import re
from importlib.util import resolve_name

import pytest

from installing import ROOT

SOURCES = ROOT / "src"
KERNEL_LAYERS = [
    "base",
    "network",
    "game",
    "movegen",
    "threads",
    "belief",
    "eval",
    "opponent",
    "playout",
    "search",
    "train",
    "env",
    "engine",
]
KERNEL_ENTRIES = ["portable"]
IMPORT = re.compile(r"^ *(?:from ([\w.]+) )?c?import (\([^)]*\)|.*)", re.MULTILINE)
FOR_TYPE_CHECKERS = re.compile(r"^if TYPE_CHECKING:\n(?:    .*\n|\n)*", re.MULTILINE)


def core_layers():
    settings = configparser.ConfigParser()
    settings.read_string((ROOT / ".importlinter").read_text(encoding="utf-8"))
    return re.findall(r"\w+", settings["importlinter:contract:core"]["layers"])[::-1]


def imports_in(text, package):
    """Every name that may be a module."""
    for source, listed in IMPORT.findall(FOR_TYPE_CHECKERS.sub("", text)):
        base = source and resolve_name(source, package)
        yield base
        yield from (f"{base}.{name}".lstrip(".") for name in re.findall(r"[\w.]+", listed))


def import_graph():
    graph = {}
    for path in SOURCES.glob("tablic_core/**/*.p[xy]*"):
        if path.suffix in (".py", ".pyx", ".pxd") and path.stem != "__init__":
            module = ".".join(path.relative_to(SOURCES).with_suffix("").parts)
            graph.setdefault(module, set()).update(imports_in(path.read_text("utf-8"), module.rpartition(".")[0]))
    return {module: names & graph.keys() for module, names in graph.items()}


@pytest.mark.parametrize(
    ("package", "layers"), [("tablic_core.", core_layers()), ("tablic_core.kernel.", KERNEL_LAYERS + KERNEL_ENTRIES)]
)
def test_imports_run_down_the_layers(package, layers):
    graph = import_graph()
    inside = (module for module in graph if module.startswith(package))
    height = {module: layers.index(module.removeprefix(package).partition(".")[0]) for module in inside}
    steps = {(module, name): height[name] - height[module] for module in height for name in graph[module] & set(height)}
    assert min(steps.values()) < 0
    assert [edge for edge, step in steps.items() if step > 0] == []


def test_imports_make_no_cycle():
    graph = import_graph()
    assert set(graphlib.TopologicalSorter(graph).static_order()) == graph.keys()


def test_no_cython_source_imports_the_package():
    texts = [path.read_text("utf-8") for pattern in ("*.pyx", "*.pxd") for path in SOURCES.rglob(pattern)]
    assert "tablic" not in {name.partition(".")[0] for text in texts for name in imports_in(text, "tablic_core.a.b")}


def test_every_form_of_import_is_seen():
    text = "from ..a.b cimport (\n    c,\n)\ndef f():\n    from . import d\ncimport tablic_core.e as e\n"
    assert {"tablic_core.a.b", "tablic_core.x.d", "tablic_core.e"} <= set(imports_in(text, "tablic_core.x"))
