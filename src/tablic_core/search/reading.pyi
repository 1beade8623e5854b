from array import array
from typing import final

from tablic_core.cards import Move
from tablic_core.position.position import Position
from tablic_core.weights.weights import Weights

_Chances = tuple[tuple[float, ...], ...]

@final
class Reading: ...

def fit_styles(position: Position, known: _Chances) -> _Chances: ...
def final_leads(
    position: Position, move: Move, worlds: range, seed: int, weights: Weights | None = None
) -> array[int]: ...
