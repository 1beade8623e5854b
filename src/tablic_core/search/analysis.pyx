"""The result of a search. Whatever the best move does not need is worked out only when it is read."""

cimport cython
from libc.stdint cimport uint16_t
from libc.stdlib cimport calloc, free

from ..cards cimport as_move, new_move
from ..game.deal cimport Deal
from ..kernel.base.counts cimport KIND_OF_CARD, KINDS, RANKS, Mask, card_bit, count_of, to_counts
from ..kernel.base.shared cimport TABLIC_FOR_POINTS, TABLIC_TOO_MANY_MOVES, Error
from ..kernel.base.tally cimport Tally
from ..kernel.engine.door cimport (
    BELIEF_WORLDS, LACKS_HANDS, Question, Takings, has_value, movers_hand, open_question, play_of, value_of,
)
from ..kernel.game.board cimport LEGAL, Fault, fault_of
from ..kernel.game.ruleset cimport MAX_SEATS, PLIES, RuleSet
from ..kernel.game.view cimport UNKNOWN
from ..kernel.playout.playout cimport GREEDY
from ..kernel.search.answer cimport EXACT, Answer, Method, ScoredPlay
from ..position.view cimport View, as_mover
from ..rules.queries cimport illegal
from ..runtime.door cimport Handle, annex, door, local_handle
from ..runtime.failures cimport check
from ..weights.weights cimport evaluation_for

from ..errors import ArgumentError, FormatError
from ..notation.parser import card_text
from .forms import analysis_fields, analysis_html
from .scored import BoundedMove, ScoredMove
from .stats import Stats

cdef enum:
    PICKLE_FORMAT = 1
    PICKLED_TAKINGS = 64  # moves

cdef object PRIVATE = object()
cdef tuple SEARCHES = ("rollouts", "minimax", "expectimax", "exact")
cdef tuple PHASES = ("evaluating", "reading", "sampling", "solving")
cdef tuple PARTS = ("now", "reply", "own_captures", "other_captures", "clearings", "leftovers", "most_cards")
cdef tuple LACKS = ("unseen", "captured", "last_capture")


