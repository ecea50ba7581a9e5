import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from environment.core.streams import Stream
from environment.loading import load_registry
from environment.worlds.permits import moves, solver
from environment.worlds.permits.grader import grade
from environment.worlds.permits.moves import Case, arrive
from environment.worlds.permits.office import Department, Office, Service, doors_to
from environment.worlds.permits.solver import solve_from
from tests.permits.offices import CLASSICS, brute_force, expiring_office, keeping_office, start_file
from tests.permits.sweep import brute_force_agrees, oracle_wins_in_the_stated_steps
from tests.playing import start, trajectory


def odd_office(seed):
    """Anything that the format allows: one-way and locked doors, dead ends, secrets, expiry."""
    draw = Stream(f"odd office {seed}")
    places, papers = ["a", "b", "c", "d"], ["p", "q", "r", "s", "t", "permit"]

    def some(items, most):
        return tuple(draw.shuffled(items)[: draw.below(most + 1)])

    actions = {place: doors_to(draw.shuffled(places)[:2]) for place in places}
    for number in range(9):
        level = number % len(papers)
        below = papers[max(0, level - 2) : level]
        requires = [(paper, *some(papers[:-1], 1)) for paper in below if draw.below(4)]
        keeps = some(below, 1)
        actions[draw.choice(places)][f"act_{number}"] = Service(
            requires=(*requires, *((paper,) for paper in keeps)),
            keeps=keeps,
            gives=(papers[level], *some(papers[:level], 1)) if draw.below(8) else (),
            reveals=() if draw.below(5) else (draw.choice([f"act_{draw.below(9)}", "go_to_b"]),),
            leads_to=None if draw.below(4) else draw.choice(places),
        )
    return Office(
        departments={place: Department(offered) for place, offered in actions.items()},
        start="a",
        permit="permit",
        holding=some(papers[:3], 1),
        expires={paper: 1 + draw.below(5) for paper in some(papers, 3)},
        budget=100,
    )


@pytest.mark.parametrize("breadth_first_limit", [solver.MAX_SEARCH, -1], ids=["breadth", "best"])
def test_brute_force_agrees_on_odd_offices_and_the_shortest_win_scores_1(
    monkeypatch, breadth_first_limit
):
    monkeypatch.setattr(solver, "MAX_SEARCH", breadth_first_limit)
    winnable = 0
    for seed in range(600):
        visit = arrive(Case(odd_office(seed)))
        route = visit.case.shortest
        assert (len(route) or None) == brute_force(visit), seed
        for move in route:
            assert move.department == visit.place
            visit, refusal = moves.apply(visit, move.action)
            assert refusal is None
        assert grade(visit, True).total == bool(route), seed
        winnable += bool(route)
    assert 150 < winnable < 550


def test_both_searches_find_wins_of_one_length_in_generated_offices(monkeypatch):
    cases = [start("permit_medium", seed).state.case for seed in range(30)]
    cases += [start("permit_hard", seed).state.case for seed in range(5)]
    monkeypatch.setattr(solver, "MAX_SEARCH", -1)
    assert [len(solver.solve(c.office)) for c in cases] == [len(c.shortest) for c in cases]


@pytest.mark.parametrize(
    ("office", "steps"),
    [
        pytest.param(expiring_office([6] * 6), 7, id="six that just last"),
        pytest.param(expiring_office([100] * 6), 7, id="six that last long"),
        pytest.param(expiring_office(range(1, 10)), 10, id="nine with one order"),
        pytest.param(keeping_office(19, 20), 400, id="380 kept", marks=pytest.mark.slow),
    ],
)
def test_an_office_with_errands_in_many_orders_loads(tmp_path, office, steps):
    episode = start_file(tmp_path, office)
    assert len(episode.state.case.shortest) == steps
    assert oracle_wins_in_the_stated_steps(episode)


def test_papers_that_cannot_all_last_are_called_no_solution(tmp_path):
    (tmp_path / "stall.yaml").write_text(expiring_office([5] * 6))
    (told,) = load_registry(tmp_path).refusals
    assert "There is no solution" in told


@pytest.mark.parametrize(("task_id", "steps"), list(zip(CLASSICS, (8, 12, 16), strict=True)))
def test_the_classics_shortest_wins(task_id, steps):
    episode = start(task_id)
    assert brute_force(episode.state) == len(episode.state.case.shortest) == steps
    assert episode.case.max_steps == episode.state.office.budget


@pytest.mark.parametrize(
    ("task_id", "seeds", "searched"),
    [("permit_easy", 200, 100), ("permit_medium", 150, 20), ("permit_hard", 100, 1)],
)
def test_the_oracle_wins_in_exactly_the_stated_steps(task_id, seeds, searched):
    episodes = [start(task_id, seed) for seed in range(seeds)]
    assert all(map(oracle_wins_in_the_stated_steps, episodes))
    assert all(map(brute_force_agrees, episodes[:searched]))


@pytest.mark.parametrize("task_id", [*CLASSICS, "permit_hard"])
@settings(max_examples=8)
@given(seed=st.integers(0, 10**6), policy=st.sampled_from(["random", "greedy"]))
def test_no_move_makes_an_office_unwinnable(task_id, seed, policy):
    for episode in trajectory(start(task_id, seed), policy)[::-10]:
        visit = episode.state
        assert solve_from(visit.office, visit.place, visit.held, visit.revealed) is not None


def test_the_oracle_takes_the_shortest_way_from_the_middle_of_an_episode():
    middle = trajectory(start("business_permit"), "random")[6]
    assert len(trajectory(middle, "oracle")) - 1 == brute_force(middle.state)
