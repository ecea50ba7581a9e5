"""Starting our server and its peers on loopback."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import psutil

import panchayat
from tests.serving import ROOT, free_port, running

LAST_RELEASE = "50664fb"
_UVICORN = ("-m", "uvicorn", "--no-access-log", "--timeout-keep-alive", "60")
_STOCK = (ROOT / ".venv/peers/openenv/bin/python", *_UVICORN, "benchmarks.peers.stock:app")
_NO_COMPRESSION = ("--ws-per-message-deflate", "false")
COMMANDS = {
    "ours": (sys.executable, "-m", "panchayat", "serve"),
    "stock": (*_STOCK, *_NO_COMPRESSION),
    "echo": (sys.executable, *_UVICORN, "benchmarks.peers.echo:app", *_NO_COMPRESSION),
}


@dataclass
class Server:
    port: int
    process: psutil.Process

    def cpu_seconds(self) -> float:
        """Its workers' too."""
        times = [each.cpu_times() for each in (self.process, *self.process.children())]
        return sum(each.user + each.system for each in times)

    def resident_bytes(self) -> int:
        return self.process.memory_info().rss


@cache
def fixed_observation() -> str:
    return panchayat.make("hard").reset(seed=0).model_dump_json()


@contextmanager
def checkout(commit: str) -> Iterator[Path]:
    """An earlier release, from git. This needs a full clone."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        yield Path(folder)


@contextmanager
def started(name: str, *flags: object, **variables: object) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        fixed = Path(folder, "observation.json")
        fixed.write_text(fixed_observation())
        port = free_port()
        command = [*COMMANDS[name], "--port", port, *flags]
        with running(command, port, FIXED_OBSERVATION=fixed, **variables) as process:
            yield Server(port, psutil.Process(process.pid))
