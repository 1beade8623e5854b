"""The learned evaluator and beliefs for one set of rules."""

cimport cython
from libc.math cimport exp
from libc.stdint cimport int16_t, int32_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

from ..kernel.base.platform cimport free_table, new_table
from ..kernel.base.tuning cimport DEFAULT_SPREAD
from ..kernel.belief.beliefs cimport EVEN_ODDS, ODDS_STEPS
from ..kernel.belief.reader cimport BELIEF_TERMS, HABIT_TERMS, LEAST_EVIDENCE, READER_INPUTS, READER_WIDTH
from ..kernel.eval.inputs cimport INPUTS, SCOUT_INPUTS
from ..kernel.network.layout cimport Layout, layout_for
from ..kernel.network.network cimport HEADS, HIDDEN, MAX_WIDTH, NARROW
from ..rules.queries cimport compiled_rules

import os

from ..checks import wrong_type
from ..errors import ArgumentError, FormatError
from .file import FIRST_NETWORK, NETWORK, Contents, decode, encode, read

HEAD_COUNT, HIDDEN_COUNT = HEADS, HIDDEN


def shapes(str network, int width):
    """The inputs and the width of the evaluator, the scout and the reader, and the number of belief terms.

    The first network has only the start of the evaluator's rows and of the terms. What it lacks counts as zero.
    """
    if network == FIRST_NETWORK:
        return [(SCOUT_INPUTS, width)], HABIT_TERMS
    return [(INPUTS, width), (SCOUT_INPUTS, NARROW), (READER_INPUTS, READER_WIDTH)], BELIEF_TERMS


cdef Py_ssize_t bytes_for(shape):
    cdef Layout layout = layout_for(shape[0], shape[1])
    return 2 * layout.hidden_bias + 4 * (layout.end - layout.hidden_bias)


cdef Network place_network(char* block, shape, const char* stored, stored_shape, int unit):
    cdef Layout layout = layout_for(shape[0], shape[1])
    cdef Py_ssize_t rows = 2 * stored_shape[0] * layout.width
    memcpy(block, stored, rows)
    memcpy(block + 2 * layout.hidden_weights, stored + rows, bytes_for(stored_shape) - rows)
    memset(block, 0, 2 * layout.width)  # the row of NO_INPUT
    cdef const int32_t* bias = <const int32_t*>(block + 2 * layout.hidden_bias)
    return Network(
        layout.width, unit, <int16_t*>block, <int16_t*>block + layout.hidden_weights, bias,
        bias + (layout.output_weights - layout.hidden_bias), bias + (layout.output_bias - layout.hidden_bias),
    )


@cython.final
cdef class Weights:
    """Weights for `Engine(weights=...)`, from `Weights.load` or `tablic.training.train`. They never change.

    Each network's arrays lie as kernel/network/layout.pxd says, and then come the belief terms.
    """

    def __cinit__(self, contents):
        if not isinstance(contents, Contents) or not isinstance(contents.arrays, bytes):
            raise ArgumentError("make Weights with Weights.load, Weights.from_bytes or tablic.training.train")
        total, spread, edge = contents.statistics
        if contents.width not in range(128, MAX_WIDTH + 1, 128) or contents.unit not in range(1, 65):
            raise FormatError("cannot read the weights: the network has a size that this release does not know")
        if not (0.01 <= total <= 1e4 and 0.01 <= spread <= 1e4 and abs(edge) <= 1e4):
            raise FormatError("cannot read the weights: their deal statistics are out of range")
        stored_shapes, terms = shapes(contents.network, contents.width)
        size = sum([bytes_for(shape) for shape in stored_shapes]) + 2 * terms
        if len(contents.arrays) != size:
            raise FormatError(f"cannot read the weights: they have {len(contents.arrays)} bytes in place of {size}")
        self.rules, self._contents = compiled_rules(contents.rules), contents
        self.statistics = DealStatistics(total, spread, edge)

        whole_shapes = shapes(NETWORK, contents.width)[0]
        sizes = [(bytes_for(shape) + 63) // 64 * 64 for shape in whole_shapes]
        self.size = sum(sizes)
        self.memory = <char*>new_table(self.size)
        if not self.memory:
            raise MemoryError
        cdef const char* stored = contents.arrays
        for at, shape in enumerate(stored_shapes):
            self.networks[at] = place_network(
                self.memory + <Py_ssize_t>sum(sizes[:at]), whole_shapes[at], stored, shape, contents.unit
            )
            stored += bytes_for(shape)
        memcpy(self.beliefs.term, stored, 2 * terms)
        self.beliefs.signature = <uint64_t><Py_ssize_t>hash(contents)
        for step in range(ODDS_STEPS):
            self.beliefs.odds[step] = <uint16_t>(EVEN_ODDS * exp((LEAST_EVIDENCE + 16 * step) / 256.0) + 0.5)
        self.evaluator = Evaluator(&self.networks[0], NULL, &self.beliefs, NULL, spread / DEFAULT_SPREAD)
        if len(stored_shapes) > 1:
            self.evaluator.scout, self.beliefs.reader = &self.networks[1], &self.networks[2]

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
        """The number of units in the evaluator's first layer."""
        return self._contents.width

    def save(self, path):
        """Writes the file whole or not at all."""
        from ..runtime.files import write_atomically

        write_atomically(checked_path(path), self.to_bytes())

    def to_bytes(self):
        return encode(self._contents)

    def __eq__(self, other):
        return self._contents == other._contents if isinstance(other, Weights) else NotImplemented

    def __hash__(self):
        return hash(self._contents)

    def __reduce__(self):
        return _unpickle, (self.to_bytes(),)

    def __repr__(self):
        return f"<Weights for {self.rules}, {self._contents.width} wide>"


def _unpickle(data):
    """Stored pickles name this function, so it must keep its name and module."""
    return Weights.from_bytes(data)


cdef object checked_path(object path):
    if not isinstance(path, (str, os.PathLike)):
        raise wrong_type("path", path, "a file's path")
    return path
