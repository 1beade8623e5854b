"""The Engine: checks a call's arguments, and runs the kernel without the GIL."""

cimport cython
from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memset

from ..game.deal cimport Deal, as_deal, fresh_deal
from ..kernel.base.budget cimport NO_NODE_LIMIT, OUT_OF_NODES, allow_nodes
from ..kernel.base.counts cimport KIND_OF_CARD, spread_kinds, to_counts
from ..kernel.base.platform cimport now
from ..kernel.base.rng cimport next_word, stream
from ..kernel.belief.steering cimport GivenBeliefs
from ..kernel.belief.worlds cimport Knowledge, gather_knowledge
from ..kernel.game.dealing cimport OPENING_CARDS
from ..kernel.game.ruleset cimport PLIES, RuleSet
from ..kernel.movegen.worker cimport Bucket, Play
from ..kernel.playout.playout cimport GREEDY, LEARNED, RANDOM, Playout, Policy, hand_in
from ..kernel.search.query cimport EXPECTIMAX, MINIMAX, ROLLOUTS, Problem, Progress, Report, ScoredPlay
from ..kernel.threads.thread_pool cimport Threads, leader
from ..position.view cimport View, as_mover, as_view
from ..rules.queries cimport compiled_rules
from ..runtime.dispatch cimport kernel
from ..runtime.thread_pool cimport local_pool
from ..weights.evaluation cimport evaluation_for
from .analysis cimport analyse_deal, analyse_view, name_play
from .steering cimport read_beliefs, read_moves, set_judges, set_styles

import os
from _thread import _local

from ..checks import checked_seed, one_of, seconds, seed_or_fresh, switch, whole_number, wrong_type
from ..errors import ArgumentError, LimitReachedError, PositionError
from .limits import checked_keyword
from .opponents import Opponents
from .stats import Bounds

cdef enum:
    MAX_HASH_MB = 4096
    MAX_PLAYOUTS = 1000000000
    PRELOAD_NODES = 300  # enough to reach each of a search's tables

