"""The Engine: checks a call's arguments, and runs the kernel without the GIL."""

cimport cython
from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int32_t
from libc.string cimport memset

from ..cards cimport new_move
from ..game.deal cimport Deal, as_deal, fresh_deal
from ..kernel.base.platform cimport now
from ..kernel.base.rng cimport next_word, stream
from ..kernel.base.shared cimport (
    TABLIC_BAD_BELIEFS, TABLIC_FOR_MATCH, TABLIC_MAX_DEPTH, CardMove, Error, Options, Value,
)
from ..kernel.engine.door cimport STYLE_COUNT, name_play, open_question, value_of
from ..kernel.engine.engine cimport count_errands, stop_engine
from ..kernel.engine.options cimport time_limit
from ..kernel.game.hints cimport GivenBeliefs
from ..kernel.game.ruleset cimport MAX_SEATS, MAX_SIDES, PLIES
from ..kernel.movegen.worker cimport Play
from ..kernel.playout.playout cimport GREEDY, LEARNED, RANDOM, Policy
from ..kernel.search.answer cimport Progress, Report, ScoredPlay
from ..position.view cimport View, as_mover, as_view
from ..rules.queries cimport compiled_rules
from ..runtime.door cimport annex, door, local_handle
from ..runtime.failures cimport check
from ..weights.weights cimport evaluation_for
from .analysis cimport new_analysis, packed
from .steering cimport judge_for, read_beliefs, read_moves, read_styles, unmet_beliefs

import os
from _thread import _local

from ..checks import checked_seed, one_of, seconds, seed_or_fresh, switch, whole_number, wrong_type
from ..errors import ArgumentError, LimitReachedError
from .limits import CHOICES, checked_keyword
from .opponents import Opponents
from .stats import Bounds

cdef enum:
    MAX_HASH_MB = 4096
    MAX_PLAYOUTS = 1000000000
    PRELOAD_NODES = 600  # enough to reach each of a search's tables, and no cheap search

cdef dict POLICIES = {"greedy": GREEDY, "random": RANDOM, "learned": LEARNED}
cdef object per_thread = _local()
cdef object process_mark = object()


def renew_fresh_seeds():
    """Each Engine without a seed draws a new one at its next search. A forked child must not repeat its parent's."""
    global process_mark
    process_mark = object()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=renew_fresh_seeds)


