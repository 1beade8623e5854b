"""Reads the arguments of a batch call into checked arrays of its own, which no other thread can change."""

from __future__ import annotations

from typing import Any

import numpy as np
import numpy.typing as npt

from tablic_core.checks import MAX_SECONDS
from tablic_core.errors import ArgumentError
from tablic_core.notation.codes import DECK

_ROWS_AT_ONCE = 1 << 15  # Ctrl-C gets through only between numpy's calls


class Columns:
    """Each argument has a value for every row, or one value for all. None is left out."""

    def __init__(self, rows: int | None = None) -> None:
        self.arrays: dict[str, npt.NDArray[Any]] = {}
        """Contiguous, with eight bytes a cell, and shaped (rows or 1, width)."""
        self._rows = rows
        self._rows_from = "the batch"

    @property
    def rows(self) -> int:
        return 1 if self._rows is None else self._rows

    def masks(self, name: str, value: object, width: int | None = None, *, required: bool = False) -> None:
        self._read(name, value, width, required, np.int64, 0, DECK, "a mask of cards, with no bit above 51")

    def numbers(
        self, name: str, value: object, low: int, high: int, width: int | None = None, *, required: bool = False
    ) -> None:
        self._read(name, value, width, required, np.uint64, low, high, f"a whole number from {low:,} to {high:,}")

    def seconds(self, name: str, value: object) -> None:
        self._read(name, value, None, False, np.float64, 0, MAX_SECONDS, f"from 0 to {MAX_SECONDS:,} seconds")

    def row(self, name: str, row: int) -> list[Any] | None:
        """The cells of one row, as signed numbers."""
        array = self.arrays.get(name)
        return None if array is None else list(array[row % len(array)].view(np.int64).tolist())

    def _read(
        self, name: str, value: object, width: int | None, required: bool, dtype: type, low: int, high: int, what: str
    ) -> None:
        if value is None and not required:
            return
        array = _as_array(name, value, "iuf" if dtype is np.float64 else "iu")
        table = self._shaped(name, array, width)
        own: npt.NDArray[Any] = np.empty(table.shape, dtype)
        for first in range(0, len(table), _ROWS_AT_ONCE):
            part = table[first : first + _ROWS_AT_ONCE].copy()
            # Python's own numbers compare exactly whatever the dtype, and NaN fails both tests.
            if not (low <= part.min().item() and part.max().item() <= high):
                at, cell = next((at, cell) for at, cell in enumerate(part.flat) if not low <= cell.item() <= high)
                where = f"row {first + at // part.shape[1]}: " if array.ndim > (width is not None) else ""
                raise ArgumentError(f"{where}{name} must be {what}, not {cell}")
            own[first : first + _ROWS_AT_ONCE] = part
        self.arrays[name] = own

    def _shaped(self, name: str, array: npt.NDArray[Any], width: int | None) -> npt.NDArray[Any]:
        one_row = () if width is None else (width,)
        if array.shape == one_row:
            return array.reshape(1, width or 1)
        if array.shape != (0,) and (not array.ndim or array.shape[1:] != one_row):
            each = "(rows,)" if width is None else f"(rows, {width})"
            raise ArgumentError(f"{name} must have the shape {each}, or {one_row} for all rows, not {array.shape}")
        if self._rows is None:
            self._rows, self._rows_from = len(array), name
        if len(array) != self._rows:
            raise ArgumentError(f"{name} has {len(array):,} rows, but {self._rows_from} has {self._rows:,}")
        return array.reshape(len(array), width or 1)


def _as_array(name: str, value: object, kinds: str) -> npt.NDArray[Any]:
    wanted = "numbers" if "f" in kinds else "integers"
    try:
        array = np.asarray(value).view()  # a view keeps its shape and dtype, whatever happens to the original's
        if array.dtype.kind == "f" and "f" not in kinds and isinstance(value, (list, tuple)):
            array = _wide_integers(value, array)
    except (ValueError, TypeError, OverflowError):
        raise ArgumentError(f"{name} must be a rectangular array of {wanted}") from None
    if array.size and array.dtype.kind not in kinds:
        found = array.dtype if array.ndim else type(value).__name__
        raise ArgumentError(f"{name} must be an array of {wanted} of at most 64 bits, not {found}")
    return array


def _wide_integers(items: list[Any] | tuple[Any, ...], floats: npt.NDArray[Any]) -> npt.NDArray[Any]:
    """numpy rounds a list to floats if some of its integers need all 64 bits and others do not, as seeds do."""
    if all(isinstance(item, (int, np.integer)) and item >= 0 for item in items):
        return np.array(items, np.uint64)
    return floats
