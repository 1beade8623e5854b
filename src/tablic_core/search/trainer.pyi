from tablic_core.weights.weights import Weights

def train_copy(
    weights: Weights, state: bytes, deals: int, seed: int, rate: float
) -> tuple[bytes, float, tuple[float, float, float, float]]: ...
