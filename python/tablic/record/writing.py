"""From a game to its text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache

from tablic._rounds import round_of, rounds_of
from tablic._seating import Seating
from tablic.game.game import Game
from tablic.game.script import DealScript, Gap, Script, entry_text
from tablic_core.notation.codes import codes_text
from tablic_core.rules.rules import Rules, rule_text

FORMAT_VERSION = 1


def write_game(game: Game) -> str:
    """The text of a record."""
    lines = [*_heading(game.script)]
    for number, (written, deal) in enumerate(zip(game.script.deals, game.deals, strict=True), start=1):
        lines += ["", f"deal {number}", *_deal(game.rules, game.names, written, deal.seating)]
        if deal.points is not None:
            lines += ["", f"points: {_numbers(deal.points)}"]
        if deal.totals is not None:
            lines.append(f"totals: {_numbers(deal.totals)}")
    return "\n".join([*lines, ""])


def _heading(script: Script) -> Iterator[str]:
    yield f"tablic record {FORMAT_VERSION}"
    yield f"rules: {script.rules.name}"
    for field, value in script.rules.overrides.items():
        yield f"{field}: {rule_text(value)}"
    for player, name in enumerate(script.names):
        yield f"player {player + 1}: {name}"
    if script.match_scores is not None:
        yield f"match score: {_numbers(script.match_scores)}"
    for key, text in script.notes.items():
        yield f"note {key}: {text}".rstrip()


@lru_cache(maxsize=512)
def _deal(rules: Rules, names: tuple[str, ...], written: DealScript, seating: Seating) -> list[str]:
    """Cached because a game in progress is saved after every move."""

    def signed(line: str, player: int) -> str:
        return f"{line:<31} # {names[player]}"

    lines = [signed(f"dealer: {seating.dealer + 1}", seating.dealer)]
    lines += [
        f"{key}: {codes_text(codes)}" for key in ("table", "buried", "bottom") if (codes := getattr(written, key))
    ]
    rounds: list[list[str]] = [[] for _ in rounds_of(rules)]
    for (number, player), codes in sorted(written.hands.items()):
        rounds[number].append(signed(f"hand {player + 1}: {codes_text(codes)}", player))
    for ply, entry in zip(written.plies, written.entries, strict=False):
        move = signed(f"{ply + 1:2}. {entry_text(entry)}", seating.player_at(ply))
        rounds[round_of(rules, ply)].append(entry_text(entry) if isinstance(entry, Gap) else move)
    for number, round_ in enumerate(rounds, start=1):
        lines += ["", f"round {number}", *round_] if round_ else []
    return lines


def _numbers(numbers: Iterable[int]) -> str:
    return " ".join(map(str, numbers))
