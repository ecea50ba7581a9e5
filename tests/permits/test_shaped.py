import pytest

from environment.core.policies import make_policy, play
from environment.core.streams import Stream
from tests.permits.offices import CLASSICS, GENERATED, after
from tests.playing import start


def shaped(task_id, seed=0, **params):
    return start(task_id, seed, reward_mode="shaped", **params)


def reward(episode):
    return episode.final_grade_json()["shaped_reward"]


def sloppy_play(episode, stream):
    """Well-formed actions at random, a third of which are not on offer."""
    while not episode.done:
        offered = episode.state.on_offer(episode.state.place)
        action = "get_the_permit" if stream.chance(1 / 3) else stream.choice(offered)
        episode = episode.step({"action": action})
    return episode


@pytest.mark.slow
@pytest.mark.parametrize(
    ("task_id", "options"),
    [(task_id, {}) for task_id in CLASSICS + GENERATED]
    + [("permit_easy", {"level": level}) for level in (0, 10)],
)
def test_a_sloppy_players_rewards_vary_and_beat_doing_nothing(task_id, options):
    groups = []
    for seed in range(30):
        first, stream = shaped(task_id, seed, options=options), Stream(f"sloppy {seed}")
        groups.append({sloppy_play(first, stream).outcome().reward for _ in range(8)})
    assert sum(len(group) > 1 for group in groups) >= 0.9 * len(groups)
    assert min(map(min, groups)) > 0


@pytest.mark.parametrize("task_id", CLASSICS + GENERATED)
def test_nothing_earns_0_and_the_best_play_1(task_id):
    first = shaped(task_id)
    assert reward(play(first, make_policy("noop", first))) == 0
    assert reward(after(first, "{", "wait", "", "pass")) == 0
    assert reward(play(first, make_policy("oracle", first))) == 1


def test_a_better_try_earns_more_while_the_score_is_0():
    first = shaped("business_permit")
    tries = [
        ["get_the_permit"],
        ["ask_about_pending_files"],
        ["go_to_trade_section"],
        ["go_to_tax_office"],
        ["go_to_tax_office", "ask_about_old_circulars"],
    ]
    ends = [after(first, *actions) for actions in tries]
    rewards = list(map(reward, ends))
    assert {end.final_grade().total for end in ends} == {0}
    assert rewards == sorted(set(rewards))
    assert 0 < rewards[0] < rewards[-1] < 0.1


@pytest.mark.parametrize(
    "loop",
    [
        ["get_the_permit"],
        ["ask_about_pending_files", "wait"],
        ["go_to_tax_office", "ask_about_old_circulars", "go_to_reception"],
    ],
)
def test_going_round_again_or_stalling_earns_nothing(loop):
    once = after(shaped("business_permit"), *loop)
    assert reward(after(once, *loop * 5)) == reward(after(once, *["wait"] * 9)) == reward(once)


def test_more_made_up_names_earn_no_more():
    once = shaped("business_permit").step("get_it")
    assert reward(after(once, *(f"get_form_{n}" for n in range(20)))) == reward(once)
