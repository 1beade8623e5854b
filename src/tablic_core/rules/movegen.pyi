from collections.abc import Iterable, Iterator

from tablic_core.cards import Card, Move
from tablic_core.rules.rules import Rules

def captures(
    card: Card | str, table: str | Iterable[Card | str], rules: Rules | str = "tablic", distinct: bool = False
) -> list[Move]: ...
def iter_captures(
    card: Card | str, table: str | Iterable[Card | str], rules: Rules | str = "tablic", distinct: bool = False
) -> Iterator[Move]: ...
def list_moves(rules: Rules, hand: int, table: int, distinct: bool) -> list[Move]: ...
def iter_moves(rules: Rules, hand: int, table: int, distinct: bool) -> Iterator[Move]: ...

__pyx_capi__: dict[str, object]
