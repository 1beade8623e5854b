"""The result of a search. Whatever the best move does not need is worked out only when it is read."""

cimport cython
from libc.stdint cimport uint16_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from ..cards cimport as_move, new_move
from ..kernel.base.counts cimport ALL_CARDS, KIND_COUNTS, KIND_OF_CARD, RANKS, card_bit, count_of, name_cards, to_counts
from ..kernel.base.platform cimport count_bits, lowest_bit
from ..kernel.base.tally cimport Tally
from ..kernel.belief.worlds cimport Knowledge, gather_knowledge, hands_are_known, past_is_known
from ..kernel.game.board cimport LEGAL, Fault, fault_of, make_move, mask_of, state_of
from ..kernel.game.dealing cimport OPENING_CARDS
from ..kernel.game.ruleset cimport HAND_CARDS, MAX_SEATS, PLIES, RuleSet
from ..kernel.game.view cimport UNKNOWN
from ..kernel.movegen.named cimport DISTINCT
from ..kernel.movegen.worker cimport new_play, same_play
from ..kernel.search.explain cimport BELIEF_WORLDS, LINE_CARDS
from ..kernel.search.query cimport EXACT, Method
from ..kernel.threads.thread_pool cimport Threads, leader
from ..position.view cimport as_mover
from ..rules.movegen cimport named_moves
from ..rules.queries cimport illegal
from ..runtime.dispatch cimport kernel
from ..runtime.thread_pool cimport ThreadPool, local_pool
from ..weights.evaluation cimport evaluation_for
from .steering cimport set_styles
from .takings cimport greedy_play, tally_lines, tally_worlds

from operator import attrgetter

from ..errors import ArgumentError, FormatError, TooManyMovesError
from ..notation.parser import card_text
from .forms import analysis_fields, analysis_html
from .scored import BoundedMove, ScoredMove
from .stats import Stats

cdef enum:
    PICKLE_FORMAT = 1
    DEFAULT_HASH_BITS = 18
    PICKLED_TAKINGS = 64  # moves

cdef object PRIVATE = object()
cdef tuple SEARCHES = ("rollouts", "minimax", "expectimax", "exact")
cdef tuple PHASES = ("evaluating", "reading", "sampling", "solving")


