import numpy as np
import numpy.typing as npt

from tablic_core.weights.weights import Weights

def self_play(
    weights: Weights, deals: int, seed: int
) -> tuple[bytes, list[int], list[int], tuple[float, float, float, float]]: ...
def learn(
    parameters: npt.NDArray[np.float32], width: int, unit: int, lessons: bytes, batch: int, rate: float
) -> float: ...
