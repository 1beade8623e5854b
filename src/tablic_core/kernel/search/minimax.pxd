# Alpha-beta in one world, with all hands open. The searching side maximises its value and every other side
# minimises it. Fail-soft: a result outside the window is a bound.
from libc.stdint cimport uint32_t, uint64_t

from ..base.budget cimport spend
from ..base.counts cimport KIND_COUNTS, KIND_RANK, RANK_BITS, Counts, count_of, first_nibble, occupied, with_specials
from ..base.rng cimport GOLDEN, scramble
from ..base.tally cimport count_cutoff
from ..belief.beliefs cimport Clues, observe
from ..eval.evaluator cimport WORST, choose, looks_ahead, plain_value, value_for
from ..game.match cimport CERTAIN, UNDECIDED, final_chance, instant_winner
from ..game.ruleset cimport PLIES, RuleSet
from ..game.state cimport POINT, State, advance, final_lead, lead_of, score_capture
from ..movegen.moves cimport (
    CANDIDATES, EVERY_CAPTURE, GOOD_CAPTURES, Captures, candidate_captures, list_plays, pick_next,
)
from ..movegen.worker cimport MINIMAX_BITS, MinimaxEntry, Play, Worker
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
        key = scramble(key * GOLDEN + state.hands[at])
    return key


cdef inline bint ends_plainly(const Lookahead* ahead, int ply, int cards) noexcept nogil:
    """Whether `plain_value` judges the position so many cards on. It counts only what has been captured."""
    return ply + cards == ahead.horizon < PLIES and not looks_ahead(ahead.evaluator)


cdef inline int best_last_move(
    Worker* worker, const Lookahead* ahead, const State* state, int alpha, int beta
) noexcept nogil:
    """The last card before a plain horizon. A lay leaves the value as it stands, and no capture is worse."""
    cdef const RuleSet* rules = worker.rules
    cdef int seat = rules.seat_at[state.ply], sign = 1 if rules.side_of[seat] == ahead.side else -1
    cdef int at, rank, kind, enough = beta if sign > 0 else -alpha
    cdef int best = sign * plain_value(rules, state, ahead.side)
    cdef uint64_t ranks = occupied(state.hands[seat] & RANK_BITS)
    cdef Counts spare[GOOD_CAPTURES]
    cdef Counts taken, special
    cdef Captures captures
    cdef State after
    while ranks and best < enough:
        rank = first_nibble(ranks)
        ranks &= ranks - 1
        captures = candidate_captures(worker, rank, state.table, spare)
        for at in range(captures.count):
            special = with_specials(KIND_COUNTS[rank], state.hands[seat]) & ~RANK_BITS
            kind = first_nibble(special) if special else rank
            after.score, taken = state.score, with_specials(captures.items[at], state.table)
            score_capture(rules, &after.score, state.ply, kind, taken, state.table)
            best = max(best, sign * plain_value(rules, &after, ahead.side))
            worker.budget.nodes += 1
            worker.tally.nodes_at[ahead.horizon] += 1
    return sign * best


cdef inline void order_lays(Worker* worker, const State* state, int first) noexcept nogil:
    """The solver's quick order: first ranks that the next seat lacks, then one of a pair, then cards without points."""
    cdef Counts hand = state.hands[worker.rules.seat_at[state.ply]]
    cdef Counts next_hand = state.hands[worker.rules.seat_at[state.ply + 1]]
    cdef int at, rank
    for at in range(first, worker.play_count):
        if not worker.plays[at].taken:
            rank = KIND_RANK[worker.plays[at].kind]
            worker.plays[at].order -= 8 * (count_of(next_hand, rank) > 0) + 4 * (count_of(hand, rank) == 1)


cdef inline int minimax_after(
    Worker* worker, const Lookahead* ahead, const State* state, const Clues* clues, Play play, int alpha, int beta
) noexcept nogil:
    cdef const RuleSet* rules = worker.rules
    cdef State after = state[0]
    cdef Clues updated
    cdef int winner
    advance(rules, &after, play.kind, play.taken)
    worker.tally.nodes_at[after.ply] += 1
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
    if ends_plainly(ahead, after.ply, 1):
        return best_last_move(worker, ahead, &after, alpha, beta)
    if clues.known[rules.seat_at[state.ply]]:
        updated = clues[0]
        observe(worker, NULL, &updated, state, play)
        clues = &updated
    if ends_plainly(ahead, after.ply, 2):  # too near the horizon for the table to pay
        return try_plays(worker, ahead, &after, clues, alpha, beta)
    return minimax(worker, ahead, &after, clues, alpha, beta)


cdef inline int try_plays(
    Worker* worker, const Lookahead* ahead, const State* state, const Clues* clues, int alpha, int beta
) noexcept nogil:
    cdef const RuleSet* rules = worker.rules
    cdef int seat = rules.seat_at[state.ply]
    cdef bint maximising = rules.side_of[seat] == ahead.side
    cdef int at, value, best = WORST if maximising else -WORST, first = worker.play_count
    cdef Play play
    # With only the other side's reply to come, a lay can at best leave the value as it stands.
    cdef int best_lay = -best
    if rules.sides == 2 and ends_plainly(ahead, state.ply, 2):
        best_lay = plain_value(rules, state, ahead.side)
    list_plays(worker, state.hands[seat], state.table, EVERY_CAPTURE if ahead.for_match else CANDIDATES, True)
    order_lays(worker, state, first)
    for at in range(first, worker.play_count):
        play = pick_next(&worker.plays[at], worker.play_count - at)
        if not play.taken and (best_lay <= alpha if maximising else best_lay >= beta):
            value = best_lay
        else:
            value = minimax_after(worker, ahead, state, clues, play, alpha, beta)
        if maximising:
            best, alpha = max(best, value), max(alpha, value)
        else:
            best, beta = min(best, value), min(beta, value)
        if alpha >= beta:
            count_cutoff(&worker.tally, at == first)
        if alpha >= beta or worker.budget.stop:
            break
    worker.play_count = first
    return best


cdef inline int minimax(
    Worker* worker, const Lookahead* ahead, const State* state, const Clues* clues, int alpha, int beta
) noexcept nogil:
    cdef const RuleSet* rules = worker.rules
    cdef int best, banked = banked_value(rules, ahead, state), lower = WORST, upper = -WORST
    cdef uint64_t key = scramble(digest(rules, ahead, state) + state.table)
    cdef MinimaxEntry* entry = &worker.minimax_table[key >> (64 - MINIMAX_BITS)]
    worker.tally.probes += 1
    if entry.key == key and entry.table == <uint32_t>state.table and entry.generation == worker.generation:
        lower, upper = entry.lower + banked, entry.upper + banked
        if lower >= beta or lower == upper or upper <= alpha:
            worker.tally.hits += 1
            return lower if lower >= beta else upper

    if looks_ahead(ahead.evaluator) and state.ply + 1 == ahead.horizon < PLIES:
        best = value_for(rules, state, ahead.side, choose(worker, ahead.evaluator, state, clues, True).value)
        lower = upper = best
    else:
        best = try_plays(worker, ahead, state, clues, alpha, beta)
        lower = best if best > alpha else lower
        upper = best if best < beta else upper
    entry[0] = MinimaxEntry(key, <uint32_t>state.table, worker.generation, lower - banked, upper - banked)
    return best
