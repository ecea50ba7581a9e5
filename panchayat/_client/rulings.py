"""What a rule says of a real family, of whom only some facts are known.

No missing fact takes a default. The rule is tried on each way that the missing facts could stand,
and is settled only if all agree. `eligibility` and `allocate` both decide here.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from environment.worlds.advisor.conditions import Condition, Facts, Test
from environment.worlds.advisor.tasks import RULES

# Fields -> the values that they could have together, such as the ways to divide 3 acres.
Doubts = dict[tuple[str, ...], Sequence[tuple[Any, ...]]]

_HAIR = 1e-6


class Ruling(NamedTuple):
    failed: tuple[Condition, ...]  # If there are any, the rule is not met.
    unsettled: tuple[Condition, ...]
    missing: tuple[str, ...]  # The facts that could settle those.


def decide(rule: Sequence[Condition], facts: Facts, doubts: Doubts) -> Ruling:
    """A field that is in neither `facts` nor `doubts` could have any value."""
    results = [(part, part.holds(facts)) for part in rule]
    failed = [part for part, result in results if result is False]
    unsettled: list[Condition] = []
    missing: list[str] = []
    undecided = [part for part, result in results if result is None]
    for parts, unknowns in _linked(undecided, facts, doubts):
        ways = [doubts.get(names) or _any_value(names[0], parts) for names in unknowns]
        ruling = _try_each_way(parts, facts, dict(zip(unknowns, ways, strict=True)))
        failed += ruling.failed
        unsettled += ruling.unsettled
        missing += ruling.missing
    place = {part.text: number for number, part in enumerate(rule)}
    return Ruling(
        tuple(sorted(failed, key=lambda part: place[part.text])),
        tuple(sorted(unsettled, key=lambda part: place[part.text])),
        tuple(missing),
    )


def near_limits(name: str, rule: Sequence[Condition]) -> list[float]:
    """A figure's values on each limit that the rule sets for it, and just to either side."""
    limits = [test.target for test in _tests_of(name, rule)]
    return [value for limit in limits for value in (max(0, limit - _HAIR), limit, limit + _HAIR)]


def _linked(
    parts: Sequence[Condition], facts: Facts, doubts: Doubts
) -> list[tuple[list[Condition], list[tuple[str, ...]]]]:
    """The conditions in groups, each with its unknowns. No two groups share an unknown."""
    doubt_of = {name: names for names in doubts for name in names}
    groups: list[tuple[list[Condition], list[tuple[str, ...]]]] = []
    for part in parts:
        members = [part]
        unknowns = [doubt_of.get(name, (name,)) for name in part.fields if name not in facts]
        for group in [group for group in groups if not set(group[1]).isdisjoint(unknowns)]:
            groups.remove(group)
            members, unknowns = group[0] + members, group[1] + unknowns
        groups.append((members, list(dict.fromkeys(unknowns))))
    return groups


def _try_each_way(parts: Sequence[Condition], facts: Facts, doubts: Doubts) -> Ruling:
    trial = dict(facts)
    results: dict[tuple[Any, ...], list[bool | None]] = {}
    for way in product(*doubts.values()):
        for names, values in zip(doubts, way, strict=True):
            trial.update(zip(names, values, strict=True))
        results[way] = [part.holds(trial) for part in parts]
    by_part = list(zip(parts, zip(*results.values(), strict=True), strict=True))
    can_fail = tuple(part for part, held in by_part if not all(held))
    met = {way: all(held) for way, held in results.items()}
    if not any(met.values()):
        # It may be that none fails alone, as when 8 acres are too many however they are divided.
        return Ruling(tuple(part for part, held in by_part if not any(held)) or can_fail, (), ())
    missing: list[str] = []
    for place, names in enumerate(doubts):
        outcomes = {(way[:place] + way[place + 1 :], result) for way, result in met.items()}
        if len(outcomes) > len(dict(outcomes)):  # Two ways that differ only here end differently.
            missing += names
    return Ruling((), can_fail, tuple(missing))


def _any_value(name: str, parts: Sequence[Condition]) -> list[tuple[Any]]:
    """One value for each way that the tests of this field can come out."""
    tests = list(_tests_of(name, parts))
    if isinstance(tests[0].target, bool):
        return [(False,), (True,)]
    field = RULES.book.form.fields[name]
    values: Sequence[Any] = field.values.valid or [0, *near_limits(name, parts), field.max]
    if field.type.endswith("_list"):
        values = [(), *((value,) for value in values)]
    if all(len(test.fields) == 1 for test in tests):
        values = list({tuple(t.holds({name: v}) for t in tests): v for v in values}.values())
    return [(value,) for value in values]


def _tests_of(name: str, parts: Sequence[Condition]) -> Iterator[Test]:
    return (t for part in parts for group in part.groups for t in group if name in t.fields)
