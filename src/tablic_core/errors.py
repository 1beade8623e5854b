"""The errors that the package raises, and the phrases that their messages share."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TypeVar

_SHOWN_LENGTH = 40
_Error = TypeVar("_Error", bound="TablicError")


class TablicError(ValueError):
    """Bad input. The message names the cause, and nothing was changed."""

    fields: tuple[str, ...] = ()
    """The keywords or rules at fault, where they are known."""
    line: int | None = None
    """The line of a record, from 1."""
    spot: tuple[str | int, ...] = ()
    """Where in a game: the deal's number and then, say, `"table"` or `"move", 7`."""
    reason: Mapping[str, object] | None = None
    """A `code` and its values, from which a front end can word the cause in any language."""

    @cached_property
    def detail(self) -> str:
        """The message without the labels that say where."""
        return str(self)

    def about(self: _Error, **data: object) -> _Error:
        """This error, with those attributes set."""
        vars(self).update(data)
        return self

    def because(self: _Error, code: str, **values: object) -> _Error:
        """This error, with its reason."""
        return self.about(reason={"code": code, **values})

    def recast(self, kind: type[_Error], message: str | None = None) -> _Error:
        """An error with the same data, of another kind or in more words."""
        return kind(message or str(self)).about(**{**vars(self), "detail": self.detail})

    def in_field(self: _Error, field: str) -> _Error:
        """This error as that of a field, whose name it starts with."""
        return self.recast(type(self), f"{field}: {self}").about(fields=(field,))


class NotationError(TablicError):
    """Text that is not a card, a move or a position."""


class AmbiguousError(NotationError):
    """Text that could mean two things. The message gives a form that works."""


class RulesError(TablicError):
    """An unknown preset or rule, or rules that make no sense together."""


class PositionError(TablicError):
    """Cards or counts that no deal can reach, or a position that the call cannot serve."""


class IllegalMoveError(TablicError):
    """A move that the rules forbid here, or an undo with nothing to take back."""


class ArgumentError(TablicError):
    """A limit or option of the wrong type or out of range."""


class TooManyMovesError(TablicError):
    """A list would hold over a million moves."""


class LimitReachedError(TablicError):
    """The time or node limit ran out before `solve` had its proof."""


class FormatError(TablicError):
    """A damaged record, weights file, checkpoint or pickle, or one from a later release."""


class EngineBusyError(TablicError):
    """An Engine was called while it was already at work."""


def shown(value: object) -> str:
    """Any value as a short piece of one line, in which no control character survives. Text comes back in quotes."""
    if isinstance(value, str):
        text = str.__getitem__(value, slice(_SHOWN_LENGTH))
        if len(repr(text)) <= _SHOWN_LENGTH:
            return repr(text)
        while len(repr(text + "...")) > _SHOWN_LENGTH:
            text = text[:-1]
        return repr(text + "...")
    if type(value) is int and value.bit_length() > 128:
        return "a huge number"
    if value is None or type(value) in (bool, int, float):
        return repr(value)
    # The repr of anything else may be huge, slow or broken.
    return f"a value of type {shown(type(value).__name__)[1:-1]}"


def closest(name: object, names: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The one of `names` that was probably meant. Raise `cutoff` where `name` need not be a typo at all."""
    from difflib import get_close_matches

    close = get_close_matches(name[:100].strip().lower(), list(names), 1, cutoff) if isinstance(name, str) else []
    return close[0] if close else None


def did_you_mean(name: object, names: Iterable[str], otherwise: str = "", cutoff: float = 0.6) -> str:
    """The end of a message about an unknown name."""
    return f"did you mean {close}?" if (close := closest(name, names, cutoff)) else otherwise
