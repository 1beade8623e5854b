"""An Explanation in English sentences."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from tablic_core.cards import to_mask
from tablic_core.notation.codes import counted, hide_guesses

if TYPE_CHECKING:
    from tablic_core.search.explanation import Cause, Explanation

_NOTABLE_CHANCE = 0.05
_CAUSES = {
    "now": "{better} scores more at once",
    "reply": "{worse} lets the next player take more in reply",
    "own_captures": "{better} lets this side take more later",
    "other_captures": "{worse} lets the opponents take more later",
    "clearings": "{better} does better on clearings",
    "leftovers": "{better} does better on the leftovers",
    "most_cards": "{better} does more to win most cards",
    "rest": "the search rates the rest of the deal higher after {better}",
}
_FACTS = {
    "unseen": "which cards are still out (unseen)",
    "captured": "how many cards each side has (captured)",
    "last_capture": "who captured last (last_capture)",
}


def sentences(why: Explanation) -> str:
    """What the move does, what follows, how the rival compares, and what keeps that from being exact."""
    text = " ".join(filter(None, (_doing(why), _outlook(why), _contrast(why), _doubt(why))))
    return hide_guesses(text, to_mask(why.guessed))


def _doing(why: Explanation) -> str:
    leaves = "clears the table" if not why.table else f"leaves {_listed(why.table)}"
    if why.move.taken:
        scores = f"takes {counted(len(why.move.taken))} and scores {counted(why.points, 'point')}"
        return f"{why.move.card} {scores}, and {leaves}."
    for move, chance in why.sets_up[:1]:
        leaves += f", which sets up {move} ({_percent(chance)} likely to be still there)"
    return f"{why.move.card} is laid and {leaves}."


def _outlook(why: Explanation) -> str:
    if len(why.line) > 1:
        result = f"ends the deal at {why.value:+g}" if why.points_known else f"nets {why.value:+g} from here on"
        return f"Best play goes on {_listed(why.line[1:])}, and {result}."
    if not why.table or why.line:
        return ""
    if not why.capture_chance:
        return "The next player cannot capture."
    ranks = [threat.rank for threat in why.threats[:3] if threat.chance >= _NOTABLE_CHANCE]
    text = f"The next player can then capture {_percent(why.capture_chance)} of the time"
    text += f" (with {' or '.join(ranks)})" if ranks else ""
    if why.clear_chance >= _NOTABLE_CHANCE / 5:
        text += f", and clear the table {_percent(why.clear_chance)} of the time"
    threatening = {threat.rank for threat in why.threats}
    for clue in [clue for clue in why.unlikely if clue.rank in threatening][:1]:
        text += f"; {clue.rank} is unlikely, since {_listed(clue.passed_up)} went untaken"
    return f"{text}."


def _contrast(why: Explanation) -> str:
    if why.rival is None:
        return "There is no other move to weigh it against."
    rank = "next best" if why.is_best else "best"
    text = f"{why.rival} is" if why.rival_was_asked else f"The {rank}, {why.rival}, is"
    if why.is_level:
        text += " just as good" if why.rival_line else " about as good"
    else:
        size = f"{abs(why.margin):g}" if why.rival_line else f"about {abs(why.margin):.1f}"
        text += f" {'worse' if why.margin > 0 else 'better'} by {size}"
    if why.reasons:
        text += f", chiefly because {' and '.join(_reason(why, cause) for cause in why.reasons)}"
        if why.parting is not None:
            text += f"; the lines part where {why.move} leads to {why.line[why.parting]}"
            text += f" and {why.rival} to {why.rival_line[why.parting]}"
    chance = why.chance_margin or 0.0
    if abs(chance) >= 0.005 and (chance * why.margin < 0 or not why.reasons):
        text += f"; but {why.move if chance > 0 else why.rival} adds {_percent(abs(chance))} to the chance of the match"
    return f"{text}."


def _reason(why: Explanation, cause: Cause) -> str:
    better, worse = (why.move, why.rival) if why.margin > 0 else (why.rival, why.move)
    cards = ("with " if cause.name == "clearings" and cause.cards else "") + ", ".join(cause.cards)
    if cause.name == "most_cards" and why.card_margin * cause.points > 0:
        cards = f"{_amount(why.card_margin, 'card')} of lead"
    worth = ": ".join(filter(None, (cards, _amount(cause.points, "point"))))
    return f"{_CAUSES[cause.name].format(better=better, worse=worse)} ({worth})"


def _doubt(why: Explanation) -> str:
    facts = " and ".join(_FACTS[name] for name in why.missing)
    if facts and why.rival_line:  # a Deal has a value for everything
        return f"That rests on a guess at {facts}."
    if facts:
        return f"To be exact, the engine needs to know {facts}."
    return "The search ended before it had a proof, so these are estimates." if why.unproven else ""


def _amount(number: float, unit: str) -> str:
    size = f"{round(abs(number), 1 if abs(number) >= 0.05 else 2):g}"
    return f"{size} {unit}{'' if size == '1' else 's'}"


def _listed(items: Iterable[object]) -> str:
    return " ".join(map(str, items))


def _percent(chance: float) -> str:
    return "under 1%" if 0 < chance < 0.005 else "over 99%" if 0.995 <= chance < 1 else f"{chance:.0%}"
