"""The flags that several commands share: house rules, the search and the engine."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Collection, Iterable
from functools import partial
from typing import Any, TypeVar

import tablic
from tablic._rows.values import read_search_value, read_seconds, read_whole
from tablic_core.errors import TablicError
from tablic_core.rules.rules import PRESETS, RULE_FIELDS, parse_rule
from tablic_core.search.limits import CHOICES, MEANINGS, RANGES, SEARCH_KEYWORDS

_T = TypeVar("_T")


def _argument_type(read: Callable[[str], _T]) -> Callable[[str], _T]:
    """argparse drops the message of a ValueError, and keeps that of its own error."""

    def convert(text: str) -> _T:
        try:
            return read(text)
        except TablicError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert


def whole(low: int, high: int) -> Callable[[str], int]:
    """An argparse type for a whole number in a range."""
    return _argument_type(partial(read_whole, "it", low=low, high=high))


seconds = _argument_type(partial(read_seconds, "it"))
seed = whole(*RANGES["seed"])


def flag_of(keyword: str) -> str:
    """`--jack-value` for `jack_value`."""
    return "--" + keyword.replace("_", "-")


def as_help(sentence: str) -> str:
    """A sentence in the style of argparse's own help."""
    return sentence[:1].lower() + sentence[1:].removesuffix(".")


def given(args: argparse.Namespace, keywords: Iterable[str]) -> dict[str, Any]:
    """Those of the keywords whose flags were typed, with their values."""
    return {name: value for name in keywords if (value := getattr(args, name, None)) is not None}


def add_rule_options(parser: argparse.ArgumentParser) -> None:
    """Add --rules, and a flag for each single rule."""
    group = parser.add_argument_group("house rules", "Choose a preset, then change single rules.")
    group.add_argument("--rules", metavar="PRESET", help=f"{', '.join(PRESETS)} (default: tablic)")
    for name, field in RULE_FIELDS.items():
        meaning = as_help(field.help)
        if field.type is bool:
            group.add_argument(flag_of(name), metavar="[yes|no]", help=meaning)
        else:
            group.add_argument(
                flag_of(name), metavar="N" if field.numbers else "WHO", help=f"{meaning} ({field.values})"
            )


def rule_flags(args: argparse.Namespace) -> dict[str, Any]:
    """The rule flags that were typed, with the preset under "rules"."""
    return given(args, ["rules"]) | {name: parse_rule(name, text) for name, text in given(args, RULE_FIELDS).items()}


def rules_from(args: argparse.Namespace) -> tablic.Rules:
    """The rules that the flags ask for."""
    overrides = rule_flags(args)
    return tablic.Rules.preset(overrides.pop("rules", "tablic"), **overrides)


def add_search_options(parser: argparse.ArgumentParser, *, skip: Collection[str] = ()) -> None:
    """Add a flag for each keyword of `analyse`, except those in `skip`."""
    group = parser.add_argument_group("search")
    added = [name for name in SEARCH_KEYWORDS if name not in skip]
    for name in added:
        metavar, meaning = "N" if name in RANGES else "SECONDS", MEANINGS.get(name, "")
        if name in CHOICES:
            default, *others = CHOICES[name]
            metavar, meaning = "KIND", f"{default} (default), {', '.join(others)}; {meaning}".removesuffix("; ")
        group.add_argument(
            flag_of(name), type=_argument_type(partial(read_search_value, name)), metavar=metavar, help=meaning
        )
    parser.set_defaults(search_keywords=added)


def search_from(args: argparse.Namespace) -> dict[str, Any]:
    """The keywords for `analyse` that were typed."""
    return given(args, args.search_keywords)


def add_engine_options(parser: argparse.ArgumentParser) -> None:
    """Add --weights and --hash-mb."""
    group = parser.add_argument_group("engine")
    group.add_argument("--weights", metavar="FILE", help="an evaluator made by `tablic train`")
    group.add_argument("--hash-mb", type=whole(1, 4096), metavar="N", help="megabytes of hash table (default: 16)")


def weights_from(args: argparse.Namespace) -> tablic.Weights | None:
    """The weights that --weights names."""
    return None if args.weights is None else tablic.Weights.load(args.weights)


def engine_from(args: argparse.Namespace) -> tablic.Engine:
    """A new engine, set up as the flags ask."""
    return tablic.Engine(weights=weights_from(args), **given(args, ["hash_mb"]))
