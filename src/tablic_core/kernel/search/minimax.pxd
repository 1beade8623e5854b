# Alpha-beta in one world, with all hands open. The searching side maximises its value and every other side
# minimises it. Fail-soft: a result outside the window is a bound.
from libc.stdint cimport uint32_t, uint64_t

from ..base.budget cimport spend
from ..base.rng cimport GOLDEN, scramble
from ..belief.beliefs cimport Clues, observe
from ..eval.evaluator cimport WORST, choose, looks_ahead, plain_value, value_for
from ..game.match cimport CERTAIN, UNDECIDED, final_chance, instant_winner
from ..game.ruleset cimport PLIES, RuleSet
from ..game.state cimport POINT, State, advance, final_lead, lead_of
from ..movegen.moves cimport CANDIDATES, EVERY_CAPTURE, list_plays, pick_next
from ..movegen.worker cimport SMALL_HASH_BITS, HashEntry, Play, Worker
from .lookahead cimport Lookahead


cdef inline int banked_value(const RuleSet* rules, const Lookahead* ahead, const State* state) noexcept nogil:
    """The part of a value that is already scored. The table stores the rest, which other paths share."""
    return 0 if ahead.for_match else POINT * lead_of(rules, &state.score, ahead.side)


cdef inline uint64_t digest(const RuleSet* rules, const Lookahead* ahead, const State* state) noexcept nogil:
    """Everything but the table that the value to come depends on."""
    cdef uint64_t key = state.score.last_capture + 1 if not rules.leftovers_to_dealer else 0
    cdef int at
    for at in range(rules.sides):
        key = (key << 8) | state.score.cards[at]
    if ahead.for_match or rules.sides == 3:
        for at in range(rules.sides):
            key = (key + state.score.points[at] + (<uint64_t>state.score.bonus[at] << 16)) * GOLDEN
    for at in range(rules.players):
        key = scramble(key + state.hands[at])
    return key


cdef inline int minimax_after(
    Worker* worker, const Lookahead* ahead, const State* state, const Clues* clues, Play play, int alpha, int beta
) noexcept nogil:
    cdef const RuleSet* rules = worker.rules
    cdef State after = state[0]
    cdef Clues updated
    cdef int winner
    advance(rules, &after, play.kind, play.taken)
    if spend(&worker.budget, 1):
        return 0
    if ahead.for_match:
        winner = instant_winner(rules, ahead.match, &after.score)
        if winner != UNDECIDED:
            return CERTAIN * (winner == ahead.side)
    if after.ply == PLIES:
        if ahead.for_match:
            return final_chance(rules, ahead.match, &after, ahead.side)
        return POINT * final_lead(rules, &after, ahead.side)
    if after.ply == ahead.horizon:
        return plain_value(rules, &after, ahead.side)
    if clues.known[rules.seat_at[state.ply]]:
        updated = clues[0]
        observe(worker, NULL, &updated, state, play)
        clues = &updated
    return minimax(worker, ahead, &after, clues, alpha, beta)


cdef inline int minimax(
    Worker* worker, const Lookahead* ahead, const State* state, const Clues* clues, int alpha, int beta
) noexcept nogil:
    cdef const RuleSet* rules = worker.rules
    cdef int seat = rules.seat_at[state.ply], banked = banked_value(rules, ahead, state)
    cdef uint64_t key = scramble(digest(rules, ahead, state) + state.table)
    cdef HashEntry* entry = &worker.hash[key >> (64 - SMALL_HASH_BITS)]
    cdef int lower = WORST, upper = -WORST
    if entry.key == key and entry.detail == <uint32_t>state.table and entry.generation == worker.generation:
        lower, upper = entry.lower + banked, entry.upper + banked
        if lower >= beta or lower == upper:
            return lower
        if upper <= alpha:
            return upper

    cdef bint maximising = rules.side_of[seat] == ahead.side
    cdef int at, value, best = WORST if maximising else -WORST, low = alpha, high = beta, first = worker.play_count
    if looks_ahead(ahead.evaluator) and state.ply + 1 == ahead.horizon < PLIES:
        value = choose(worker, ahead.evaluator, state, clues, True).value
        lower = upper = best = value_for(rules, state, ahead.side, value)
    else:
        list_plays(worker, state.hands[seat], state.table, EVERY_CAPTURE if ahead.for_match else CANDIDATES, True)
        for at in range(first, worker.play_count):
            value = minimax_after(
                worker, ahead, state, clues, pick_next(&worker.plays[at], worker.play_count - at), low, high
            )
            if maximising:
                best, low = max(best, value), max(low, value)
            else:
                best, high = min(best, value), min(high, value)
            if low >= high or worker.budget.stop:
                break
        worker.play_count = first
        lower = best if best > alpha else lower
        upper = best if best < beta else upper
    entry[0] = HashEntry(key, <uint32_t>state.table, worker.generation, 0, 0, lower - banked, upper - banked)
    return best
