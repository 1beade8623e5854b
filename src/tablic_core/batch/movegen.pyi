from numpy.typing import ArrayLike

from tablic_core.batch_results import MoveLists
from tablic_core.rules import Rules

def captures(
    cards: ArrayLike, tables: ArrayLike, rules: Rules | str = "tablic", *, distinct: bool = False, threads: int = 1
) -> MoveLists: ...
def legal_moves(
    hands: ArrayLike, tables: ArrayLike, rules: Rules | str = "tablic", *, distinct: bool = False, threads: int = 1
) -> MoveLists: ...
