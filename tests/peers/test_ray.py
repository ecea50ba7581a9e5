"""The example of rollouts, on a real local Ray."""

import json
import tempfile

import pytest

from tests.serving import ROOT, peer_python, run_python

pytestmark = pytest.mark.slow


def groups(*flags, cwd):
    script = ROOT / "examples" / "ray_rollouts.py"
    with tempfile.TemporaryDirectory() as short:  # Ray's sockets need a short path.
        done = run_python(script, *flags, python=peer_python("ray"), cwd=cwd, RAY_TMPDIR=short)
    assert done.returncode == 0, done.stderr
    return list(map(json.loads, done.stdout.splitlines()))


def test_ray_gives_the_rewards_of_one_process_also_from_a_checkpoint(tmp_path):
    alone = groups("--actors", 0, "--rounds", 6, cwd=tmp_path)
    resuming = ("--checkpoint", tmp_path / "curriculum.json")
    begun = groups("--actors", 0, "--rounds", 1, *resuming, cwd=tmp_path)
    on_ray = groups("--actors", 2, "--rounds", 5, *resuming, cwd=tmp_path)
    assert begun + on_ray == alone
    assert len({group["task_id"] for group in on_ray}) == 3
    assert any(group["options"]["level"] > 0 for group in on_ray)
    assert any(len(set(group["rewards"])) > 1 for group in on_ray)
