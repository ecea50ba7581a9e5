"""Conditions on a citizen's facts, written in the words that the agent reads.

A condition is tests joined by "and", and such groups joined by "or". A fact that is not known makes
a test neither true nor false.
"""

import operator
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

# Field name -> value, for the fields that are known.
Facts = Mapping[str, Any]

# A relation comes before any that its words start with.
_RELATIONS: Mapping[str, Callable[[Any, Any], bool]] = {
    "is at least": operator.ge,
    "is at most": operator.le,
    "is under": operator.lt,
    "is over": operator.gt,
    "is one of": lambda value, listed: value in listed,
    "is not": operator.ne,
    "is": operator.eq,
    "includes none of": lambda values, listed: listed.isdisjoint(values),
    "includes one of": lambda values, listed: not listed.isdisjoint(values),
    "has one under": lambda values, limit: any(value < limit for value in values),
}
_TEST = rf"(.+?) ({'|'.join(_RELATIONS)}) (.+)"


@dataclass(frozen=True, slots=True)
class Test:
    """A relation of one field, or of a sum of fields each over its divisor, to a target."""

    fields: tuple[str, ...]
    divisors: tuple[float, ...]
    relation: Callable[[Any, Any], bool]
    target: Any

    def holds(self, facts: Facts) -> bool | None:
        if len(self.fields) == 1:
            value = facts.get(self.fields[0])
            return None if value is None else self.relation(value, self.target)
        if any(name not in facts for name in self.fields):
            return None
        total = sum(facts[name] / by for name, by in zip(self.fields, self.divisors, strict=True))
        return self.relation(round(total, 9), self.target)


@dataclass(frozen=True, slots=True)
class Condition:
    text: str
    groups: tuple[tuple[Test, ...], ...]
    fields: tuple[str, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return condition, (self.text,)  # Its relations would not pickle.

    def holds(self, facts: Facts) -> bool | None:
        outcome: bool | None = False
        for group in self.groups:
            result = all_hold(group, facts)
            if result:
                return True
            if result is None:
                outcome = None
        return outcome


@dataclass(frozen=True, slots=True)
class Verdict:
    """What a scheme's rule says of a citizen.

    `clause` is the first condition that fails, or else the first that can't be decided, or else the
    whole rule. `missing` names the facts that an unknown verdict waits for.
    """

    status: Literal["eligible", "not_eligible", "unknown"]
    clause: str
    missing: tuple[str, ...] = ()


def all_hold(parts: Iterable[Test | Condition], facts: Facts) -> bool | None:
    outcome: bool | None = True
    for part in parts:
        result = part.holds(facts)
        if result is None:
            outcome = None
        elif not result:
            return False
    return outcome


def judge(rule: tuple[Condition, ...], facts: Facts) -> Verdict:
    undecided = []
    for part in rule:
        result = part.holds(facts)
        if result is None:
            undecided.append(part)
        elif not result:
            return Verdict("not_eligible", part.text)
    if not undecided:
        return Verdict("eligible", "; ".join(part.text for part in rule))
    missing = {name: None for part in undecided for name in part.fields if name not in facts}
    return Verdict("unknown", undecided[0].text, tuple(missing))


def amend(rule: tuple[Condition, ...], change: Condition) -> tuple[Condition, ...]:
    """The rule with `change` in place of its condition on the same fields, or else added."""
    amended = tuple(change if _same_subject(part, change) else part for part in rule)
    return amended if change in amended else (*rule, change)


def _same_subject(one: Condition, other: Condition) -> bool:
    """A limit on a sum of fields is not about the same thing as a test of each."""
    return one.groups[0][0].fields == other.groups[0][0].fields and one.fields == other.fields


@cache
def condition(text: str) -> Condition:
    groups = tuple(
        tuple(map(_test, group.strip("()").split(" and "))) for group in text.split(" or ")
    )
    fields = {name: None for group in groups for test in group for name in test.fields}
    return Condition(text, groups, tuple(fields))


def _test(text: str) -> Test:
    match = re.fullmatch(_TEST, text)
    if match is None:
        raise ValueError(f"Not a test: {text!r}")
    subject, relation, target = match.groups()
    terms = [term.partition("/") for term in subject.split(" + ")]
    return Test(
        tuple(name for name, _, _ in terms),
        tuple(float(divisor or 1) for _, _, divisor in terms),
        _RELATIONS[relation],
        frozenset(target.split(", ")) if relation.endswith(" of") else _value(target),
    )


def _value(text: str) -> object:
    return float(text) if text[0].isdigit() else {"true": True, "false": False}.get(text, text)
