"""Leaks that a twin can't see, because the generator put them into the case."""

from dataclasses import replace

import pytest

from environment.builtin import registry_of
from panchayat._commands.check.rules import CHECKS
from panchayat._commands.check.subject import Subject
from panchayat.worlds import World
from tests.playing import REGISTRY


def frauds_named(state):
    village = state.village
    marked = zip(village.family_names, village.is_fraud, strict=True)
    names = [f"FRAUD {name}" if is_fraud else name for name, is_fraud in marked]
    return replace(state, village=replace(village, family_names=names))


def with_the_story_ending(words_for):
    def mark(state):
        citizen = state.case.citizen
        ending = ", ".join(words_for(citizen.schemes[id_]) for id_ in citizen.to_claim())
        return replace(state, case=replace(state.case, story=f"{state.case.story} {ending}"))

    return mark


@pytest.mark.parametrize(
    ("task_id", "mark"),
    [
        ("hard", frauds_named),
        ("advisor_hard", with_the_story_ending(lambda scheme: scheme.id)),
        ("advisor_easy", with_the_story_ending(lambda scheme: scheme.name)),
    ],
    ids=["frauds named", "schemes' ids told", "schemes' names told"],
)
def test_a_mark_left_by_the_generator_fails_the_check(task_id, mark, monkeypatch):
    task = REGISTRY.find(task_id)
    generate = task.rules.generate
    monkeypatch.setattr(task.rules, "generate", lambda *given: mark(generate(*given)))
    registry = registry_of([World(name="leaky", description="", tasks=[task])])
    assert "The word" in Subject(task_id, lambda: registry).breach_of(CHECKS["no_telltale_word"])
