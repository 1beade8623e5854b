"""`tablic serve` as a process on the loopback address."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from types import SimpleNamespace

import psutil
import pytest

from cli_support import HAND, HANG_SECONDS, TABLE, reply_to, serving, tablic_command, wait_until, wait_until_ended
from tablic.cli.commands import serve

pytestmark = pytest.mark.extras

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
QUICK = {"hand": HAND, "table": TABLE, "nodes": 300, "seed": 0}
# It keeps to every cap on its keys, and would take hours.
ENDLESS = {"hand": HAND, "table": TABLE, "depth": 48, "search": "expectimax"}


@pytest.fixture(scope="module")
def server():
    hosts = "--allow-host", "Engine.test", "--allow-host", "https://tablić.test:8443/"
    with serving(*hosts, "--max-time", "100", "--workers", "2", "--queue", "0") as process:
        yield process


def send(server, body, method="POST", path="/v1", **headers):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=HANG_SECONDS)
    connection.request(method, path, json.dumps(body, indent=1).encode() if isinstance(body, dict) else body, headers)
    return connection


def post(server, body, **headers):
    with closing(send(server, body, **headers)) as connection:
        response = connection.getresponse()
        return response.status, json.load(response)


def until(status, server):
    """Ask until the server has caught up with another connection."""
    return next(reply for reply in (post(server, QUICK) for _ in range(2000)) if reply[0] == status)[1]


@pytest.mark.parametrize(
    "body", [QUICK | {"id": "č"}, {"hand": "ZZ", "table": ""}, QUICK | {"weights": "x.weights"}, b"\xff", b"[", b""]
)
def test_a_reply_is_that_of_the_protocol(server, body):
    assert post(server, body) == (200, reply_to(body))


def test_the_page_comes_under_a_strict_policy_and_no_other_file_does(server):
    def get(path):
        with closing(send(server, None, "GET", path)) as connection:
            response = connection.getresponse()
            assert response.headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
            return response.status, response.read()

    assert b"<html" in get("/")[1]
    assert json.loads(get("/carrier.json")[1]) == {"url": "v1"}
    assert {get(path)[0] for path in ("/app.py", "/../app.py", "/%2e%2e/app.py")} == {404}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "engine.test"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Origin": "https://engine.test"}, 200),
        ({"Host": "engine.test", "Origin": "http://engine.test:8080"}, 200),
        ({"Origin": "https://xn--tabli-kxa.test"}, 200),
        ({"Origin": "https://engine.test.other.test"}, 403),
        ({"Origin": "http://localhost:1"}, 403),
        ({"Host": "other.test", "Origin": "http://other.test"}, 403),
        ({"Host": "[x"}, 403),
        ({"Origin": "http://other.test"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_host_and_origin_are_checked(server, headers, status):
    assert post(server, QUICK, **headers)[0] == status


@pytest.mark.parametrize(
    ("keys", "cap"),
    [
        ({"time": 101}, "time"),
        ({"nodes": 1e9}, "nodes"),
        ({"effort": 1e9}, "nodes"),
        ({"threads": 64}, "threads"),
        ({"position": {"threads": 64}}, "threads"),
        ({"command": "review", "nodes": 10**9}, "nodes"),
        ({"level": "master", "threads": 64}, "threads"),
    ],
)
def test_a_request_over_a_cap_is_refused(server, keys, cap):
    status, reply = post(server, QUICK | keys | {"id": 7})
    assert (status, reply["id"], reply["kind"], f"--max-{cap}" in reply["error"]) == (422, 7, "limit", True)


def test_a_long_request_is_refused(server):
    assert post(server, b" " * 70_000) == (413, {"error": "the request is longer than 65,536 bytes", "kind": "format"})


def test_a_slow_request_holds_one_worker_until_its_client_hangs_up(server):
    with closing(send(server, ENDLESS)):
        assert [post(server, QUICK)[0] for _ in range(3)] == [200] * 3
        with closing(send(server, ENDLESS)):
            assert until(503, server)["kind"] == "busy"
        assert until(200, server) == reply_to(QUICK)


def test_a_request_is_ended_at_the_time_cap():
    with serving("--max-time", "0.2") as server:
        assert post(server, ENDLESS)[1]["kind"] == "limit"
        assert psutil.Process(server.pid).children() == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_ending_the_server_ends_its_searches(ending):
    with serving("--max-time", "1000") as server, closing(send(server, ENDLESS)):
        until(200, server)
        workers = psutil.Process(server.pid).children()
        server.send_signal(getattr(signal, ending))
        server.wait(HANG_SECONDS)
        assert workers
        wait_until_ended(workers)
        assert server.stderr.read() == b""


def test_clients_that_hang_up_while_a_worker_starts_leave_no_process():
    with serving("--workers", "2") as server:
        for _ in range(20):
            with closing(send(server, QUICK)):
                time.sleep(0.03)
        assert until(200, server) == reply_to(QUICK)
        assert len(psutil.Process(server.pid).children()) <= 2


def test_a_workers_start_is_not_the_requests_time(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("import sys, time\ntime.sleep(4 * (sys.argv == ['-c']))\n")
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder" / "random.py").write_text("raise SystemExit\n")
    monkeypatch.chdir(tmp_path / "folder")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with serving("--max-time", "2") as server, ThreadPoolExecutor(2) as clients:
        assert list(clients.map(lambda _: post(server, QUICK), range(2))) == [(200, reply_to(QUICK))] * 2


def test_idle_connections_are_closed_and_one_at_work_is_not(server):
    starts = b"", b"POST /v1 HTTP/1.1\r\n", b"GET /carrier.json HTTP/1.1\r\nHost: localhost\r\n\r\nGET /"
    with closing(send(server, ENDLESS | {"time": 7})) as at_work:
        connections = [socket.create_connection(("127.0.0.1", server.port), HANG_SECONDS) for _ in starts]
        for connection, start in zip(connections, starts, strict=True):
            connection.sendall(start)
        for connection in connections:
            with connection, connection.makefile("rb") as replies:
                assert replies.read()[:12] in (b"", b"HTTP/1.1 200")
        assert "best" in json.load(at_work.getresponse())


@pytest.mark.skipif(NGINX is None, reason="needs nginx")
def test_the_page_and_its_requests_work_behind_a_plain_proxy(server, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        proxy = SimpleNamespace(port=free.getsockname()[1])
    folders = "".join(f"{kind}_temp_path {kind}; " for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    site = f"listen 127.0.0.1:{proxy.port}; location / {{ proxy_pass http://127.0.0.1:{server.port}; }}"
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {folders} server {{ {site} }} }}"
    )
    with subprocess.Popen([NGINX, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            wait_until((tmp_path / "pid").exists)
            browser = {"Host": f"engine.test:{proxy.port}", "Origin": f"http://engine.test:{proxy.port}"}
            with closing(send(proxy, None, "GET", "/main.js", **browser)) as connection:
                assert connection.getresponse().status == 200
            assert post(proxy, QUICK, **browser) == (200, reply_to(QUICK))
            assert post(proxy, QUICK, **browser | {"Origin": "http://other.test"})[0] == 403
        finally:
            nginx.kill()


def test_a_port_that_is_taken_is_named(server):
    assert f"port {server.port}" in tablic_command("serve", "--port", server.port).refusal()


def test_an_open_server_gives_the_address_for_a_phone(monkeypatch):
    card = [SimpleNamespace(family=socket.AF_INET, address=address) for address in ("127.0.0.1", "192.0.2.7")]
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: {"wifi": card})
    addresses = [line.split()[-1] for line in serve._greeting("0.0.0.0", 80)]
    assert addresses == ["http://127.0.0.1:80/", "http://192.0.2.7:80/"]
