"""Real server processes on loopback, and the programs that some tests need."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.sync.client import connect

ROOT = Path(__file__).parents[1]
_OUR_VARIABLES = ("PANCHAYAT_", "OPENAI_", "HF_TOKEN", "API_BASE_URL", "MODEL_NAME")


def clean_environment(**variables):
    """This process's environment, without the developer's own keys and settings."""
    kept = {name: v for name, v in os.environ.items() if not name.startswith(_OUR_VARIABLES)}
    return kept | {"PYTHONPATH": str(ROOT)} | {name: str(v) for name, v in variables.items()}


def run_python(*arguments, cwd, python=sys.executable, **variables):
    return subprocess.run(
        [python, *map(str, arguments)],
        cwd=cwd,
        env=clean_environment(**variables),
        capture_output=True,
        text=True,
        timeout=300,
    )


def need(found, reason):
    """Skip on a user's machine, but never in CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return found


def peer_python(name):
    """The Python of a peer's own virtual environment."""
    python = ROOT / ".venv" / "peers" / name / "bin" / "python"
    need(python.exists(), f"needs {name}: run `make peers`")
    return python


def program(name):
    """From conda-forge, as .ci/run installs it, or else from PATH."""
    folders = [ROOT / ".venv/programs/sbin", ROOT / ".venv/programs/bin", os.environ["PATH"]]
    return need(shutil.which(name, path=os.pathsep.join(map(str, folders))), f"needs {name}")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)


def listening(port, host="127.0.0.1"):
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


@contextmanager
def running(command, port, host="127.0.0.1", **variables):
    """A process that listens on `port`, run in an empty folder so that no `.env` reaches it."""
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w+") as log:
        process = subprocess.Popen(
            list(map(str, command)),
            cwd=folder,
            env=clean_environment(**variables),
            stdout=log,
            stderr=log,
        )
        try:
            wait_until(lambda: listening(port, host) or process.poll() is not None)
            assert process.poll() is None, Path(log.name).read_text()
            yield process
        finally:
            process.terminate()
            process.wait(60)
        output = Path(log.name).read_text()
        assert "Traceback" not in output, output


@contextmanager
def redis(folder, *options, port=None):
    """Redis as deploy/compose.yaml runs it: an append-only file, synced on every write."""
    port = port or free_port()
    durable = ("--appendonly", "yes", "--appendfsync", "always", "--save", "")
    place = ("--bind", "127.0.0.1", "--port", port, "--dir", folder)
    with running([program("redis-server"), *place, *durable, *options], port) as process:
        yield Server(f"redis://127.0.0.1:{port}", process)


@dataclass
class Server:
    url: str
    process: subprocess.Popen

    @property
    def port(self):
        return int(self.url.rpartition(":")[2])

    def http(self, session=None, **headers):
        headers |= {"X-Session-Id": session} if session else {}
        return httpx.Client(base_url=self.url, headers=headers, timeout=60, verify=False)

    def socket(self, path="/village/ws", **options):
        return connect(self.url.replace("http", "ws") + path, max_size=None, proxy=None, **options)

    def metric(self, name):
        with self.http() as http:
            families = text_string_to_metric_families(http.get("/metrics").text)
        samples = [sample for family in families for sample in family.samples]
        return sum(sample.value for sample in samples if sample.name == name)


@contextmanager
def serving(*flags, port=None, **settings):
    port = port or free_port()
    command = [sys.executable, "-m", "panchayat", "serve", "--port", port, *flags]
    variables = {f"PANCHAYAT_{name.upper()}": value for name, value in settings.items()}
    with running(command, port, **variables) as process:
        server = Server(f"http://127.0.0.1:{port}", process)
        with server.http() as http:
            http.get("/health")  # With several workers, the port opens before any is ready.
        yield server


def refusal(response):
    assert set(response.json()) == {"detail", "code"}
    return response.status_code, response.json()["code"]


def say(socket, kind, data=None):
    """Send one message of OpenEnv's protocol and return the reply."""
    socket.send(json.dumps({"type": kind} if data is None else {"type": kind, "data": data}))
    return json.loads(socket.recv(timeout=60))
