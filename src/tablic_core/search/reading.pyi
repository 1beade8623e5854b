from typing import final

from tablic_core.position.position import Position

_Chances = tuple[tuple[float, ...], ...]

@final
class Reading: ...

def fit_styles(position: Position, known: _Chances) -> _Chances: ...
