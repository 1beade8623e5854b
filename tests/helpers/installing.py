"""Building and installing the package as a user would, away from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
_NOT_SOURCES = shutil.ignore_patterns(
    ".git", ".venv*", ".*_cache", "build", "dist", "*.egg-info", "*.so", "*.pyd", "node_modules"
)


def run(*command, cwd):
    """What the command prints. It cannot find the checkout through PYTHONPATH."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_sources(folder):
    """A copy of the checkout in `folder`, with nothing built."""
    return shutil.copytree(ROOT, folder / "sources", ignore=_NOT_SOURCES)


def install(folder, *requirements):
    """Make a fresh virtual environment in `folder`, install into it, and return its interpreter."""
    run(sys.executable, "-m", "venv", "venv", cwd=folder)
    python = folder / "venv" / ("Scripts" if os.name == "nt" else "bin") / "python"
    run(python, "-m", "pip", "install", "--quiet", *requirements, cwd=folder)
    return python
