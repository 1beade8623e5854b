# Hands the build that cimports this file to `dispatch`.
from cpython.pycapsule cimport PyCapsule_New

from .endgame cimport solve_deal
from .entry cimport Kernel
from .insight cimport estimate_unsearched, holding_chances, likeliest_line
from .learning cimport learn
from .search cimport search
from .selfplay cimport self_play
from .series cimport play_series, policy_play


cdef inline object export(Kernel* kernel):
    kernel[0] = Kernel(
        search, solve_deal, play_series, policy_play, holding_chances, likeliest_line, estimate_unsearched, self_play,
        learn,
    )
    return PyCapsule_New(kernel, b"tablic.kernel", NULL)