cdef double DEFAULT_SECONDS = 0.1
cdef dict METHODS = {"auto": ROLLOUTS, "rollouts": ROLLOUTS, "minimax": MINIMAX, "expectimax": EXPECTIMAX}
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
        while (<uint64_t>sizeof(Bucket) << (self.hash_bits + 1)) <= (<uint64_t>self.hash_mb << 20):
            self.hash_bits += 1
        self.seeded, self.rng = seed is not None, stream(0 if seed is None else checked_seed(seed), 0)
        self.pool = ThreadPool()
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
            False, position, time, nodes, depth, threads, seed, search, objective, evaluator, opponent, moves, beliefs,
            progress, effort,
        )

    def best_move(
        self, position, time=None, nodes=None, depth=None, threads=1, seed=None, search="auto", objective="auto",
        evaluator="auto", opponent="auto", moves=None, beliefs=None, progress=None, effort=None,
    ):
        """The best move alone. See `tablic.best_move`."""
        return self.run_search(
            True, position, time, nodes, depth, threads, seed, search, objective, evaluator, opponent, moves, beliefs,
            progress, effort,
        ).best_move()

    def stop(self):
        """From another thread, ends the running work, and returns whether there was any.

        `analyse` and `best_move` return their best so far. Any other call raises LimitReachedError.
        """
        with cython.critical_section(self):
            stopped = self.errand_stopped = self.errands > 0
        return self.pool.stop() or stopped

    def solve(self, deal, every_move=False, time=None, nodes=None, threads=1, progress=None):
        """The exact result of the rest of a deal with all cards open. See `tablic.solve`."""
        cdef double started = now()
        cdef Deal known = as_deal(deal)
        cdef const RuleSet* rules = &known.rules.compiled
        cdef Analysis analysis = analyse_deal(known)
        cdef int64_t node_limit = node_limit_of(nodes)
        analysis.query.hash_bits = self.hash_bits
        analysis.every_move = every_move is not False and switch("every_move", every_move)
        check_solvable(rules, analysis.board.ply)
        cdef Problem problem
        analysis.pose(&problem, analysis.every_move)
        if progress is not None:
            if not callable(progress):
                raise wrong_type("progress", progress, "a function that takes a solve's Bounds")
            problem.report, problem.report_context = <Report><void*>report_bounds, <void*>progress
        cdef int size = thread_count(threads)
        if nodes is not None:
            size = 1  # how many nodes threads need is down to chance, and whether a node limit is met must not be
        cdef Threads* workers = self.pool.open(rules, size, started, -1 if time is None else seconds("time", time))
        self.allow_stop()
        with nogil:
            allow_nodes(&leader(workers).budget, node_limit)
            kernel().solve_together(workers, &problem, &analysis.answer)
        self.pool.close()
        if analysis.answer.stop:
            limit = "nodes" if analysis.answer.stop == OUT_OF_NODES else "time"
            cause = "it was stopped" if workers.interrupted else f"the {limit} limit ran out"
            raise LimitReachedError(f"{cause} before the deal was solved")
        if analysis.every_move:
            analysis.moves  # more than a million are refused now, not later
        analysis.elapsed = now() - started
        return analysis

    def playouts(self, n, policy="greedy", rules="tablic", seed=0, threads=1):
        """The final scores of fresh deals. See `tablic.playouts`."""
        cdef Series series
        memset(&series, 0, sizeof(Series))
        return self.run_series(compiled_rules(rules), &series, n, policy, seed, threads)

    def rollouts(self, start, n, policy="greedy", seed=0, threads=1):
        """The final scores of playing on from a Position or a Deal. See `tablic.rollouts`."""
        cdef Series series
        cdef Playout playout
        cdef Knowledge knowledge
        cdef View view
        memset(&series, 0, sizeof(Series))
        if isinstance(start, Deal):
            start = start.copy()  # another thread may play on
            lay_out(start, &playout)
            series.start, series.ply = &playout, (<Deal>start).board.ply
            return self.run_series((<Deal>start).rules, &series, n, policy, seed, threads)
        view = as_view(start)
        gather_knowledge(&view.rules.compiled, &view.seen, view.assumed_ply, &knowledge)
        series.knowledge, series.ply = &knowledge, view.assumed_ply
        return self.run_series(view.rules, &series, n, policy, seed, threads)

    def policy_move(self, position, policy="greedy", seed=None):
        """The move that the greedy, the random or the learned policy makes."""
        cdef View view = as_mover(position)
        cdef Policy chosen = policy_of(policy)
        if chosen == LEARNED:
            return self.best_move(position, depth=1, seed=seed)
        cdef Rng rng = stream(self.next_seed(seed), 0)
        cdef Threads* workers = self.pool.open(&view.rules.compiled, 1, 0, -1)
        cdef Play play = kernel().policy_play(
            leader(workers), chosen, to_counts(view.seen.hand), to_counts(view.seen.table), &rng
        )
        self.pool.close()
        return name_play(play, view.seen.hand, view.seen.table)

    def __reduce__(self):
        raise TypeError("an Engine owns threads, and cannot be pickled or copied: make one where it is needed")

    def __repr__(self):
        return f"Engine(hash_mb={self.hash_mb}{'' if self.weights is None else f', weights={self.weights!r}'})"

    cdef void allow_stop(self) noexcept:
        self.pool.allow_stop()
        with cython.critical_section(self):
            if self.errand_stopped:
                self.pool.stop()

    cdef uint64_t next_seed(self, object seed) except? 0:
        if seed is not None:
            return seed if type(seed) is int and 0 <= seed < 1 << 30 else checked_seed(seed)
        with cython.critical_section(self):
            if self.process_mark is not process_mark and not self.seeded:
                self.rng, self.process_mark = seed_or_fresh(None), process_mark
            return next_word(&self.rng)

    cdef Evaluation evaluation(self, CompiledRules rules, object evaluator):
        cdef bint plain = checked_choice("evaluator", evaluator) == "plain"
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

    cdef int prepare(
        self, Query* query, Evaluation evaluation, bint match_known, object time, object nodes, object depth,
        object effort, object seed, object search, object objective, object opponent,
    ) except -1:
        query.nodes = node_limit_of(nodes)
        query.depth = checked_count("depth", depth, PLIES)
        query.effort = checked_count("effort", effort, 1 << 30)
        if time is not None:
            query.seconds = seconds("time", time)
        else:
            query.seconds = DEFAULT_SECONDS if nodes is None and depth is None and effort is None else -1
        query.method = METHODS[checked_choice("search", search)]
        if search == "auto" and evaluation.weights is None and evaluation.rules.compiled.players == 2:
            query.method = MINIMAX
        checked_choice("objective", objective)
        if objective == "match" and not match_known:
            raise ArgumentError('objective "match" needs the position\'s match_scores')
        if isinstance(opponent, Opponents):
            set_styles(query, evaluation.rules, opponent._chances)
        else:
            set_styles(query, evaluation.rules, checked_choice("opponent", opponent))
        query.for_match = match_known and objective != "points"
        query.match.known, query.match.deals = match_known, evaluation.statistics
        query.evaluator, query.hash_bits, query.seed = evaluation.evaluator, self.hash_bits, self.next_seed(seed)
        query.others = query.evaluator
        return 0

    cdef Analysis run_search(
        self, bint best_only, object position, object time, object nodes, object depth, object threads, object seed,
        object search, object objective, object evaluator, object opponent, object moves, object beliefs,
        object progress, object effort,
    ):
        cdef View view = as_mover(position)
        cdef bint calls_python = callable(evaluator) or callable(opponent)
        cdef Evaluation evaluation = self.evaluation(view.rules, "auto" if callable(evaluator) else evaluator)
        cdef double started = now()  # without `preload`, loading the weights must not starve the search
        cdef Analysis analysis = analyse_view(view, evaluation)
        cdef Query* query = &analysis.query
        cdef GivenBeliefs given
        self.prepare(
            query, evaluation, view.seen.has_match_scores, time, nodes, depth, effort, seed, search, objective,
            "auto" if callable(opponent) else opponent,
        )
        query.best_only = best_only
        if calls_python:
            analysis.judges = evaluator, opponent
            set_judges(query, evaluator, opponent)
        if moves is not None:
            analysis.ask_for(read_moves(view, moves))
        if beliefs is not None:
            read_beliefs(query, view.rules, beliefs, &given)
            query.given = &given
        if progress is not None:
            if not callable(progress):
                raise wrong_type("progress", progress, "a function that takes a ScoredMove")
            progress = analysis, progress
            query.progress, query.progress_context = <Progress><void*>report_progress, <void*>progress

        # An exception can only be handed on from the calling thread, and the GIL would hold up any other.
        cdef int size = min(thread_count(threads), 1) if calls_python else thread_count(threads)
        cdef Threads* workers = self.pool.open(&view.rules.compiled, size, started, query.seconds)
        self.allow_stop()
        with nogil:
            kernel().search(workers, query, &analysis.answer)
        self.pool.close()
        self.last_nodes, self.last_depth = analysis.answer.nodes, analysis.answer.depth
        analysis.elapsed = now() - started
        return analysis

    cdef object run_series(
        self, CompiledRules rules, Series* series, object n, object policy, object seed, object threads
    ):
        import numpy

        cdef Py_buffer buffer
        cdef Evaluation evaluation
        cdef Threads* workers
        cdef int size = thread_count(threads)
        series.count, series.policy = whole_number("n", n, 0, MAX_PLAYOUTS), policy_of(policy)
        series.seed = self.next_seed(seed)
        if series.policy == LEARNED:
            evaluation = self.evaluation(rules, "auto")
            series.evaluator = evaluation.evaluator
        scores = numpy.empty((series.count, rules.compiled.sides), numpy.int32)
        PyObject_GetBuffer(scores, &buffer, PyBUF_WRITABLE)
        try:
            series.scores = <int32_t*>buffer.buf
            with Errand(self, "the playouts"):
                workers = self.pool.open(&rules.compiled, size, 0, -1)
                self.allow_stop()
                with nogil:
                    kernel().play_series(workers, series)
                self.pool.close()
        finally:
            PyBuffer_Release(&buffer)
        return scores


