"""Rules, their compiled form, and the moves that they allow on a table."""

from tablic_core.moved import forward_to

__getattr__ = forward_to("rules.rules")  # for released pickles
