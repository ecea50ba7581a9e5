import json
import subprocess
import sys
from collections import Counter
from itertools import pairwise
from operator import itemgetter
from pathlib import Path

import pytest
from pyarrow import parquet
from typer.testing import CliRunner

from environment.core.models import ResetParams
from environment.core.policies import shown
from environment.loading import load_registry
from panchayat import PanchayatError
from panchayat._commands import export as export_module
from panchayat._commands.cli import app
from panchayat.trl import ENVIRONMENTS
from tests.playing import REGISTRY, start, trajectory
from tests.serving import clean_environment, run_python, wait_until


def export(*flags):
    return CliRunner().invoke(app, ["export", *map(str, flags)])


def rows(*flags):
    done = export(*flags)
    assert done.exit_code == 0, done.output
    return list(map(json.loads, done.stdout_bytes.splitlines()))


def case_of(row):
    names = ("task_id", "task_version", "split", "seed", "options", "seal_id", "act_with")
    return {name: row[name] for name in names}


def replayed(row):
    """Each assistant's message with the episodes before and after it, checked against the row."""
    episode, (_, *messages) = start(**case_of(row), view="text"), row["messages"]
    turns = []
    for asked, answered in zip(messages[::2], messages[1::2], strict=True):
        assert asked["content"] == episode.observation()["text"]
        played = answered["content"]
        for call in answered.get("tool_calls", ()):
            played = episode.case.world.action_of(*call["function"].values())
        turns.append((episode, answered, episode := episode.step(played)))
    assert episode.done
    assert episode.final_grade().total == row["score"]
    return turns


def test_prompt_rows_hold_the_case_and_what_rebuilds_it(http):
    flags = ("--episodes", 2, "--seed", 7, "--split", "test", "--options", '{"families": 9}')
    found = rows("--task", "easy", "hard", *flags)
    assert [(row["task_id"], row["seed"]) for row in found] == [
        (task_id, seed) for task_id in ("easy", "hard") for seed in (7, 8)
    ]
    for row in found:
        first = start(row["task_id"], row["seed"], split="test", options={"families": 9})
        assert row["prompt"][-1] == {"role": "user", "content": first.text(whole=True)}
        end = trajectory(first, "greedy")[-1]
        reply = f"My plan: {end.actions[0].decode()}"
        graded = http.post("/grader", json=case_of(row) | {"actions": [reply]}).json()
        assert graded["grader_score"] == end.final_grade().total


def test_trl_adds_nothing_to_a_prompt_that_has_it_all():
    for row in rows("--task", *REGISTRY.tasks, "--episodes", 1, "--tools"):
        assert ENVIRONMENTS[row["environment"]]().reset(**row) == ""


def test_trl_plays_the_case_that_an_exported_prompt_shows():
    (row,) = rows("--task", "easy", "--episodes", 1, "--tools")
    row["prompt"][-1]["content"] += " Be brief."
    assert ENVIRONMENTS["village"](options={"families": 9}).reset(**row) == ""


def test_a_transcript_replays_to_its_score():
    for row in rows("--task", *REGISTRY.tasks, "--episodes", 1, "--policy", "greedy"):
        assert {message["weight"] for _, message, _ in replayed(row)} == {1}
        assert {message["role"] for message in row["messages"][1::2]} == {"user"}


@pytest.mark.parametrize("policy", ["noop", "random", "reference"])
def test_a_transcript_of_tool_calls_replays_through_trls_class(policy):
    for row in rows("--task", *REGISTRY.tasks, "--episodes", 1, "--policy", policy, "--tools"):
        env = ENVIRONMENTS[row["environment"]]()
        env.reset(**row)
        calls = [message["tool_calls"][0]["function"] for message in row["messages"][2::2]]
        answers = [getattr(env, call["name"])(**call["arguments"]) for call in calls]
        assert answers[:-1] == [message["content"] for message in row["messages"][3::2]]
        assert env.get_reward() == pytest.approx(row["score"], abs=1e-9)
        assert {call["name"] for call in calls} <= {t["function"]["name"] for t in row["tools"]}


