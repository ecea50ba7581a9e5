"""OR-Tools' CP-SAT plans grants cases from the observation alone.

It chooses papers that meet every requirement, and then fits them and the claims into the days.
Usage: grants_cpsat.py [number of cases]. Needs `pip install ortools`.
"""

import sys
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Any

from ortools.sat.python import cp_model

import panchayat

WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat")
Json = dict[str, Any]


def choices_of_papers(seen: Json) -> Iterator[list[Json]]:
    """Sets of papers that meet every requirement and leave a place for every claim."""
    model = cp_model.CpModel()
    chosen = {paper["name"]: model.new_bool_var(paper["name"]) for paper in seen["papers"]}
    for errand in seen["grants"] + seen["papers"]:
        for names in errand["requires"]:
            met = model.add_bool_or(chosen[name] for name in names)
            if errand["name"] in chosen:
                met.only_enforce_if(chosen[errand["name"]])
    places = seen["total_days"] * seen["errands_a_day"]
    model.add(sum(chosen.values()) <= places - len(seen["grants"]))

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    # Local search finds such a set in milliseconds, where the default search can take minutes.
    solver.parameters.use_ls_only = True
    solver.parameters.max_deterministic_time = 60
    while solver.solve(model) == cp_model.OPTIMAL:
        papers = [paper for paper in seen["papers"] if solver.value(chosen[paper["name"]])]
        yield papers
        others = [chosen[paper["name"]] for paper in seen["papers"] if paper not in papers]
        model.add_bool_or(others)


def schedule(seen: Json, papers: list[Json]) -> list[list[str]] | None:
    """A calendar that claims every grant with no papers but these, if there is one."""
    model = cp_model.CpModel()
    days = range(1, seen["total_days"] + 1)
    errands = {errand["name"]: errand for errand in papers + seen["grants"]}
    done_on = {(name, day): model.new_bool_var("") for name in errands for day in days}
    towns = sorted({errand["town"] for errand in errands.values()})

    for day in days:
        visits = {town: model.new_bool_var("") for town in towns}
        model.add_exactly_one(visits.values())
        model.add(sum(done_on[name, day] for name in errands) <= seen["errands_a_day"])
        for name, errand in errands.items():
            done = done_on[name, day]
            if WEEKDAYS[(day - 1) % 6] not in errand["open_on"] or day > errand.get(
                "last_day", day
            ):
                model.add(done == 0)
                continue
            model.add_implication(done, visits[errand["town"]])
            for names in errand["requires"]:
                in_time = [
                    done_on[paper, applied]
                    for paper in names
                    if paper in errands
                    for applied in range(1, day - errands[paper]["wait"] + 1)
                ]
                model.add_bool_or(in_time).only_enforce_if(done)
    for paper in papers:
        model.add_at_most_one(done_on[paper["name"], day] for day in days)
    for grant in seen["grants"]:
        model.add_exactly_one(done_on[grant["name"], day] for day in days)

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    if solver.solve(model) != cp_model.OPTIMAL:
        return None
    calendar, ready = [], {}
    for day in days:
        today = [errand for name, errand in errands.items() if solver.value(done_on[name, day])]
        order = next((o for o in permutations(today) if can_be_done(o, day, ready)), None)
        if order is None:  # Two of the day's papers each rest on the other.
            return None
        calendar.append([errand["name"] for errand in order])
        ready |= {errand["name"]: day + errand.get("wait", 0) for errand in order}
    return calendar


def can_be_done(errands: Sequence[Json], day: int, ready: dict[str, int]) -> bool:
    """Whether each of a day's errands, in this order, finds its papers in hand."""
    in_hand = {name for name, since in ready.items() if since <= day}
    for errand in errands:
        if not all(in_hand.intersection(names) for names in errand["requires"]):
            return False
        if errand.get("wait") == 0:
            in_hand.add(errand["name"])
    return True


def solve(seen: Json) -> list[list[str]]:
    for papers in choices_of_papers(seen):
        if calendar := schedule(seen, papers):
            return calendar
    raise RuntimeError("Found no calendar that claims every grant.")


if __name__ == "__main__":
    with panchayat.make("grants_hard") as env:
        for seed in range(int(sys.argv[1]) if len(sys.argv) > 1 else 20):
            observation = env.reset(split="test", seed=seed)
            step = env.step({"days": solve(observation.model_dump())})
            print(f"Seed {seed}: score {step.reward:.3f}", flush=True)
