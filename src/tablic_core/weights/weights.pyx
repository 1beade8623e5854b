"""The learned networks, the shipped ones, and the choice among them for a set of rules."""

cimport cython
from libc.stdint cimport uint8_t

from ..kernel.base.shared cimport TABLIC_BAD_WEIGHTS, Error
from ..kernel.engine.door cimport Shapes, WeightsHeader
from ..kernel.engine.shipped cimport NO_WEIGHTS, differences, nearest_weights, shipped_name
from ..kernel.game.match cimport DealStatistics
from ..kernel.network.network cimport HEADS, HIDDEN
from ..rules.queries cimport compiled_rules
from ..runtime.door cimport annex, door
from ..runtime.failures cimport check

import os
from functools import cache, lru_cache

from ..checks import wrong_type
from ..errors import ArgumentError, FormatError
from .file import FIRST_NETWORK, Contents, decode, encode, read

HEAD_COUNT, HIDDEN_COUNT = HEADS, HIDDEN
FOLDER = os.path.join(os.path.dirname(__file__), "networks")


def shapes(str network, int width):
    """The inputs and the width of each network, and the number of belief terms."""
    cdef Shapes found
    annex().find_shapes(&found, network == FIRST_NETWORK, width)
    return [(found.inputs[at], found.widths[at]) for at in range(found.count)], found.terms


@cython.final
cdef class Weights:
    """Weights for `Engine(weights=...)`, from `Weights.load` or `tablic.training.train`. They never change."""

    def __cinit__(self, contents):
        if not isinstance(contents, Contents) or not isinstance(contents.arrays, bytes):
            raise ArgumentError("make Weights with Weights.load, Weights.from_bytes or tablic.training.train")
        total, spread, edge = contents.statistics
        cdef WeightsHeader header = WeightsHeader(
            contents.width, contents.unit, DealStatistics(total, spread, edge), contents.network == FIRST_NETWORK
        )
        self.rules, self._contents = compiled_rules(contents.rules), contents
        cdef Error error = door().load_networks(
            &header, <const uint8_t*><bytes>contents.arrays, len(contents.arrays), &self.networks
        )
        if error == TABLIC_BAD_WEIGHTS:
            raise FormatError("cannot read the weights: their sizes or their deal statistics are out of range")
        check(error)

    def __dealloc__(self):
        door().free_networks(self.networks)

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


@lru_cache(maxsize=64)
def nearest_name(CompiledRules rules not None):
    """Of the shipped weights for the most similar rules, or None if all were trained for other stakes."""
    cdef int number = nearest_weights(&rules.choices)
    return None if number == NO_WEIGHTS else shipped_name(number).decode()


@cache
def _shipped(name):
    return Weights.load(os.path.join(FOLDER, f"{name}.weights"))


cdef object source = _shipped


def take_shipped_from(load):
    """For where they are not on disk. `load` takes a name, and may give None, which leaves the plain evaluator."""
    global source
    source = load


def weights_for(rules):
    """The shipped weights that serve these rules, or None."""
    name = nearest_name(rules)
    return None if name is None else source(name)


@cython.final
cdef class Evaluation:
    pass


@lru_cache(maxsize=32)
def _evaluation(CompiledRules rules, Weights weights):
    cdef Evaluation made = Evaluation()
    cdef bint borrowed = weights is not None and differences(&rules.choices, &weights.rules.choices)
    made.rules, made.weights = rules, weights
    made.label = "plain" if weights is None else "borrowed" if borrowed else "learned"
    cdef void* networks = NULL if weights is None else weights.networks
    check(door().open_evaluation(&made.compiled, &rules.compiled, networks, borrowed))
    return made


cdef Evaluation evaluation_for(CompiledRules rules, Weights weights, bint plain):
    if plain or weights is None:
        return _evaluation(rules, None if plain else weights_for(rules))
    if weights.rules.compiled.players != rules.compiled.players:
        raise ArgumentError(
            f"these weights were trained for {weights.rules.compiled.players} players, not {rules.compiled.players}"
        )
    return _evaluation(rules, weights)
