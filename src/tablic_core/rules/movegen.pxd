from ..kernel.base.counts cimport Mask
from ..kernel.game.ruleset cimport RuleSet


# `options` are those of kernel.named.
cdef list named_moves(const RuleSet* rules, Mask hand, Mask table, int options)