def test_a_row_of_format_1_still_plays_through_trls_class():
    for line in Path(__file__).with_name("export_format_1.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        env = ENVIRONMENTS[row["environment"]]()
        assert env.reset(**row, prompt=row["messages"][:2]) == ""
        for message in row["messages"][2::2]:
            call = message["tool_calls"][0]["function"]
            getattr(env, call["name"])(**call["arguments"])
        assert env.get_reward() == row["score"] > 0


def test_weights_levels_and_shuffling_make_a_mixture():
    flags = ("--task", "permit_easy", "permit_hard", "--episodes", 6, "--levels", "1-3")
    flags += ("--weight", "permit_easy=2", "--weight", "permit_hard=.5")
    in_order, mixed = rows(*flags), rows(*flags, "--shuffle")
    found = Counter((row["task_id"], json.loads(row["options"])["level"]) for row in in_order)
    assert found == {("permit_easy", n): 4 for n in (1, 2, 3)} | {
        ("permit_hard", n): 1 for n in (1, 2, 3)
    }
    assert mixed != in_order
    assert sorted(mixed, key=itemgetter("task_id", "seed")) == in_order
    assert mixed == rows(*flags, "--shuffle")
    for row in mixed:
        assert row["prompt"][-1]["content"] == start(**case_of(row)).text(whole=True)


def test_an_older_version_can_be_exported():
    (row,) = rows("--task", "easy", "--episodes", 1, "--task-version", 1)
    assert row["task_version"] == 1
    assert row["prompt"][-1]["content"] == start("easy", 0, task_version=1).text(whole=True)


def test_a_sealed_row_names_its_key_and_does_not_hold_it(tmp_path):
    key = "a key that is long enough to seal with, 0123456789"
    flags = ("--task", "easy", "--episodes", 1, "--split", "sealed")
    done = run_python("-m", "panchayat", "export", *flags, cwd=tmp_path, PANCHAYAT_SEAL_KEY=key)
    row, sealed = json.loads(done.stdout), load_registry(None, key)
    assert row["seal_id"] == sealed.seal.id
    assert key not in done.stdout
    first = sealed.reset(ResetParams.read(case_of(row)))
    assert row["prompt"][-1]["content"] == first.text(whole=True)


@pytest.mark.parametrize("tools", [(), ("--tools",)], ids=["json", "tools"])
def test_working_comes_before_each_action_and_changes_no_play(tools):
    flags = ("--task", *REGISTRY.tasks, "--episodes", 1, "--policy", "reference", *tools)
    for row, bare in zip(rows(*flags, "--working"), rows(*flags), strict=True):
        assert row["score"] == bare["score"]
        assert row["messages"][1::2] == bare["messages"][1::2]
        for (before, message, _), without in zip(
            replayed(row), bare["messages"][2::2], strict=True
        ):
            assert message["content"].endswith(without["content"])
            assert message.get("tool_calls") == without.get("tool_calls")
            if not tools:
                working = before.rules.working(shown(before), json.loads(without["content"]))
                assert message["content"].startswith(working)
        assert row["messages"] != bare["messages"], row["task_id"]


@pytest.mark.parametrize("tools", [(), ("--tools",)], ids=["json", "tools"])
@pytest.mark.parametrize("policy", ["reference", "oracle"])
def test_each_mistake_is_refused_masked_and_put_right(policy, tools):
    tasks = [world.newest[0].id for world in REGISTRY.worlds.values()]
    flags = ("--task", *tasks, "--episodes", 4, "--policy", policy, *tools)
    with_mistakes = set()
    for row, clean in zip(rows(*flags, "--mistakes", 0.3), rows(*flags), strict=True):
        turns = replayed(row)
        assert turns[-1][1]["weight"] == 1
        for (_, message, after), (_, recovery, recovered) in pairwise(turns):
            if message["weight"] == 0:
                with_mistakes.add(row["task_id"])
                assert after.error
                assert recovery["weight"] == 1
                assert recovered.unread_replies == after.unread_replies
        successes = [replayed(r)[-1][2].final_grade_json()["success"] for r in (row, clean)]
        assert successes[0] >= successes[1]
    assert with_mistakes == set(tasks)


def test_mistakes_that_would_lose_the_episode_are_left_out():
    """Level 0 has five steps, which three mistakes and three actions don't fit into."""
    flags = ("--task", "permit_easy", "--levels", 0, "--policy", "reference", "--episodes", 5)
    for row in rows(*flags, "--mistakes", 1):
        assert replayed(row)[-1][2].final_grade_json()["success"]


def test_no_mistake_is_made_where_a_lost_turn_moves_the_world_on():
    flags = ("--task", "year", "--policy", "greedy", "--episodes", 1)
    assert rows(*flags, "--mistakes", 1) == rows(*flags)


OWN_POLICY = """
print("imported")

class Walker:
    def __init__(self):
        self.replies = ["Hmm {"]

    def __call__(self, observation):
        print("thinking")
        door = observation.text.partition("Doors: ")[2].partition(".")[0].partition(",")[0]
        self.replies.append(f'I go on. {{"action": "{door or "wait"}"}}')
        return self.replies[observation.step_number]
"""


@pytest.mark.parametrize("tools", [(), ("--tools",)], ids=["json", "tools"])
def test_a_users_policy_is_played_and_its_unreadable_replies_are_masked(tools, tmp_path):
    (tmp_path / "mine.py").write_text(OWN_POLICY)
    flags = ("--task", "permit_easy", "--levels", 0, "--episodes", 2, "--text", *tools)
    done = run_python("-m", "panchayat", "export", *flags, "--policy", "mine:Walker", cwd=tmp_path)
    found = list(map(json.loads, done.stdout.splitlines()))
    assert [row["policy"] for row in found] == ["mine:Walker"] * 2, done.stderr
    for row in found:
        (_, unreadable, _), (_, readable, moved), *_ = replayed(row)
        assert unreadable == {"role": "assistant", "content": "Hmm {", "weight": 0}
        assert (readable["weight"], moved.error) == (1, None)
        assert ("tool_calls" in readable) == bool(tools)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["hrad"], "Nearest valid: hard"),
        (["--policy", "gredy"], "Nearest valid: greedy"),
        (["--split", "dev"], "split"),
        (["--options", "{"], "--options is not JSON"),
        (["--options", '{"famlies": 9}'], "Nearest valid: families"),
        (["--options", "[1]"], "options"),
        (["--seed", 2**53 - 2], "seed"),
        (["--task-version", 9], "no version 9"),
        (["--weight", "easy"], "a task and a number"),
        (["--weight", "easy=-1"], "a task and a number"),
        (["--weight", "hard=2"], "a task in --task"),
        (["--weight", "easy=0.001"], "no case"),
        (["--levels", "3-1"], "a range such as"),
        (["--levels", "0-11"], "a range such as"),
        (["--levels", "1", "--options", '{"level": 2}'], "not in both"),
        (["dog_license", "--levels", "1"], "has no levels"),
        (["--shuffle", "--episodes", 10**8], "at most 10,000,000"),
        (["permit_easy", "--format", "verl"], "permit_easy takes several turns"),
        (["--format", "verl", "--tools"], "answered in text"),
        (["--working"], "Name a --policy"),
        (["--policy", "oracle", "--working"], "hidden facts"),
        (["--policy", "greedy", "--mistakes", "nan"], "from 0 to 1"),
        (["--policy", "greedy", "--text"], "module:function"),
        (["--policy", "no_such_module:act"], "no_such_module"),
    ],
)
def test_bad_flags_are_named_before_anything_is_written(flags, cause, tmp_path):
    done = export("--task", "easy", *flags, "--out", tmp_path / "rows.jsonl")
    assert done.exit_code == 1
    assert cause in done.output
    assert not list(tmp_path.iterdir())


