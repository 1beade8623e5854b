# The beliefs that follow from a deal's moves so far: habits from the finished rounds, evidence from the one in play.
from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from ..base.counts cimport KIND_COUNTS, WHOLE_DECK, table_after
from ..game.ruleset cimport RuleSet, deal_is_due, in_last_round
from ..game.state cimport State
from ..movegen.worker cimport HISTORY_BITS, CachedHistory, Play, Worker, hash_play
from .beliefs cimport BeliefModel, Clues, observe
from .habits cimport note_habits
from .worlds cimport Knowledge


cdef inline CachedHistory* history_slot(Worker* worker, uint64_t key) noexcept nogil:
    return &worker.histories[key >> (64 - HISTORY_BITS)]


cdef inline void read_history(Worker* worker, const BeliefModel* model, Knowledge* knowledge) noexcept nogil:
    """A bot asks again a few cards later, so this goes on from where an earlier call in the round got to."""
    cdef const RuleSet* rules = worker.rules
    cdef int ply, resumed = 0, now_at = knowledge.state.ply, start = rules.round_start[now_at]
    cdef uint64_t key
    cdef Clues clues
    cdef State public
    cdef Play play
    knowledge.has_history &= model != NULL
    if not knowledge.has_history or rules.players == 2 and in_last_round(rules, now_at):
        return
    memset(&clues, 0, sizeof(Clues))
    key = (model.signature ^ rules.signature) + knowledge.opening
    for ply in range(now_at):
        key = hash_play(key, knowledge.history[ply])
        if ply + 1 >= start and history_slot(worker, key).key == key:
            resumed = ply + 1
            memcpy(&clues, history_slot(worker, key).clues, sizeof(clues.evidence) + sizeof(clues.habits))

    memset(&public, 0, sizeof(State))
    public.table, public.stock = knowledge.opening, WHOLE_DECK - knowledge.opening
    for ply in range(now_at):
        play, public.ply = knowledge.history[ply], ply
        if ply >= max(start, resumed):
            observe(worker, model, &clues, &public, play)
        elif not resumed and deal_is_due(rules, ply):
            note_habits(worker, clues.habits, &knowledge.history[ply], public.table, rules.round_end[ply] - ply)
        public.table = table_after(public.table, play.kind, play.taken)
        public.stock -= KIND_COUNTS[play.kind]
    memcpy(&knowledge.clues, &clues, sizeof(clues.evidence) + sizeof(clues.habits))
    if not worker.budget.stop:
        history_slot(worker, key).key = key
        memcpy(history_slot(worker, key).clues, &clues, sizeof(clues.evidence) + sizeof(clues.habits))