@cython.final
cdef class Engine:
    """Owns its tables, its generator and its threads. One thread may use it at a time.

    It starts with `preload` for the rules of its weights, or else for the default rules.

    Args:
        hash_mb: The most that the exact solver's table may take.
        seed: Makes the run of searches repeatable that give no seed of their own.
        weights: Used in place of the shipped ones.
    """

    def __cinit__(self, *, hash_mb=16, seed=None, weights=None, _lazy=False):
        if weights is not None and not isinstance(weights, Weights):
            raise wrong_type("weights", weights, "Weights, such as Weights.load(path) gives")
        self.hash_mb, self.weights = whole_number("hash_mb", hash_mb, 1, MAX_HASH_MB), weights
        self.seeded, self.rng = seed is not None, stream(0 if seed is None else checked_seed(seed), 0)
        self.handle = Handle(self.hash_mb)
        if not _lazy:
            self.preload("tablic" if weights is None else self.weights.rules)

    def preload(self, rules="tablic"):
        """Loads the weights for `rules` and sets up the tables, so that the first search keeps its time limit."""
        self.best_move(fresh_deal(compiled_rules(rules), 0, 0).view(), nodes=PRELOAD_NODES, seed=0)

    def analyse(
        self, position, time=None, nodes=None, depth=None, threads=1, seed=None, search="auto", objective="auto",
        evaluator="auto", opponent="auto", moves=None, beliefs=None, progress=None, effort=None,
    ):
        """The best move and a value for each alternative. See `tablic.analyse`."""
        return self.run_search(
            True, position, time, nodes, depth, threads, seed, search, objective, evaluator, opponent, moves, beliefs,
            progress, effort,
        )

    def best_move(
        self, position, time=None, nodes=None, depth=None, threads=1, seed=None, search="auto", objective="auto",
        evaluator="auto", opponent="auto", moves=None, beliefs=None, progress=None, effort=None,
    ):
        """The best move alone. See `tablic.best_move`."""
        return self.run_search(
            False, position, time, nodes, depth, threads, seed, search, objective, evaluator, opponent, moves, beliefs,
            progress, effort,
        ).best_move()

    def stop(self):
        """From another thread, ends the running work, and returns whether there was any.

        `analyse` and `best_move` return their best so far. Any other call raises LimitReachedError.
        """
        return stop_engine(self.handle.engine)

    def solve(self, deal, every_move=False, time=None, nodes=None, threads=1, progress=None):
        """The exact result of the rest of a deal with all cards open. See `tablic.solve`."""
        cdef double started = now()
        cdef Deal fixed = as_deal(deal).copy()  # another thread may play on
        cdef Analysis analysis = new_analysis(fixed, None)
        cdef Question question
        cdef Error error
        open_question(&question, &fixed.rules.compiled)
        set_limits(&question.options, time, nodes, None, None, threads)
        question.course = &fixed.course
        question.options.every_move = every_move is not False and switch("every_move", every_move)
        if progress is not None:
            if not callable(progress):
                raise wrong_type("progress", progress, "a function that takes a solve's Bounds")
            question.report, question.context = <Report><void*>report_bounds, <void*>progress
        with nogil:
            error = door().solve(self.handle.engine, &question, &analysis.result)
        check(error)
        if question.options.every_move:
            analysis.moves  # more than a million are refused now, not later
        analysis.elapsed = now() - started
        return analysis

    def playouts(self, n, policy="greedy", rules="tablic", seed=0, threads=1):
        """The final scores of fresh deals. See `tablic.playouts`."""
        cdef Playouts wanted
        memset(&wanted, 0, sizeof(Playouts))
        return self.run_playouts(compiled_rules(rules), &wanted, n, policy, seed, threads)

    def rollouts(self, start, n, policy="greedy", seed=0, threads=1):
        """The final scores of playing on from a Position or a Deal. See `tablic.rollouts`."""
        cdef Playouts wanted
        memset(&wanted, 0, sizeof(Playouts))
        if isinstance(start, Deal):
            start = start.copy()  # another thread may play on
            wanted.course = &(<Deal>start).course
        else:
            wanted.seen, wanted.ply = &as_view(start).seen, (<View>start).assumed_ply
        return self.run_playouts(start.rules, &wanted, n, policy, seed, threads)

    def policy_move(self, position, policy="greedy", seed=None):
        """The move that the greedy, the random or the learned policy makes."""
        cdef View view = as_mover(position)
        cdef Policy chosen = policy_of(policy)
        cdef CardMove move
        if chosen == LEARNED:
            return self.best_move(position, depth=1, seed=seed)
        check(annex().policy_move(
            self.handle.engine, &view.rules.compiled, chosen, view.seen.hand, view.seen.table, self.next_seed(seed),
            &move,
        ))
        return new_move(move.card, move.taken)

    def __reduce__(self):
        raise TypeError("an Engine owns threads, and cannot be pickled or copied: make one where it is needed")

    def __repr__(self):
        return f"Engine(hash_mb={self.hash_mb}{'' if self.weights is None else f', weights={self.weights!r}'})"

    cdef uint64_t next_seed(self, object seed) except? 0:
        if seed is not None:
            return seed if type(seed) is int and 0 <= seed < 1 << 30 else checked_seed(seed)
        with cython.critical_section(self):
            if self.process_mark is not process_mark and not self.seeded:
                self.rng, self.process_mark = seed_or_fresh(None), process_mark
            return next_word(&self.rng)

    cdef Evaluation evaluation(self, CompiledRules rules, object evaluator):
        cdef bint plain = number_of("evaluator", evaluator)
        cdef Evaluation found
        with cython.critical_section(self):
            found = self.plain if plain else self.learned
        if found is None or found.rules is not rules and found.rules != rules:  # an unpickled copy is only equal
            found = evaluation_for(rules, self.weights, plain)
            with cython.critical_section(self):
                if plain:
                    self.plain = found
                else:
                    self.learned = found
        return found

    cdef Analysis run_search(
        self, bint every_move, object position, object time, object nodes, object depth, object threads, object seed,
        object search, object objective, object evaluator, object opponent, object moves, object beliefs,
        object progress, object effort,
    ):
        cdef View view = as_mover(position)
        cdef Evaluation evaluation = self.evaluation(view.rules, "auto" if callable(evaluator) else evaluator)
        cdef Analysis analysis = new_analysis(view, evaluation)
        cdef double started = now()
        cdef double styles[MAX_SEATS * STYLE_COUNT]
        cdef Question question
        cdef GivenBeliefs given
        cdef Error error
        ask(&question, evaluation, search, objective, "auto" if callable(opponent) else opponent, styles)
        set_limits(&question.options, time, nodes, depth, effort, threads)
        if question.options.objective == TABLIC_FOR_MATCH and not view.seen.has_match_scores:
            raise ArgumentError('objective "match" needs the position\'s match_scores')
        question.seen, question.ply = &view.seen, view.assumed_ply
        question.options.seed, question.options.every_move = self.next_seed(seed), every_move
        question.move_only = not every_move
        if callable(evaluator) or callable(opponent):
            analysis.judges, analysis.label = (evaluator, opponent), "custom" if callable(evaluator) else None
            question.evaluator, question.opponent = judge_for(evaluator), judge_for(opponent)
            question.options.threads = 1  # an exception can only be handed on from the calling thread
        if moves is not None:
            analysis.asked = read_moves(view, moves)
            moves = packed(analysis.asked)
            question.moves, question.move_count = <const CardMove*><const char*>moves, len(analysis.asked)
        if beliefs is not None:
            read_beliefs(view, beliefs, &given)
            question.beliefs = &given
        if progress is not None:
            if not callable(progress):
                raise wrong_type("progress", progress, "a function that takes a ScoredMove")
            progress = analysis, progress
            question.progress, question.context = <Progress><void*>report_progress, <void*>progress
        with nogil:
            error = door().search(self.handle.engine, &question, &analysis.result)
        if error == TABLIC_BAD_BELIEFS:
            raise unmet_beliefs(&given, &analysis.result)
        check(error)
        self.last_nodes, self.last_depth = analysis.result.answer.nodes, analysis.result.answer.depth
        analysis.elapsed = now() - started
        return analysis

    cdef object run_playouts(
        self, CompiledRules rules, Playouts* wanted, object n, object policy, object seed, object threads
    ):
        import numpy

        cdef Py_buffer buffer
        cdef Evaluation evaluation
        cdef Error error
        wanted.rules, wanted.threads = &rules.compiled, checked_keyword("threads", threads)
        wanted.count, wanted.policy = whole_number("n", n, 0, MAX_PLAYOUTS), policy_of(policy)
        wanted.seed = self.next_seed(seed)
        if wanted.policy == LEARNED:
            evaluation = self.evaluation(rules, "auto")
            wanted.evaluation = &evaluation.compiled
        scores = numpy.empty((wanted.count, rules.compiled.sides), numpy.int32)
        PyObject_GetBuffer(scores, &buffer, PyBUF_WRITABLE)
        try:
            wanted.scores = <int32_t*>buffer.buf
            with Errand(self, "the playouts"):
                with nogil:
                    error = annex().play_deals(self.handle.engine, wanted)
                check(error)
        finally:
            PyBuffer_Release(&buffer)
        return scores


