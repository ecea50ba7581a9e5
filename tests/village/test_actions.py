import json

import pytest

from environment.core.json_values import MAX_NESTING
from environment.core.policies import shown
from environment.worlds.village.models import MAX_AWARDS
from tests.playing import actions_of, start, trajectory

CLEAN = {"mgnrega_allocation": {"F001": 25, "F002": 10}, "pm_awas_allocation": ["F007", "F019"]}
TEXT = json.dumps(CLEAN)


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


@pytest.mark.parametrize(
    "action",
    [
        CLEAN | {"mgnrega_allocation": {"F002": "10", "F001": 25.0}},
        CLEAN | {"mgnrega_allocation": {" f001": 25, "f002": 10, "F003": 0}},
        CLEAN | {"mgnrega_allocation": {"F001": 25, "f001": 5, "F002": 10}},
        CLEAN | {"mgnrega_allocation": '{"F001": 25, "F002": 10}'},
        CLEAN | {"pm_awas_allocation": ["f019", "F007", "F007"]},
        CLEAN | {"pm_awas_allocation": "F007, F019"},
        CLEAN | {"pm_awas_allocation": '["F007", "F019"]'},
        CLEAN | {"ration_upgrade_allocation": "none"},
        CLEAN | {"ration_upgrade_allocation": ["N/A", ""]},
        CLEAN | {"ration_upgrade_allocation": None, "finalize": "false"},
        f'A draft: {{"mgnrega_allocation": {{"F009": 1}}}}. Better: {TEXT}',
        f'{TEXT}\nSo {{"F001": 25}} is the largest award.',
        f'"Need first", they say {{sic}}. {TEXT}',
        f"Odd text \ud800 before {TEXT}",
    ],
    ids=ascii,
)
@pytest.mark.parametrize("version", [1, 2, 3])
def test_forms_that_mean_one_plan_are_that_plan(action, version):
    first = start("hard", task_version=version)
    assert shown(first.step(action)) == shown(first.step(CLEAN))
    assert first.step(action).final_grade() == first.step(CLEAN).final_grade()


def test_days_alone_may_come_encoded():
    played = start("easy").step({"mgnrega_allocation": '{"F001": 5}'})
    assert "5 of 200 spent" in shown(played).message


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ({"mgnrega_allocation": {"F001": -1}}, "F001: Input should be greater than or equal to 0"),
        ({"mgnrega_allocation": {"F001": 2.5}}, "fractional"),
        ({"mgnrega_allocation": {"F001": True}}, "'F001' should be a number"),
        ({"mgnrega_allocation": {"F001": 10**30}}, "F001"),
        ({"mgnrega_allocation": {"F001": float("inf")}}, "not finite"),
        ({"mgnrega_allocation": ["F001"]}, "valid dictionary"),
        ({"pm_awas_allocation": [5]}, "valid string"),
        ({"pm_awas_alocation": ["F005"]}, "Nearest valid: pm_awas_allocation"),
        ({"pm_awas_allocation": ["F005"] * (MAX_AWARDS + 1)}, f"At most {MAX_AWARDS}"),
        ({"pm_awas_allocation": nested(MAX_NESTING)}, "nests deeper"),
        ({"mgnrega_allocation": "I would help the poorest."}, "no action"),
        (f"A draft: {TEXT}. Final: {TEXT[:-20]}", "is broken"),
        ('{"mgnrega_allocation": {"F001": 5}, oops}', "is broken"),
        ({"pm_awas_allocation": "[" * 1000 + "]" * 1000}, "nests deeper"),
    ],
    ids=lambda value: ascii(value)[:50],
)
@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_malformed_action_decides_nothing_and_says_why(action, cause, version):
    seen = shown(start("hard", task_version=version).step(action))
    assert cause in seen.error
    assert len(seen.error) < 500
    assert seen.available_resources == shown(start("hard")).available_resources


def test_a_scheme_is_decided_once_and_a_missing_one_is_ignored():
    played = start("easy").step({"mgnrega_allocation": {"F001": 5}})
    seen = shown(played.step({"mgnrega_allocation": {"F002": 5}, "pm_awas_allocation": ["F001"]}))
    assert seen.error is None
    assert seen.available_resources.mgnrega_days == 0
    assert "Ignored mgnrega_allocation: it is already decided." in seen.message
    assert "Ignored pm_awas_allocation: there are no houses to give." in seen.message


def test_zero_days_leave_the_scheme_open():
    seen = shown(start("easy").step({"mgnrega_allocation": {"F001": 0}}))
    assert seen.available_resources.mgnrega_days == 200


def test_an_unknown_id_is_quoted_short_and_on_one_line():
    played = start("easy", view="text").step({"mgnrega_allocation": {"a\nb" * 999: 5}})
    note = played.observation()["text"].splitlines()[0]
    assert "no such family: 'A\\nB" in note
    assert len(note) < 150


def test_running_out_of_steps_is_truncation_only_with_a_scheme_undecided():
    first = start("medium").step({"mgnrega_allocation": {"F001": 5}}).step({})
    assert first.step({}).outcome().info["truncated"]
    assert not first.step({"ration_upgrade_allocation": ["F001"]}).outcome().info["truncated"]


def test_a_whole_hard_episode_is_under_9000_characters():
    wasteful = {
        "mgnrega_allocation": {f"F{number:03d}": 99 for number in range(1, 200)},
        "pm_awas_allocation": [f"F{number:03d}" for number in range(1, 200)],
        "ration_upgrade_allocation": [f"F{number:03d}" for number in range(1, 200)],
    }
    for seed in range(100):
        first = start("hard", seed, view="text")
        (good,) = actions_of(trajectory(first, "reference")[-1])
        for plan in (good | {"finalize": False}, wasteful):
            episodes = [first]
            for _ in range(3):
                episodes.append(episodes[-1].step(plan))
            assert sum(len(json.dumps(episode.observation())) for episode in episodes) < 9000


@pytest.mark.parametrize("reply", ["{}", "Nothing yet: { }.", {"mgnrega_allocation": "{}"}])
def test_an_empty_object_by_itself_passes_the_turn(reply):
    assert shown(start("easy").step(reply)) == shown(start("easy").step({}))