@cython.final
cdef class Errand:
    """A context for work that is of no use in part. `engine.stop()` ends it, also between two of its searches."""

    cdef Engine engine
    cdef str name

    def __cinit__(self, Engine engine not None, str name):
        self.engine, self.name = engine, name

    def __enter__(self):
        with cython.critical_section(self.engine):
            self.engine.errands += 1
        return self

    def __exit__(self, kind, error, trace):
        with cython.critical_section(self.engine):
            stopped = self.engine.errand_stopped
            self.engine.errands -= 1
            self.engine.errand_stopped = stopped and self.engine.errands > 0
        if stopped and kind is None:
            raise self.failure()

    def check(self):
        """Raises LimitReachedError if the work was stopped."""
        if self.engine.errand_stopped:
            raise self.failure()

    cdef object failure(self):
        return LimitReachedError(f"the engine was stopped before the end of {self.name}")


cdef int64_t checked_count(str name, object value, int64_t surely_allowed) except -1:
    """0 for None. The usual values skip the check in Python, which would take a tenth of a quick move's time."""
    if value is None:
        return 0
    return value if type(value) is int and 1 <= value <= surely_allowed else checked_keyword(name, value)


cdef object checked_choice(str name, object value):
    return value if type(value) is str and value == "auto" else checked_keyword(name, value)


