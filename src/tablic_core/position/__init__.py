"""Position: what one seat knows, from its keywords to its stored forms."""

from tablic_core.moved import forward_to

__getattr__ = forward_to("position.position")  # for released pickles
