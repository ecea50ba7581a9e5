"""Clients that stall, or send and never read."""

import socket
import time
from contextlib import suppress

import psutil
import pytest

from tests.serving import say, serving, wait_until

HEALTH = b"GET /health HTTP/1.1\r\nHost: x\r\n\r\n"
RESET = b"POST /reset HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n"
UPGRADE = (
    b"GET /ws HTTP/1.1\r\nHost: x\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)
PING = b"\x89\xfd" + bytes(4 + 125)


@pytest.fixture(scope="module")
def impatient():
    with serving(client_timeout=2, session_ttl=1) as running:
        yield running


def connected(server):
    raw = socket.socket()
    raw.settimeout(30)
    raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    raw.connect(("127.0.0.1", server.port))
    return raw


def held_by(server):
    """The clients' addresses of the connections that the server has open."""
    return {link.raddr for link in psutil.Process(server.process.pid).net_connections()}


@pytest.mark.parametrize(
    ("opening", "repeated"),
    [
        (b"", HEALTH),
        (b"GET /health HTTP/1.1\r\n", b"X-More: 1\r\n"),
        (b"GET /", b"a"),
        (b"POST /reset HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n", b"X-More: 1\r\n"),
        (UPGRADE, PING),
    ],
    ids=["requests", "headers", "address", "trailers", "pings"],
)
def test_a_client_that_only_sends_is_cut_off(server, opening, repeated):
    memory = psutil.Process(server.process.pid).memory_info
    before, block = memory().rss, repeated * (100_000 // len(repeated))
    with connected(server) as raw:
        raw.sendall(opening)
        if opening == UPGRADE:
            assert raw.recv(4096).startswith(b"HTTP/1.1 101")
        with pytest.raises(ConnectionError):  # noqa: PT012
            for _ in range(300):
                raw.sendall(block)
    assert memory().rss - before < 60_000_000


def test_a_few_requests_may_be_pipelined(server):
    with connected(server) as raw:
        raw.sendall(HEALTH * 50)
        received = b""
        while received.count(b"healthy") < 50:
            received += (chunk := raw.recv(65536))
            assert chunk


def test_silent_and_half_sent_connections_are_closed(impatient):
    huge = b'{"options": {"families": 5000}}'
    openings = {
        "nothing": b"",
        "half a head": HEALTH[:20],
        "half a body": RESET % 10 + b"{",
        "a blank line after a request": HEALTH + b"\r\n",
        "a refused body": RESET % 10**9 + b"{",
        "replies never read": (RESET % len(huge) + huge) * 6,
        "a socket with no pongs": UPGRADE,
        "a trickle": b"GET /",
    }
    clients = {name: connected(impatient) for name in openings}
    for name, raw in clients.items():
        raw.sendall(openings[name])
    addresses = {raw.getsockname() for raw in clients.values()}
    with impatient.http() as http:
        assert http.get("/health").is_success  # So all before it have been accepted.

    def all_are_closed():
        with suppress(ConnectionError):
            clients["a trickle"].send(b"a")
        time.sleep(0.1)
        return not addresses & held_by(impatient)

    wait_until(all_are_closed, 30)
    for raw in clients.values():
        raw.close()


@pytest.mark.slow
def test_a_client_that_keeps_talking_is_kept(impatient):
    with impatient.socket() as link, connected(impatient) as raw:
        for _ in range(8):
            raw.sendall(HEALTH)
            received = b""
            while b"healthy" not in received:
                received += (chunk := raw.recv(4096))
                assert chunk
            time.sleep(0.5)
        assert say(link, "reset")["type"] == "observation"