@cython.final
cdef class Errand:
    """A context for work that is of no use in part. `engine.stop()` ends it, also between two of its searches."""

    cdef Handle handle
    cdef str name

    def __cinit__(self, Engine engine not None, str name):
        self.handle, self.name = engine.handle, name

    def __enter__(self):
        count_errands(self.handle.engine, 1)
        return self

    def __exit__(self, kind, error, trace):
        if count_errands(self.handle.engine, -1) and kind is None:
            raise self.failure()

    def check(self):
        """Raises LimitReachedError if the work was stopped."""
        if count_errands(self.handle.engine, 0):
            raise self.failure()

    cdef object failure(self):
        return LimitReachedError(f"the engine was stopped before the end of {self.name}")


cdef int64_t checked_count(str name, object value, int64_t surely_allowed) except -1:
    """0 for None. The usual values skip the check in Python, which would take a tenth of a quick move's time."""
    if value is None:
        return 0
    return value if type(value) is int and 1 <= value <= surely_allowed else checked_keyword(name, value)


cdef int number_of(str name, object choice) except -1:
    return 0 if type(choice) is str and choice == "auto" else CHOICES[name].index(checked_keyword(name, choice))


cdef int set_limits(Options* options, object time, object nodes, object depth, object effort, object threads) except -1:
    options.nodes, options.effort = checked_count("nodes", nodes, 1 << 30), checked_count("effort", effort, 1 << 30)
    options.depth = checked_count("depth", depth, TABLIC_MAX_DEPTH)
    options.seconds = 0 if time is None else time_limit(seconds("time", time))
    options.threads = checked_count("threads", threads, 1) or checked_keyword("threads", threads)
    return 0