@cython.final
cdef class Analysis:
    """The best move, and a value for each alternative."""

    def __cinit__(self, key=None):
        if key is not PRIVATE:
            raise ArgumentError("an Analysis comes from analyse or solve")

    def __dealloc__(self):
        door().free_result(&self.result)

    @property
    def best(self):
        return self.best_move()

    @property
    def value(self):
        """The final lead in this deal that the best move brings the mover's side, in points."""
        return self.result.answer.plays[0].value

    @property
    def error(self):
        """The standard error of `value`."""
        return self.result.answer.plays[0].error

    @property
    def exact(self):
        """No sampling, estimate or bound went into `value`."""
        return self.result.answer.plays[0].exact

    @property
    def win_chance(self):
        """The chance of winning the match after the best move, or None without a match score."""
        return self.result.answer.plays[0].chance if self.result.has_chances else None

    @property
    def nodes(self):
        return self.result.answer.nodes

    @property
    def depth(self):
        """How many cards ahead the search looked."""
        return self.result.answer.depth

    @property
    def search(self):
        """The search that ran: rollouts, minimax, expectimax or exact."""
        return SEARCHES[self.result.answer.method]

    @property
    def objective(self):
        """What the moves are ordered by: points or match."""
        return "match" if self.result.for_match else "points"

    @property
    def evaluator(self):
        """learned; borrowed, for weights that were trained under other rules; plain; or custom, for a function."""
        return self.label or ("plain" if self.evaluation is None or self.result.is_plain else self.evaluation.label)

    @property
    def points_known(self):
        """Whether the points so far were given. If not, a value is the lead that the rest of the deal brings."""
        cdef View given = told(self)
        return given is None or given.seen.has_points

    @property
    def missing(self):
        """The keywords of Position whose lack keeps a last round's values from being exact."""
        cdef View given = told(self)
        cdef int at
        cdef bint is_solvable = self.result.rules.sides == 2 or self.result.board.ply == PLIES - 1
        if given is None or given.seen.ply == UNKNOWN or not is_solvable:
            return ()
        cdef int lacks = door().lacks_of(self.result.rules, &given.seen, given.assumed_ply)
        is_exact = all([self.result.answer.plays[at].exact for at in range(self.result.answer.count)])
        if lacks & LACKS_HANDS or self.evaluation is not None and is_exact:
            return ()
        return tuple([name for at, name in enumerate(LACKS) if (lacks >> at) & 1])

    @property
    def moves(self):
        """A ScoredMove for each distinct move, best first, and last those that have only a bound.

        With over a million moves, only for those searched.
        """
        return self.recall("moves")

    @property
    def line(self):
        """The best move and the play expected after it. Another seat's card stands for any that is equivalent."""
        return self.recall("line")

    @property
    def beliefs(self):
        """For each other seat, the chance that it holds at least one card of each rank."""
        return {seat: dict(chances) for seat, chances in self.recall("worlds")[0].items()}

    @property
    def stats(self):
        """Where the search's work went; None for an Analysis that an earlier release pickled."""
        return self.recall("stats")

    def score(self, move):
        """The ScoredMove for any legal move or its text, listed or folded."""
        cdef Mask guessed = 0 if self.evaluation is None else (<View>self.source).seen.guessed
        cdef Move named = as_move(move, movers_hand(&self.result), self.result.board.table, guessed)
        cdef Fault fault = fault_of(self.result.rules, &self.result.board, named.card_index, named.taken_mask)
        if fault != LEGAL:
            raise illegal(self.result.rules, fault, named.card_index, named.taken_mask, self.result.board.table)
        return self.values_of((named,))[0]

    def explain(self, move=None, against=None):
        """The facts behind any legal move, by default the best, weighed `against` another, by default the best other.

        `str()` of them is plain sentences.
        """
        from .explaining import explain

        return explain(self, Evidence(self), move, against)

    def to_dict(self, *, line=True, beliefs=True):
        """As JSON values: the protocol's reply to `analyse`. Leaving out the line and the beliefs saves their time."""
        return analysis_fields(self, line, beliefs)

    def __reduce__(self):
        cdef Value value
        plays = []
        for at in range(self.result.answer.count):
            if has_value(&self.result, &self.result.answer.plays[at]):
                value = value_of(&self.result, &self.result.answer.plays[at])
                plays.append(self.scored(self.named(value.move), value))
        if not (self.exact and self.result.is_open):  # the search's worlds are not stored
            for scored in self.moves[:PICKLED_TAKINGS]:
                Evidence(self).takings_after(scored.move)
        state = {
            "source": self.source, "plays": plays, "asked": self.asked, "every_move": self.result.lists_equivalents,
            **{name: getattr(self, name) for name in ("nodes", "depth", "elapsed", "search", "objective", "evaluator")},
            **{name: self.recall(name) for name in ("moves", "line", "worlds", "stats")},
            "takings": dict(self.recall("takings")),
        }
        return _unpickle, (PICKLE_FORMAT, state)

    def _repr_html_(self):
        return analysis_html(self, self.source)

    def __repr__(self):
        return f"<Analysis: {self.best} {self.value:+.2f}, {'exact' if self.exact else f'error {self.error:.2f}'}>"

    cdef Move named(self, CardMove found):
        """With the suits that the caller asked for."""
        cdef Move move = new_move(found.card, found.taken)
        for asked in self.asked or ():
            if key_of(asked) == key_of(move):
                return asked
        return move

    cdef Move best_move(self):
        return self.named(value_of(&self.result, self.result.answer.plays).move)

    cdef object scored(self, Move move, Value found):
        kind = BoundedMove if found.bound else ScoredMove
        return kind(move, found.value, found.error, found.exact, found.win_chance if self.result.has_chances else None)

    cdef object recall(self, str name):
        with cython.critical_section(self):
            if self.found is None:
                self.found = {}
        if name in self.found:
            return self.found[name]
        if name == "line":
            found = self.line_after(self.best_move(), self.result.answer.method == EXACT)
        elif name == "moves":
            found = self.values_of(self.asked)
        elif name == "worlds":
            found = self.survey_worlds()
        elif name == "stats":
            found = stats_of(&self.result.answer, self.result.board.ply)
        else:
            found = self.solve_moves() if name == "exact values" else {}
        return self.found.setdefault(name, found)

    cdef tuple values_of(self, tuple moves):
        """A ScoredMove for each of some legal moves, or with None for all, best first."""
        cdef Handle handle = local_handle()
        cdef bytes array = packed(moves or ())
        cdef const CardMove* given = <const CardMove*><const char*>array if moves else NULL
        cdef int at, count = len(moves or ())
        cdef Value* values
        cdef Error error
        with nogil:
            error = door().list_values(handle.engine, &self.result, given, &count, &values)
        try:
            check(error)
            return tuple([
                self.scored(new_move(values[at].move.card, values[at].move.taken), values[at]) for at in range(count)
            ])
        finally:
            free(values)

    cdef tuple survey_worlds(self):
        """The beliefs, and the chance of each set of ranks that the next seat may hold at its turn."""
        cdef double chances[MAX_SEATS * RANKS]
        cdef uint16_t ranks[BELIEF_WORLDS]
        cdef const RuleSet* rules = self.result.rules
        cdef Handle handle = local_handle()
        cdef int at, seat, rank
        cdef Error error
        with nogil:
            error = annex().survey_worlds(handle.engine, &self.result, chances, ranks)
        check(error)
        next_ranks = {}
        for at in range(BELIEF_WORLDS):
            next_ranks[ranks[at]] = next_ranks.get(ranks[at], 0) + 1.0 / BELIEF_WORLDS
        beliefs = {
            seat: {card_text(4 * rank)[:-1]: chances[seat * RANKS + rank] for rank in range(RANKS)}
            for seat in range(rules.players) if seat != rules.seat_at[self.result.board.ply]
        }
        return beliefs, next_ranks

    cdef dict solve_moves(self):
        """The exact value of every distinct move, or of none if they are too many."""
        cdef Handle handle = local_handle()
        cdef Result solved
        cdef Error error
        cdef int at
        with nogil:
            error = annex().solve_every_move(handle.engine, &self.result, &solved)
        cdef const ScoredPlay* plays = solved.answer.plays
        try:
            if error == TABLIC_TOO_MANY_MOVES:
                return {}
            check(error)
            return {(plays[at].play.kind, plays[at].play.taken): plays[at].value for at in range(solved.answer.count)}
        finally:
            door().free_result(&solved)

    cdef tuple line_after(self, Move move, bint proven):
        cdef Handle handle = local_handle()
        cdef CardMove line[PLIES]
        cdef int at, length
        cdef Error error
        line[0] = CardMove(move.card_index, move.taken_mask)
        with nogil:
            error = annex().line_after(handle.engine, &self.result, proven, line, &length)
        check(error)
        return tuple([new_move(line[at].card, line[at].taken) for at in range(length)])