def test_a_seed_with_no_case_is_named(monkeypatch):
    rules = type(REGISTRY.find("dog_license").rules)
    generate = rules.generate

    def but_for_one_seed(self, options, key):
        if key.seed == 987_008:
            raise PanchayatError("bad_parameters", "No case fits.")
        return generate(self, options, key)

    monkeypatch.setattr(rules, "generate", but_for_one_seed)
    done = export("--task", "dog_license", "--seed", 987_000)
    assert (done.exit_code, len(done.stdout.splitlines())) == (1, 8)
    assert "stopped at seed 987008 of dog_license" in done.stderr


def test_parquet_holds_the_same_rows_in_every_group(tmp_path):
    flags = ("--task", "dog_license", "easy", "--weight", "easy=0.002", "--episodes", 1000)
    export(*flags, "--out", tmp_path / "rows.PARQUET")
    assert parquet.read_table(tmp_path / "rows.PARQUET").to_pylist() == rows(*flags)


@pytest.mark.parametrize("name", ["rows.jsonl", "rows.parquet"])
def test_only_an_export_is_replaced_unless_forced(name, tmp_path):
    flags, out = ("--task", "easy", "--episodes", 2, "--out", tmp_path / name), tmp_path / name
    assert export(*flags).exit_code == 0
    ours, (row, _) = out.read_bytes(), rows(*flags[:4])
    released = (Path(__file__).parents[1] / "released/1.0.0/prompts.jsonl").read_bytes()
    for earlier in (ours, released):
        out.write_bytes(earlier)
        assert export(*flags).exit_code == 0
        assert out.read_bytes() == ours
    with_replies = [json.dumps(row | {name: ["Mine."]}).encode() for name in ("reply", "actions")]
    with_replies.append(released + b'{"mine": 1}\n')
    for foreign in (b"# Notes", b"7", b"[[]]", b"\xff\x00", b"PAR1 torn", *with_replies):
        out.write_bytes(foreign)
        assert "--force" in export(*flags).output
        assert out.read_bytes() == foreign
    assert export(*flags, "--force").exit_code == 0
    assert out.read_bytes() == ours


@pytest.mark.parametrize("name", ["rows.jsonl", "rows.parquet"])
def test_an_export_that_is_stopped_leaves_the_earlier_file(name, tmp_path, monkeypatch):
    export("--task", "easy", "--episodes", 1, "--out", tmp_path / name)
    earlier, opening = (tmp_path / name).read_bytes(), export_module.opening

    def until_the_second_task(start, **how):
        if start.task.id == "hard":
            raise KeyboardInterrupt
        return opening(start, **how)

    monkeypatch.setattr(export_module, "opening", until_the_second_task)
    assert export("--task", "easy", "hard", "--episodes", 2, "--out", tmp_path / name).exit_code
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [earlier]


def test_an_export_that_is_terminated_leaves_no_draft(tmp_path):
    command = [sys.executable, "-m", "panchayat", "export", "--task=hard", "--episodes=50000"]
    with subprocess.Popen([*command, "--out=rows"], cwd=tmp_path, env=clean_environment()) as run:
        wait_until(lambda: any(path.stat().st_size for path in tmp_path.iterdir()))
        run.terminate()
    assert (run.returncode, list(tmp_path.iterdir())) == (143, [])
