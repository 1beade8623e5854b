"""Players. A bot is any callable from a Position to a Move or its text; `make_bot` builds one from a short spec."""

from tablic.bots._base import Bot, BotError
from tablic.bots._spec import LEVELS, describe_level, make_bot

__all__ = ["LEVELS", "Bot", "BotError", "describe_level", "make_bot"]
