# Hands the build that cimports this file to `dispatch`.
from cpython.pycapsule cimport PyCapsule_New

from .entry cimport Kernel
from .playout.series cimport play_series, policy_play
from .search.explain cimport holding_chances, likeliest_line, play_worlds
from .search.play_to_end cimport play_to_end
from .search.root cimport estimate_plays
from .search.search cimport read_position, search
from .search.solve cimport solve_deal, solve_line, solve_together
from .train.training cimport train


cdef inline object export(Kernel* kernel):
    kernel[0] = Kernel(
        search, read_position, solve_deal, solve_together, solve_line, play_series, play_to_end, policy_play,
        holding_chances, likeliest_line, play_worlds, estimate_plays, train,
    )
    return PyCapsule_New(kernel, b"tablic.kernel", NULL)
