"""The part of training that runs in the kernel: self-play, and learning from it."""

from ..kernel.base.shared cimport Error
from ..kernel.engine.door cimport Drill, Evaluation
from ..runtime.door cimport Handle, annex, door, local_handle
from ..runtime.failures cimport check
from ..weights.weights cimport Weights

from ..checks import checked_seed, whole_number


def train_copy(Weights weights not None, bytes state not None, deals, seed, float rate):
    """Plays by `weights`, and returns the new state, the evaluator's mean loss in units, and sums over the deals."""
    cdef Handle handle = local_handle()
    cdef bytearray improved = bytearray(state)
    cdef Evaluation evaluation
    cdef Drill drill
    cdef Error error
    check(door().open_evaluation(&evaluation, &weights.rules.compiled, weights.networks, False))
    drill.evaluation, drill.state, drill.state_bytes, drill.rate = &evaluation, <char*>improved, len(improved), rate
    drill.deals, drill.seed = whole_number("deals", deals, 1, 100000), checked_seed(seed)
    with nogil:
        error = annex().train(handle.engine, &drill)
    check(error)
    return bytes(improved), drill.loss, (drill.finished, drill.total, drill.edge, drill.edge_squared)
