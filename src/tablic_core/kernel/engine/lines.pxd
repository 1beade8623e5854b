# What a Result works out only when asked: how play goes on, and what the other seats hold.
from libc.stdint cimport uint8_t, uint16_t
from libc.string cimport memset

from ..base.budget cimport NO_DEADLINE
from ..base.counts cimport KIND_COUNTS, RANKS, Mask, card_bit, count_of, name_cards, to_counts
from ..base.shared cimport TABLIC_OK, TABLIC_TOO_MANY_MOVES, CardMove, Error
from ..game.board cimport Board, make_move
from ..game.ruleset cimport MAX_SEATS, PLIES, RuleSet
from ..movegen.worker cimport Play, Worker
from ..search.explain cimport holding_chances, likeliest_line
from ..search.query cimport Problem
from ..search.solve cimport solve_deal, solve_line
from ..threads.thread_pool cimport leader
from .door cimport BELIEF_WORLDS, Result, movers_hand, name_play, play_of
from .engine cimport Engine, enter, leave
from .posing cimport open_hands_of, pose_problem, query_of


cdef inline Error solve_every_move(Engine* engine, const Result* result, Result* solved) noexcept nogil:
    """For a result that `is_open`. `solved` gets only an answer."""
    cdef Problem problem
    memset(solved, 0, sizeof(Result))
    cdef Error error = enter(engine, result.rules, 1, NO_DEADLINE, 0)
    if error:
        return error
    pose_problem(result, True, &problem)
    solve_deal(leader(&engine.threads), &problem, &solved.answer)
    return leave(engine)


cdef inline int proven_line(Worker* worker, const Result* result, CardMove* line) noexcept nogil:
    cdef const RuleSet* rules = result.rules
    cdef Board board = open_hands_of(result)
    cdef Problem problem
    cdef Play plays[PLIES]
    cdef const uint8_t* deck = <const uint8_t*>result.course.deck if result.course else NULL
    pose_problem(result, False, &problem)
    plays[0] = play_of(line[0])
    cdef int at, length = solve_line(worker, &problem, <int>result.answer.plays[0].value, plays)
    for at in range(1, length):
        make_move(rules, &board, deck, line[at - 1].card, line[at - 1].taken)
        line[at] = name_play(plays[at], board.hands[rules.seat_at[board.ply]], board.table)
    return length


cdef inline int expected_line(Worker* worker, const Result* result, CardMove* line) noexcept nogil:
    """Another seat's card is any unseen one of its kind."""
    cdef Play plays[PLIES]
    cdef Mask held, hand = movers_hand(result), table = result.board.table, unseen = result.unseen
    plays[0] = play_of(line[0])
    cdef int at, length = likeliest_line(worker, query_of(result), plays)
    for at in range(1, length):
        hand, unseen = hand & ~card_bit(line[at - 1].card), unseen & ~card_bit(line[at - 1].card)
        table ^= line[at - 1].taken or card_bit(line[at - 1].card)
        held = result.board.hands[result.rules.seat_at[result.board.ply + at]] & unseen
        if at % result.rules.players == 0:
            held = hand
        if not name_cards(KIND_COUNTS[plays[at].kind], held) & held:
            held = unseen & ~result.pinned
        if not name_cards(KIND_COUNTS[plays[at].kind], held) & held:
            return at
        line[at] = name_play(plays[at], held, table)
    return length


cdef inline Error line_after(
    Engine* engine, const Result* result, bint proven, CardMove* line, int* length
) noexcept nogil:
    """Follows line[0] with best play for points, or with the play that is expected. Too many moves end it early."""
    cdef Error error = enter(engine, result.rules, 1, NO_DEADLINE, 0)
    if error:
        return error
    cdef Worker* worker = leader(&engine.threads)
    length[0] = proven_line(worker, result, line) if proven else expected_line(worker, result, line)
    error = leave(engine)
    return TABLIC_OK if error == TABLIC_TOO_MANY_MOVES else error


cdef inline Error survey_worlds(
    Engine* engine, const Result* result, double* chances, uint16_t* next_ranks
) noexcept nogil:
    """The chance that each seat holds each rank, and in each of BELIEF_WORLDS the next seat's ranks at its turn."""
    cdef int at, ranks = 0
    if result.course:
        for at in range(MAX_SEATS * RANKS):
            chances[at] = count_of(to_counts(result.board.hands[at // RANKS]), at % RANKS) != 0
            if chances[at] and at // RANKS == result.rules.seat_at[result.board.ply + 1]:
                ranks |= 1 << (at % RANKS)
        for at in range(BELIEF_WORLDS):
            next_ranks[at] = ranks
        return TABLIC_OK
    cdef Error error = enter(engine, result.rules, 1, NO_DEADLINE, 0)
    if error:
        return error
    holding_chances(leader(&engine.threads), query_of(result), BELIEF_WORLDS, chances, next_ranks)
    return leave(engine)
