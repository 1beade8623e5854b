"""The kernel. Its C is compiled again for each wider processor path, and for the C library."""

from cpython.pycapsule cimport PyCapsule_New

from .engine.answering cimport answer_row, search, solve
from .engine.door cimport Annex, Door, Kernel
from .engine.lines cimport line_after, solve_every_move, survey_worlds
from .engine.playing cimport play_deals, policy_move, train
from .engine.posing cimport free_result, lacks_of, pose
from .engine.reading cimport final_leads, read_seats, sample_hands
from .engine.takings cimport tally_takings
from .engine.values cimport list_values
from .engine.weights cimport find_shapes, free_networks, load_networks, open_evaluation


cdef public void open_door "tb_open_door" (void* door) noexcept nogil:
    (<Door*>door)[0] = Door(
        load_networks, free_networks, open_evaluation, search, solve, list_values, lacks_of, free_result
    )


cdef void open_annex(Annex* annex) noexcept nogil:
    annex[0] = Annex(
        find_shapes, pose, answer_row, solve_every_move, line_after, survey_worlds, tally_takings, read_seats,
        sample_hands, final_leads, policy_move, play_deals, train,
    )


cdef Kernel kernel
open_door(&kernel.door)
open_annex(&kernel.annex)
CAPSULE = PyCapsule_New(&kernel, b"tablic.kernel", NULL)
