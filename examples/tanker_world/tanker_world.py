"""A whole world in one file: send a few water tankers to the wards that will run dry first."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar

from pydantic import BaseModel, Field

from panchayat.worlds import (
    Action,
    CaseKey,
    Grade,
    Observation,
    Options,
    Rules,
    Stream,
    Task,
    Tool,
    World,
)

RULES = (
    "Send one tanker to each of the wards with the fewest litres a person. Your score is the share "
    'of your tankers that reach one. Act once, with one JSON object like {"wards": ["W1"]}'
)


class TankerOptions(Options):
    wards: int = Field(ge=4, le=99)
    tankers: int = Field(ge=1, le=3)


class TankerAction(Action):
    main_field: ClassVar[str] = "wards"
    example: ClassVar[dict[str, Any]] = {"wards": ["W1"]}

    wards: list[str] = Field(max_length=99, description="Ids of the wards that get a tanker.")


class Ward(BaseModel, frozen=True):
    id: str
    people: int
    litres: int


class TankerObservation(Observation):
    tankers: int
    wards: list[Ward]


@dataclass(frozen=True)
class TankerState:
    tankers: int
    wards: list[Ward]
    sent: frozenset[str] | None = None


def driest(seen: TankerObservation | TankerState) -> dict[str, Any]:
    wards = sorted(seen.wards, key=lambda ward: ward.litres / ward.people)
    return {"wards": [ward.id for ward in wards[: seen.tankers]]}


def emptiest(seen: TankerObservation) -> dict[str, Any]:
    wards = sorted(seen.wards, key=lambda ward: ward.litres)
    return {"wards": [ward.id for ward in wards[: seen.tankers]]}


def by_lot(stream: Stream, seen: TankerObservation) -> dict[str, Any]:
    return {"wards": [ward.id for ward in stream.shuffled(seen.wards)[: seen.tankers]]}


def nowhere(seen: TankerObservation) -> dict[str, Any]:
    return {"wards": []}


class TankerRules(Rules[TankerOptions, TankerState, TankerAction]):
    options_model = TankerOptions
    action_model = TankerAction
    observation_model = TankerObservation
    tools = (Tool("send", "Send the tankers. Ends the episode.", ["wards"], required=["wards"]),)
    policies: ClassVar = {
        "noop": lambda stream: nowhere,
        "random": lambda stream: partial(by_lot, stream),
        "greedy": lambda stream: emptiest,
        "reference": lambda stream: driest,
    }

    def max_steps(self, options: TankerOptions) -> int:
        return 3

    def generate(self, options: TankerOptions, key: CaseKey) -> TankerState:
        stream, wards = key.stream("wards"), []
        # No two wards have the same litres a person, so there is one right answer.
        for number, each in enumerate(stream.shuffled(range(5, 105))[: options.wards], 1):
            people = stream.between(50, 900)
            wards.append(Ward(id=f"W{number}", people=people, litres=people * each))
        return TankerState(options.tankers, wards)

    def apply(self, state: TankerState, action: TankerAction) -> tuple[TankerState, str | None]:
        sent = frozenset(action.wards)
        if len(sent) > state.tankers or not sent <= {ward.id for ward in state.wards}:
            return state, f"Name up to {state.tankers} of the wards in the list."
        return replace(state, sent=sent), None

    def lose_turn(self, state: TankerState) -> TankerState:
        return state

    def finished(self, state: TankerState) -> bool:
        return state.sent is not None

    def observe(self, state: TankerState, done: bool) -> dict[str, Any]:
        wards = [ward.model_dump() for ward in state.wards]
        return {"message": RULES, "tankers": state.tankers, "wards": wards}

    def describe(self, state: TankerState, done: bool) -> str:
        rows = [f"{ward.id}: {ward.people} people, {ward.litres} litres" for ward in state.wards]
        return "\n".join([RULES, f"Tankers: {state.tankers}", *rows])

    def narrate(self, before: TankerState, state: TankerState, done: bool) -> str:
        return "The tankers are out." if state.sent else "No tanker has left."

    def grade(self, state: TankerState, done: bool) -> Grade:
        right = set(driest(state)["wards"]).intersection(state.sent or ())
        return Grade(len(right) / state.tankers, components={}, penalties=[], breakdown={})

    def oracle(self, state: TankerState) -> dict[str, Any]:
        return driest(state)

    def fingerprint(self, state: TankerState) -> bytes:
        return repr([(ward.people, ward.litres) for ward in state.wards]).encode()


WORLD = World(
    name="tanker",
    description="Send water tankers to the wards that will run dry first.",
    tasks=[
        Task(
            id="tanker_summer",
            version=1,
            name="A Dry Summer",
            description="Three tankers for twelve wards.",
            rules=TankerRules(),
            success_threshold=1.0,
            preset={"wards": 12, "tankers": 3},
            levels=[{"wards": 4 + 3 * level, "tankers": min(3, 1 + level)} for level in range(11)],
        )
    ],
)
