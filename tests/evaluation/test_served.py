"""A task that only the server has, behind a token."""

from pathlib import Path

from tests.permits.offices import STALL
from tests.serving import run_python, serving


def test_a_servers_own_task_is_scored_and_reported_and_the_token_is_not_kept(cli, tmp_path):
    (tmp_path / "stall.yaml").write_text(STALL)
    with serving(task_dir=tmp_path, api_token="a-long-private-token") as server:
        flags = f"--task stall --policy reference --episodes 2 --out run.jsonl --url {server.url}"
        command = ("-m", "panchayat", "eval", *flags.split())
        assert "token" in cli(f"eval {flags}").stderr
        done = run_python(*command, cwd=tmp_path, PANCHAYAT_API_TOKEN="a-long-private-token")
    assert done.returncode == 0, done.stderr
    assert "private" not in Path("run.jsonl").read_text()
    cli("report run.jsonl")
    assert "No floor or oracle" in Path("report.html").read_text("utf-8")
