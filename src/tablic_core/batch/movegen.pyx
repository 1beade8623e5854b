"""Captures and legal moves for many tables in one call.

Rows go in waves. Threads list a wave in pieces, which are then copied to the result and used again: fresh memory for
every piece would cost half as much as the listing.
"""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int8_t, int64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from ..kernel.base.budget cimport NO_DEADLINE, RUNNING, TOO_MANY_MOVES, spend
from ..kernel.base.counts cimport CARDS, Mask, card_bit
from ..kernel.base.platform cimport count_bits, fetch_add
from ..kernel.base.shared cimport TABLIC_MAX_THREADS
from ..kernel.engine.engine cimport CHEAP, enter, leave
from ..kernel.game.ruleset cimport HAND_CARDS
from ..kernel.movegen.named cimport DISTINCT, NO_LAYS, NamedMove, NamedMoves, free_named, list_named, reserve_named
from ..kernel.movegen.worker cimport Worker
from ..kernel.threads.parallel_rows cimport NO_ROW, RowJob, share_rows
from ..rules.compiled cimport CompiledRules
from ..rules.queries cimport compiled_rules
from ..runtime.door cimport Handle, local_handle
from ..runtime.failures cimport check
from .arrays cimport Column, address_of, cells, column_of

import numpy

from .results import MoveLists
from ..checks import switch, whole_number
from .columns import Columns
from ..errors import PositionError, TooManyMovesError
from ..notation.parser import mask_text

cdef enum:
    ROWS_PER_PIECE = 256
    PIECES_PER_THREAD = 16  # in one wave
    MAX_MOVES = 50000000

cdef struct Task:
    Column hands  # with NO_LAYS, the number of one card
    Column tables
    int options
    int64_t start  # the wave's first row
    NamedMoves* pieces  # the moves of each run of its rows
    int64_t* offsets  # until the pieces are joined, each row's count in the place after its own
    int64_t total


cdef inline Mask hand_at(const Task* task, int64_t row) noexcept nogil:
    return card_bit(cells(task.hands, row)[0]) if task.options & NO_LAYS else cells(task.hands, row)[0]


cdef int64_t check_rows(Worker* worker, void* address, int64_t first, int64_t end) noexcept nogil:
    cdef const Task* task = <Task*>address
    cdef int64_t row
    for row in range(first, end):
        if hand_at(task, row) & cells(task.tables, row)[0] or count_bits(hand_at(task, row)) > HAND_CARDS:
            return row
    return NO_ROW