cdef int ask(
    Question* question, Evaluation evaluation, object search, object objective, object opponent, double* styles
) except -1:
    open_question(question, evaluation.compiled.rules)
    question.evaluation = &evaluation.compiled
    question.options.search, question.options.objective = number_of("search", search), number_of("objective", objective)
    if isinstance(opponent, Opponents):
        question.styles = read_styles(question.rules.players, opponent._chances, styles)
    else:
        question.options.opponent = number_of("opponent", opponent)
    return 0


cdef Policy policy_of(object policy) except *:
    return POLICIES[one_of("policy", policy, POLICIES)]


cdef int report_progress(void* context, const ScoredPlay* best) except -1 with gil:
    analysis, progress = <tuple>context
    cdef Value value = value_of(&(<Analysis>analysis).result, best)
    progress((<Analysis>analysis).scored((<Analysis>analysis).named(value.move), value))
    return 0


cdef int report_bounds(void* progress, int lower, int upper, int moves_left, int64_t nodes) except -1 with gil:
    (<object>progress)(Bounds(lower, upper, nodes, moves_left))
    return 0


cpdef Engine thread_engine():
    """The calling thread's own Engine, which the module-level functions use. It loads weights only on demand."""
    cdef Engine engine
    try:
        return per_thread.engine
    except AttributeError:
        engine = per_thread.engine = Engine(_lazy=True)
        engine.handle = local_handle()
        return engine


def last_search(Engine engine not None):
    """The nodes and the depth of its last search, which `best_move` does not return."""
    return engine.last_nodes, engine.last_depth


def trace_playout(index, policy, rules, seed):
    """The fresh Deal behind row `index` of `playouts`, and the moves that the fast path played in it."""
    cdef CompiledRules book = compiled_rules(rules)
    cdef Play plays[PLIES]
    cdef int32_t scores[MAX_SIDES]
    cdef Playouts wanted
    cdef CardMove move
    memset(&wanted, 0, sizeof(Playouts))
    wanted.policy, wanted.seed = policy_of(one_of("policy", policy, ("greedy", "random"))), checked_seed(seed)
    wanted.first, wanted.count = whole_number("index", index, 0, MAX_PLAYOUTS), 1
    wanted.rules, wanted.threads, wanted.scores, wanted.trace = &book.compiled, 1, scores, plays
    check(annex().play_deals(local_handle().engine, &wanted))
    cdef Deal fresh = fresh_deal(book, wanted.seed, wanted.first), deal = fresh.copy()
    for ply in range(PLIES):
        move = name_play(plays[ply], deal.course.board.hands[book.compiled.seat_at[ply]], deal.course.board.table)
        deal.play_named(move.card, move.taken)
    return fresh, list(deal.history)
