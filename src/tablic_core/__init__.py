"""The core of `tablic`. Private, except for `api.pxd`: import `tablic` instead."""
