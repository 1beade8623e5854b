"""What is known of how the other seats play."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from tablic_core.search.reading import fit_styles

if TYPE_CHECKING:
    from tablic_core.position.position import Position


class Opponents(NamedTuple):
    """What a player has learned of the others, to carry from deal to deal as the `opponent` of a search.

    `Opponents()` knows nothing yet. It follows the players round the table, so keep one for each seat that you play.
    """

    chances: tuple[tuple[float, ...], ...] = ()
    """For each other player, starting with the next to play: the chance of each of the engine's styles."""

    def after(self, position: Position) -> Opponents:
        """These opponents, with all that the finished rounds of `position` show. Call it once a deal, at its end."""
        return Opponents(fit_styles(position, self))

    def __repr__(self) -> str:
        return f"<Opponents: {len(self.chances) or 'none'} known>"
