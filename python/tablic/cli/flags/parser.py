"""argparse, with one-line errors, short usage lines and on/off flags."""

from __future__ import annotations

import argparse
import textwrap
from collections.abc import Iterable
from typing import Any, NoReturn

from tablic_core.errors import ArgumentError, did_you_mean
from tablic_core.notation.parser import shown

_SWITCH_WORDS = ("yes", "no", "true", "false", "on", "off", "y", "n", "da", "ne", "1", "0")


class Switch(argparse.Action):
    """An on/off flag, typed as `--flag`, `--flag yes`, `--flag no` or `--no-flag`."""

    def __call__(
        self, parser: argparse.ArgumentParser, namespace: argparse.Namespace, values: Any, option: str | None = None
    ) -> None:
        setattr(namespace, self.dest, values)


class _HelpFormatter(argparse.RawDescriptionHelpFormatter):
    """Wraps prose to the terminal, and leaves indented lines, such as examples, whole so that they can be pasted."""

    def __init__(self, prog: str) -> None:
        super().__init__(prog, max_help_position=32)

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        paragraphs = [
            textwrap.indent(paragraph, indent)
            if "\n " in f"\n{paragraph}"
            else textwrap.fill(paragraph, width, initial_indent=indent, subsequent_indent=indent)
            for paragraph in text.strip("\n").split("\n\n")
        ]
        return "\n\n".join(paragraphs)


class Parser(argparse.ArgumentParser):
    """Raises ArgumentError where argparse would print its usage and exit."""

    def __init__(self, **settings: Any) -> None:
        # An abbreviation that works today would break as soon as a similar flag is added.
        super().__init__(allow_abbrev=False, formatter_class=_HelpFormatter, **settings)

    def error(self, message: str) -> NoReturn:
        raise ArgumentError(f"{textwrap.shorten(message, 300, placeholder=' ...')} (see `{self.prog} --help`)")

    def format_help(self) -> str:
        """List the optional flags once, in their groups, and not again in the usage line."""
        if self.usage is None:
            formatter = self._get_formatter()
            needed = [action for action in self._actions if action.required or not action.option_strings]
            formatter.add_usage(None, needed, [], prefix="")
            self.usage = f"{formatter.format_help().strip().removesuffix(' ...')} [options]"
        return super().format_help()

    def parse_known_args(self, args: Iterable[str] | None = None, namespace: Any = None) -> tuple[Any, list[str]]:
        """Refuse unknown words here, where the command's own flags are at hand for a suggestion."""
        namespace, unknown = super().parse_known_args(self._spelled_out(list(args or ())), namespace)
        if unknown and unknown[0].startswith("--"):
            flag = unknown[0].partition("=")[0]
            hint = did_you_mean(flag, self._option_string_actions, cutoff=0.75)
            self.error(f"unknown flag {shown(flag)}" + (hint and f"; {hint}"))
        if unknown:
            self.error(f"unexpected {shown(unknown[0])}; put quotes around a value with spaces")
        return namespace, unknown

    def _spelled_out(self, words: list[str]) -> list[str]:
        """Give each bare switch its value, so that it cannot swallow a file name, and read `--a_b` as `--a-b`."""
        flags = self._option_string_actions
        end = words.index("--") if "--" in words else len(words)
        for index, word in enumerate(words[:end]):
            typed, equals, value = word.partition("=")
            flag = typed.replace("_", "-")
            positive = flag.replace("--no-", "--", 1)
            has_value = bool(equals) or "".join(words[index + 1 : index + 2]).lower() in _SWITCH_WORDS
            if isinstance(flags.get(positive), Switch) and not has_value:
                words[index] = f"{positive}={'yes' if flag == positive else 'no'}"
            elif flag in flags:
                words[index] = flag + equals + value
        return words


def examples_section(examples: str) -> str:
    """The end of a help page."""
    return "examples:\n" + textwrap.indent(textwrap.dedent(examples).strip("\n"), "  ")
