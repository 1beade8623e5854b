"""The engine's search, with your own evaluator or your own idea of the opponent: python examples/own_evaluator.py

Each is a function from a numpy array of candidate moves to one number a row.
"""

import numpy as np
import numpy.typing as npt

import tablic


def lead_after(rows: npt.NDArray[np.void]) -> npt.NDArray[np.float64]:
    """An evaluator gives the final lead that the mover's side can expect, in points."""
    return rows["lead"] + rows["points"] + 0.2 * rows["card_lead"]


def loves_points(rows: npt.NDArray[np.void]) -> npt.NDArray[np.float64]:
    """An opponent draws from the softmax of these."""
    return 3.0 * rows["points"] + 2.0 * (rows["taken"] != 0)


if __name__ == "__main__":
    position = tablic.Deal.new(seed=7).view()
    print("evaluator", tablic.best_move(position, nodes=5000, evaluator=lead_after))
    print("opponent", tablic.best_move(position, nodes=5000, opponent=loves_points))
