from numpy.typing import ArrayLike

from tablic_core.batch.results import MoveLists
from tablic_core.rules.rules import Rules

def captures(
    cards: ArrayLike, tables: ArrayLike, rules: Rules | str = "tablic", *, distinct: bool = False, threads: int = 1
) -> MoveLists: ...
def legal_moves(
    hands: ArrayLike, tables: ArrayLike, rules: Rules | str = "tablic", *, distinct: bool = False, threads: int = 1
) -> MoveLists: ...