@cython.final
cdef class Analysis:
    """The best move, and a value for each alternative."""

    def __cinit__(self, key=None):
        if key is not PRIVATE:
            raise ArgumentError("an Analysis comes from analyse or solve")

    def __dealloc__(self):
        free(self.answer.plays)
        free(self.query.knowledge.weighed.cards)

    @property
    def best(self):
        return self.best_move()

    @property
    def value(self):
        """The final lead in this deal that the best move brings the mover's side, in points."""
        return self.answer.plays[0].value

    @property
    def error(self):
        """The standard error of `value`."""
        return self.answer.plays[0].error

    @property
    def exact(self):
        """No sampling, estimate or bound went into `value`."""
        return self.answer.plays[0].exact

    @property
    def win_chance(self):
        """The chance of winning the match after the best move, or None without a match score."""
        return self.answer.plays[0].chance if self.query.match.known else None

    @property
    def nodes(self):
        return self.answer.nodes

    @property
    def depth(self):
        """How many cards ahead the search looked."""
        return self.answer.depth

    @property
    def search(self):
        """The search that ran: rollouts, minimax, expectimax or exact."""
        return SEARCHES[self.answer.method]

    @property
    def objective(self):
        """What the moves are ordered by: points or match."""
        return "match" if self.query.for_match else "points"

    @property
    def evaluator(self):
        """learned; borrowed, for weights that were trained under other rules; plain; or custom, for a function."""
        if self.label is not None:
            return self.label
        if self.query.evaluator.judge:
            return "custom"
        return self.evaluation.label if self.query.evaluator.network else "plain"

    @property
    def points_known(self):
        """Whether the points so far were given. If not, a value is the lead that the rest of the deal brings."""
        cdef View given = told(self)
        return given is None or given.seen.has_points

    @property
    def missing(self):
        """The keywords of Position whose lack keeps a last round's values from being exact."""
        cdef const RuleSet* rules = &self.rules.compiled
        cdef View given = told(self)
        cdef Knowledge known
        cdef int at
        if given is None or given.seen.ply == UNKNOWN or rules.sides == 3 and self.board.ply < PLIES - 1:
            return ()
        gather_knowledge(rules, &given.seen, given.assumed_ply, &known)
        lacks = {"unseen": known.lost, "captured": not known.knows_counts, "last_capture": not known.knows_last_capture}
        known.lost = 0
        if not hands_are_known(rules, &known):
            return ()
        if self.evaluation is not None and all([self.answer.plays[at].exact for at in range(self.answer.count)]):
            return ()
        return tuple([name for name in lacks if lacks[name]])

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
        cdef const RuleSet* rules = &self.rules.compiled
        cdef Mask guessed = 0 if self.evaluation is None else (<View>self.source).seen.guessed
        cdef Move named = as_move(move, self.hand(), self.board.table, guessed)
        cdef Fault fault = fault_of(rules, &self.board, named.card_index, named.taken_mask)
        cdef Play play = play_of(named)
        cdef int at
        if fault != LEGAL:
            raise illegal(rules, fault, named.card_index, named.taken_mask, self.board.table)
        for at in range(self.answer.count):
            if same_play(self.answer.plays[at].play, play) and self.has_value(at):
                return self.scored(named, &self.answer.plays[at])
        return self.estimate([named])[0]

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
        cdef int at
        cdef const ScoredPlay* searched = self.answer.plays
        plays = [
            self.scored(self.named(searched[at].play), &searched[at])
            for at in range(self.answer.count) if self.has_value(at)
        ]
        if not (self.exact and self.is_open()):  # the search's worlds are not stored
            for scored in self.moves[:PICKLED_TAKINGS]:
                Evidence(self).takings_after(scored.move)
        state = {
            "source": self.source, "plays": plays, "asked": self.asked, "every_move": self.every_move,
            **{name: getattr(self, name) for name in ("nodes", "depth", "elapsed", "search", "objective", "evaluator")},
            **{name: self.recall(name) for name in ("moves", "line", "worlds", "stats")},
            "takings": dict(self.recall("takings")),
        }
        return _unpickle, (PICKLE_FORMAT, state)

    def _repr_html_(self):
        return analysis_html(self, self.source)

    def __repr__(self):
        return f"<Analysis: {self.best} {self.value:+.2f}, {'exact' if self.exact else f'error {self.error:.2f}'}>"

    cdef Mask hand(self) noexcept:
        return self.board.hands[self.rules.compiled.seat_at[self.board.ply]]

    cdef Move best_move(self):
        return self.named(self.answer.plays[0].play)

    cdef Move named(self, Play play):
        for move in self.asked or ():
            if same_play(play_of(move), play):
                return move
        return name_play(play, self.hand(), self.board.table)

    cdef int ask_for(self, tuple moves) except -1:
        cdef Play play
        plays = {}
        for move in moves:
            play = play_of(move)
            plays[key_of(move)] = (<char*>&play)[:sizeof(Play)]
        self.asked, self.asked_plays = moves, b"".join(plays.values())
        self.query.only_plays, self.query.only_count = <const Play*><const char*>self.asked_plays, len(plays)
        return 0

    cdef object recall(self, str name):
        with cython.critical_section(self):
            if self.found is None:
                self.found = {}
        if name in self.found:
            return self.found[name]
        if name == "line":
            found = tuple(self.exact_line(self.best) if self.answer.method == EXACT else self.likeliest_line())
        elif name == "moves":
            found = self.list_moves()
        elif name == "worlds":
            found = self.survey_worlds()
        elif name == "stats":
            found = stats_of(&self.answer, self.board.ply)
        else:
            found = self.solve_moves() if name == "exact values" else {}
        return self.found.setdefault(name, found)

    cdef tuple list_moves(self):
        cdef const RuleSet* rules = &self.rules.compiled
        cdef int at
        searched = {
            (self.answer.plays[at].play.kind, self.answer.plays[at].play.taken): at
            for at in range(self.answer.count) if self.has_value(at)
        }
        try:
            legal = self.asked or named_moves(rules, self.hand(), self.board.table, 0)
            if not (self.every_move or self.asked):
                legal = named_moves(rules, self.hand(), self.board.table, DISTINCT)
        except TooManyMovesError:
            if self.every_move:
                raise
            legal = [self.named(self.answer.plays[at].play) for at in searched.values()]
        found = sorted([(searched[key], place) for place, key in enumerate(map(key_of, legal)) if key in searched])
        listed = [self.scored(legal[place], &self.answer.plays[at]) for at, place in found]
        if len(found) < len(legal):
            listed += self.estimate([move for move in legal if key_of(move) not in searched])
            listed.sort(key=by_chance if self.query.for_match else by_value, reverse=True)
        return tuple(listed)

    cdef tuple survey_worlds(self):
        """The beliefs, and the chance of each set of ranks that the next seat may hold at its turn."""
        cdef double chances[MAX_SEATS * RANKS]
        cdef uint16_t ranks[BELIEF_WORLDS]
        cdef const RuleSet* rules = &self.rules.compiled
        cdef ThreadPool pool = local_pool()
        cdef Threads* workers
        cdef int at, seat, rank, worlds = BELIEF_WORLDS
        if self.evaluation is None:
            worlds, ranks[0] = 1, 0
            for at in range(MAX_SEATS * RANKS):
                chances[at] = count_of(to_counts(self.board.hands[at // RANKS]), at % RANKS) != 0
                if chances[at] and at // RANKS == rules.seat_at[self.board.ply + 1]:
                    ranks[0] |= 1 << (at % RANKS)
        else:
            workers = pool.open(rules, 1, 0, -1)
            with nogil:
                kernel().holding_chances(leader(workers), &self.query, chances, ranks)
            pool.close()
        next_ranks = {}
        for at in range(worlds):
            next_ranks[ranks[at]] = next_ranks.get(ranks[at], 0) + 1.0 / worlds
        beliefs = {
            seat: {card_text(4 * rank)[:-1]: chances[seat * RANKS + rank] for rank in range(RANKS)}
            for seat in range(rules.players) if seat != rules.seat_at[self.board.ply]
        }
        return beliefs, next_ranks

    cdef bint is_open(self) noexcept:
        """Whether the position leaves nothing to chance, and the solver can serve it."""
        cdef const RuleSet* rules = &self.rules.compiled
        return self.evaluation is None or (
            hands_are_known(rules, &self.query.knowledge) and past_is_known(&self.query.knowledge)
            and (rules.sides == 2 or self.board.ply == PLIES - 1)
        )

    cdef bint has_value(self, int at) noexcept:
        """A bound from a narrow solve, or for one of several pasts, does not hold. Such a move is estimated."""
        return not self.answer.plays[at].bound or self.answer.method == EXACT and self.is_open()

    cdef object scored(self, Move move, const ScoredPlay* found):
        kind = BoundedMove if found.bound else ScoredMove
        return kind(move, found.value, found.error, found.exact, found.chance if self.query.match.known else None)

    cdef list estimate(self, list moves):
        """The evaluator's values for moves that the search passed over, never above the best of all moves."""
        cdef int at, count = len(moves)
        cdef ScoredPlay* plays = <ScoredPlay*>calloc(count, sizeof(ScoredPlay))
        cdef ThreadPool pool = local_pool()
        cdef Threads* workers
        if not plays:
            raise MemoryError
        try:
            for at in range(count):
                plays[at].play = play_of(moves[at])
            workers = pool.open(&self.rules.compiled, 1, 0, -1)
            with nogil:
                kernel().estimate_plays(leader(workers), &self.query, plays, count)
            pool.close()
            if not self.asked:
                for at in range(count):
                    plays[at].value = min(plays[at].value, self.answer.plays[0].value)
                    plays[at].chance = min(plays[at].chance, self.answer.plays[0].chance)
            return [self.scored(moves[at], &plays[at]) for at in range(count)]
        finally:
            free(plays)

    cdef Board open_board(self) noexcept:
        """With every hand filled in, for a position that settles them."""
        cdef Board board = self.board
        cdef int seat
        for seat in range(self.rules.compiled.players):
            if count_bits(board.hands[seat]) < self.rules.compiled.held[board.ply][seat]:
                board.hands[seat] |= self.unseen & ~self.pinned
        return board

    cdef const uint8_t* deck(self) noexcept:
        """Only `solve` is shown one."""
        return NULL if self.evaluation is not None else &(<Deal>self.source).cards[0]

    cdef void pose(self, Problem* problem, bint every_move) noexcept:
        cdef Board board = self.open_board()
        cdef int hand
        problem.state, problem.every_move, problem.hash_bits = state_of(&board), every_move, self.query.hash_bits
        problem.report = NULL
        for hand in range(self.rules.compiled.round_end[board.ply] // HAND_CARDS, PLIES // HAND_CARDS):
            problem.dealt[hand] = to_counts(mask_of(self.deck() + OPENING_CARDS + hand * HAND_CARDS, HAND_CARDS))

    cdef dict solve_moves(self):
        """The exact value of every distinct move, or of none if they are too many."""
        cdef Problem problem
        cdef ThreadPool pool = local_pool()
        cdef Answer answer
        cdef int at
        self.pose(&problem, True)
        memset(&answer, 0, sizeof(Answer))
        cdef Threads* workers = pool.open(&self.rules.compiled, 1, 0, -1)
        try:
            with nogil:
                kernel().solve_deal(leader(workers), &problem, &answer)
            pool.close()
            return {
                (answer.plays[at].play.kind, answer.plays[at].play.taken): answer.plays[at].value
                for at in range(answer.count)
            }
        except TooManyMovesError:
            return {}
        finally:
            free(answer.plays)

    cdef list exact_line(self, Move move):
        """The move, and best play for points after it."""
        cdef const RuleSet* rules = &self.rules.compiled
        cdef ThreadPool pool = local_pool()
        cdef Board board = self.open_board()
        cdef Problem problem
        cdef Play plays[PLIES]
        cdef int at, length, guess = <int>self.answer.plays[0].value
        self.pose(&problem, False)
        plays[0], line = play_of(move), [move]
        cdef Threads* workers = pool.open(rules, 1, 0, -1)
        with nogil:
            length = kernel().solve_line(leader(workers), &problem, guess, plays)
        try:
            pool.close()
        except TooManyMovesError:
            pass  # the line ends there
        for at in range(1, length):
            make_move(rules, &board, self.deck(), move.card_index, move.taken_mask)
            move = name_play(plays[at], board.hands[rules.seat_at[board.ply]], board.table)
            line.append(move)
        return line

    cdef list likeliest_line(self):
        cdef const RuleSet* rules = &self.rules.compiled
        cdef Play plays[LINE_CARDS]
        cdef Mask hand = self.hand(), table = self.board.table, unseen = self.unseen, held
        cdef ThreadPool pool = local_pool()
        cdef Move move
        cdef int at, count, seat
        cdef Threads* workers = pool.open(rules, 1, 0, -1)
        plays[0] = self.answer.plays[0].play
        with nogil:
            count = kernel().likeliest_line(leader(workers), &self.query, plays)
        pool.close()
        line = []
        for at in range(count):
            seat = rules.seat_at[self.board.ply + at]
            held = hand if at % rules.players == 0 else self.board.hands[seat] & unseen
            if not name_cards(KIND_COUNTS[plays[at].kind], held) & held:
                held = unseen & ~self.pinned
            if not name_cards(KIND_COUNTS[plays[at].kind], held) & held:
                break
            move = name_play(plays[at], held, table) if at else self.best_move()
            hand, unseen = hand & ~card_bit(move.card_index), unseen & ~card_bit(move.card_index)
            table ^= move.taken_mask if move.taken_mask else card_bit(move.card_index)
            line.append(move)
        return line


@cython.final
cdef class Evidence:
    """What an explanation reads off an Analysis, beside its public fields."""

    cdef Analysis analysis
    cdef const RuleSet* rules
    cdef readonly object position
    cdef readonly int ply
    cdef readonly bint is_open

    def __cinit__(self, Analysis analysis not None):
        self.analysis, self.rules = analysis, &analysis.rules.compiled
        self.position = analysis.source if analysis.evaluation is not None else analysis.source.view()
        self.ply, self.is_open = analysis.board.ply, analysis.is_open()

    @property
    def next_ranks(self):
        """The chance of each set of ranks that the next seat may hold at its turn, a bit for each rank."""
        return self.analysis.recall("worlds")[1]

    def exact_value(self, Move move not None):
        """Solves what the search left unproven, where it proved the best move. Otherwise None."""
        return self.analysis.recall("exact values").get(key_of(move)) if self.analysis.exact and self.is_open else None

    def exact_line(self, Move move not None):
        return tuple(self.analysis.exact_line(move))

    def best_capture(self, int card, Mask table):
        """The capture with the most points, and then cards, that `card` has on `table`; None if it has none."""
        cdef Play play = greedy_play(self.rules, to_counts(card_bit(card)), to_counts(table))
        return name_play(play, card_bit(card), table) if play.taken else None

    def takings_of_line(self, tuple moves):
        cdef Play line[PLIES]
        cdef int at, length = min(len(moves), PLIES)
        for at in range(length):
            line[at] = play_of(<Move?>moves[at])
        return tally_lines(self.rules, &self.analysis.board, &self.analysis.board.score, line, 1, length)

    def takings_after(self, Move move not None):
        cdef Analysis analysis = self.analysis
        cdef dict found = analysis.recall("takings")
        cdef bint solves = analysis.answer.method == EXACT or not self.is_open  # else the limits allowed no solve
        if key_of(move) not in found:
            found[key_of(move)] = tally_worlds(
                self.rules, &analysis.board, &analysis.query, play_of(move), analysis.answer.nodes, solves
            )
        return found[key_of(move)]


cdef View told(Analysis analysis):
    """The Position that the caller gave, or that the Deal was set up from. None for a Deal from a whole deck."""
    if analysis.evaluation is not None:
        return analysis.source
    origin = (<Deal>analysis.source).origin
    return origin[0] if origin else None


cdef Analysis analyse_view(View view, Evaluation evaluation):
    cdef Analysis analysis = Analysis.__new__(Analysis, PRIVATE)
    cdef Query* query = &analysis.query
    cdef const RuleSet* rules = &view.rules.compiled
    cdef int at
    analysis.source, analysis.rules, analysis.evaluation = view, view.rules, evaluation
    gather_knowledge(rules, &view.seen, view.assumed_ply, &query.knowledge)
    for at in range(rules.sides):
        query.match.totals[at] = view.seen.match_scores[at]
    analysis.unseen = ALL_CARDS & ~(view.seen.hand | view.seen.table | view.seen.played)
    analysis.pinned = view.seen.known_stock
    for at in range(rules.players):
        analysis.board.hands[at] = view.seen.hand if at == query.knowledge.seat else view.seen.known[at]
        analysis.pinned |= view.seen.known[at]
    analysis.board.table, analysis.board.ply = view.seen.table, view.assumed_ply
    analysis.board.score = query.knowledge.state.score
    return analysis


cdef Analysis analyse_deal(Deal deal):
    cdef Analysis analysis = Analysis.__new__(Analysis, PRIVATE)
    cdef Deal fixed = deal.copy()  # another thread may play on
    analysis.source, analysis.rules, analysis.board = fixed, fixed.rules, fixed.board
    return analysis


def _unpickle(version, state):
    """Stored pickles name this function, so it must keep its name and module.

    A move that the search passed over is judged anew, by the shipped weights.
    """
    cdef Analysis analysis
    cdef View view
    if version != PICKLE_FORMAT or not state["plays"]:
        raise FormatError("this pickled Analysis is damaged, or comes from a later release")
    if isinstance(state["source"], Deal):
        analysis = analyse_deal(state["source"])
    else:
        view = as_mover(state["source"])
        analysis = analyse_view(view, evaluation_for(view.rules, None, state["evaluator"] == "plain"))
        analysis.query.evaluator = analysis.query.others = analysis.evaluation.evaluator
        set_styles(&analysis.query, view.rules, "auto")
        analysis.query.match.known = view.seen.has_match_scores
        analysis.query.match.deals = analysis.evaluation.statistics
    analysis.answer.plays = <ScoredPlay*>calloc(len(state["plays"]), sizeof(ScoredPlay))
    if not analysis.answer.plays:
        raise MemoryError
    for at, scored in enumerate(state["plays"]):
        move, value, error, exact, chance = scored
        analysis.answer.plays[at] = ScoredPlay(
            play_of(<Move?>move), at, value, error, chance or 0, 0, exact, scored.bound
        )
    analysis.answer.count, analysis.answer.method = len(state["plays"]), <Method><int>SEARCHES.index(state["search"])
    analysis.answer.nodes, analysis.answer.depth, analysis.elapsed = state["nodes"], state["depth"], state["elapsed"]
    analysis.query.for_match, analysis.query.hash_bits = state["objective"] == "match", DEFAULT_HASH_BITS
    analysis.label, analysis.asked, analysis.every_move = state["evaluator"], state["asked"], state["every_move"]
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


cdef Move name_play(Play play, Mask hand, Mask table):
    return new_move(lowest_bit(name_cards(KIND_COUNTS[play.kind], hand)), name_cards(play.taken, table))


cdef Play play_of(Move move) noexcept:
    return new_play(KIND_OF_CARD[move.card_index], to_counts(move.taken_mask))


cdef tuple key_of(Move move):
    return KIND_OF_CARD[move.card_index], to_counts(move.taken_mask)


cdef object by_value = attrgetter("value")
cdef object by_chance = attrgetter("win_chance")
