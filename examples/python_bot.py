"""A bot of your own is a function from a Position to a Move. This one tries each move in sampled deals.

python examples/python_bot.py                        # watch one deal against the engine
tablic arena examples/python_bot.py:choose greedy    # measure it
"""

import numpy as np

import tablic

SAMPLES = 30


def choose(position: tablic.Position) -> tablic.Move:
    """The move that ends furthest ahead when everyone plays greedily afterwards."""
    deals = [position.sample(seed) for seed in range(SAMPLES)]  # Guesses at the cards that this seat cannot see.
    return max(position.legal_moves(distinct=True), key=lambda move: sum(final_lead(deal, move) for deal in deals))


def final_lead(deal: tablic.Deal, move: tablic.Move) -> int:
    side = deal.turn % deal.rules.sides
    deal = deal.copy()
    deal.play(move)
    scores = tablic.rollouts(deal, 1, policy="greedy")[0]
    return int(scores[side] - np.delete(scores, side).max())


def main() -> None:
    deal = tablic.Deal.new("tablic", seed=7)
    while not deal.is_over:
        position = deal.view()
        if deal.turn == 0:
            print("bot   ", deal.play(choose(position)))
        else:
            print("engine", deal.play(tablic.best_move(position, nodes=10_000, seed=0)))
    print("scores", *deal.scores)


if __name__ == "__main__":
    main()
