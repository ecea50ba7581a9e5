"""What a learner is given: shaped rewards, working, explanations, and a policy that takes over."""

import random
import re

import pytest

from environment.core.policies import make_policy, play, shown, turns
from environment.worlds.advisor.policies import advise, submit
from tests.advisor import BOOK, RULES
from tests.advisor.figures import TASKS
from tests.advisor.test_desk import CLAIMS, OWED, PAPERS, ask, played, query
from tests.playing import start


def sloppy(luck):
    """Well-formed moves, chosen without reading the story."""

    def act(seen):
        field = luck.choice(seen.profile_fields)
        scheme, paper = map(
            luck.choice, map(list, (seen.available_schemes, seen.available_documents))
        )
        value = luck.choice(field.values or [0, 1])
        moves = [submit({field.name: value}), ask(field.name), query(scheme)]
        return luck.choice([*moves, advise([scheme], [paper])])

    return act


def shaped(*actions):
    episode = start("advisor_hard", reward_mode="shaped")
    for action in actions:
        episode = episode.step(action)
    return play(episode, make_policy("noop", episode)).outcome().reward


class TestShapedReward:
    @pytest.mark.parametrize(
        ("task_id", "level"), [*((id_, None) for id_ in TASKS), (TASKS[0], 0), (TASKS[0], 10)]
    )
    def test_a_sloppy_players_rewards_vary_and_beat_doing_nothing(self, task_id, level):
        luck, varied = random.Random(0), 0
        for seed in range(20):
            episode = start(task_id, seed, reward_mode="shaped", options={"level": level})
            rewards = {play(episode, sloppy(luck)).outcome().reward for _ in range(8)}
            assert min(rewards) > 0
            varied += len(rewards) > 1
        assert varied >= 18

    def test_doing_nothing_earns_nothing(self):
        assert shaped() == shaped("Let me think.", submit({}), query()) == 0

    def test_a_nearer_try_earns_more(self):
        due = start("advisor_hard").state.case.citizen.to_claim()
        not_due = next(id_ for id_ in BOOK.schemes if id_ not in due)
        assert 0 < shaped(query("NO_SUCH")) < shaped(query(not_due)) < shaped(query(due[0])) <= 0.1

    def test_repeating_a_move_earns_no_more(self):
        assert shaped(*[ask("age")] * 5) == shaped(ask("age"))


class TestTakingOver:
    @pytest.mark.parametrize("task_id", TASKS)
    @pytest.mark.parametrize(
        "saved",
        [
            {"area": "rural"},
            {"age": 3, "gender": "other", "is_widow": True, "enrolled_schemes": ["PMSBY"]},
            "the truth",
        ],
    )
    def test_the_reference_goes_on_from_any_saved_profile(self, task_id, saved):
        for seed in range(15):
            episode = start(task_id, seed)
            facts = episode.state.case.citizen.facts
            episode = episode.step(submit(facts if saved == "the truth" else saved))
            assert play(episode, make_policy("reference", episode)).final_grade().total == 1

    def test_it_does_not_advise_an_enrolled_scheme_that_someone_else_read(self):
        episodes = (start("advisor_medium", seed) for seed in range(20))
        episode = next(e for e in episodes if e.state.case.citizen.facts["enrolled_schemes"])
        episode = episode.step(query(episode.state.case.citizen.facts["enrolled_schemes"][0]))
        assert play(episode, make_policy("reference", episode)).final_grade().total == 1


class TestExplanation:
    @staticmethod
    def reasons(*actions, **case):
        return {
            r["cause"]: r["text"]
            for r in played(*actions, **case).final_grade_json()["explanation"]
        }

    def test_the_right_answer_needs_none(self):
        assert self.reasons(submit(OWED), advise(CLAIMS, PAPERS)) == {}

    def test_each_loss_is_named_in_words_the_costliest_first(self):
        profile = submit(OWED | {"age": 46, "is_bpl": None, "area": None})
        advice = advise(["IGNOAPS", "PMSBY", "PMJJBY"], [*PAPERS[1:], "aadhaar"])
        assert list(self.reasons(profile, advice).values()) == [
            "Due, but not advised: PM Ujjwala.",
            "Advised, but the rule is not met: PMJJBY life cover (age is 64).",
            "Already enrolled in: PMSBY accident cover.",
            "Needed, but not requested: passport photograph.",
            "Requested, but held or not needed: Aadhaar card.",
            "Wrong in the profile: age (46, but really 64).",
            "In the story, but not in the profile: area.",
            "Had to be asked for, and is not in the profile: is bpl.",
        ]

    def test_a_circular_and_missing_advice_are_causes_of_their_own(self):
        amended = next(s for s in BOOK.circulars if s.circular.text == "age is at least 65")
        assert "overlooked a circular" in self.reasons(advise(CLAIMS, PAPERS), amended=amended)
        assert list(self.reasons(submit(OWED))) == ["gave no advice"]


@pytest.mark.parametrize("level", [0, 6, 10])
def test_the_working_is_true_of_the_hidden_facts(level):
    for seed in range(8):
        before = start("advisor_hard", seed, options={"level": level})
        case = before.state.case
        for action, after in turns(before, make_policy("reference", before)):
            working = RULES.working(shown(before), action)
            assert working
            assert not set(re.findall(r"(\w+), which I have not been told", working)) & case.told
            before = after
        assert set(re.findall(r"(\w+) is due", working)) == set(case.citizen.to_claim())
