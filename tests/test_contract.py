"""The seven rules, held against every task in the registry by `panchayat check`'s own checks."""

from functools import cache

import jsonschema
import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from environment.core.errors import PanchayatError
from panchayat._commands.check.rules import CHECKS, require_playable
from panchayat._commands.check.subject import Subject
from tests.playing import (
    ANY_JSON,
    REGISTRY,
    actions_of,
    as_sent,
    start,
    trajectory,
    uncached_registry,
)

SLOW = (
    "year",
    "advisor_medium",
    "advisor_hard",
    "permit_medium",
    "permit_hard",
    "grants_medium",
    "grants_hard",
)
QUICK = [task_id for task_id in REGISTRY.tasks if task_id not in SLOW]


def tasks_at_levels():
    """Some tasks are the same at a level but for their seeds, and one of those stands for all."""
    distinct = {}
    for task in REGISTRY.tasks.values():
        for level in (0, 5, 10) if task.levels else ():
            options = task.options({"level": level})[0]
            if options != task.options({})[0]:
                distinct.setdefault((type(task.rules), options), (task.id, level))
    return list(distinct.values())


@pytest.fixture(
    scope="module", params=[*QUICK, *(pytest.param(id_, marks=pytest.mark.slow) for id_ in SLOW)]
)
def task_id(request):
    return request.param


@cache
def subject(task_id):
    return Subject(task_id, uncached_registry, QUICK if task_id in QUICK else ())


@pytest.mark.parametrize("check", CHECKS)
def test_the_task_passes(task_id, check):
    CHECKS[check](subject(task_id))


@pytest.mark.slow
@pytest.mark.parametrize(("task_id", "level"), tasks_at_levels())
def test_the_task_passes_at_a_level(task_id, level):
    at_level = Subject(task_id, uncached_registry, level=level)
    breaches = {name: at_level.breach_of(check) for name, check in CHECKS.items()}
    assert not {name: breach for name, breach in breaches.items() if breach}


@pytest.mark.parametrize("policy", ["random", "greedy", "reference"])
def test_nothing_is_played_after_the_end(task_id, policy):
    """The core sees to this, so no world can break it and `panchayat check` leaves it out."""
    end = trajectory(start(task_id), policy)[-1]
    with pytest.raises(PanchayatError, match="episode is over"):
        end.step(actions_of(end)[-1])


@settings(max_examples=40)
@given(data=st.data())
def test_anything_can_be_played_and_replayed(task_id, data):
    first = start(task_id)
    names = st.sampled_from(list(first.rules.action_model.model_fields))
    require_playable(first, data.draw(ANY_JSON | st.dictionaries(names, ANY_JSON)))


class TestModelsDescribeWhatIsSent:
    def test_observations_and_states(self, task_id):
        for episode in trajectory(start(task_id), "reference"):
            rules = episode.rules
            for model, sent in [
                (rules.observation_model, episode.observation()),
                (rules.state_model, episode.public_state()),
            ]:
                typed = model.model_validate_json(orjson.dumps(sent), strict=True, extra="forbid")
                assert typed.model_dump(mode="json", exclude_unset=True) == as_sent(sent)

    def test_the_action_schema_suits_verifiers_and_fits_the_policies(self, task_id):
        model = REGISTRY.world_of(task_id).action_model
        schema = model.published_schema()
        assert schema["title"] != "Action"
        assert schema["required"] == [model.main_field]
        for action in [model.example, *actions_of(trajectory(start(task_id), "reference")[-1])]:
            jsonschema.validate(action, schema | {"required": []})

    def test_the_tools_cover_the_action(self, task_id):
        world = REGISTRY.world_of(task_id)
        covered = {name for tool in world.tools for name in (*tool.fields, *tool.sets)}
        assert covered == set(world.action_model.model_fields)
