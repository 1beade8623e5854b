# A caller's own function that values moves, in place of the network. It gets all moves of one choice at once.
from ..base.budget cimport interrupt, is_interrupted
from ..base.counts cimport ALL_CARDS, KIND_COUNTS, name_cards
from ..base.platform cimport lowest_bit
from ..game.hints cimport Candidate, Judge
from ..game.ruleset cimport RuleSet
from ..game.state cimport POINT, State, advance, card_lead, hidden_from, lead_of
from ..movegen.moves cimport CANDIDATES, list_plays
from ..movegen.worker cimport Play, Worker, same_play

cdef enum:
    MAX_JUDGED = 64

cdef struct Verdicts:
    int count
    Play plays[MAX_JUDGED]
    double values[MAX_JUDGED]


cdef inline Candidate describe(const RuleSet* rules, const State* state, Play play) noexcept nogil:
    cdef Candidate row
    cdef State after = state[0]
    row.ply, row.seat = state.ply, rules.seat_at[state.ply]
    cdef int side = rules.side_of[row.seat]
    row.hand = name_cards(state.hands[row.seat], ALL_CARDS)
    row.table = name_cards(state.table, ALL_CARDS & ~row.hand)
    row.unseen = name_cards(hidden_from(state, row.seat), ALL_CARDS & ~(row.hand | row.table))
    row.card, row.taken = lowest_bit(name_cards(KIND_COUNTS[play.kind], row.hand)), name_cards(play.taken, row.table)
    advance(rules, &after, play.kind, play.taken)
    row.points = after.score.points[side] - state.score.points[side]
    row.lead, row.card_lead = lead_of(rules, &state.score, side), card_lead(rules, &state.score, side)
    return row


cdef inline int ask_judge(
    Worker* worker, const Judge* judge, Verdicts* verdicts, const State* state, Play play
) noexcept nogil:
    """The judge's value in POINTs. The first question about a position asks for its other moves too."""
    cdef Candidate rows[MAX_JUDGED]
    cdef int at, first = worker.play_count
    for at in range(verdicts.count):
        if same_play(verdicts.plays[at], play):
            return points_in(verdicts.values[at])
    if is_interrupted(&worker.budget):
        return 0
    list_plays(worker, state.hands[worker.rules.seat_at[state.ply]], state.table, CANDIDATES, True)
    verdicts.plays[0], verdicts.count = play, 1
    for at in range(first, min(worker.play_count, first + MAX_JUDGED - 1)):
        verdicts.plays[verdicts.count] = worker.plays[at]
        verdicts.count += not same_play(worker.plays[at], play)
    worker.play_count = first
    for at in range(verdicts.count):
        rows[at], verdicts.values[at] = describe(worker.rules, state, verdicts.plays[at]), 0
    if judge.function(judge.context, rows, verdicts.count, verdicts.values):
        interrupt(&worker.budget)
    return points_in(verdicts.values[0])


cdef inline int points_in(double value) noexcept nogil:
    """No deal is worth 10,000 points. NaN counts as the least."""
    return <int>(POINT * (min(value, 1e4) if value > -1e4 else -1e4))
