"""The server as a process: patience, heavy work, and shutting down."""

import asyncio
import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest

from api.serve import allow_many_sockets
from api.service import Service
from api.settings import Settings
from api.work_queue import LIGHT, MAX_WAITING, SLOW, ClientGoneError, WorkQueue
from environment.builtin import registry_of
from environment.core.errors import PanchayatError
from environment.core.models import ResetParams
from tests.playing import REGISTRY
from tests.serving import free_port, say, serving, wait_until

PLAN = {"mgnrega_allocation": {"F001": 20}}


@pytest.mark.slow
def test_a_client_too_busy_to_answer_pings_keeps_its_episode(server):
    """uvicorn's default is to hang up after 20 s to the ping and 20 s without a pong."""
    with server.socket(ping_interval=None) as socket:
        say(socket, "reset")
        with socket.protocol_mutex:  # Stops the client's thread from answering.
            time.sleep(42)
        assert say(socket, "step", PLAN)["type"] == "observation"


def test_heavy_work_queues_up_to_a_limit_and_light_work_passes_it():
    async def scenario():
        queue, release = WorkQueue("test"), threading.Event()
        heavy = asyncio.ensure_future(queue.run(MAX_WAITING, release.wait, 60))
        await asyncio.sleep(0)
        try:
            queue.admit(LIGHT)
            assert await queue.run(LIGHT, len, "abc") == 3
            with pytest.raises(PanchayatError, match="Too many heavy requests"):
                queue.admit(LIGHT + 1)
        finally:
            release.set()
        await heavy
        queue.admit(LIGHT + 1)

    asyncio.run(scenario())


def test_requests_under_way_are_answered_before_the_server_stops():
    with serving() as server, server.http() as http, ThreadPoolExecutor(1) as pool:
        tasks = ["easy", "hard"]
        body = json.dumps({"task_ids": tasks}).encode()
        sending, signalled = threading.Event(), threading.Event()

        def slowly():
            yield body[:5]
            sending.set()
            signalled.wait(60)
            yield body[5:]

        reply = pool.submit(http.post, "/baseline", content=slowly())
        sending.wait(60)
        with server.socket() as open_socket:
            say(open_socket, "reset")
            server.process.terminate()
            wait_until(lambda: open_socket.close_code == 1012)
        signalled.set()
        assert reply.result().json().keys() == {*tasks, "average"}
        server.process.wait(60)


def test_an_endless_chunked_body_is_refused_without_being_kept():
    chunk = b"10000\r\n" + b" " * 0x10000 + b"\r\n"
    with serving() as server, socket.create_connection(("127.0.0.1", server.port)) as raw:
        memory = psutil.Process(server.process.pid).memory_info
        before = memory().rss
        raw.sendall(b"POST /reset HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n")
        for _ in range(3000):  # 200 MB, and never the last chunk.
            raw.sendall(chunk)
        assert raw.recv(100).startswith(b"HTTP/1.1 413")
        assert memory().rss - before < 50_000_000


def test_heavy_work_is_dropped_when_its_client_goes():
    async def scenario():
        queue, release, gone, done = WorkQueue("test"), threading.Event(), asyncio.Event(), []
        first = asyncio.ensure_future(queue.run(LIGHT + 1, release.wait, 60))
        abandoned = asyncio.ensure_future(
            queue.run(LIGHT + 1, done.append, 1, disconnect=gone.wait)
        )
        gone.set()
        with pytest.raises(ClientGoneError):
            await abandoned
        await asyncio.sleep(0)
        release.set()
        await first
        await queue.run(LIGHT + 1, done.append, 2)
        return done, queue.waiting

    assert asyncio.run(scenario()) == ([2], 0)


def test_a_step_passes_waiting_rollouts_and_those_end_with_their_clients(server, http):
    """Each of these would take many seconds."""
    case = {"task_id": "year", "options": {"families": 2000}}
    body = json.dumps(case | {"policy": "reference"}).encode()
    head = b"POST /rollout HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n" % len(body)
    started = server.metric("panchayat_episodes_started_total")
    with ExitStack() as clients:
        for _ in range(20):
            raw = clients.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            raw.sendall(head + body)
        wait_until(lambda: server.metric("panchayat_heavy_work_bytes") > 20 * 4_000_000)
        with server.socket() as link:
            link.send(json.dumps({"type": "reset", "data": case}))
        http.post("/reset")
        assert http.post("/village/step", json={"action": "x" * 40_000}).is_success
        assert server.metric("panchayat_heavy_work_bytes") > 20 * 4_000_000
    wait_until(lambda: server.metric("panchayat_heavy_work_bytes") == 0, 5)
    assert server.metric("panchayat_episodes_started_total") == started + 1


def test_a_second_port_serves_the_same_sessions():
    with serving(second_port=(port := free_port())) as server, server.http("shared") as http:
        http.post("/reset")
        assert http.get(f"http://127.0.0.1:{port}/state").is_success


def test_where_the_hard_file_limit_is_infinite_a_finite_one_is_set(monkeypatch):
    """As on macOS, which refuses a soft limit above kern.maxfilesperproc."""
    resource, accepted = pytest.importorskip("resource"), []

    def set_limit(_, limits):
        if not 0 < limits[0] <= 61_440:
            raise ValueError("current limit exceeds maximum limit")
        accepted.append(limits)

    monkeypatch.setattr(resource, "getrlimit", lambda _: (256, resource.RLIM_INFINITY))
    monkeypatch.setattr(resource, "setrlimit", set_limit)
    allow_many_sockets()
    assert accepted == [(61_440, resource.RLIM_INFINITY)]


def test_a_slow_step_holds_up_no_other_heavy_step():
    async def scenario():
        queue, release = Service(Settings(), REGISTRY).step_queue, threading.Event()
        slow = asyncio.ensure_future(queue.run(SLOW, release.wait, 30))
        await asyncio.sleep(0)
        await queue.run(SLOW, release.set)
        return await slow

    assert asyncio.run(scenario())


@pytest.mark.parametrize("cache_bytes", [1, 10**8])
def test_rollouts_share_one_case_whether_or_not_the_cache_has_room(cache_bytes):
    registry, params = (
        registry_of(cache_bytes=cache_bytes),
        ResetParams(seed=0, options={"families": 5000}),
    )
    with ThreadPoolExecutor(8) as pool:
        assert len({each.case for each in pool.map(registry.reset, [params] * 8)}) == 1
