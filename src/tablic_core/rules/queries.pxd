from ..kernel.base.counts cimport Mask
from ..kernel.game.board cimport Fault
from ..kernel.game.ruleset cimport RuleSet
from .compiled cimport CompiledRules


# The Rules for a preset's name or for Rules. Keep it alive for as long as `compiled` is in use.
cdef CompiledRules compiled_rules(object rules)

# The IllegalMoveError that explains a fault.
cdef object illegal(const RuleSet* rules, Fault fault, int card, Mask taken, Mask table)