@cython.final
cdef class Evidence:
    """What an explanation reads off an Analysis, beside its public fields."""

    cdef Analysis analysis
    cdef readonly object position
    cdef readonly int ply
    cdef readonly bint is_open

    def __cinit__(self, Analysis analysis not None):
        self.analysis, self.ply, self.is_open = analysis, analysis.result.board.ply, analysis.result.is_open
        self.position = analysis.source if analysis.evaluation is not None else analysis.source.view()

    @property
    def next_ranks(self):
        """The chance of each set of ranks that the next seat may hold at its turn, a bit for each rank."""
        return self.analysis.recall("worlds")[1]

    def exact_value(self, Move move not None):
        """Solves what the search left unproven, where it proved the best move. Otherwise None."""
        return self.analysis.recall("exact values").get(key_of(move)) if self.analysis.exact and self.is_open else None

    def exact_line(self, Move move not None):
        return self.analysis.line_after(move, True)

    def best_capture(self, int card, Mask table):
        """The capture with the most points, and then cards, that `card` has on `table`; None if it has none."""
        cdef CardMove move
        cdef const RuleSet* rules = self.analysis.result.rules
        check(annex().policy_move(local_handle().engine, rules, GREEDY, card_bit(card), table, 0, &move))
        return new_move(move.card, move.taken) if move.taken else None

    def takings_of_line(self, tuple moves):
        return self.takings(moves[:PLIES], True)

    def takings_after(self, Move move not None):
        cdef dict found = self.analysis.recall("takings")
        if key_of(move) not in found:
            found[key_of(move)] = self.takings((move,), False)
        return found[key_of(move)]

    cdef tuple takings(self, tuple moves, bint proven):
        """As plain values, which a pickled Analysis keeps: `explaining.Takings` names them."""
        cdef Handle handle = local_handle()
        cdef bytes array = packed(moves)
        cdef const CardMove* line = <const CardMove*><const char*>array
        cdef int at, kind, length = len(moves)
        cdef Takings found
        cdef Error error
        with nogil:
            error = annex().tally_takings(handle.engine, &self.analysis.result, line, length, proven, &found)
        check(error)
        points = {
            name: {kind: found.points[at][kind] for kind in range(KINDS) if found.points[at][kind]}
            for at, name in enumerate(PARTS)
        }
        still_there = {kind: found.still_there[kind] for kind in range(KINDS) if count_of(found.kinds, kind)}
        return points, found.cards, still_there


