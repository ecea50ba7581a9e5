import shlex
import sys

import httpx
import pytest

from tests.playing import REGISTRY
from tests.serving import ROOT, free_port, run_python, running

FULL = "Error: [Errno 28] No space left on device\n"


def test_tasks_lists_every_task(tmp_path):
    lines = run_python("-m", "panchayat", "tasks", cwd=tmp_path).stdout.splitlines()
    assert [line.split()[0] for line in lines[2:]] == list(REGISTRY.tasks)


def test_several_workers_need_a_shared_store(tmp_path):
    refused = run_python("-m", "panchayat", "serve", "--workers", 2, cwd=tmp_path)
    assert refused.returncode == 1
    assert "several workers" in refused.stderr


def test_a_bad_setting_in_dot_env_is_named(tmp_path):
    (tmp_path / ".env").write_text("PANCHAYAT_MAX_SESSIONS=plenty\n")
    refused = run_python("-m", "panchayat", "serve", "--port", free_port(), cwd=tmp_path)
    assert refused.stderr.startswith(
        "Error: PANCHAYAT_MAX_SESSIONS: Input should be a valid integer"
    )


def test_plain_uvicorn_serves_the_app():
    port = free_port()
    with running([sys.executable, "-m", "uvicorn", "api.app:app", "--port", port], port):
        assert httpx.post(f"http://127.0.0.1:{port}/reset").json()["task_id"] == "easy"


def test_a_dot_env_in_utf_16_or_with_a_bad_store_is_explained(tmp_path):
    for encoding, cause in [("utf-16", ".env is not UTF-8"), ("utf-8", "PANCHAYAT_STORE_URL")]:
        (tmp_path / ".env").write_text("PANCHAYAT_STORE_URL=redis://127.0.0.1:abc", encoding)
        refused = run_python("-m", "panchayat", "serve", "--port", free_port(), cwd=tmp_path)
        assert refused.stderr.startswith(f"Error: {cause}")


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("-m panchayat tasks > /dev/full", FULL),
        (f"{shlex.quote(str(ROOT / 'baseline.py'))} --task easy > /dev/full", FULL),
        (
            "-m panchayat export --task easy --episodes 1 >&-",
            "Error: [Errno 9] Bad file descriptor\n",
        ),
        ("-m panchayat export --task easy --episodes 500 | head -c 1", ""),
    ],
)
@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has /dev/full.")
def test_a_full_or_closed_standard_output_gives_no_traceback(tmp_path, command, said):
    line = f"set -o pipefail; {shlex.quote(sys.executable)} {command}"
    ended = run_python("-c", line, python="bash", cwd=tmp_path)
    assert (ended.returncode, ended.stderr) == (1, said)
