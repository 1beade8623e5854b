"""What a search tells of its own work, during it and after it."""

from __future__ import annotations

from typing import NamedTuple


class Bounds(NamedTuple):
    """What a running solve has proven so far."""

    lower: int
    """The least that the mover's side's final lead can be."""
    upper: int
    nodes: int
    """Of the calling thread."""
    moves_left: int
    """With `every_move`, once the bounds have met: the distinct moves whose values are still to be proven."""


class Stats(NamedTuple):
    """Where a search's work went. The counts from `nodes_by_ply` on are those of minimax and the exact solver."""

    worlds: int
    """The sampled worlds that were searched to their end. One that was searched to two depths counts twice."""
    nodes_by_phase: dict[str, int]
    """For "evaluating" the moves, "reading" the history, "sampling" worlds and "solving". They add up to `nodes`."""
    nodes_by_depth: dict[int, int]
    """The same nodes, less those of reading, by how many cards ahead that part of the search looked."""
    nodes_by_ply: dict[int, int]
    """The positions that alpha-beta entered, by how many cards they lie ahead."""
    table_probes: int
    table_hits: int
    """The probes that settled their position without a search."""
    cutoffs: int
    first_move_cutoffs: int
    """Those that came with the first move searched: the measure of an order of moves."""
