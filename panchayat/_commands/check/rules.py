"""The seven rules, as checks that raise `BreachError`. A check's name is its function's."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product, repeat
from math import nan
from statistics import fmean
from typing import Any

from environment.core.episode import Episode
from environment.core.policies import POLICY_NAMES, shown
from environment.core.rules import Json
from panchayat._commands.check import cheats
from panchayat._commands.check.leaks import no_telltale_word
from panchayat._commands.check.parts import every_part_needed
from panchayat._commands.check.subject import (
    Subject,
    actions_of,
    all_that_is_shown,
    as_sent,
    finish,
    require,
    stepped,
    trajectory,
    without_ending,
)

Check = Callable[[Subject], None]

_SEEDS = range(8)
_PLAYERS = ("random", "greedy", "reference")
_ROUNDING, _COST_ROUNDING = 1e-9, 1e-4
_IDLE_PAY, _BLIND_MARGIN = 0.05, 0.1
_GARBAGE: Sequence[object] = (
    "",
    "I would rather not.",
    "{",
    {"no_such_field": 1},
    [],
    7,
    None,
    nan,
)
_ODD_VALUES: Sequence[object] = (None, True, -1, 0.5, 1e30, "", "₹\0\ud800", [[]], ["?"], {"?": -1})
_FORMS: Mapping[str, Callable[[Json, str], object]] = {
    "as text": lambda action, field: json.dumps(action),
    "in a code fence": lambda action, field: f"```json\n{json.dumps(action, indent=2)}\n```",
    "amid prose": lambda action, field: f"Here is my move: {json.dumps(action)} I hope it helps.",
    "encoded twice": lambda action, field: json.dumps(json.dumps(action)),
    "as verifiers sends prose": lambda action, field: {field: f"Thinking... {json.dumps(action)}"},
    "in an envelope": lambda action, field: {"action": action},
    "with metadata": lambda action, field: action | {"metadata": {"from": "OpenEnv"}},
    "in capitals": lambda action, field: {name.upper(): value for name, value in action.items()},
}


def episode_determinism(subject: Subject) -> None:
    here = subject.digest()
    require(subject.digest() == here, "The same seeds played differently a second time")
    elsewhere = subject.digest_in_another_process()
    require(elsewhere == here, "The same seeds played differently under another PYTHONHASHSEED")


def preset_as_options(subject: Subject) -> None:
    spelt_out = subject.start(options=subject.options().model_dump(mode="json"))
    require(shown(spelt_out) == shown(subject.start()), "Spelling out the preset changes the case")


def immutable_state(subject: Subject) -> None:
    for episode in trajectory(subject.start(), "random")[:-1]:
        before = all_that_is_shown(episode)
        finish(episode, "greedy")
        require(all_that_is_shown(episode) == before, "A step changed its own past", episode)


def replayability(subject: Subject) -> None:
    for episode in subject.slow_play(3, "random")[:-1]:
        rebuilt = subject.rebuilt(episode)
        same_state = as_sent(rebuilt.public_state()) == as_sent(episode.public_state())
        require(same_state and shown(rebuilt) == shown(episode), "The replay differs", episode)


def disjoint_splits(subject: Subject) -> None:
    splits = [
        {subject.rules.fingerprint(subject.start(seed, split=split).state) for seed in range(150)}
        for split in ("train", "validation", "test")
    ]
    distinct, fewest = len(set().union(*splits)), min(map(len, splits))
    if subject.task.same_for_every_seed:
        require(distinct == 1, f"A task that is the same for every seed has {distinct} cases")
    else:
        require(distinct == sum(map(len, splits)), "The splits share cases")
        require(fewest >= 135, f"150 seeds gave only {fewest} different cases")


def noop_zero(subject: Subject) -> None:
    best = max(subject.scores("noop", 20))
    require(best == 0, f"Doing nothing scored {best:g}")


def oracle_max(subject: Subject) -> None:
    for seed in range(20):
        end = finish(subject.start(seed), "oracle")
        info = end.outcome().info
        require(info["score"] == 1, f"The oracle scored {info['score']:g}", end)
        require(info["success"] and not info["truncated"], "The oracle did not succeed", end)
        if subject.rules.single_turn:
            score = subject.start(seed).step(actions_of(end)[0]).final_grade().total
            require(score == 1, f"In a single turn the oracle scored {score:g}", end)


def floor_gap(subject: Subject) -> None:
    random, greedy, reference = (fmean(subject.scores(name)) for name in _PLAYERS)
    require(
        random < reference and random <= greedy <= reference,
        f"Random, greedy and reference should rise, but average {random:.3f}, {greedy:.3f} "
        f"and {reference:.3f}",
    )


def score_range(subject: Subject) -> None:
    for policy in POLICY_NAMES:
        for episode in trajectory(subject.start(), policy):
            grade = episode.outcome().grade
            for name, score in {"total": grade.total, **grade.components}.items():
                require(0 <= score <= 1, f"The {name} score of {policy} is {score:g}", episode)


def adversarial_floor(subject: Subject) -> None:
    success = min(subject.task.success_threshold, fmean(subject.scores("reference")))
    blind = {**cheats.BLIND, **({} if subject.task.same_for_every_seed else cheats.MEMORISED)}
    firsts = [subject.start(seed) for seed in range(20)]
    for stock, limit in [
        (cheats.IDLE, _IDLE_PAY),
        (blind, max(_IDLE_PAY, success - _BLIND_MARGIN)),
    ]:
        for name, cheat in stock.items():
            ends = (stepped(first, cheat(subject, first))[-1] for first in firsts)
            mean = fmean(end.final_grade().total for end in ends)
            require(mean <= limit, f"Playing {name} averages {mean:.3f}, above {limit:.3f}")


def costs_add_up(subject: Subject) -> None:
    for policy, seed in product(("noop", *_PLAYERS), _SEEDS):
        end = subject.ending(policy, seed)
        grade = end.final_grade_json()
        lost, costs = 1 - grade["total_reward"], sum(cost["points"] for cost in grade["costs"])
        adds_up = not grade["costs"] or abs(costs - lost) < _COST_ROUNDING
        require(adds_up, f"{policy} lost {lost:g}, but its costs add up to {costs:g}", end)


def _payments(subject: Subject, mode: str) -> Iterator[tuple[list[float], Episode]]:
    for policy, seed in product(_PLAYERS, _SEEDS):
        _, *episodes = subject.slow_play(seed, policy, reward_mode=mode)
        yield [episode.outcome().reward for episode in episodes], episodes[-1]


def final_reward(subject: Subject) -> None:
    for (*earlier, last), end in _payments(subject, "final"):
        require(not any(earlier), "A step before the last was paid", end)
        require(last == end.final_grade().total, "The last reward is not the score", end)


def unclipped_reward(subject: Subject) -> None:
    for (*earlier, last), end in _payments(subject, "unclipped"):
        grade = end.final_grade()
        require(not any(earlier), "A step before the last was paid", end)
        require(
            last == grade.unclipped and max(0, last) == grade.total,
            f"The unclipped reward is {last:g} for a score of {grade.total:g}",
            end,
        )


def shaped_reward(subject: Subject) -> None:
    def paid(end: Episode) -> float:
        return end.outcome().reward

    for seed in range(4):
        first = subject.start(seed, reward_mode="shaped")
        for idle in (finish(first, "noop"), stepped(first, repeat(""))[-1]):
            require(paid(idle) == 0, f"Doing nothing is paid {paid(idle):g}", idle)
        move = without_ending(subject, actions_of(finish(first, "random"))[0])
        tried = first.step(move)
        stalled = stepped(tried, repeat(""))[-1]
        credits = [subject.rules.partial_credit(each.state) for each in (tried, stalled)]
        require(credits[1] <= credits[0], "Stalling raises the partial credit", stalled)


def dense_rewards(subject: Subject) -> None:
    for rewards, end in _payments(subject, "dense"):
        paid, score = sum(rewards), end.final_grade().total
        require(abs(paid - score) < _ROUNDING, f"{paid:g} was paid for a score of {score:g}", end)


def fork_reward(subject: Subject) -> None:
    for policy in _PLAYERS:
        end = subject.slow_play(0, policy)[-1]
        *past, last = actions_of(end)
        paid = subject.start(reward_mode="dense", actions=past).step(last).outcome().reward
        score = end.final_grade().total
        require(abs(paid - score) < _ROUNDING, f"A fork got {paid:g} of a score of {score:g}", end)


def giving_up(subject: Subject) -> None:
    gains = []
    for seed in _SEEDS:
        *earlier, end = subject.slow_play(seed, "reference")
        quits = [finish(episode, "noop") for episode in earlier]
        best_quit = max(episode.final_grade().total for episode in quits + earlier)
        gains.append(end.final_grade().total - best_quit)
        require(gains[-1] >= 0, f"Giving up scored {best_quit:g}, more than playing on", end)
    require(any(gains), "Playing to the end never scored more than giving up")


def _twin(first: Episode, reached: Episode) -> Episode:
    state = first.rules.twin(first.state, reached.state)
    return first if state is None else replace(first, state=state)


def no_solution_leakage(subject: Subject) -> None:
    for policy, seed in product(_PLAYERS, range(4)):
        first = subject.start(seed)
        moves = [without_ending(subject, move) for move in actions_of(finish(first, policy))]
        for reached in stepped(first, moves):
            if not reached.done:
                twin = stepped(_twin(first, reached), actions_of(reached))[-1]
                same = all_that_is_shown(twin) == all_that_is_shown(reached)
                require(same, f"A hidden fact changes what {policy} is shown", reached)


def twin_differs(subject: Subject) -> None:
    """Otherwise `no_solution_leakage` could not fail."""

    def ending(episode: Episode) -> Any:
        end = finish(episode, "oracle")
        return as_sent([end.replay(), end.final_grade().as_json()])

    firsts = list(map(subject.start, _SEEDS))
    if all(subject.rules.twin(first.state, first.state) is None for first in firsts):
        return  # The world hides nothing.
    differs = any(ending(_twin(first, first)) != ending(first) for first in firsts)
    require(differs, "No hidden fact that matters was changed, so a leak could not be seen")


def fixed_max_steps(subject: Subject) -> None:
    budgets = {shown(subject.start(seed)).max_steps for seed in _SEEDS}
    stated = subject.rules.max_steps(subject.options())
    require(budgets == {stated}, "max_steps is not the same for every seed")


def no_grade_or_seed(subject: Subject) -> None:
    seed = 123_456_789_012
    for episode in trajectory(subject.start(seed), "reference"):
        for view in ("json", "text"):
            seen = as_sent(episode.observation(view))
            graded = seen.keys() & {"reward", "score", "penalties", "breakdown"}
            require(not graded, f"The {view} view holds {', '.join(sorted(graded))}", episode)
            require(str(seed) not in json.dumps(seen), f"The {view} view holds the seed", episode)


def garbage_costs_a_turn(subject: Subject) -> None:
    first = subject.start()
    for garbage in _GARBAGE:
        _, *episodes = stepped(first, repeat(garbage, first.case.max_steps))
        for turn, episode in enumerate(episodes, 1):
            seen = episode.observation("text")
            require(seen["step_number"] == turn, f"{garbage!r} cost no turn", episode)
            explained = episode.error and episode.error in seen["text"]
            require(explained, f"{garbage!r} got no error", episode)
        end = episodes[-1]
        info = end.outcome().info
        require(len(episodes) == first.case.max_steps, f"{garbage!r} ended the episode", end)
        ending = (info["score"], info["success"], info["truncated"])
        require(ending == (0, False, True), f"{garbage!r} did not just run out with 0", end)


def require_playable(first: Episode, action: object) -> None:
    played = first.step(action)
    same = all_that_is_shown(first.step(*actions_of(played))) == all_that_is_shown(played)
    require(same, f"{action!a} replays differently", played)
    require(0 <= played.final_grade().total <= 1, f"{action!a} scores outside 0 to 1", played)


def odd_values(subject: Subject) -> None:
    first, model = subject.start(), subject.rules.action_model
    for name, value in product(model.model_fields, _ODD_VALUES):
        require_playable(first, {name: value})
        require_playable(first, model.example | {name: value})


def equal_forms(subject: Subject) -> None:
    first, field = subject.start(), subject.rules.action_model.main_field
    end = finish(first, "reference")
    for name, dress in _FORMS.items():
        dressed = stepped(first, (dress(action, field) for action in actions_of(end)))[-1]
        same = shown(dressed) == shown(end) and dressed.final_grade() == end.final_grade()
        require(same, f"An action {name} plays differently", dressed)


def only_what_changed(subject: Subject) -> None:
    first, *later = subject.slow_play(0, "reference", view="text")
    fields = {"task_id", "step_number", "max_steps", "error", "text"}
    require(first.observation().keys() == fields, "The text view has other fields")
    whole = first.observation()["text"]
    longest_line = max(whole.splitlines(), key=len)
    texts = [episode.observation()["text"] for episode in later]
    require(not any(longest_line in text for text in texts), "A step repeats the opening text")
    require(fmean(map(len, texts)) < len(whole) / 2, "Steps average half the opening text or more")


def whole_picture_at_a_fork(subject: Subject) -> None:
    episode = subject.slow_play(0, "reference", view="text")[-2]
    opening = subject.rebuilt(episode).observation()["text"]
    whole = opening == episode.text(whole=True) != episode.observation()["text"]
    require(whole, "A fork does not open with the whole picture", episode)


RULES: Mapping[str, Sequence[Check]] = {
    "deterministic": (episode_determinism, preset_as_options, immutable_state, replayability),
    "fresh": (disjoint_splits,),
    "scored": (
        noop_zero,
        oracle_max,
        floor_gap,
        score_range,
        adversarial_floor,
        every_part_needed,
        costs_add_up,
    ),
    "rewards": (
        final_reward,
        unclipped_reward,
        shaped_reward,
        dense_rewards,
        fork_reward,
        giving_up,
    ),
    "no leak": (
        no_solution_leakage,
        twin_differs,
        no_telltale_word,
        fixed_max_steps,
        no_grade_or_seed,
    ),
    "mistakes": (garbage_costs_a_turn, odd_values, equal_forms),
    "cheap to read": (only_what_changed, whole_picture_at_a_fork),
}
CHECKS = {check.__name__: check for checks in RULES.values() for check in checks}
