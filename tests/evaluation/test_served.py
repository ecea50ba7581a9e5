"""`eval --url`: episodes that are played on a server."""

import json
from pathlib import Path

from panchayat._commands.check.subject import actions_of, finish, stepped
from tests.evaluation.helping import reply
from tests.permits.offices import STALL
from tests.playing import start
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


def test_a_history_too_long_for_one_request_is_graded_on_the_server(figures, endpoint):
    """80 replies of 53 KB pass the server's limit on a body."""
    actions = actions_of(finish(start("permit_hard", split="test"), "reference"))
    wasted = [{"action": "wait"}] * (80 - len(actions))
    thought = f"<think>{'Which counter next? ' * 2_650}</think>"
    replies = [thought + json.dumps(action) for action in [*wasted, *actions]]
    endpoint(lambda request: reply(replies[len(request["messages"]) // 2 - 1]))
    with serving() as server:
        task = figures(f"--task permit_hard --model m --episodes 1 --url {server.url}")
    expected = stepped(start("permit_hard", split="test"), replies)[-1].final_grade().total
    assert task["permit_hard"]["steps"] == 80
    assert task["permit_hard"]["mean"] == expected >= 0.5
