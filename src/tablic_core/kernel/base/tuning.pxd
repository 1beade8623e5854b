# The search's tuned numbers. Two sets are tables, by their code: opponent/styles.pxd and search/ordering.pxd.
#
# "Regret" is the value lost against a far longer search, over some thousand close choices. "Brier" is the squared error
# of the beliefs against the real hands.

cdef enum:
    DEFAULT_SPREAD = 8  # of a side's lead under the default rules, in points; from self-play

    # Rollouts, by regret.
    NETWORK_WORLDS = 6  # how many the evaluator's opinion counts for, with two cards in hand and one other seat
    ENDING_WORLDS = 2  # the same in the ending, with any hand
    PLAIN_WORLDS = 4  # the same for the plain evaluator, and for any hand
    FIRST_LENGTHENING = 12  # after so many worlds they take in a second move of the seat
    ONWARD_WORLDS = 9  # after so many, their lambda is a half
    NEXT_ROUND_WORLDS = 64  # after so many, times the square of the cards left in this round, they go on into the next
    HIGH_STAKES = 2  # see `is_noisy`
    NOISY_DILUTION = 3  # so many noisy worlds count as one in those three numbers
    HERDED_CANDIDATES = 4  # for each world of two players
    MOST_SCOUTED = 1200  # nodes, for two players; in a larger search the other seat goes by the evaluator itself
    ENDING_PLIES = 12  # see `in_ending`; by play
    OPEN_CARDS = 2  # a world is solved with open hands once each seat holds so few

    # Replaying the history.
    LEAST_REPLAY = 250  # nodes that the search must be able to afford; by regret
    ODDS_HANDS = 6  # how many weighed hands the odds count for; by Brier

    # Stopping early.
    SETTLED_GAP = 4  # standard errors
    LEAST_SHARE = 16  # one part in so many of a limit is always used

    # Effort. All but the first are set so that the mean cost stays under it.
    MOST_EFFORT = 30  # times the effort, for one move
    LEAST_SEARCH = 150  # nodes for two players, and more by the square of their number; fewer would change nothing
    LEAST_ENDING = 2000  # the same in the ending, where each rollout ends in a solve
    EVALUATOR_EFFORT = 4  # the evaluator's own mean cost
    LAST_ROUND_EFFORT = 140  # that of solving two players' last round
    SOLVING_EFFORT = 10  # times the effort, for a solve of usual size
    THOROUGH_EFFORT = 1500  # from here on a solve also parts ties, and proves the other moves

    # The narrow solve, by points lost for its time.
    NARROW_FROM = 7  # cards
    NARROW_LAYS = 2
    SOLVER_SPEED = 8  # its nodes in the time of one at a search's root

cdef extern from * nogil:
    """
    static const double TB_EFFORT_BY_CARDS[7] = {0, 0.4, 3.0, 2.7, 2.2, 1.6, 1.4};
    """
    # By regret.
    const double SCOUT_MARGIN "0.27"  # points: a move that the scout puts further behind is not evaluated
    const double WORLDS_PER_CARD "1.35"  # times NETWORK_WORLDS, for each further card in hand
    const double LENGTHENING "2.7"  # times the worlds, for each further move of the seat
    const double READING_SHARE "0.35"  # of the limits, for replaying hands
    const double DEEPENING_SHARE "0.3"  # see `search_by_deepening`
    # A move is tried while it is within so many standard errors of the best, and more as worlds multiply.
    const double LEAST_REACH "1.0"
    const double REACH_GROWTH "0.29"
    # A tie is worth so many times the effort, by the cards in hand; and a gap of EFFORT_REACH standard errors, 1/e.
    const double EFFORT_BY_CARDS "TB_EFFORT_BY_CARDS" [7]
    const double EFFORT_REACH "1.25"
    const double EFFORT_REACH_GROWTH "0.1"  # a greater effort settles more moves, and so can look at wider gaps
    # The share of it for three or four players: before their last round, in it, and in the ending. By play, since
    # regret underrates the early rounds.
    const double EARLY_EFFORT "0.28"
    const double LATE_EFFORT "0.45"
    const double ENDING_EFFORT "0.75"

    const double DEALERS_GAIN "0.2"  # points a round, see `dealers_gain`; by self-play
    const double ENDING_TRUST "0.33"  # how sharply a sound player follows the scout in the ending; by play
    const double REFIT_STEP "0.75"  # of the correction to each rank's odds, since they overlap; by Brier
    const double MOST_TRUST "0.98"  # in the weighed hands; the rest keeps every card possible

    # Errors, so that 1.96 of them reach the value that another seed gives, which has its own luck, over 9 times in 10.
    const double WIDENING "1.5"  # times the spread of eight strands
    const double ROLLOUT_WIDENING "1.2"  # their error holds the evaluator's already
    const double READING_ERROR "0.75"  # typical spreads, times the root of the replay's noise
    const double LEAST_NOISE "0.00003"  # of one seat's replay
