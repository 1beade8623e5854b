"""The networks while they are being trained: full-precision weights, the optimiser's state, and their checkpoint."""

from __future__ import annotations

import io
import math
import zipfile
from collections.abc import Iterable
from typing import Any

import numpy as np
import numpy.typing as npt

from tablic_core.errors import FormatError
from tablic_core.rules.rules import Rules
from tablic_core.weights.file import FIRST_NETWORK, NETWORK, Contents
from tablic_core.weights.weights import HEAD_COUNT, HIDDEN_COUNT, shapes

Floats = npt.NDArray[np.float32]
Progress = tuple[bytes, float, tuple[float, float, float, float]]
"""What `train_copy` returns."""

_CHECKPOINT_FORMAT = 2
_SCALE = 1024
_TERMS_STORED_AS = ("<i2", 256)
# Rows, hidden weights, hidden bias, output weights, output bias: how each is stored, and the spread it starts with.
_STORED_AS = (("<i2", _SCALE), ("<i2", _SCALE), ("<i4", _SCALE**2), ("<i4", _SCALE), ("<i4", _SCALE**2))
_FIRST_SPREADS = (0.04, 0.08, 0.0, 0.1, 0.0)
_ROW_STEP = 4  # The rows are nearly all of a file, and their last two bits are noise.


def _array_shapes(network: str, width: int) -> list[list[tuple[int, ...]]]:
    """The five arrays of each network, and then the belief terms."""
    networks, terms = shapes(network, width)
    by_head = HEAD_COUNT, HIDDEN_COUNT
    return [*([shape, (*by_head, shape[1]), by_head, by_head, (HEAD_COUNT,)] for shape in networks), [(terms,)]]


def _split(floats: Floats, network: str, width: int) -> list[Floats]:
    """Views of the arrays. Each network starts on a cache line."""
    arrays, at = [], 0
    for group in _array_shapes(network, width):
        for shape in group:
            arrays.append(floats[at : at + math.prod(shape)].reshape(shape))
            at += math.prod(shape)
        at += -at % 16
    return arrays


def _lay_over(arrays: list[Floats], given: list[Floats]) -> None:
    """Copies weights that may be narrower, or of the first network. What they lack changes no value at first."""
    for array, part in (*zip(arrays, given[:-1], strict=False), (arrays[-1], given[-1])):
        array[(..., slice(part.shape[-1])) if array.ndim < 3 else ...] = 0
        array[tuple(map(slice, part.shape))] = part


