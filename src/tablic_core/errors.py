"""The errors that the package raises."""


class TablicError(ValueError):
    """Bad input. The message names the cause, and nothing was changed."""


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
