"""`tablic serve`: the page and the protocol over HTTP."""

from __future__ import annotations

import argparse
import ipaddress
import os
import socket

from tablic._extras import import_extra
from tablic.cli.flags.options import seconds, whole
from tablic_core.errors import ArgumentError, shown
from tablic_core.search.limits import RANGES

DESCRIPTION = """\
Serve the page on which to play, get advice at a real table, and review games, in a browser. Programs can send the \
requests of `tablic engine` to POST /v1, one JSON object a body. Needs the web extra.

Only this computer can connect, unless --host says otherwise. There are no passwords, so open it only to a network \
that you trust."""
EXAMPLES = """\
tablic serve
tablic serve --host 0.0.0.0
tablic serve --port 9000 --max-time 1"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's flags."""
    parser.add_argument(
        "--host", default="127.0.0.1", metavar="ADDRESS", help="0.0.0.0 lets a phone connect (default: %(default)s)"
    )
    parser.add_argument(
        "--port", type=whole(0, 65535), default=8000, metavar="N", help="0 takes any free one (default: %(default)s)"
    )
    parser.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="a name that clients may use, directly or by a proxy",
    )
    group = parser.add_argument_group("caps", "Past one of these a request is refused.")
    for flag, kind, default, meaning in (
        ("--max-time", seconds, 8, "seconds for one request"),
        ("--max-nodes", whole(*RANGES["nodes"]), 20_000_000, "nodes for one search"),
        ("--max-threads", whole(*RANGES["threads"]), min(os.cpu_count() or 1, 2), "threads in one search"),
        ("--workers", whole(1, 1024), 8, "requests at work at once, each in a process"),
        ("--queue", whole(0, 100_000), 64, "requests that may wait for a worker"),
    ):
        group.add_argument(flag, type=kind, default=default, metavar="N", help=f"{meaning} (default: {default:,})")


def run(args: argparse.Namespace) -> int:
    """Serve until Ctrl-C."""
    for module in ("uvicorn", "starlette", "psutil"):
        import_extra(module, "web")
    from tablic.web.app import make_app
    from tablic.web.server import serve
    from tablic.web.workers import Caps

    caps = Caps(args.max_time, args.max_nodes, args.max_threads, args.workers, args.queue)
    own_name = socket.gethostname()
    app = make_app(caps, ["localhost", own_name, f"{own_name}.local", args.host], args.allow_host)
    with _listener(args.host, args.port) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or each reply's body waits some 40 ms.
        print(*_greeting(*listener.getsockname()[:2]), "Ctrl-C ends.", sep="\n", flush=True)
        serve(app, listener)
    return 0


def _listener(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError, ValueError) as error:
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise ArgumentError(f"cannot listen on {shown(host)}, port {port}: {reason}; see --host and --port") from None


def _greeting(host: str, port: int) -> list[str]:
    import psutil

    def url(address: str) -> str:
        return f"http://{f'[{address}]' if ':' in address else address}:{port}/"

    def is_reachable(address: str) -> bool:
        return not ((parsed := ipaddress.ip_address(address)).is_loopback or parsed.is_link_local)

    here, others = host, [host]
    if ipaddress.ip_address(host).is_unspecified:
        here, family = ("::1", socket.AF_INET6) if ":" in host else ("127.0.0.1", socket.AF_INET)
        others = [found.address for card in psutil.net_if_addrs().values() for found in card if found.family == family]
    phones = [f"On a phone in the same network, open {url(address)}" for address in others if is_reachable(address)]
    return [f"Open {url(here)}", *(phones or ["For a phone, join a network and add --host 0.0.0.0."])]
