"""Ways to run the command line: in this process, as a child process, and on a terminal."""

import contextlib
import io
import json
import os
import re
import subprocess
import sys
import time
from typing import NamedTuple
from unittest import mock

import psutil
from hypothesis import strategies as st

from tablic.cli.main import main
from tablic.protocol.commands import answer

COMMAND = [sys.executable, "-m", "tablic"]
HAND, TABLE = "KS 9D 4C 2C 7H 5S", "AH 3C 6D 8S"
REPEATABLE = ["--nodes", "300", "--seed", "0"]
HANG_SECONDS = 120


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def objects(self):
        return [json.loads(line) for line in self.out.splitlines()]

    def refusal(self):
        """The message, after checking that it is one line, with status 2 and no other output."""
        assert (self.status, self.out) == (2, "")
        [line] = self.err.splitlines()
        assert line.startswith("tablic: error: ")
        return line.removeprefix("tablic: error: ")


class _Screen(io.TextIOWrapper):
    def __init__(self, terminal, encoding):
        super().__init__(io.BytesIO(), encoding=encoding, newline="")
        self.isatty = lambda: terminal

    def text(self):
        self.flush()
        return self.buffer.getvalue().decode(self.encoding)


def tablic_command(*words, stdin=b"", terminal=False, encoding="utf-8", **environment):
    """Run `tablic` in this process."""
    out, err = _Screen(terminal, encoding), _Screen(terminal, encoding)
    kept = {name: value for name, value in os.environ.items() if "COLOR" not in name and "TTY_" not in name}
    with (
        mock.patch.dict(os.environ, kept | {"TERM": "xterm", "COLUMNS": "100"} | environment, clear=True),
        mock.patch.multiple(sys, stdin=io.TextIOWrapper(io.BytesIO(stdin)), stdout=out, stderr=err),
    ):
        status = main([str(word) for word in words])
    return Outcome(status, out.text(), err.text())


@contextlib.contextmanager
def child(*words):
    """`tablic` as a process, with pipes on all three streams."""
    pipe = subprocess.PIPE
    with subprocess.Popen([*COMMAND, *words], stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition):
    deadline = time.monotonic() + HANG_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def wait_until_ended(processes):
    """An orphan stays a zombie where nothing collects it, as in many containers."""

    def has_ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(lambda: all(map(has_ended, processes)))


def ask(process, request, then=b""):
    """Send one request and read its reply, with the input left open."""
    process.stdin.write(json.dumps(request).encode() + b"\n" + then)
    return json.loads(process.stdout.readline())


def summary(analysis):
    """An Analysis in the form of `summary_of`."""
    return [(str(scored.move), round(scored.value, 4)) for scored in analysis.moves]


def summary_of(reply):
    return [(scored["move"], scored["value"]) for scored in reply["moves"]]


def reply_to(request, defaults=None):
    line = request if isinstance(request, (str, bytes)) else json.dumps(request)
    text = answer(line, defaults={"nodes": 300, "seed": 0} | (defaults or {}))
    assert text.isascii()
    assert text.isprintable()
    return json.loads(text)


def answered(command, **keys):
    reply = reply_to({"command": command, **keys})
    assert "error" not in reply, reply
    return reply


def keys_of(rules):
    return {"rules": rules.name, **rules.overrides}


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.sampled_from(["KH", "1", "stock"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=5,
)


@contextlib.contextmanager
def serving(*flags):
    """`tablic serve` on a free port of the loopback address."""
    with child("serve", "--port", "0", *flags) as process:
        process.port = int(re.fullmatch(rb"Open http://127\.0\.0\.1:(\d+)/\s*", process.stdout.readline())[1])
        try:
            yield process
        finally:
            if process.poll() is None:
                process.terminate()
                process.wait(HANG_SECONDS)