class Learner:
    def __init__(self, rules: Rules, width: int, seed: int) -> None:
        self.rules, self.width = rules, width
        bonus = rules.clearing_bonus
        self.unit = 8 if isinstance(bonus, str) else max(2, bonus, rules.most_cards // 3)
        self.deals = 0
        size = sum(-(-sum(map(math.prod, group)) // 16) * 16 for group in _array_shapes(NETWORK, width))
        self.state = np.zeros((2, size), np.float32)
        """The weights, and the variance of each one's gradient."""
        self._deal_sums = np.array([1.0, 25.0, 0.0, (4.0 * self.unit) ** 2])

        # RandomState's numbers are frozen across numpy releases, unlike Generator's.
        random = np.random.RandomState([seed & 0xFFFFFFFF, seed >> 32])
        arrays = self.arrays()
        for number, array in enumerate(arrays[:-1]):
            spread = 1.7 * _FIRST_SPREADS[number % 5]
            # Like heads pull the first layer the same way.
            array[...] = random.uniform(-spread, spread, array.shape[1:] if number % 5 else array.shape)
        _, _, _, scout_output, _, _, reader_outputs, _, reader_unused, _ = arrays[5:-1]
        scout_output[...] = reader_outputs[...] = reader_unused[...] = 0  # so that neither misleads at first

    def arrays(self, plane: int = 0) -> list[Floats]:
        return _split(self.state[plane], NETWORK, self.width)

    def merge(self, copies: Iterable[Progress]) -> float:
        """Takes the mean of the copies that went on from this state, and returns their loss in squared points."""
        total, losses = np.zeros_like(self.state), []
        for state, loss, deal_sums in copies:
            total += np.frombuffer(state, np.float32).reshape(total.shape)
            self._deal_sums = 0.995 * self._deal_sums + deal_sums
            losses.append(loss)
        self.state = total / np.float32(len(losses))
        return sum(losses) / len(losses) * self.unit**2

    def contents(self) -> Contents:
        """The weights as they stand, in whole numbers."""
        *layers, terms = self.arrays()
        parts = []
        for number, layer in enumerate(layers):
            (kind, scale), step = _STORED_AS[number % 5], 1 if number % 5 else _ROW_STEP
            stored = layer.reshape(HEAD_COUNT, HIDDEN_COUNT, -1, 2).swapaxes(1, 2) if layer.ndim == 3 else layer
            parts.append((np.rint(stored.clip(-31, 31) * (scale // step)).astype(kind) * step).tobytes())
        parts.append(np.rint(terms.clip(-6, 6) * _TERMS_STORED_AS[1]).astype(_TERMS_STORED_AS[0]).tobytes())
        total, edge, squares = map(float, self._deal_sums[1:] / self._deal_sums[0])
        statistics = (max(total, 0.1), max(squares - edge**2, 0.01) ** 0.5, edge)
        return Contents(self.rules, self.width, self.unit, statistics, b"".join(parts))

    def start_from(self, contents: Contents) -> None:
        given, offset = [], 0
        for group in _array_shapes(contents.network, contents.width):
            for shape, (kind, scale) in zip(group, _STORED_AS if group[1:] else [_TERMS_STORED_AS], strict=True):
                stored = np.frombuffer(contents.arrays, kind, math.prod(shape), offset)
                offset += stored.nbytes
                if len(shape) == 3:
                    stored = stored.reshape(HEAD_COUNT, -1, HIDDEN_COUNT, 2).swapaxes(1, 2)
                given.append(stored.reshape(shape) / scale)
        _lay_over(self.arrays(), given)

    def checkpoint(self, run: str) -> bytes:
        """`run` describes the training, so that no other resumes from here."""
        file = io.BytesIO()
        arrays: dict[str, Any] = {"state": self.state, "deal_sums": self._deal_sums}
        np.savez(file, format=_CHECKPOINT_FORMAT, run=run, deals=self.deals, **arrays)
        return file.getvalue()

    def resume(self, checkpoint: bytes, run: str) -> None:
        try:
            saved = dict(np.load(io.BytesIO(checkpoint), allow_pickle=False))
            version, saved_run = int(saved["format"]), str(saved["run"])
            if version <= _CHECKPOINT_FORMAT and saved_run == run:
                self.state[:] = saved["state"] if version == _CHECKPOINT_FORMAT else self._from_first_format(saved)
                self._deal_sums[:], self.deals = saved["deal_sums"], int(saved["deals"])
        except (ValueError, TypeError, KeyError, EOFError, OSError, zipfile.BadZipFile):
            raise FormatError("the checkpoint is damaged, or is no checkpoint") from None
        if version > _CHECKPOINT_FORMAT:
            raise FormatError(f"the checkpoint has format version {version}, which this release cannot read")
        if saved_run != run:
            raise FormatError(f"the checkpoint is from another run ({saved_run[:300]!r}), and this one is {run!r}")

    def _from_first_format(self, saved: dict[str, Any]) -> Floats:
        """It holds the first network, with Adam's gradient, momentum and variance, and the terms apart."""
        weights, _, _, variance = saved["state"].reshape(4, -1)
        terms = saved["beliefs"] / _TERMS_STORED_AS[1]
        for plane, parts in enumerate([(weights, terms), (variance, 0 * terms)]):
            _lay_over(self.arrays(plane), _split(np.concatenate(parts), FIRST_NETWORK, self.width))
        return self.state
