"""The result of a search. Whatever the best move does not need is worked out only when it is read."""

cimport cython
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from ..cards cimport as_move, new_move
from ..kernel.base.counts cimport KIND_COUNTS, KIND_OF_CARD, RANKS, card_bit, name_cards, to_counts
from ..kernel.base.platform cimport lowest_bit
from ..kernel.game.board cimport LEGAL, Fault, fault_of, make_move, state_of
from ..kernel.game.ruleset cimport MAX_SEATS, PLIES, RuleSet
from ..kernel.game.state cimport State
from ..kernel.movegen.named cimport DISTINCT
from ..kernel.movegen.worker cimport new_play
from ..kernel.search.explain cimport LINE_CARDS
from ..kernel.search.query cimport EXACT
from ..kernel.threads.thread_pool cimport Threads, leader
from ..rules.queries cimport illegal
from ..rules.movegen cimport named_moves
from ..runtime.dispatch cimport kernel
from ..runtime.thread_pool cimport ThreadPool, local_pool

from operator import attrgetter

from ..errors import ArgumentError, TooManyMovesError
from ..notation.parser import card_text
from .scored import ScoredMove

cdef object PRIVATE = object()
cdef tuple SEARCHES = ("rollouts", "minimax", "expectimax", "exact")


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
        """learned; borrowed, for weights that were trained under other rules; or plain."""
        return self.evaluation.label if self.query.evaluator.network else "plain"

    @property
    def moves(self):
        """A ScoredMove for each distinct move, best first. With over a million moves, only for those searched."""
        cdef const RuleSet* rules = &self.rules.compiled
        cdef int at
        if self.listed is not None:
            return self.listed
        searched = {
            (self.answer.plays[at].play.kind, self.answer.plays[at].play.taken): at for at in range(self.answer.count)
        }
        try:
            legal = named_moves(rules, self.hand(), self.board.table, 0)
            if not self.every_move:
                legal = named_moves(rules, self.hand(), self.board.table, DISTINCT)
        except TooManyMovesError:
            if self.every_move:
                raise
            legal = [name_play(self.answer.plays[at].play, self.hand(), self.board.table) for at in searched.values()]
        found = sorted([(searched[key], place) for place, key in enumerate(map(key_of, legal)) if key in searched])
        listed = [self.scored(legal[place], &self.answer.plays[at]) for at, place in found]
        if len(found) < len(legal):
            listed += self.estimate([move for move in legal if key_of(move) not in searched])
            listed.sort(key=by_chance if self.query.for_match else by_value, reverse=True)
        self.listed = tuple(listed)
        return self.listed

    @property
    def line(self):
        """The best move and the play expected after it. Another seat's card stands for any that is equivalent."""
        return tuple(self.exact_line() if self.answer.method == EXACT else self.likeliest_line())

    @property
    def beliefs(self):
        """For each other seat, the chance that it holds at least one card of each rank."""
        cdef double chances[MAX_SEATS * RANKS]
        cdef const RuleSet* rules = &self.rules.compiled
        cdef ThreadPool pool = local_pool()
        cdef Threads* workers
        cdef int at, seat, rank
        if self.evaluation is None:
            for at in range(MAX_SEATS * RANKS):
                chances[at] = ((self.board.hands[at // RANKS] >> (4 * (at % RANKS))) & 15) != 0
        else:
            workers = pool.open(rules, 1, 0, -1)
            with nogil:
                kernel().holding_chances(leader(workers), &self.query, chances)
            pool.close()
        return {
            seat: {card_text(4 * rank)[:-1]: chances[seat * RANKS + rank] for rank in range(RANKS)}
            for seat in range(rules.players) if seat != rules.seat_at[self.board.ply]
        }

    def score(self, move):
        """The ScoredMove for any legal move or its text, listed or folded."""
        cdef const RuleSet* rules = &self.rules.compiled
        cdef Move named = as_move(move, self.hand(), self.board.table)
        cdef Fault fault = fault_of(rules, &self.board, named.card_index, named.taken_mask)
        cdef Play play = play_of(named)
        cdef int at
        if fault != LEGAL:
            raise illegal(rules, fault, named.card_index, named.taken_mask, self.board.table)
        for at in range(self.answer.count):
            if self.answer.plays[at].play.kind == play.kind and self.answer.plays[at].play.taken == play.taken:
                return self.scored(named, &self.answer.plays[at])
        return self.estimate([named])[0]

    def __repr__(self):
        return f"<Analysis: {self.best} {self.value:+.2f}, {'exact' if self.exact else f'error {self.error:.2f}'}>"

    cdef Mask hand(self) noexcept:
        return self.board.hands[self.rules.compiled.seat_at[self.board.ply]]

    cdef Move best_move(self):
        return name_play(self.answer.plays[0].play, self.hand(), self.board.table)

    cdef object scored(self, Move move, const ScoredPlay* found):
        return ScoredMove(move, found.value, found.error, found.exact, found.chance if self.query.match.known else None)

    cdef list estimate(self, list moves):
        """The evaluator's values for moves that the search passed over, never above the best move's."""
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
                kernel().estimate_unsearched(leader(workers), &self.query, plays, count)
            pool.close()
            for at in range(count):
                plays[at].value = min(plays[at].value, self.answer.plays[0].value)
                plays[at].chance = min(plays[at].chance, self.answer.plays[0].chance)
            return [self.scored(moves[at], &plays[at]) for at in range(count)]
        finally:
            free(plays)

    cdef list exact_line(self):
        """Best play for points after the best move."""
        cdef const RuleSet* rules = &self.rules.compiled
        cdef ThreadPool pool = local_pool()
        cdef Board board = self.board
        cdef Move move = self.best_move()
        cdef Answer answer
        cdef State state
        cdef Threads* workers
        line = [move]
        board.hands[1 - board.ply % 2] |= self.unseen
        while board.ply < PLIES - 1:
            make_move(rules, &board, NULL, move.card_index, move.taken_mask)
            state = state_of(&board)
            memset(&answer, 0, sizeof(Answer))
            workers = pool.open(rules, 1, 0, -1)
            try:
                with nogil:
                    kernel().solve_deal(leader(workers), &state, False, self.query.hash_bits, &answer)
                pool.close()
                move = name_play(answer.plays[0].play, board.hands[rules.seat_at[board.ply]], board.table)
            except TooManyMovesError:
                break
            finally:
                free(answer.plays)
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
            move = name_play(plays[at], held, table)
            hand, unseen = hand & ~card_bit(move.card_index), unseen & ~card_bit(move.card_index)
            table ^= move.taken_mask if move.taken_mask else card_bit(move.card_index)
            line.append(move)
        return line


cdef Analysis new_analysis(CompiledRules rules):
    cdef Analysis analysis = Analysis.__new__(Analysis, PRIVATE)
    analysis.rules = rules
    return analysis


cdef Move name_play(Play play, Mask hand, Mask table):
    return new_move(lowest_bit(name_cards(KIND_COUNTS[play.kind], hand)), name_cards(play.taken, table))


cdef Play play_of(Move move) noexcept:
    return new_play(KIND_OF_CARD[move.card_index], to_counts(move.taken_mask))


cdef tuple key_of(Move move):
    return KIND_OF_CARD[move.card_index], to_counts(move.taken_mask)


cdef object by_value = attrgetter("value")
cdef object by_chance = attrgetter("win_chance")
