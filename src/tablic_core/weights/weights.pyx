"""The learned evaluator and beliefs for one set of rules."""

cimport cython
from libc.math cimport exp
from libc.stdint cimport int16_t, int32_t, uint16_t
from libc.string cimport memcpy, memset

from ..kernel.base.platform cimport free_table, new_table
from ..kernel.belief.beliefs cimport BELIEF_TERMS, EVEN_ODDS, LEAST_EVIDENCE, ODDS_STEPS
from ..kernel.eval.layout cimport Layout, layout_for
from ..kernel.eval.network cimport HEADS, HIDDEN, MAX_WIDTH
from ..rules.queries cimport compiled_rules

import os

from ..checks import wrong_type
from ..errors import ArgumentError, FormatError
from .file import Contents, decode, encode, read

HEAD_COUNT, HIDDEN_COUNT, BELIEF_TERM_COUNT = HEADS, HIDDEN, BELIEF_TERMS


def array_ends(int width):
    """Where each of the network's five arrays ends, counted in numbers."""
    cdef Layout layout = layout_for(width)
    return [layout.hidden_weights, layout.hidden_bias, layout.output_weights, layout.output_bias, layout.end]


@cython.final
cdef class Weights:
    """Weights for `Engine(weights=...)`, from `Weights.load` or `tablic.training.train`. They never change.

    The arrays lie as kernel/eval/layout.pxd says, and then come the belief terms.
    """

    def __cinit__(self, contents):
        cdef int step, width
        cdef char* block
        if not isinstance(contents, Contents) or not isinstance(contents.arrays, bytes):
            raise ArgumentError("make Weights with Weights.load, Weights.from_bytes or tablic.training.train")
        total, spread, edge = contents.statistics
        if contents.width not in range(128, MAX_WIDTH + 1, 128) or contents.unit not in range(1, 65):
            raise FormatError("cannot read the weights: the network has a size that this release does not know")
        if not (0.01 <= total <= 1e4 and 0.01 <= spread <= 1e4 and abs(edge) <= 1e4):
            raise FormatError("cannot read the weights: their deal statistics are out of range")
        width = contents.width
        cdef Layout layout = layout_for(width)
        cdef Py_ssize_t size = 2 * layout.hidden_bias + 4 * (layout.end - layout.hidden_bias) + 2 * BELIEF_TERMS
        if len(contents.arrays) != size:
            raise FormatError(f"cannot read the weights: they have {len(contents.arrays)} bytes in place of {size}")
        self.rules, self.contents = compiled_rules(contents.rules), contents._replace(arrays=b"")
        self.statistics = DealStatistics(total, spread, edge)
        block = <char*>new_table(size)
        if not block:
            raise MemoryError
        self.memory, self.size = block, size
        memcpy(block, <const char*>contents.arrays, size)
        memset(block, 0, 2 * width)  # the row of NO_INPUT
        self.network.width, self.network.unit, self.network.rows = width, contents.unit, <int16_t*>block
        self.network.hidden_weights = self.network.rows + layout.hidden_weights
        self.network.hidden_bias = <const int32_t*>(self.network.rows + layout.hidden_bias)
        self.network.output_weights = self.network.hidden_bias + (layout.output_weights - layout.hidden_bias)
        self.network.output_bias = self.network.hidden_bias + (layout.output_bias - layout.hidden_bias)
        memcpy(self.beliefs.term, block + size - sizeof(self.beliefs.term), sizeof(self.beliefs.term))
        for step in range(ODDS_STEPS):
            self.beliefs.odds[step] = <uint16_t>(EVEN_ODDS * exp((LEAST_EVIDENCE + 16 * step) / 256.0) + 0.5)

    def __dealloc__(self):
        free_table(self.memory, self.size)

    @staticmethod
    def load(path):
        """From a file that `save` or `tablic train` wrote."""
        return Weights(read(checked_path(path)))

    @staticmethod
    def from_bytes(data):
        """From the contents of such a file."""
        if not isinstance(data, (bytes, bytearray, memoryview)):
            raise wrong_type("data", data, "bytes")
        return Weights(decode(bytes(data)))

    @property
    def width(self):
        """The number of units in the network's first layer."""
        return self.network.width

    def save(self, path):
        """Writes the file whole or not at all."""
        from ..runtime.files import write_atomically

        write_atomically(checked_path(path), self.to_bytes())

    def to_bytes(self):
        return encode(self._contents())

    def _contents(self):
        return self.contents._replace(arrays=self.memory[:self.size])

    def __eq__(self, other):
        return self._contents() == other._contents() if isinstance(other, Weights) else NotImplemented

    def __hash__(self):
        return hash(self.contents)

    def __reduce__(self):
        return _unpickle, (self.to_bytes(),)

    def __repr__(self):
        return f"<Weights for {self.rules}, {self.network.width} wide>"


def _unpickle(data):
    """Stored pickles name this function, so it must keep its name and module."""
    return Weights.from_bytes(data)


cdef object checked_path(object path):
    if not isinstance(path, (str, os.PathLike)):
        raise wrong_type("path", path, "a file's path")
    return path
