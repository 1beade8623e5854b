"""The core of `tablic`. Private, except for `api.pxd`: import `tablic` instead."""

from tablic_core.moved import keep_old_paths
from tablic_core.search import reading as _  # noqa: F401 (an unpickled Position needs it to sample)

keep_old_paths()
