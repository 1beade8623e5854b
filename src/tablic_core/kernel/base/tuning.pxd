# The search's tuned numbers. Two sets are tables, by their code: opponent/styles.pxd and search/ordering.pxd.
#
# "Regret" is the value lost against a search of 120,000 nodes, over 1,000 two-player positions. "Brier" is the squared
# error of the beliefs against the real hands, in games of several players.

cdef enum:
    NODES_PER_SECOND = 4500000  # turns a time limit into a plan; roughly one core of docs/performance.md
    DEFAULT_SPREAD = 8  # of a side's lead under the default rules, in points; from self-play
    NETWORK_WORLDS = 10  # how many rollouts the network's own opinion counts for; by regret
    PLAIN_WORLDS = 4  # the same for the plain evaluator
    # With fewer nodes than these, rollouts stop after two and after three more moves of the seat; by regret.
    SHORTEST_ROLLOUTS = 1500
    SHORT_ROLLOUTS = 12000
    # Rollouts go on into the next round if this many fit the limit, times the square of the cards left in this one. The
    # luck of a new hand then weighs less than the network's error at a round's end. The costs in nodes were counted.
    ROLLOUTS_INTO_NEXT_ROUND = 70
    NODES_PER_CARD = 6
    NODES_PER_SOLVE = 1500
    LEAST_READING = 100  # nodes; with fewer the history is not read, since the styles alone take about as many
    # With three or four players a rollout is far noisier. By regret, and in the ending by play against searching bots.
    MULTIPLAYER_DILUTION = 25  # so many nodes count as one in planning a rollout's length and lambda
    MULTIPLAYER_NETWORK_WORLDS = 20
    ENDING_PLIES = 12  # see `in_ending`
    OPEN_CARDS = 2  # a world is solved with open hands once each seat holds so few
    HIGH_STAKES = 2  # above these, rare large bonuses make rollouts noisy too; by regret in Tablanette
    HIGH_STAKES_DILUTION = 6
    ODDS_HANDS = 6  # how many weighed hands the odds count for; by Brier

cdef extern from * nogil:
    const double READING_SHARE "0.35"  # of the limits, for inference; by regret
    const double MULTIPLAYER_READING_SHARE "0.2"
    const double ENDING_TRUST "0.33"  # how sharply a sound player then follows the network; by play
    const double REFIT_STEP "0.75"  # of the correction to each rank's odds, since they overlap; by Brier
    const double MOST_TRUST "0.98"  # in the weighed hands; the rest keeps every card possible
    const double ONWARD_NODES "256.0"  # the limit at which a rollout's lambda is a half; by regret
    # A move is tried while it is within so many standard errors of the best, and more as worlds double; by regret.
    const double LEAST_REACH "0.9"
    const double REACH_PER_DOUBLING "0.2"
    # In points of the default rules, from self-play: see `expected_bias`. Three players show none.
    const double OPTIMISM "0.35"
    const double PARTNERS_OPTIMISM "0.25"
    const double DEALERS_GAIN "0.2"
