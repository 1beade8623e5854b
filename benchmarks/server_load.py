"""How `tablic serve` answers many clients at once, while one slow search runs. Run it on a quiet machine."""

from __future__ import annotations

import argparse
import json
import re
import statistics
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

POSITION = {"hand": "KS 9D 4C 2C 7H 5S", "table": "AH 3C 6D 8S"}
WARM_UP_SECONDS = 1.5


def client(port: int, seconds: float, **search: float) -> list[tuple[int, float]]:
    """Ask again as soon as each reply has come. Returns each one's status and seconds."""
    replies, end = [], time.perf_counter() + seconds
    with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        while (start := time.perf_counter()) < end:
            connection.request("POST", "/v1", json.dumps(POSITION | search).encode())
            response = connection.getresponse()
            if "best" not in (reply := json.load(response)) and response.status == 200:
                raise RuntimeError(reply)
            replies.append((response.status, time.perf_counter() - start))
    return replies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=5, help="at most 8, the server's cap on the slow search")
    parser.add_argument("--nodes", type=int, default=4000)
    args = parser.parse_args()
    command = [sys.executable, "-m", "tablic", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = int(re.findall(r":(\d+)/", server.stdout.readline())[0])
            with ThreadPoolExecutor(args.clients + 1) as pool:

                def crowd(seconds: float) -> list[tuple[int, float]]:
                    runs = [pool.submit(client, port, seconds, nodes=args.nodes) for _ in range(args.clients)]
                    return [reply for run in runs for reply in run.result()]

                crowd(WARM_UP_SECONDS)
                slow = pool.submit(client, port, 0.001, time=args.seconds)
                replies = crowd(args.seconds)
        finally:
            server.terminate()
    cuts = statistics.quantiles([1000 * seconds for status, seconds in replies if status == 200], n=100)
    print(f"{args.clients} clients at {args.nodes:,} nodes: {len(replies) / args.seconds:,.0f} replies a second")
    print(f"median {cuts[49]:.0f} ms, 99th percentile {cuts[98]:.0f} ms")
    print("statuses:", dict(Counter(status for status, _ in replies)))
    print("the slow search beside them: status {}, {:.1f} s".format(*slow.result()[0]))


if __name__ == "__main__":
    main()
