"""Imports of optional packages, which name the install command when one is missing."""

from __future__ import annotations

import importlib
from types import ModuleType

from tablic_core.errors import TablicError


class MissingExtraError(TablicError, ImportError):
    """An optional package is not installed. The message gives the install command."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import `module`, which the project's optional dependency group `extra` provides."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"this needs the {extra} extra ({error.name or module} is not installed): "
            f'run `pip install ".[{extra}]"` in a clone of tablic'
        ) from error
