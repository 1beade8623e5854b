"""The Engine's methods as plain functions. Each thread that calls them gets an Engine of its own."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tablic_core.search.engine import thread_engine

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping

    import numpy as np
    import numpy.typing as npt

    from tablic_core.cards import Move
    from tablic_core.game.deal import Deal
    from tablic_core.position.position import Position
    from tablic_core.rules.rules import Rules
    from tablic_core.search.analysis import Analysis
    from tablic_core.search.opponents import Opponents
    from tablic_core.search.scored import ScoredMove
    from tablic_core.search.stats import Bounds

    Judge = Callable[[npt.NDArray[np.void]], npt.ArrayLike]


def analyse(
    position: Position,
    time: float | None = None,
    nodes: int | None = None,
    depth: int | None = None,
    threads: int = 1,
    seed: int | None = None,
    search: str = "auto",
    objective: str = "auto",
    evaluator: str | Judge = "auto",
    opponent: str | Opponents | Judge = "auto",
    moves: Iterable[Move | str] | Move | None = None,
    beliefs: Mapping[int, Mapping[str, float]] | None = None,
    progress: Callable[[ScoredMove], object] | None = None,
    effort: int | None = None,
) -> Analysis:
    """The best move in `position`, and a value for each alternative.

    The first limit reached stops the search. With none it takes 0.1 s at most.

    Args:
        position: What the seat to move knows.
        time: Seconds.
        nodes: Moves looked at. With a `seed` and no `time`, the result is always the same.
        depth: Cards to look ahead; 1 is the evaluator alone.
        threads: 1 to 1,024.
        seed: None draws fresh randomness.
        search: "rollouts", "minimax", "expectimax", or "auto" for the strongest.
        objective: "points", "match", or "auto" for "match" when the position has the match score.
        evaluator: "auto" for the learned evaluator and beliefs, "plain" for points and cards alone, or a function
            from a numpy array of candidate moves to their values.
        opponent: How the other seats play: "auto" to work it out from the history, "engine", "greedy", what was
            learned in earlier deals, or a function from candidate moves to their logits.
        moves: The only moves to value.
        beliefs: For some seats and ranks, the chance that the seat holds the rank.
        progress: Called with the best move so far, about 20 times a second.
        effort: What a move may cost on average, in nodes. Easy moves get nothing, and hard ones up to 30 times that.
    """
    return thread_engine().analyse(
        position, time, nodes, depth, threads, seed, search, objective, evaluator, opponent, moves, beliefs, progress,
        effort,
    )  # fmt: skip


def best_move(
    position: Position,
    time: float | None = None,
    nodes: int | None = None,
    depth: int | None = None,
    threads: int = 1,
    seed: int | None = None,
    search: str = "auto",
    objective: str = "auto",
    evaluator: str | Judge = "auto",
    opponent: str | Opponents | Judge = "auto",
    moves: Iterable[Move | str] | Move | None = None,
    beliefs: Mapping[int, Mapping[str, float]] | None = None,
    progress: Callable[[ScoredMove], object] | None = None,
    effort: int | None = None,
) -> Move:
    """`analyse(position, ...).best`, which comes sooner for a forced move or a solved last round."""
    return thread_engine().best_move(
        position, time, nodes, depth, threads, seed, search, objective, evaluator, opponent, moves, beliefs, progress,
        effort,
    )  # fmt: skip


def preload(rules: Rules | str = "tablic") -> None:
    """Loads the weights for `rules` and sets up this thread's tables, so that its first search keeps its time limit."""
    thread_engine().preload(rules)


def solve(
    deal: Deal,
    every_move: bool = False,
    time: float | None = None,
    nodes: int | None = None,
    threads: int = 1,
    progress: Callable[[Bounds], object] | None = None,
) -> Analysis:
    """The exact result of the rest of a deal between two sides, with all hands and the stock's order open.

    With `every_move`, each legal move is listed with its exact value. Otherwise the other moves get upper bounds.
    More `threads` speed up a long solve, with the same value and move. With `nodes`, one thread is used.
    `progress` is called with the Bounds on the value as they close in. Raises LimitReachedError when a limit runs out.
    """
    return thread_engine().solve(deal, every_move, time, nodes, threads, progress)


def playouts(
    n: int, policy: str = "greedy", rules: Rules | str = "tablic", seed: int | None = 0, threads: int = 1
) -> npt.NDArray[np.int32]:
    """The final scores of `n` fresh deals under the "greedy", "random" or "learned" policy, as an array (n, sides)."""
    return thread_engine().playouts(n, policy, rules, seed, threads)


def rollouts(
    start: Position | Deal, n: int, policy: str = "greedy", seed: int | None = 0, threads: int = 1
) -> npt.NDArray[np.int32]:
    """The final scores of playing on `n` times from `start`. For a Position, each deals the hidden cards anew."""
    return thread_engine().rollouts(start, n, policy, seed, threads)
