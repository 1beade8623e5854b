"""`python -m tablic`, the same as the `tablic` command."""

import sys

from tablic.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
