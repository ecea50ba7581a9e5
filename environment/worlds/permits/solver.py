"""The exact shortest win: a search over (facts, department, steps left on papers).

A fact is a paper in hand or a revealed action, and a set of facts is a bit mask. Holding more is
never worse, so the search may walk straight to each counter, skip the actions that can no longer
help, and drop a state when an earlier one had as long left on every paper.

Breadth first comes first: its choice among equally short wins is the route in stored grades. It
tries every order of the errands, so an office with many is left to a best-first search.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cache, cached_property
from heapq import heappop, heappush
from operator import ge
from typing import NamedTuple

from environment.worlds.permits.office import Move, Office

MAX_SEARCH = 1_000_000
MAX_BEST_FIRST_SEARCH = 400_000

Route = tuple[Move, ...]
Clocks = tuple[int, ...]
State = tuple[int, str, Clocks, int]
# State -> the fewest steps known, and the state and move that it was reached by.
Best = dict[State, tuple[int, State, Move | None]]


class TooLargeError(Exception):
    """A search passed its limit of work: moves tried and states compared."""


class _Errand(NamedTuple):
    """An action other than a plain door, in bits."""

    move: Move
    ends_at: str
    needs: tuple[int, ...]
    keeps: int
    gives: int


def _state(facts: int, place: str, clocks: Clocks) -> State:
    """The last item only spreads the hashes: Python gives bits n and n + 61 the same one."""
    return facts, place, clocks, facts % 1_000_000_007


def solve(office: Office) -> Route | None:
    """A shortest win from the start, whatever the budget, or None if there is none."""
    return solve_from(office, office.start, office.fresh(office.holding), ())


def solve_from(
    office: Office, place: str, held: Mapping[str, int | None], revealed: Collection[str]
) -> Route | None:
    hidden = office.hidden.difference(revealed)
    try:
        search = _Search(office, hidden, MAX_SEARCH)
        return search.breadth_first(search.start(place, held))
    except TooLargeError:
        search = _Search(office, hidden, MAX_BEST_FIRST_SEARCH)
        return search.best_first(search.start(place, held))


def _walks(office: Office, hidden: Collection[str]) -> dict[str, dict[str, Route]]:
    """From each department, the shortest walk through plain doors to each that it can reach."""
    doors: dict[str, list[tuple[Move, str]]] = {place: [] for place in office.departments}
    for place, action, service in office.services():
        if service.leads_to and service.is_door and action not in hidden:
            doors[place].append((Move(place, action), service.leads_to))
    found = {}
    for origin in doors:
        routes: dict[str, Route] = {origin: ()}
        queue = [origin]
        for place in queue:
            for move, beyond in doors[place]:
                if beyond not in routes:
                    routes[beyond] = (*routes[place], move)
                    queue.append(beyond)
        found[origin] = routes
    return found


def ever_reached(office: Office) -> tuple[set[str], set[str]]:
    """The departments and papers within reach if no paper were ever kept or expired."""
    places, papers, hidden = {office.start}, set(office.holding), set(office.hidden)
    waiting = list(office.services())
    while True:
        blocked = []
        for place, action, service in waiting:
            if (
                place not in places
                or action in hidden
                or any(map(papers.isdisjoint, service.requires))
            ):
                blocked.append((place, action, service))
                continue
            places.add(service.leads_to or place)
            papers.update(service.gives)
            hidden.difference_update(service.reveals)
        if len(blocked) == len(waiting):
            return places, papers
        waiting = blocked


class _Search:
    def __init__(self, office: Office, hidden: Collection[str], most_work: int) -> None:
        self.bits: dict[str, int] = {}
        self.walks = _walks(office, hidden)
        self.permit = self.mask([office.permit])
        self.expires = office.expires
        self.lifetimes = [(self.mask([paper]), steps) for paper, steps in office.expires.items()]
        self.errands = [
            _Errand(
                Move(place, action),
                service.leads_to or place,
                # A space can't be in a name, so it keeps revealed actions apart from papers.
                tuple(map(self.mask, [*service.requires, *[[f" {action}"]] * (action in hidden)])),
                self.mask(service.keeps),
                self.mask([*service.gives, *(f" {name}" for name in service.reveals)]),
            )
            for place, action, service in office.services()
            if service.gives
            or service.reveals
            or (service.leads_to and (service.requires or action in hidden))
        ]
        self.expiring = self.perishable = self.mask(office.expires)
        for errand in self.errands:
            self.perishable |= errand.keeps
        self.work, self.most_work = 0, most_work
        self.aged = cache(self._aged)
        self.useful_by_facts: dict[int, list[_Errand]] = {}

    def mask(self, facts: Iterable[str]) -> int:
        mask = 0
        for fact in facts:
            mask |= self.bits.setdefault(fact, 1 << len(self.bits))
        return mask

    def useful(self, facts: int) -> list[_Errand]:
        """The errands that may still help, going by the facts that last, and that these allow."""
        lasting = facts & ~self.perishable
        if lasting not in self.useful_by_facts:
            wanted, useful, rest = self.permit, [], self.errands
            while True:
                self.work += len(rest)
                before, unwanted = wanted, []
                for errand in rest:
                    if errand.gives & wanted or errand.ends_at != errand.move.department:
                        possible = True
                        for need in errand.needs:
                            if not need & lasting:
                                wanted |= need
                                possible = possible and need & self.perishable > 0
                        if possible:
                            useful.append(errand)
                    else:
                        unwanted.append(errand)
                if wanted == before:
                    break
                rest = unwanted
            self.useful_by_facts[lasting] = useful
        return self.useful_by_facts[lasting]

    def start(self, place: str, held: Mapping[str, int | None]) -> State:
        return _state(self.mask(held), place, tuple(held.get(paper) or 0 for paper in self.expires))

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > self.most_work:
            raise TooLargeError

    def moves_to_try(self, state: State) -> int:
        facts, _, clocks, _ = state
        return len(self.useful(facts)) * (1 + len(clocks))

    def breadth_first(self, start: State) -> Route | None:
        best: Best = {start: (0, start, None)}
        by_steps: dict[int, list[State]] = defaultdict(list, {0: [start]})
        settled: dict[tuple[int, str], list[Clocks]] = defaultdict(list)
        while by_steps:
            steps = min(by_steps)
            layer, worthwhile = by_steps.pop(steps), []
            if won := next((state for state in layer if state[0] & self.permit), None):
                return self.route_to(won, best)
            # A whole layer is paid for before it is expanded, so a hopeless one takes no time.
            for state in layer:
                facts, place, clocks, _ = state
                earlier = settled[facts & ~self.expiring, place]
                self.spend(len(earlier))
                if not earlier or not any(all(map(ge, other, clocks)) for other in earlier):
                    earlier.append(clocks)
                    worthwhile.append(state)
                    self.spend(self.moves_to_try(state))
            for state in worthwhile:
                for cost, after, move in self.successors(state):
                    if after not in best or steps + cost < best[after][0]:
                        best[after] = steps + cost, state, move
                        by_steps[steps + cost].append(after)
        return None

    def best_first(self, start: State) -> Route | None:
        """A*. Of states that promise the same, the furthest on and then the freshest goes first.

        A state waits under its parent's bound, and gets its own only when its turn comes.
        """
        best: Best = {start: (0, start, None)}
        queue = [(0, 0, 0, start)]
        while queue:
            promised, minus_steps, minus_freshness, state = heappop(queue)
            steps, (facts, place, _, _) = -minus_steps, state
            if steps > best[state][0]:
                continue
            if facts & self.permit:
                return self.route_to(state, best)
            bound = steps + self.fewest_steps(facts, place)
            if bound > promised:
                heappush(queue, (bound, minus_steps, minus_freshness, state))
                continue
            self.spend(self.moves_to_try(state))
            for cost, after, move in self.successors(state):
                total = steps + cost
                if after not in best or total < best[after][0]:
                    best[after] = total, state, move
                    heappush(queue, (max(promised, total), -total, -sum(after[2]), after))
        return None

    def fewest_steps(self, facts: int, place: str) -> int:
        """A lower bound: the errands that alone can meet a need, and a door to each one's room."""
        needs, errands = [self.permit], {}
        for need in needs:
            errand = None if need & facts else self.sole_givers.get(need)
            if errand and errand.move not in errands:
                errands[errand.move] = errand
                needs += errand.needs
        self.spend(len(needs))
        free_entry = {e.ends_at for e in errands.values() if e.ends_at != e.move.department}
        return len(errands) + len({move.department for move in errands} - free_entry - {place})

    @cached_property
    def sole_givers(self) -> dict[int, _Errand]:
        """Need -> its errand, for each need that only one errand meets."""
        needs = {self.permit, *(need for errand in self.errands for need in errand.needs)}
        givers = {need: [e for e in self.errands if e.gives & need] for need in needs}
        return {need: errands[0] for need, errands in givers.items() if len(errands) == 1}

    def successors(self, state: State) -> list[tuple[int, State, Move]]:
        facts, place, clocks, _ = state
        reach, errands, found = self.walks[place], self.useful(facts), []
        for move, ends_at, needs, keeps, gives in errands:
            walk = reach.get(move.department)
            if walk is None:
                continue
            cost = len(walk) + 1
            lapsed, spent, left = self.aged(
                clocks, cost, keeps & self.expiring, gives & self.expiring
            )
            in_hand = facts & ~lapsed
            for need in needs:
                if not need & in_hand:
                    break
            else:
                after = _state(in_hand & ~(keeps | spent) | gives, ends_at, left)
                found.append((cost, after, move))
        return found

    def _aged(self, clocks: Clocks, cost: int, keeps: int, gives: int) -> tuple[int, int, Clocks]:
        """The papers that expire before the last of `cost` steps, those that expire with it, and
        the clocks after it."""
        lapsed, spent, after = 0, 0, []
        for (bit, lifetime), left in zip(self.lifetimes, clocks, strict=True):
            lapsed |= bit * (left < cost)
            spent |= bit * (left == cost)
            after.append(lifetime if bit & gives else 0 if bit & keeps else max(0, left - cost))
        return lapsed, spent, tuple(after)

    def route_to(self, state: State, best: Best) -> Route:
        route: Route = ()
        _, state, move = best[state]
        while move:
            route = (*self.walks[state[1]][move.department], move, *route)
            _, state, move = best[state]
        return route
