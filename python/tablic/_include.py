"""Where outside Cython code finds the public interface."""

import os

import tablic_core


def get_include() -> str:
    """The folder that holds `tablic_core/api.pxd`, for `cythonize(include_path=...)`."""
    return os.path.dirname(os.path.dirname(os.path.abspath(tablic_core.__file__)))
