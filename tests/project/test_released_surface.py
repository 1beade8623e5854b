"""The names, parameters, flags and protocol keys of a release still exist."""

import json

import pytest

from release import ADAPTERS, FORMATS, MODULES, cython_declarations, flags_of, reply_to, surface_of

SURFACE = json.loads((FORMATS / "surface-1.json").read_bytes())


def broken_calls(old, new):
    """How a call that fitted the `old` parameters could fail with the `new` ones."""
    now = {name: (place, kind, default) for place, (name, kind, default) in enumerate(new)}
    for place, (name, kind, default) in enumerate(old):
        new_place, new_kind, new_default = now.pop(name, (None, None, None))
        if new_kind is None:
            yield f"{name} is gone"
        elif new_kind not in (kind, "POSITIONAL_OR_KEYWORD") or (kind.startswith("POSITIONAL") and new_place != place):
            yield f"{name} has moved"
        elif default not in (None, new_default):
            yield f"{name} has another default"
    for name, (_, kind, default) in now.items():
        if default is None and not kind.startswith("VAR"):
            yield f"{name} is now required"


@pytest.mark.parametrize("module", [*MODULES, *(pytest.param(name, marks=pytest.mark.extras) for name in ADAPTERS)])
def test_every_call_still_fits(module):
    released, now = SURFACE["python"][module], surface_of(module)
    assert released.keys() - now.keys() == set()
    signatures = {name: old for name, old in released.items() if old is not None}
    assert [
        f"{name}: {fault}" for name, old in signatures.items() for fault in broken_calls(old, now[name] or [])
    ] == []


def test_the_cython_interface_keeps_its_declarations_in_order():
    now = iter(cython_declarations())
    assert [line for line in SURFACE["cython"] if line not in now] == []


@pytest.mark.parametrize("command", SURFACE["flags"])
def test_a_command_keeps_its_flags(command):
    assert set(SURFACE["flags"][command]) - set(flags_of(*command.split())) == set()


@pytest.mark.parametrize("exchange", SURFACE["protocol"], ids=lambda each: each["kind"] or each["request"]["command"])
def test_the_protocol_keeps_its_keys(exchange):
    reply = reply_to(exchange["request"])
    assert reply.get("kind") == exchange["kind"]
    assert set(exchange["keys"]) - reply.keys() == set()
