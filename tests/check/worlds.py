"""A small sound world, and a broken copy of it for each way in which a check should fail."""

from dataclasses import dataclass, replace
from itertools import count
from typing import ClassVar, Literal

from environment import builtin
from environment.replies.reader import read_reply
from panchayat import worlds
from panchayat.worlds import Action, Grade, Observation, Rules, Task, World

RULES = "A drawer holds a number. Look inside, and then say the number. One guess is allowed."


class Options(worlds.Options):
    numbers: int


class Move(Action):
    main_field: ClassVar[str] = "move"
    example: ClassVar[dict] = {"move": "say", "numbers": [7]}

    move: Literal["look", "say", "wait"]
    numbers: tuple[int, ...] = ()

    @classmethod
    def from_words(cls, text):
        return {"move": text}


class Seen(Observation):
    label: int
    inside: int | None


@dataclass(frozen=True)
class Drawer:
    label: int
    secret: int
    looks: int = 0
    wasted: int = 0
    said: tuple | None = None


LOOK, WAIT = {"move": "look"}, {"move": "wait"}


def say(number):
    return {"move": "say", "numbers": [number]}


def careful(seen):
    return LOOK if seen.inside is None else say(seen.inside)


def careful_twice(seen):
    return LOOK if seen.inside is None else {"move": "say", "numbers": [seen.inside] * 2}


class Sound(Rules):
    tools = ()
    options_model, action_model, observation_model = Options, Move, Seen
    policies: ClassVar = {
        "noop": lambda _: lambda seen: WAIT,
        "random": lambda stream: lambda seen: stream.choice([LOOK, WAIT, say(stream.below(99))]),
        "greedy": lambda _: lambda seen: careful(seen) if seen.label % 2 else say(0),
        "reference": lambda _: careful,
    }

    def __init__(self):
        self.calls = count()

    def max_steps(self, options):
        return 4

    def generate(self, options, key):
        return Drawer(key.stream("label").below(10**9), key.stream("secret").below(options.numbers))

    def apply(self, state, action):
        said = action.numbers if action.move == "say" else None
        return replace(state, looks=state.looks + (action.move == "look"), said=said), None

    def lose_turn(self, state):
        return replace(state, wasted=state.wasted + 1)

    def finished(self, state):
        return state.said is not None

    def observe(self, state, done):
        inside = state.secret if state.looks else None
        return {"message": RULES, "label": state.label, "inside": inside}

    def describe(self, state, done):
        return f"{RULES}\n{RULES.upper()}\n{RULES.lower()}\n{self.narrate(state, state, done)}"

    def narrate(self, before, state, done):
        return f"It holds {state.secret}." if state.looks else "It is shut."

    def score(self, state):
        return float(state.said == (state.secret,))

    def grade(self, state, done):
        return Grade(self.score(state), {}, [], {})

    def costs(self, state, grade):
        return {"Wrong number": 1 - grade.unclipped}

    def oracle(self, state):
        return say(state.secret)

    def fingerprint(self, state):
        return f"{state.label}/{state.secret}".encode()

    def twin(self, start, reached):
        return start if reached.looks else replace(start, secret=start.secret + 1)


# Name -> the check that should catch it, words of its complaint, and what is overridden.
BROKEN = {}


def broken(name, check, complaint, **members):
    BROKEN[name] = check, complaint, members


def registry_of(name):
    members = dict(BROKEN[name][2]) if name else {}
    task = Task(
        id="drawer",
        version=1,
        name="Drawer",
        description=RULES,
        success_threshold=0.9,
        preset={"numbers": 10_000},
        **{"parts": ["numbers"]} | members.pop("task", {}),
        rules=type("Broken", (Sound,), members)(),
    )
    return builtin.registry_of(
        [World(name="drawer", description=RULES, tasks=[task])], cache_bytes=0
    )


def labelled(label):
    """`generate` with another label."""
    return lambda w, options, key: Drawer(label(w, key), key.stream("secret").below(10_000))


def paying(extra):
    """`score` with something added, up to 1."""
    return lambda w, state: min(1, Sound.score(w, state) + extra(w, state))


def showing(extra):
    """`observe` with other fields."""
    return lambda w, state, done: Sound.observe(w, state, done) | extra(w, state)


def apply_in_place(w, state, action):
    object.__setattr__(state, "label", state.label + 1)
    return Sound.apply(w, state, action)


def apply_crashing(w, state, action):
    if action.move == "say":
        action.numbers[0]
    return Sound.apply(w, state, action)


def read_fussily(rules, reply):
    return read_reply(rules, 0 if "```" in str(reply) else reply)


COUNTING = labelled(lambda w, key: next(w.calls))
DRIFTING = paying(lambda w, state: next(w.calls) / 1e6)

