from libc.stdint cimport int64_t

from ..kernel.base.counts cimport Counts
from ..kernel.game.board cimport Board
from ..kernel.game.ruleset cimport RuleSet
from ..kernel.game.state cimport Score
from ..kernel.movegen.worker cimport Play
from ..kernel.search.query cimport Query


cdef Play greedy_play(const RuleSet* rules, Counts hand, Counts table) except *
# Both give plain values, which a pickled Analysis keeps: `explaining.Takings` names them.
cdef tuple tally_lines(
    const RuleSet* rules, const Board* board, const Score* scores, const Play* lines, int count, int length
)
# To the end of the round, and at least to the seat's next move. Every move meets the same worlds.
cdef tuple tally_worlds(
    const RuleSet* rules, const Board* board, const Query* query, Play play, int64_t nodes, bint solves
)
