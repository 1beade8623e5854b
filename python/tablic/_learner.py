"""The evaluator while it is being trained: full-precision weights, the optimiser's state, and their checkpoint."""

from __future__ import annotations

import io
import zipfile
from typing import Any

import numpy as np
import numpy.typing as npt

from tablic_core.errors import FormatError
from tablic_core.rules.rules import Rules
from tablic_core.search.trainer import learn
from tablic_core.weights.file import Contents
from tablic_core.weights.weights import BELIEF_TERM_COUNT, HEAD_COUNT, HIDDEN_COUNT, Weights, array_ends

Lessons = tuple[bytes, list[int], list[int], tuple[float, float, float, float]]

_CHECKPOINT_FORMAT = 1
_BATCH = 2048
_SCALE = 1024
_LARGE_PAGE = 2 << 20
# Rows, hidden weights, hidden bias, output weights, output bias: how each is stored, and the spread it starts with.
_STORED_AS = (("<i2", _SCALE), ("<i2", _SCALE), ("<i4", _SCALE**2), ("<i4", _SCALE), ("<i4", _SCALE**2))
_FIRST_SPREADS = (0.04, 0.08, 0.0, 0.1, 0.0)


class Learner:
    def __init__(self, rules: Rules, width: int, seed: int) -> None:
        self.rules, self.width = rules, width
        bonus = rules.clearing_bonus
        self.unit = 8 if isinstance(bonus, str) else max(2, bonus, rules.most_cards // 3)
        self.deals = 0
        size = -(-array_ends(width)[-1] // 16) * 16
        # Starting on a large page's boundary makes learning much faster.
        memory = np.zeros(4 * size + 2 * _LARGE_PAGE // 4, np.float32)
        self._state = memory[-memory.ctypes.data % _LARGE_PAGE // 4 :][: 4 * size]
        self._belief_terms = np.zeros(BELIEF_TERM_COUNT)
        self._deal_sums = np.array([1.0, 25.0, 0.0, 50.0])

        # RandomState's numbers are frozen across numpy releases, unlike Generator's.
        random = np.random.RandomState([seed & 0xFFFFFFFF, seed >> 32])
        for layer, spread in zip(self._layers(), _FIRST_SPREADS, strict=True):
            layer[...] = random.uniform(-1.7 * spread, 1.7 * spread, layer.shape)
        self._layers()[1][1:] = self._layers()[1][0]  # like heads pull the wide layer the same way
        self._layers()[3][1:] = self._layers()[3][0]
        self._layers()[0][0] = 0

    def _layers(self) -> list[npt.NDArray[np.float32]]:
        rows, hidden, bias, output, output_bias, _ = np.split(self._state, array_ends(self.width))
        by_head = HEAD_COUNT, HIDDEN_COUNT
        return [rows.reshape(-1, self.width), hidden.reshape(*by_head, -1), bias, output.reshape(by_head), output_bias]

    def study(self, lessons: Lessons, rate: float) -> float:
        """Learns from some self-play, and returns the mean squared error in points."""
        words, surprise, uses, deal_sums = lessons
        # A damped Newton step on the beliefs' log-likelihood, in 256ths.
        self._belief_terms += 256 * 100 * rate * np.array(surprise) / (0.5 * np.array(uses) + 5)
        self._belief_terms = self._belief_terms.clip(-1500, 1500)
        self._deal_sums = 0.999 * self._deal_sums + deal_sums
        return learn(self._state, self.width, self.unit, words, _BATCH, rate) * self.unit**2

    def contents(self) -> Contents:
        """The weights as they stand, in whole numbers."""
        layers = self._layers()
        layers[1] = layers[1].reshape(HEAD_COUNT, HIDDEN_COUNT, -1, 2).transpose(0, 2, 1, 3)
        parts = [
            np.rint(layer * scale).clip(-31 * scale, 31 * scale).astype(kind).tobytes()
            for layer, (kind, scale) in zip(layers, _STORED_AS, strict=True)
        ]
        parts.append(np.rint(self._belief_terms).astype("<i2").tobytes())
        total, edge, squares = map(float, self._deal_sums[1:] / self._deal_sums[0])
        statistics = (max(total, 0.1), max(squares - edge**2, 0.01) ** 0.5, edge)
        return Contents(self.rules, self.width, self.unit, statistics, b"".join(parts))

    def start_from(self, weights: Weights) -> None:
        contents, offset = weights._contents(), 0
        for number, (layer, (kind, scale)) in enumerate(zip(self._layers(), _STORED_AS, strict=True)):
            stored = np.frombuffer(contents.arrays, kind, layer.size, offset)
            offset += stored.nbytes
            if number == 1:
                stored = stored.reshape(HEAD_COUNT, -1, HIDDEN_COUNT, 2).transpose(0, 2, 1, 3)
            layer[...] = stored.reshape(layer.shape) / scale
        self._belief_terms = np.frombuffer(contents.arrays, "<i2", offset=offset).astype(float)

    def checkpoint(self, run: str) -> bytes:
        """`run` describes the training, so that no other resumes from here."""
        file = io.BytesIO()
        arrays: dict[str, Any] = {"state": self._state, "beliefs": self._belief_terms, "deal_sums": self._deal_sums}
        np.savez(file, format=_CHECKPOINT_FORMAT, run=run, deals=self.deals, **arrays)
        return file.getvalue()

    def resume(self, checkpoint: bytes, run: str) -> None:
        try:
            saved = dict(np.load(io.BytesIO(checkpoint), allow_pickle=False))
            version, saved_run = int(saved["format"]), str(saved["run"])
            if version == _CHECKPOINT_FORMAT and saved_run == run:
                self._state[:], self._belief_terms[:] = saved["state"], saved["beliefs"]
                self._deal_sums[:], self.deals = saved["deal_sums"], int(saved["deals"])
        except (ValueError, TypeError, KeyError, EOFError, OSError, zipfile.BadZipFile):
            raise FormatError("the checkpoint is damaged, or is no checkpoint") from None
        if version != _CHECKPOINT_FORMAT:
            raise FormatError(f"the checkpoint has format version {version}, which this release cannot read")
        if saved_run != run:
            raise FormatError(f"the checkpoint is from another run ({saved_run[:300]!r}), and this one is {run!r}")
