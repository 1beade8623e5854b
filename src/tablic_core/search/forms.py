"""An Analysis as JSON values, and as HTML for a notebook."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from tablic_core.cards import to_mask
from tablic_core.notation.codes import hide_guesses

if TYPE_CHECKING:
    from tablic_core.game.deal import Deal
    from tablic_core.position.position import Position
    from tablic_core.search.analysis import Analysis
    from tablic_core.search.scored import ScoredMove

PLAIN_NOTE = "The plain evaluator is in use: it counts only points and cards, and is weaker than a trained one."

_MOVES_DRAWN = 12


def analysis_fields(analysis: Analysis, line: bool, beliefs: bool) -> dict[str, Any]:
    """The standard error is "stderr", so that in the protocol "error" always means a failure."""
    fields = {
        "best": str(analysis.best),
        **_worth(analysis),
        "moves": [{"move": str(scored.move), **_worth(scored), "bound": scored.bound} for scored in analysis.moves],
    }
    if line:
        fields["line"] = [str(move) for move in analysis.line]
    if beliefs:
        fields["beliefs"] = {
            str(seat): {rank: round(chance, 4) for rank, chance in chances.items()}
            for seat, chances in analysis.beliefs.items()
        }
    return fields | {
        "nodes": analysis.nodes,
        "depth": analysis.depth,
        "elapsed": round(analysis.elapsed, 6),
        "search": analysis.search,
        "objective": analysis.objective,
        "evaluator": analysis.evaluator,
        "points_known": analysis.points_known,
        "missing": list(analysis.missing),
    }


def analysis_html(analysis: Analysis, source: Position | Deal) -> str:
    from tablic_core.notation.markup import html_table

    guessed = to_mask(getattr(source, "guessed", ()))
    rows = {hide_guesses(str(scored.move), guessed): _shown(scored) for scored in analysis.moves[:_MOVES_DRAWN]}
    note = f" {PLAIN_NOTE}" if is_plain_guess(analysis) else ""
    return html_table(f"{analysis.explain()}{note}", rows)


def is_plain_guess(analysis: Analysis) -> bool:
    """Whether its values rest on the plain evaluator."""
    return analysis.evaluator == "plain" and not analysis.exact


def _shown(scored: ScoredMove) -> str:
    if scored.exact or scored.bound:
        return f"at most {scored.value:+g}" if scored.bound else f"{scored.value:+g}, exact"
    return f"{scored.value:+.2f} ± {scored.error:.2f}" if scored.error else f"about {scored.value:+.2f}"


def _worth(scored: Analysis | ScoredMove) -> dict[str, Any]:
    return {
        "value": round(scored.value, 4),
        "stderr": round(scored.error, 4),
        "exact": scored.exact,
        "win_chance": None if scored.win_chance is None else round(scored.win_chance, 6),
    }