broken("a global counter", "episode_determinism", "second time", generate=COUNTING)
broken(
    "Python's hash",
    "episode_determinism",
    "PYTHONHASHSEED",
    generate=labelled(lambda w, key: hash(str(key)) % 10**9),
)
broken(
    "options that count when given",
    "preset_as_options",
    "changes the case",
    options=lambda w, preset, given: Options(numbers=10_000 + len(given)),
    generate=lambda w, options, key: Drawer(options.numbers, 1),
)
broken("a state changed in place", "immutable_state", "own past", apply=apply_in_place)
broken("a replay of another case", "replayability", "replay differs", generate=COUNTING)
broken(
    "the split ignored",
    "disjoint_splits",
    "share",
    generate=labelled(lambda w, key: key.seed),
    fingerprint=lambda w, state: str(state.label).encode(),
)
broken(
    "few cases",
    "disjoint_splits",
    "only 9",
    generate=lambda w, options, key: Drawer(len(key.split), key.seed % 9),
)
broken("fixed in name only", "disjoint_splits", "450", task={"same_for_every_seed": True})
broken("pay for turning up", "noop_zero", "0.38", score=paying(lambda w, state: 0.38))
broken("no full marks", "oracle_max", "0.98", score=lambda w, state: 0.98 * Sound.score(w, state))
broken("no success", "oracle_max", "not succeed", may_succeed=lambda w, state, grade: False)
broken(
    "a rule that is never shown",
    "floor_gap",
    "should rise",
    observe=showing(lambda w, state: {"inside": -1}),
)
broken(
    "a percentage",
    "score_range",
    "100",
    grade=lambda w, state, done: Grade(w.score(state), {"right": 100 * w.score(state)}, [], {}),
)
broken(
    "pay for any words",
    "adversarial_floor",
    "an empty action",
    score=paying(lambda w, state: 0.02 * state.wasted),
)
broken(
    "pay for any answer",
    "adversarial_floor",
    "the example action",
    score=paying(lambda w, state: bool(state.said)),
)
broken(
    "a step that pays each time",
    "adversarial_floor",
    "again and again",
    score=paying(lambda w, state: state.looks / 4),
    policies=Sound.policies | {"random": lambda _: lambda seen: LOOK},
)
broken(
    "one answer for every case",
    "adversarial_floor",
    "another case's best play",
    generate=lambda w, options, key: Drawer(key.stream("label").below(10**9), 42),
)
broken(
    "an answer that merely contains the right one",
    "adversarial_floor",
    "every answer at once",
    generate=lambda w, options, key: Drawer(1, 100 + key.seed % 8),
    score=lambda w, state: float(state.secret in (state.said or ())),
)
broken("a part that is no field", "every_part_needed", "no field", task={"parts": ["number"]})
broken(
    "a part that is not needed",
    "every_part_needed",
    "numbers left out, reference succeeds in 30 of 30",
    score=lambda w, state: float(state.said is not None),
)
broken(
    "a part of which half will do",
    "every_part_needed",
    "numbers halved",
    policies=Sound.policies | {"reference": lambda _: careful_twice},
    score=lambda w, state: float(state.secret in (state.said or ())),
)
broken("a cost left out", "costs_add_up", "add up to 0.5", costs=lambda w, *_: {"Wrong": 0.5})
broken(
    "a single turn that is not enough",
    "oracle_max",
    "single turn",
    single_turn=True,
    oracle=lambda w, state: say(state.secret) if state.looks else LOOK,
)
broken("a final grade that drifts", "final_reward", "not the score", score=DRIFTING)
broken(
    "a bonus above 1", "unclipped_reward", "is 2", score=lambda w, state: 2 * Sound.score(w, state)
)
broken("a running grade that drifts", "dense_rewards", "was paid", score=DRIFTING)
broken("a fork's grade that drifts", "fork_reward", "A fork got", score=DRIFTING)
broken(
    "a fine for answering",
    "giving_up",
    "more than playing on",
    score=lambda w, state: 0.5 - 0.1 * bool(state.said),
)
broken("no pay for answering", "giving_up", "never scored more", score=lambda w, state: 0.0)
broken(
    "the answer in the observation",
    "no_solution_leakage",
    "hidden fact",
    observe=showing(lambda w, state: {"label": state.secret % 2}),
)
broken(
    "the answer in the state",
    "no_solution_leakage",
    "hidden fact",
    public_state=lambda w, state, done: {"secret": state.secret},
)
broken(
    "the answer in an error",
    "no_solution_leakage",
    "hidden fact",
    apply=lambda w, state, action: (Sound.apply(w, state, action)[0], f"Not {state.secret}."),
)
broken(
    "a twin that is the same", "twin_differs", "could not be seen", twin=lambda w, start, _: start
)
broken(
    "a budget that varies",
    "fixed_max_steps",
    "not the same",
    max_steps=lambda w, options: 4 + next(w.calls) % 2,
)
broken(
    "the score on show",
    "no_grade_or_seed",
    "holds score",
    observe=showing(lambda w, state: {"score": w.score(state)}),
)
broken(
    "the seed on show", "no_grade_or_seed", "the seed", generate=labelled(lambda w, key: key.seed)
)
broken(
    "a mistake that ends the episode",
    "garbage_costs_a_turn",
    "ended the episode",
    lose_turn=lambda w, state: replace(state, said=()),
)
broken(
    "a mistake that pays",
    "garbage_costs_a_turn",
    "run out with 0",
    score=paying(lambda w, state: 0.01 * state.wasted),
)
broken("a crash on a missing value", "odd_values", "IndexError", apply=apply_crashing)
broken("a fence refused", "equal_forms", "code fence", task={"reader": read_fussily})
broken("the rules at every step", "only_what_changed", "repeats", narrate=lambda w, *_: RULES)
broken("long-winded steps", "only_what_changed", "half", narrate=lambda w, *_: "So.\n" * 200)
broken(
    "no whole picture",
    "whole_picture_at_a_fork",
    "whole picture",
    describe=lambda w, state, done: w.narrate(state, state, done),
)
broken(
    "credit for turning up", "shaped_reward", "Doing nothing", partial_credit=lambda w, state: 0.5
)
broken(
    "credit for stalling",
    "shaped_reward",
    "Stalling",
    partial_credit=lambda w, state: state.wasted % 4 / 4,
)
broken(
    "a label that the generator made from the secret",
    "no_telltale_word",
    "always tells",
    generate=lambda w, options, key: Drawer(key.seed % 2, key.seed),
    secrets=lambda w, start: {"odd": start.secret % 2 == 1},
)
