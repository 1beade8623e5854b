"""argparse, with one-line errors, short usage lines and on/off flags."""

from __future__ import annotations

import argparse
import re
import shutil
import textwrap
from collections.abc import Iterable
from functools import partial
from typing import Any, NoReturn

from tablic_core.errors import ArgumentError, did_you_mean, shown
from tablic_core.rules.rules import RULE_FIELDS

_SWITCH_WORDS = ("yes", "no", "true", "false", "on", "off", "y", "n", "da", "ne", "1", "0")
_SWITCHES = {"--" + name.replace("_", "-") for name, field in RULE_FIELDS.items() if field.type is bool}
_FLAG = re.compile(r"--[\w-]+")


class Parser(argparse.ArgumentParser):
    """Raises ArgumentError where argparse would print its usage and exit."""

    def __init__(self, **settings: Any) -> None:
        formatter = partial(argparse.RawDescriptionHelpFormatter, max_help_position=32)
        # An abbreviation that works today would break as soon as a similar flag is added.
        super().__init__(allow_abbrev=False, formatter_class=formatter, **settings)
        self.operands: list[str] = []

    def add_argument(self, *names: str, **settings: Any) -> argparse.Action:
        """Note each operand for the usage line, which leaves the flags to their groups."""
        action = super().add_argument(*names, **settings)
        if not action.option_strings:
            self.operands.append({"?": "[{}]", "+": "{}..."}.get(str(action.nargs), "{}").format(action.metavar))
        return action

    def describe(self, description: str, examples: str) -> None:
        """Set the help page. Prose is wrapped to the terminal, and indented lines stay whole, to be pasted."""
        width = max(shutil.get_terminal_size().columns - 2, 20)
        self.usage = " ".join(["%(prog)s", *self.operands, "[options]"])
        self.description = "\n\n".join(
            part if "\n " in part else textwrap.fill(part, width) for part in description.split("\n\n")
        )
        self.epilog = "examples:\n" + textwrap.indent(examples.strip(), "  ")

    def error(self, message: str) -> NoReturn:
        raise ArgumentError(f"{textwrap.shorten(message, 300, placeholder=' ...')} (see `{self.prog} --help`)")

    def parse_known_args(self, args: Iterable[str] | None = None, namespace: Any = None) -> tuple[Any, list[str]]:
        """Refuse unknown words here, where the command's own flags are at hand for a suggestion."""
        namespace, unknown = super().parse_known_args(_spelled_out(list(args or ())), namespace)
        if unknown and unknown[0].startswith("--"):
            flag = unknown[0].partition("=")[0]
            hint = did_you_mean(flag, _FLAG.findall(self.format_help()), cutoff=0.75)
            self.error(f"unknown flag {shown(flag)}" + (hint and f"; {hint}"))
        if unknown:
            self.error(f"unexpected {shown(unknown[0])}; put quotes around a value with spaces")
        return namespace, unknown


def _spelled_out(words: list[str]) -> list[str]:
    """Give each bare switch its value, so that it cannot swallow a file name, and read `--a_b` as `--a-b`."""
    for index, word in enumerate(words[: words.index("--") if "--" in words else None]):
        typed, equals, value = word.partition("=")
        flag = typed.replace("_", "-")
        positive = flag.replace("--no-", "--", 1)
        has_value = bool(equals) or "".join(words[index + 1 : index + 2]).lower() in _SWITCH_WORDS
        if positive in _SWITCHES and not has_value:
            words[index] = f"{positive}={'yes' if flag == positive else 'no'}"
        elif _FLAG.fullmatch(flag):
            words[index] = flag + equals + value
    return words
