"""The seven rules, held against the registry's tasks by `panchayat check`'s own checks."""

import re
from functools import cache
from itertools import repeat

import jsonschema
import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from environment.core.errors import PanchayatError
from panchayat._commands.check.rules import CHECKS, require_playable
from panchayat._commands.check.subject import Subject, finish, stepped, without_ending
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
    "musters_easy",
)
# These checks would take minutes on each. tests/musters/ holds cheaper ones.
TOO_SLOW = ("musters_medium", "musters_hard")
JSON_TALK = re.compile(r'json|\{["}]', re.IGNORECASE)
QUICK = [task_id for task_id in REGISTRY.tasks if task_id not in SLOW + TOO_SLOW]


def tasks_at_levels():
    """Some tasks are the same at a level but for their seeds, and one of those stands for all."""
    distinct = {}
    for task in REGISTRY.tasks.values():
        levels = (0,) if task.id == "musters_easy" else (0, 5, 10)
        for level in levels if task.levels and task.id not in TOO_SLOW else ():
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


def at_preset_and_level_0(task_id, seed=0, **params):
    levels = [{"level": 0}] if REGISTRY.tasks[task_id].levels else []
    return [start(task_id, seed, options=options, **params) for options in [{}, *levels]]


def test_copying_the_prompt_earns_nothing(task_id):
    """`panchayat check` allows luck, since a world of one choice has no example that can't win."""
    for seed in range(5):
        for first in at_preset_and_level_0(task_id, seed):
            prompt = first.text(whole=True)
            examples = [
                first.rules.action_model.example,
                first.rules.how_to_act(first.state, False),
            ]
            for copied in [*examples, prompt]:
                assert stepped(first, repeat(copied))[-1].final_grade().total == 0, copied


def test_lost_points_have_costs(task_id):
    assert subject(task_id).ending("noop", 0).final_grade_json()["costs"]


def test_with_tools_no_text_speaks_of_json(task_id):
    for first in at_preset_and_level_0(task_id, act_with="tools"):
        world, model = first.case.world, first.rules.action_model
        bad_arguments = [None, "{", "oops", [], {"no_such_field": 1}]
        bad_arguments += [{name: odd} for name in model.model_fields for odd in (-1, [[]], "[")]
        mistakes = [
            first.step(tool.action(arguments))
            for tool in world.tools
            for arguments in bad_arguments
        ]
        played = stepped(first, actions_of(finish(first, "oracle")))
        moves = [without_ending(subject(task_id), move) for move in actions_of(played[-1])]
        for episode in [*mistakes, *played, *stepped(first, moves), *trajectory(first, "random")]:
            texts = [episode.text(whole=True), episode.observation()["message"]]
            texts.append(episode.observation("text")["text"])
            assert not [line for line in "\n".join(texts).splitlines() if JSON_TALK.search(line)]
        assert first.rules.how_to_act(first.state, True)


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