cdef int thread_count(object threads) except -1:
    return threads if type(threads) is int and threads == 1 else checked_keyword("threads", threads)


cdef int64_t node_limit_of(object nodes) except -1:
    return checked_count("nodes", nodes, 1 << 30) or NO_NODE_LIMIT


cdef Policy policy_of(object policy) except *:
    return POLICIES[one_of("policy", policy, POLICIES)]


cdef int report_progress(void* context, const ScoredPlay* best) except -1 with gil:
    analysis, progress = <tuple>context
    progress((<Analysis>analysis).scored((<Analysis>analysis).named(best.play), best))
    return 0


cdef int report_bounds(void* progress, int lower, int upper, int moves_left, int64_t nodes) except -1 with gil:
    (<object>progress)(Bounds(lower, upper, nodes, moves_left))
    return 0


cdef int check_solvable(const RuleSet* rules, int ply) except -1:
    if rules.sides != 2:
        raise PositionError("solve needs two sides, and three players are three sides")
    if ply == PLIES:
        raise PositionError("there is nothing to solve: the deal is over")
    return 0


cdef void lay_out(Deal deal, Playout* playout) noexcept:
    cdef const RuleSet* rules = &deal.rules.compiled
    cdef int at
    playout.table, playout.score = to_counts(deal.board.table), deal.board.score
    for at in range(PLIES):
        playout.kinds[at] = KIND_OF_CARD[deal.cards[OPENING_CARDS + at]]
    for at in range(rules.players):
        spread_kinds(to_counts(deal.board.hands[at]), hand_in(rules, playout, deal.board.ply, at))


cpdef Engine thread_engine():
    """The calling thread's own Engine, which the module-level functions use. It loads weights only on demand."""
    cdef Engine engine
    try:
        return per_thread.engine
    except AttributeError:
        engine = per_thread.engine = Engine(_lazy=True)
        engine.pool = local_pool()
        return engine


def last_search(Engine engine not None):
    """The nodes and the depth of its last search, which `best_move` does not return."""
    return engine.last_nodes, engine.last_depth


def trace_playout(index, policy, rules, seed):
    """The fresh Deal behind row `index` of `playouts`, and the moves that the fast path played in it."""
    cdef CompiledRules book = compiled_rules(rules)
    cdef Play plays[PLIES]
    cdef int32_t scores[3]
    cdef Series series
    cdef ThreadPool pool = local_pool()
    cdef int ply
    memset(&series, 0, sizeof(Series))
    series.policy, series.seed = policy_of(one_of("policy", policy, ("greedy", "random"))), checked_seed(seed)
    series.first, series.count = whole_number("index", index, 0, MAX_PLAYOUTS), 1
    series.scores, series.trace = scores, plays
    kernel().play_series(pool.open(&book.compiled, 1, 0, -1), &series)
    pool.close()
    cdef Deal fresh = fresh_deal(book, series.seed, series.first), deal = fresh.copy()
    for ply in range(PLIES):
        deal.play(name_play(plays[ply], deal.board.hands[book.compiled.seat_at[ply]], deal.board.table))
    return fresh, list(deal.history)
