"""What `arena` and `bench` share: the forms of a bot, and --sweep."""

from __future__ import annotations

import argparse

from tablic.bots import LEVELS, describe_level
from tablic.bots._spec import read_option
from tablic_core.errors import ArgumentError

_MEANINGS = {
    "random, greedy": "the two simple policies",
    **{level: describe_level(level) for level in LEVELS},
    "engine:KEY=VALUE,...": "the search, with keywords of analyse or weights=FILE",
    "module:function": "a Python function from a Position to a move",
    "file.py:function": "the same, from a file; add :KEY=VALUE,... for its keywords",
    "run:COMMAND": "a program that speaks the protocol of `tablic engine`",
}
BOT_FORMS = "bots:\n" + "\n".join(f"  {form:<22}{meaning}" for form, meaning in _MEANINGS.items())


def sweep_from(args: argparse.Namespace) -> dict[str, list[object]] | None:
    """The option that --sweep names, and its values."""
    if args.sweep is None:
        return None
    key, _, listed = (part.strip() for part in args.sweep[0].partition("="))
    values = [value.strip() for value in listed.split(",")]
    if len(args.sweep) > 1 or not key or not all(values) or "=" in listed:
        raise ArgumentError("--sweep takes one option and its values, as in --sweep nodes=100,1000,10000")
    return {key: [read_option(key, value) for value in values]}
