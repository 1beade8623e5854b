"""The console, and its tables and progress bars."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.table import Table
from rich.text import Text

from tablic.cli.output.streams import safe

_UNWRAPPED_WIDTH = 1000


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Leave a closed pipe to `main`; rich would exit with a status of its own."""
        self.quiet = True
        raise BrokenPipeError


def make_console(*, stderr: bool = False) -> Console:
    """A console that styles and wraps only on a terminal."""
    on_terminal = (sys.stderr if stderr else sys.stdout).isatty()
    return _Console(
        stderr=stderr,
        color_system=None if os.environ.get("NO_COLOR") else "auto",
        width=None if on_terminal else _UNWRAPPED_WIDTH,
        markup=False,
        emoji=False,
        highlight=False,
    )


def does(name: str, verb: str) -> str:
    """`You take`, `Ana takes`, `Ana & Bora take`."""
    return f"{name} {verb}{'' if name == 'You' or ' & ' in name else 's'}"


def command_line(*words: object) -> str:
    """A `tablic` command, to be pasted into this system's shell."""
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return safe(join(["tablic", *map(str, words)]))


def show_labelled(console: Console, label: Text, text: Text) -> None:
    """Print text after a label, and keep its further lines clear of the label."""
    for number, line in enumerate(text.wrap(console, max(console.width - len(label), 1))):
        line.rstrip()
        console.print(Text.assemble(" " * len(label) if number else label, line))


def plain_table(*headers: str) -> Table:
    """A table without rules or borders. A header that starts with ">" makes its column right-aligned."""
    table = Table(box=None, pad_edge=False, header_style="dim")
    for header in headers:
        table.add_column(header.lstrip(">"), justify="right" if header.startswith(">") else "left", overflow="fold")
    return table


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[Callable[..., None]]:
    """A progress bar on standard error, if that is a terminal. Yields `update(done, note="")`."""
    if not sys.stderr.isatty():
        yield lambda done, note="": None
        return

    from rich import progress as bars  # Slow to import.

    console = make_console(stderr=True)
    console.soft_wrap = True  # A line of JSON printed above the bar must stay one line.
    bar = bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn() if total else bars.TimeElapsedColumn(),
        bars.TextColumn("{task.fields[note]}", markup=False),
        console=console,
        transient=True,
        # Printing above the bar goes through standard error, so output bound for a file must stay out of it.
        redirect_stdout=sys.stdout.isatty(),
    )
    task = bar.add_task(description, total=total, note="")
    with bar:
        yield lambda done, note="": bar.update(task, completed=done, note=note)
