"""The core of `tablic`. Private, except for `api.pxd`: import `tablic` instead."""

from tablic_core.moved import keep_old_paths

keep_old_paths()
