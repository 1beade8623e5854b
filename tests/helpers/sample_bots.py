"""Bots for the arena's tests. Run as a script, this is an outside program that behaves as its argument says."""

import json
import os
import random
import sys
import time
from pathlib import Path


def lay_first(position):
    return str(position.hand[0])


def lay_any(position):
    print("a bot may print")
    return str(random.choice(position.hand))


def hang(position):
    time.sleep(600)


def fail_once(folder, failure):
    """Fail at the first move of the whole run, whichever process is asked."""
    try:
        (Path(folder) / "failed").touch(exist_ok=False)
    except FileExistsError:
        return False
    (Path(folder) / "pid").write_text(str(os.getpid()))
    if failure == "exit":
        os._exit(7)
    return True


def serve(failure=None, folder=None):
    for line in sys.stdin:
        request = json.loads(line)
        if failure == "hang":
            hang(request)
        reply = json.dumps({"id": request["id"], "best": request["hand"].split()[0]})
        if failure and fail_once(folder, failure):
            reply = {
                "chatter": "thinking...",
                "error": json.dumps({"error": "\x1b[2Jout of ideas"}),
                "no-best": "{}",
                "wrong-id": json.dumps({"id": -1, "best": request["hand"].split()[0]}),
                "illegal": json.dumps({"best": request["table"].split()[0]}),
                "flood": "x" * 2_000_000,
            }[failure]
        print(reply, flush=True)


if __name__ == "__main__":
    serve(*sys.argv[1:])
