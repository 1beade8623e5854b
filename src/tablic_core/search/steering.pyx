"""What a caller can tell a search: which moves to value, what to believe, and how the others play."""

from libc.string cimport memset

from ..cards cimport Move, as_move
from ..kernel.base.counts cimport RANKS, card_bit
from ..kernel.engine.door cimport STYLE_COUNT
from ..kernel.game.board cimport LEGAL, NOT_IN_HAND, Fault, fault_on_table
from ..kernel.game.hints cimport Candidate, JudgeFunction
from ..kernel.game.ruleset cimport MAX_SEATS
from ..rules.queries cimport illegal

from collections.abc import Mapping

from ..checks import whole_number, wrong_type
from ..errors import ArgumentError, shown
from ..notation.codes import card_text, counted, rank_of
from ..notation.move_lists import split_moves
from ..notation.parser import read_card, read_items

cdef enum:
    MAX_ASKED_MOVES = 1000

cdef object CANDIDATE = [
    *[(name, "u8") for name in ("taken", "hand", "table", "unseen")],
    *[(name, "i4") for name in ("card", "points", "seat", "ply", "lead", "card_lead")],
]


cdef const double* read_styles(int players, object known, double* styles) except? NULL:
    if not known:
        return NULL
    if len(known) != players - 1:
        raise ArgumentError(f"opponent was learned in a game of {len(known) + 1} players, not {players}")
    for at in range((players - 1) * STYLE_COUNT):
        styles[at] = known[at // STYLE_COUNT][at % STYLE_COUNT]
    return styles


cdef int call_python(void* function, const Candidate* rows, int count, double* values) except -1 with gil:
    import numpy

    given = numpy.frombuffer((<const char*>rows)[:count * sizeof(Candidate)], CANDIDATE)
    answer = (<object>function)(given)
    try:
        found = numpy.asarray(answer, float)
    except (TypeError, ValueError):
        found = numpy.empty(0)
    if found.shape != (count,) or not numpy.isfinite(found).all():
        raise ArgumentError(f"{shown(<object>function)} must return a finite number for each row, not {shown(answer)}")
    for at, value in enumerate(found.tolist()):
        values[at] = value
    return 0


cdef Judge judge_for(object function) noexcept:
    cdef Judge judge
    judge.function, judge.context = NULL, <void*>function
    if callable(function):
        judge.function = <JudgeFunction><void*>call_python
    return judge


cdef Move legal_move(View view, object text):
    cdef Move move = as_move(text, view.seen.hand, view.seen.table, view.seen.guessed)
    cdef Fault fault = fault_on_table(&view.rules.compiled, move.card_index, move.taken_mask, view.seen.table)
    if not view.seen.hand & card_bit(move.card_index):
        fault = NOT_IN_HAND
    if fault != LEGAL:
        raise illegal(&view.rules.compiled, fault, move.card_index, move.taken_mask, view.seen.table)
    return move


cdef tuple read_moves(View view, object moves):
    if isinstance(moves, str):
        moves = split_moves(moves, lambda text: legal_move(view, text))
    items = [moves] if isinstance(moves, Move) else read_items(moves, "moves", "a list of moves", MAX_ASKED_MOVES + 1)
    if len(items) > MAX_ASKED_MOVES:
        raise ArgumentError(f"moves may name at most {MAX_ASKED_MOVES:,} moves")
    if not items:
        raise ArgumentError("moves is empty: name at least one, or leave it out")
    return tuple({legal_move(view, item): None for item in items})


cdef int read_beliefs(View view, object beliefs, GivenBeliefs* given) except -1:
    cdef int seat, rank
    memset(given, 0, sizeof(GivenBeliefs))
    for seat in range(MAX_SEATS):
        for rank in range(RANKS):
            given.chance[seat][rank] = -1
    for key, chances in items_of("beliefs", beliefs):
        key = int(key) if isinstance(key, str) and key in ("0", "1", "2", "3") else key  # JSON's keys are text
        seat = whole_number("a seat in beliefs", key, 0, view.rules.compiled.players - 1)
        if seat == view.rules.compiled.seat_at[view.assumed_ply]:
            raise ArgumentError(f"beliefs: seat {seat} is the one to move, and knows its hand")
        for name, chance in items_of(f"the beliefs of seat {seat}", chances):
            rank = rank_of(read_card(str(name), "beliefs"))
            if isinstance(chance, str) or not hasattr(chance, "__float__") or not 0 <= chance <= 1:
                raise ArgumentError(f"beliefs: a chance is a number from 0 to 1, not {shown(chance)}")
            if not (view.seen.known[seat] >> (4 * rank)) & 15:
                given.chance[seat][rank], given.any[seat] = chance, True
            elif chance < 1:
                raise ArgumentError(f"beliefs: seat {seat} is known to hold the rank {card_text(4 * rank)[:-1]}")
    return 0


cdef object items_of(str name, object mapping):
    if not isinstance(mapping, Mapping):
        raise wrong_type(name, mapping, 'a mapping, as in {1: {"K": 0.9}}')
    return mapping.items()


cdef object unmet_beliefs(const GivenBeliefs* given, const Result* result):
    cdef int seat = result.unmet_seat, rank = result.unmet_rank
    return ArgumentError(
        f"beliefs: seat {seat} cannot hold the rank {card_text(4 * rank)[:-1]} with chance "
        f"{given.chance[seat][rank]:.3g}: {why_not(given, seat, rank, result.unmet_copies, result.unmet_places)}"
    )


cdef str why_not(const GivenBeliefs* given, int seat, int rank, int copies, int places):
    if not copies:
        return "none is unseen"
    if sum([max(given.chance[seat][at], 0) for at in range(RANKS)]) > places:
        return f"its chances add up to more than its {counted(places, 'unknown card')}"
    if sum([max(given.chance[at][rank], 0) for at in range(MAX_SEATS)]) > copies:
        return f"the seats' chances add up to more than the {copies} unseen"
    return f"no way to place the unseen cards fits that, with {counted(places, 'unknown card')} in its hand"