cdef View told(Analysis analysis):
    """The Position that the caller gave, or that the Deal was set up from. None for a Deal from a whole deck."""
    if analysis.evaluation is not None:
        return analysis.source
    origin = (<Deal>analysis.source).origin
    return origin[0] if origin else None


cdef Analysis new_analysis(object source, Evaluation evaluation):
    cdef Analysis analysis = Analysis.__new__(Analysis, PRIVATE)
    analysis.source, analysis.evaluation = source, evaluation
    return analysis


def _unpickle(version, state):
    """Stored pickles name this function, so it must keep its name and module.

    A move that the search passed over is judged anew, by the shipped weights.
    """
    cdef Analysis analysis
    cdef Question question
    cdef View view
    cdef Move move
    if version != PICKLE_FORMAT or not state["plays"]:
        raise FormatError("this pickled Analysis is damaged, or comes from a later release")
    if isinstance(state["source"], Deal):
        analysis = new_analysis(state["source"].copy(), None)
        open_question(&question, &(<Deal>analysis.source).rules.compiled)
        question.course, question.options.every_move = &(<Deal>analysis.source).course, state["every_move"]
    else:
        view = as_mover(state["source"])
        analysis = new_analysis(view, evaluation_for(view.rules, None, state["evaluator"] == "plain"))
        open_question(&question, &view.rules.compiled)
        question.evaluation, question.seen, question.ply = &analysis.evaluation.compiled, &view.seen, view.assumed_ply
        question.options.objective = TABLIC_FOR_POINTS if state["objective"] != "match" else 0
    check(annex().pose(local_handle().engine, &question, &analysis.result))
    cdef Answer* answer = &analysis.result.answer
    answer.plays = <ScoredPlay*>calloc(len(state["plays"]), sizeof(ScoredPlay))
    if not answer.plays:
        raise MemoryError
    for at, scored in enumerate(state["plays"]):
        move, value, error, exact, chance = scored
        if move is None:
            raise FormatError("this pickled Analysis is damaged")
        answer.plays[at] = ScoredPlay(
            play_of(CardMove(move.card_index, move.taken_mask)), at, value, error, chance or 0, 0, exact, scored.bound
        )
    answer.count, answer.method = len(state["plays"]), <Method><int>SEARCHES.index(state["search"])
    answer.nodes, answer.depth, analysis.elapsed = state["nodes"], state["depth"], state["elapsed"]
    analysis.label, analysis.asked, analysis.result.was_asked = state["evaluator"], state["asked"], bool(state["asked"])
    analysis.found = {name: state[name] for name in ("moves", "line", "worlds", "takings") if name in state}
    analysis.found["stats"] = state.get("stats")
    return analysis


cdef object stats_of(const Answer* answer, int ply):
    cdef const Tally* tally = &answer.stats.tally
    cdef int at
    return Stats(
        answer.stats.worlds,
        {name: answer.stats.by_phase[at] for at, name in enumerate(PHASES)},
        {at: answer.stats.by_depth[at] for at in range(1, PLIES + 1) if answer.stats.by_depth[at]},
        {at - ply: tally.nodes_at[at] for at in range(ply, PLIES + 1) if tally.nodes_at[at]},
        tally.probes, tally.hits, tally.cutoffs, tally.first_move_cutoffs,
    )


cdef bytes packed(tuple moves):
    cdef bytearray array = bytearray(len(moves) * sizeof(CardMove))
    for at, move in enumerate(moves):
        (<CardMove*><char*>array)[at] = CardMove((<Move?>move).card_index, (<Move>move).taken_mask)
    return bytes(array)


cdef tuple key_of(Move move):
    return KIND_OF_CARD[move.card_index], to_counts(move.taken_mask)
