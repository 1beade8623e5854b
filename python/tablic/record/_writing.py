"""From a game to its text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from tablic.record._replay import DealRecord
from tablic.record._script import FORMAT_VERSION, Codes, DealScript, Gap, Script, round_of, round_plies
from tablic_core.notation.codes import CODE_TEXTS, codes_text
from tablic_core.rules.rules import rule_text


def write_heading(script: Script) -> str:
    """The lines above the first deal, each with its line break."""
    return "\n".join([*_heading(script), ""])


def write_deal(script: Script, number: int, deal: DealRecord) -> str:
    """The lines of one deal, each with its line break."""
    return "\n".join([f"deal {number + 1}", *_deal(script, script.deals[number], deal), ""])


def written_entry(entry: Codes | Gap) -> str:
    """`KS:6D+8H`, `K:6+8` in bare ranks, or `gap until 17: A 3 7 | 4 5 9`."""
    if isinstance(entry, Gap):
        return f"gap until {entry.ply + 1}: {codes_text(entry.table)} | {codes_text(entry.hand)}".strip()
    card, *taken = (CODE_TEXTS[code] for code in entry)
    return f"{card}:{'+'.join(taken)}" if taken else card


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


def _deal(script: Script, written: DealScript, deal: DealRecord) -> Iterator[str]:
    def signed(line: str, player: int) -> str:
        return f"{line:<31} # {script.names[player]}"

    yield signed(f"dealer: {deal.dealer + 1}", deal.dealer)
    for key, codes in (("table", written.table), ("buried", written.buried), ("bottom", written.bottom)):
        if codes:
            yield f"{key}: {codes_text(codes)}"
    rounds: list[list[str]] = [[] for _ in round_plies(script.rules)]
    ply = 0
    for entry in written.entries:
        lines = rounds[round_of(script.rules, ply)]
        if isinstance(entry, Gap):
            lines.append(written_entry(entry))
            ply = entry.ply
        else:
            lines.append(signed(f"{ply + 1:2}. {written_entry(entry)}", deal.player_at(ply)))
            ply += 1
    for number, lines in enumerate(rounds):
        holders = [player for player in range(script.rules.players) if (number, player) in written.hands]
        if holders or lines:
            yield from ("", f"round {number + 1}")
        for player in holders:
            yield signed(f"hand {player + 1}: {codes_text(written.hands[number, player])}", player)
        yield from lines
    if deal.points is not None:
        yield from ("", f"points: {_numbers(deal.points)}")
        if deal.match_scores is not None:
            yield f"totals: {_numbers(map(sum, zip(deal.match_scores, deal.points, strict=True)))}"


def _numbers(numbers: Iterable[int]) -> str:
    return " ".join(map(str, numbers))
