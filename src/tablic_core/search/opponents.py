"""What is known of how the other seats play."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, final

from tablic_core.errors import FormatError
from tablic_core.search.reading import fit_styles

if TYPE_CHECKING:
    from tablic_core.position.position import Position

_PICKLE_FORMAT = 1
_STYLES = 48


@final
class Opponents:
    """What one player has learned of the others, to carry from deal to deal as the `opponent` of its searches.

    `Opponents()` knows nothing yet. It counts the others from its own seat, so it stays right as the deal goes round.
    """

    __slots__ = ("_chances",)

    def __init__(self) -> None:
        self._chances: tuple[tuple[float, ...], ...] = ()

    def after(self, position: Position) -> Opponents:
        """New Opponents, with all that the finished rounds of `position` show. Call it once a deal, at its end."""
        learned = Opponents()
        learned._chances = fit_styles(position, self._chances)
        return learned

    def __eq__(self, other: object) -> bool:
        return self._chances == other._chances if isinstance(other, Opponents) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._chances)

    def __reduce__(self) -> tuple[Callable[..., Opponents], tuple[object, ...]]:
        return _unpickle, (_PICKLE_FORMAT, self._chances)

    def __repr__(self) -> str:
        return f"<Opponents, {len(self._chances) or 'none'} known>"


def _unpickle(version: int, chances: Any) -> Opponents:
    """Stored pickles name this function, so it must keep its name and module."""
    if version != _PICKLE_FORMAT or any(len(row) != _STYLES or not all(0 <= c <= 1 for c in row) for row in chances):
        raise FormatError("these pickled Opponents are damaged, or come from a later release")
    opponents = Opponents()
    opponents._chances = chances
    return opponents
