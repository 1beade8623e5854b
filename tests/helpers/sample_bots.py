"""Bots for the arena's tests. Run as a script, this is an outside program that behaves as its argument says."""

import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path


def lay_first(position):
    return str(position.hand[0])


def lay_any(position):
    print("a bot may print")
    return str(random.choice(position.hand))


def lay_nth(position, place=0, captures=False):
    moves = [move for move in position.legal_moves() if captures and move.is_capture] or position.hand
    return str(moves[place % len(moves)])


def give_up(position):
    """After one move, since a bot that makes none ends the run."""
    return lay_first(position) if len(position.hand) == 6 else "pass"


def hang(position):
    time.sleep(600)


def get_stuck(position, folder):
    """With a child of its own."""
    subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(600)"])
    fail_once(folder, "stuck")
    hang(position)


def save_slowly(folder):
    (Path(folder) / f"started-{os.getpid()}").touch()
    serve()
    time.sleep(1.2)
    print("saving", flush=True)
    (Path(folder) / f"saved-{os.getpid()}").touch()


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
    if failure == "saving":
        return save_slowly(folder)
    for line in sys.stdin:
        request = json.loads(line)
        if failure == "hang":
            hang(request)
        if failure == "stuck":
            get_stuck(request, folder)
        reply = json.dumps({"id": request["id"], "best": request["hand"].split()[0]})
        if failure == "twice-without-id":
            reply = json.dumps({"best": request["hand"].split()[0]})
        if failure == "searching":
            reply = json.dumps({"best": request["hand"].split()[0], "nodes": int(folder), "depth": 2})
        elif failure == "waiting":
            fail_once(folder, failure)
            while not (Path(folder) / "go").exists():
                time.sleep(0.01)
        elif failure and fail_once(folder, failure):
            reply = {
                "chatter": "thinking...",
                "error": json.dumps({"error": "\x1b[2Jout of ideas"}),
                "no-best": "{}",
                "wrong-id": json.dumps({"id": -1, "best": request["hand"].split()[0]}),
                "illegal": json.dumps({"best": request["table"].split()[0]}),
                "twice": reply + "\n" + reply,
                "twice-without-id": reply + "\n" + reply,
                "flood": "x" * 2_000_000,
            }[failure]
        print(reply, flush=True)


if __name__ == "__main__":
    serve(*sys.argv[1:])