cdef int64_t list_rows(Worker* worker, void* address, int64_t first, int64_t end) noexcept nogil:
    cdef Task* task = <Task*>address
    cdef NamedMoves moves, piece = task.pieces[first // ROWS_PER_PIECE]
    cdef int64_t row, counted = 0, failed = NO_ROW
    memset(&moves, 0, sizeof(NamedMoves))
    piece.count = 0
    for row in range(task.start + first, task.start + end):
        list_named(&moves, worker.rules, hand_at(task, row), cells(task.tables, row)[0], task.options, &worker.budget)
        if spend(&worker.budget, moves.count >> 4) or not reserve_named(&piece, moves.count, &worker.budget):
            if worker.budget.stop == TOO_MANY_MOVES:
                failed, worker.budget.stop = row, RUNNING
            break
        if moves.count:
            memcpy(piece.items + piece.count, moves.items, moves.count * sizeof(NamedMove))
        task.offsets[row + 1] = moves.count
        piece.count += moves.count
        if row == task.start + end - 1 or piece.count - counted > 4096:
            if fetch_add(&task.total, piece.count - counted) + piece.count - counted > MAX_MOVES:
                failed = row
                break
            counted = piece.count
    free_named(&moves)
    task.pieces[first // ROWS_PER_PIECE] = piece
    return failed


cdef void join_pieces(const Task* task, int64_t rows, int8_t* cards, Mask* masks) noexcept nogil:
    cdef const NamedMoves* piece = task.pieces
    cdef int64_t at, place = task.offsets[task.start]
    for at in range(task.start, task.start + rows):
        task.offsets[at + 1] += task.offsets[at]
    while place < task.total:
        for at in range(piece.count):
            cards[place + at], masks[place + at] = piece.items[at].card, piece.items[at].taken
        place, piece = place + piece.count, piece + 1


cdef int64_t run_rows(
    CompiledRules rules, int threads, RowJob job, Task* task, int64_t rows, int64_t run
) except -2:
    cdef Handle handle = local_handle()
    cdef int64_t failed
    check(enter(handle.engine, &rules.compiled, threads, NO_DEADLINE, CHEAP))
    with nogil:
        failed = share_rows(&handle.engine.threads, job, task, rows, run)
    check(leave(handle.engine))
    return failed


cdef object enlarged(object array, int64_t used, int64_t size):
    larger = numpy.empty(size, array.dtype)
    larger[:used] = array[:used]
    return larger


cdef object list_all(CompiledRules rules, object columns, str held, int options, object threads):
    cdef int size = whole_number("threads", threads, 1, TABLIC_MAX_THREADS)
    cdef int64_t at, wave, failed, rows = columns.rows, pieces = PIECES_PER_THREAD * size
    cdef Task task
    offsets, card, taken = numpy.zeros(rows + 1, numpy.int64), numpy.empty(0, numpy.int8), numpy.empty(0, numpy.uint64)
    task.hands, task.tables, task.options = column_of(columns, held), column_of(columns, "tables"), options
    task.offsets, task.start, task.total = <int64_t*>address_of(offsets), 0, 0
    failed = run_rows(rules, size, check_rows, &task, rows, 32 * ROWS_PER_PIECE)
    if failed != NO_ROW:
        raise refusal(failed, held, hand_at(&task, failed), cells(task.tables, failed)[0])
    task.pieces = <NamedMoves*>calloc(pieces, sizeof(NamedMoves))
    if not task.pieces:
        raise MemoryError
    try:
        while task.start < rows:
            wave = min(pieces * ROWS_PER_PIECE, rows - task.start)
            failed = run_rows(rules, size, list_rows, &task, wave, ROWS_PER_PIECE)
            if task.total > MAX_MOVES:
                raise TooManyMovesError(f"these rows have over {MAX_MOVES:,} moves in all: list fewer rows in one call")
            if failed != NO_ROW:
                raise TooManyMovesError(
                    f"row {failed}: there are over a million moves to list: "
                    "iter_captures and iter_legal_moves give them one at a time"
                )
            if task.total > len(card):
                # Room for the rows to come, if they have up to twice as many moves each.
                room = min(task.total + 2 * task.total * (rows - task.start - wave) // (task.start + wave), MAX_MOVES)
                card, taken = [enlarged(array, task.offsets[task.start], room) for array in (card, taken)]
            join_pieces(&task, wave, <int8_t*>address_of(card), <Mask*>address_of(taken))
            task.start += wave
            PyErr_CheckSignals()
    finally:
        for at in range(pieces):
            free_named(&task.pieces[at])
        free(task.pieces)
    for array in (card, taken):
        array.resize(task.total, refcheck=False)
    return MoveLists(offsets, card, taken)


cdef object refusal(int64_t row, str held, Mask hand, Mask table):
    if hand & table:
        return PositionError(f"row {row}: {held} and tables both have {mask_text(hand & table)}")
    return PositionError(f"row {row}: a hand holds at most six cards, not {count_bits(hand)}")


def captures(cards, tables, rules="tablic", *, distinct=False, threads=1):
    """For each row, what `tablic.captures` lists. `cards` holds bit numbers, and `tables` masks."""
    columns = Columns()
    columns.numbers("cards", cards, 0, CARDS - 1, required=True)
    columns.masks("tables", tables, required=True)
    cdef int options = NO_LAYS | (DISTINCT if switch("distinct", distinct) else 0)
    return list_all(compiled_rules(rules), columns, "cards", options, threads)


def legal_moves(hands, tables, rules="tablic", *, distinct=False, threads=1):
    """For each row, what `Position.legal_moves` lists. `hands` and `tables` hold masks."""
    columns = Columns()
    columns.masks("hands", hands, required=True)
    columns.masks("tables", tables, required=True)
    return list_all(compiled_rules(rules), columns, "hands", DISTINCT if switch("distinct", distinct) else 0, threads)
