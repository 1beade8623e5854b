"""Drawing estimates and their intervals, with matplotlib."""

from __future__ import annotations

import io
import math
import os
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tablic._extras import import_extra
from tablic.arena._statistics import Estimate
from tablic_core.checks import wrong_type
from tablic_core.errors import ArgumentError
from tablic_core.runtime.files import write_atomically

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_FORMATS = ("png", "svg", "pdf")
_LOG_SCALE_SPAN = 10
_MAX_LABEL = 48
_TITLE_WIDTH = 110
# A bot's name is neither mathematics nor TeX.
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "text.usetex": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def plot_format(path: str | os.PathLike[str]) -> str:
    """Raises whatever the name or a missing extra would, so that a run can find out before it plays."""
    if not isinstance(path, str | os.PathLike):
        raise wrong_type("path", path, "a path")
    ending = Path(path).suffix.lower().removeprefix(".")
    if ending not in _FORMATS:
        raise ArgumentError(f"{path}: the name of a plot must end in .png, .svg or .pdf")
    import_extra("matplotlib", "plot")
    return ending


def draw(
    path: str | os.PathLike[str],
    title: str,
    labels: Sequence[object],
    measures: Mapping[str, Sequence[Estimate]],
    option: str = "",
) -> None:
    """A panel for each measure: a curve over the values of `option` if the labels are numbers, else a row for each."""
    option = _printable(option)
    numbers = [float(label) for label in labels if isinstance(label, int | float) and not isinstance(label, bool)]
    is_curve = len(numbers) == len(labels) and all(map(math.isfinite, numbers))
    with _figure(path, title, 4 if is_curve else 1.4 + 0.35 * len(labels)) as figure:
        panels = figure.subplots(ncols=len(measures), sharey=not is_curve, squeeze=False)[0]
        for axes, (measure, estimates) in zip(panels, measures.items(), strict=True):
            if is_curve:
                _draw_curve(axes, numbers, estimates)
                axes.set(xlabel=option, ylabel=measure)
            else:
                _draw_rows(axes, [_printable(str(label)) for label in labels], estimates)
                axes.set(xlabel=measure)
        panels[0].set(ylabel=panels[0].get_ylabel() or option)


def draw_against_time(
    path: str | os.PathLike[str], title: str, measure: str, curves: Mapping[str, Sequence[tuple[float, Estimate]]]
) -> None:
    """A named curve through each list of seconds and estimates."""
    with _figure(path, title, 4.5) as figure:
        axes, drawn = figure.subplots(), []
        for points in curves.values():
            seconds, estimates = zip(*sorted(points), strict=True)
            values, margins = _bars(estimates)
            drawn.append(axes.errorbar([1000 * each for each in seconds], values, yerr=margins, marker="o", capsize=3))
        axes.set(xlabel="CPU time a move, ms", ylabel=measure, ylim=(0, None))
        if any(seconds > 0 for points in curves.values() for seconds, _ in points):
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter("{x:g}")  # The usual labels are mathematics.
            axes.xaxis.set_minor_formatter("" if axes.get_xlim()[1] > _LOG_SCALE_SPAN * axes.get_xlim()[0] else "{x:g}")
        axes.legend(drawn, [_shortened(_printable(name)) for name in curves], frameon=False)


@contextmanager
def _figure(path: str | os.PathLike[str], title: str, height: float) -> Iterator[Figure]:
    ending = plot_format(path)
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(10, height), layout="constrained")
        # matplotlib's own wrapping measures `$...$` as mathematics, whatever the style says.
        figure.suptitle(textwrap.fill(_printable(title), _TITLE_WIDTH), fontsize="medium")
        yield figure
        image = io.BytesIO()
        figure.savefig(image, format=ending, dpi=130)
    write_atomically(path, image.getvalue())


def _printable(text: str) -> str:
    """No font has control characters, and no SVG file may."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def _shortened(text: str) -> str:
    half = _MAX_LABEL // 2
    return text if len(text) <= _MAX_LABEL else f"{text[:half]}…{text[-half:]}"


def _draw_curve(axes: Axes, numbers: list[float], estimates: Sequence[Estimate]) -> None:
    numbers, ordered = sorted(numbers), [estimate for _, estimate in sorted(zip(numbers, estimates, strict=True))]
    values, margins = _bars(ordered)
    axes.errorbar(numbers, values, yerr=margins, marker="o", capsize=3)
    axes.axhline(0, color="grey", linewidth=0.8)
    if 0 < _LOG_SCALE_SPAN * numbers[0] <= numbers[-1]:
        axes.set_xscale("log")
    axes.set_xticks(numbers, [f"{number:,.10g}" for number in numbers])
    axes.minorticks_off()


def _draw_rows(axes: Axes, labels: list[str], estimates: Sequence[Estimate]) -> None:
    rows, (values, margins) = range(len(labels)), _bars(estimates)
    axes.errorbar(values, rows, xerr=margins, fmt="o", capsize=3)
    axes.axvline(0, color="grey", linewidth=0.8)
    axes.set_yticks(rows, [_shortened(text) for text in labels])
    axes.set_ylim(len(labels) - 0.5, -0.5)


def _bars(estimates: Sequence[Estimate]) -> tuple[list[float], list[list[float]]]:
    """The values, and how far the bars reach down and up. NaN leaves out what is infinite."""

    def drawn(figure: float) -> float:
        return figure if math.isfinite(figure) else math.nan

    below = [drawn(abs(value - low)) for value, low, _ in estimates]
    above = [drawn(abs(high - value)) for value, _, high in estimates]
    return [drawn(estimate.value) for estimate in estimates], [below, above]
