"""The Dockerfile's steps and OpenEnv's providers, as far as they go with no Docker engine.

Like `make peers`, these install from the package index.
"""

import json
import os
import shlex
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import pytest

from tests.serving import (
    ROOT,
    clean_environment,
    free_port,
    listening,
    need,
    peer_python,
    run_python,
    wait_until,
)

pytestmark = pytest.mark.slow

# Stands for the base image's Python. Unlike one in a home folder, any user can run it.
BASE_PYTHON = Path("/usr/bin/python3")
PLAY = """
import sys
from openenv import GenericEnvClient

with GenericEnvClient.{start}.sync() as env:
    env.reset(task_id="easy", seed=0)
    print("Reward", env.step({{"mgnrega_allocation": {{"F001": 20}}, "finalize": True}}).reward > 0)
"""
# Does what `docker run -d -p PORT:8000` and `docker stop` would, with a process.
DOCKER = """#!/bin/sh
case $1 in
run) [ "${{6#*:}}" = 8000 ] || exit 1
     PANCHAYAT_SECOND_PORT=${{6%:*}} {command} > /dev/null 2>&1 &
     echo $! ;;
stop) kill "$2" ;;
esac
"""


@dataclass
class Image:
    """The Dockerfile's result, with its paths moved under one folder."""

    folder: Path
    variables: dict
    settings: dict = field(default_factory=dict)

    def command(self, port):
        """On loopback, with another port in place of 7860."""
        changes = {"0.0.0.0": "127.0.0.1", "7860": str(port)}
        return [changes.get(word, word) for word in json.loads(self.settings["CMD"])]


@pytest.fixture(scope="module")
def image():
    need(os.geteuid() == 0, "needs root, to change user")
    need(BASE_PYTHON.exists(), f"needs {BASE_PYTHON}, with venv")
    with TemporaryDirectory() as root:
        Path(root).chmod(0o755)
        Path(root, "python").symlink_to(BASE_PYTHON)
        built = Image(Path(root), {"PATH": f"{root}:/usr/bin:/bin"})
        for line in (ROOT / "Dockerfile").read_text().splitlines():
            instruction, _, rest = line.partition(" ")
            replay(built, instruction, rest.replace("/opt/", f"{root}/opt/"), root)
        yield built


def replay(image, instruction, rest, root):
    match instruction:
        case "ENV":
            pairs = rest.replace("$PATH", image.variables["PATH"]).split()
            image.variables |= dict(pair.split("=") for pair in pairs)
        case "WORKDIR":
            image.folder = Path(root + rest.removeprefix(root))
            image.folder.mkdir(parents=True)
        case "COPY":
            *sources, target = rest.split()
            for source in sources:
                copy = shutil.copytree if (ROOT / source).is_dir() else shutil.copy
                copy(ROOT / source, image.folder / target)
        case "RUN":
            variables = clean_environment(PYTHONPATH="", **image.variables)
            subprocess.run(rest, shell=True, cwd=image.folder, env=variables, check=True)
        case _:
            image.settings[instruction] = rest


@pytest.mark.parametrize("user", [1000, 65532])
def test_the_image_serves_both_ports_under_any_user(image, user):
    assert image.variables["PANCHAYAT_SECOND_PORT"] == "8000"
    assert image.settings["EXPOSE"] == "7860 8000"
    first, second = free_port(), free_port()
    as_user = {"user": user, "group": user, "extra_groups": [], "cwd": image.folder}
    variables = image.variables | {"PANCHAYAT_SECOND_PORT": str(second)}
    with subprocess.Popen(image.command(first), env=variables, **as_user) as process:
        try:
            wait_until(lambda: listening(second) or process.poll() is not None)
            assert httpx.post(f"http://127.0.0.1:{first}/reset").is_success
            assert httpx.get(f"http://127.0.0.1:{second}/state").is_success
            assert httpx.get(f"http://127.0.0.1:{second}/web").is_success
            check = image.settings["HEALTHCHECK"].removeprefix("CMD").replace("7860", str(first))
            subprocess.run(json.loads(check), env=variables, check=True, **as_user)
        finally:
            process.terminate()


def test_openenvs_docker_provider_starts_it(image, tmp_path):
    user = ("setpriv", "--reuid=65532", "--regid=65532", "--clear-groups")
    command = shlex.join([*user, "env", "-C", str(image.folder), *image.command(free_port())])
    (tmp_path / "docker").write_text(DOCKER.format(command=command))
    (tmp_path / "docker").chmod(0o755)
    done = run_python(
        *("-c", PLAY.format(start="from_docker_image('village-welfare-allocator')")),
        python=peer_python("openenv"),
        cwd=tmp_path,
        PATH=f"{tmp_path}:{image.variables['PATH']}",
        PYTHONPATH="",
    )
    assert "Reward True" in done.stdout, done.stderr


def test_openenvs_uv_provider_starts_it_with_the_documented_arguments(tmp_path):
    arguments = 'use_docker=False, app="api.app:app", host="127.0.0.1"'
    assert arguments in (ROOT / "docs" / "deploy.md").read_text()
    python = peer_python("openenv")
    start = f"from_env('user/space', {arguments}, project_path=sys.argv[1], context_timeout_s=250)"
    done = run_python(
        *("-c", PLAY.format(start=start), f"git+file://{ROOT}"),
        python=python,
        cwd=tmp_path,
        PATH=f"{python.parent}:{os.environ['PATH']}",
        PYTHONPATH="",
    )
    assert "Reward True" in done.stdout, done.stderr
