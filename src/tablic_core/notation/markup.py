"""Cards as HTML, for notebooks."""

from __future__ import annotations

from collections.abc import Mapping
from html import escape

from tablic_core.notation.codes import RANKS, indexes_of

_SYMBOLS = "♣♦♥♠"
_FACE = "display:inline-block;margin:1px;padding:4px;border:1px solid #999;border-radius:4px;background:#fff"


def html_table(caption: str, rows: Mapping[str, int | str], guessed: int = 0) -> str:
    """A row for each label: a mask of cards, of which the `guessed` are bare ranks, or plain text."""
    body = "".join(
        f'<tr><th>{escape(label)}</th><td style="text-align:left">{_cell(value, guessed)}</td></tr>'
        for label, value in rows.items()
    )
    return f"<table><caption>{escape(caption)}</caption>{body}</table>"


def _cell(value: int | str, guessed: int) -> str:
    if isinstance(value, str):
        return escape(value)
    return "".join(_face(card, "" if (guessed >> card) & 1 else _SYMBOLS[card % 4]) for card in indexes_of(value))


def _face(card: int, symbol: str) -> str:
    return f'<span style="{_FACE};color:{"#c00" if symbol in ("♦", "♥") else "#000"}">{RANKS[card // 4]}{symbol}</span>'
