"""The core of `tablic`. Private, except for `api.pxd`: import `tablic` instead."""

from tablic_core.game import deal as _  # noqa: F401 (an unpickled Position needs it to sample)
from tablic_core.moved import keep_old_paths

keep_old_paths()
