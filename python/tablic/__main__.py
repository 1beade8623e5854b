"""`python -m tablic`, the same as the `tablic` command."""

import os
import sys

if __name__ == "__main__":
    if sys.path[0] == os.getcwd():  # A `random.py` there would take the place of Python's.
        del sys.path[0]
    from tablic.cli.main import main

    sys.exit(main())
