"""Offices from a seed: a floor plan, a tree of papers, and tangles added to the tree.

Each is winnable by construction, from any state. Every paper can be issued again, those that are
kept or expire need nothing themselves, and no clerk wants two that expire.
"""

from dataclasses import dataclass, field, replace
from itertools import chain, count

from environment.core.errors import PanchayatError
from environment.core.streams import CaseKey, Stream
from environment.worlds.permits import names
from environment.worlds.permits.models import PermitOptions
from environment.worlds.permits.office import Department, Office, Service, doors_to, spoken
from environment.worlds.permits.shape import identity

_POOLS = ("train", "validation", "test")
_MAX_DRAWS = 200
# No department is more than two doors from the entrance.
_LONGEST_WALK = 4


def budget(options: PermitOptions) -> int:
    return options.budget or usual_budget(options)


def usual_budget(options: PermitOptions) -> int:
    """Enough for the longest walk before every errand, and for a look at each department."""
    errands = options.depth + options.branches
    errands += 2 * (options.circles + options.kept + options.expiring)
    return (_LONGEST_WALK + 1) * errands + 2 * options.departments


def generate(options: PermitOptions, key: CaseKey) -> Office:
    """Small offices recur, so an office's identity decides which split it belongs to."""
    naming, structure = key.stream("names"), key.stream("structure")
    bureaus = naming.shuffled(names.BUREAUS)[: options.departments - 1]
    bureaus = [b._replace(papers=tuple(naming.shuffled(b.papers))) for b in bureaus]
    sundries = naming.shuffled(names.KEPT_PAPERS), naming.shuffled(names.EXPIRING_PAPERS)
    for _ in range(_MAX_DRAWS):
        if options.tiny:
            bureaus = _restocked(bureaus, naming)
        draft = _Draft(options, structure, bureaus, *sundries)
        office = draft.office()
        if _POOLS[identity(office, named=options.tiny) % len(_POOLS)] == key.pool:
            return _staffed(office, draft, key.stream("words"))
    raise PanchayatError(
        "bad_parameters", f"These options give no office in the {key.split} split."
    )


def _restocked(bureaus: list[names.Bureau], stream: Stream) -> list[names.Bureau]:
    """Deal out all bureaus' papers, or a tiny office could be won by knowing its names."""
    papers, hands = stream.shuffled(names.PAPERS), len(bureaus)
    dealt = [papers[first::hands] for first in range(hands)]
    return [
        names.Bureau(bureau.id, permit, tuple(rest))
        for bureau, (permit, *rest) in zip(bureaus, dealt, strict=True)
    ]


@dataclass(eq=False)
class _Paper:
    name: str
    place: str
    level: int = 0
    requires: list[list[str]] = field(default_factory=list)
    keeps: list[str] = field(default_factory=list)
    milestone: str | None = None


@dataclass(frozen=True)
class _Circle:
    """`blocked` needs `wanted`, which needs `blocked`. `provisional` is the way round."""

    wanted: _Paper
    blocked: _Paper
    provisional: _Paper

    @property
    def question(self) -> str:
        """A stand-in, until the question is given a topic."""
        return f"ask_{self.provisional.name}"


class _Draft:
    def __init__(
        self,
        options: PermitOptions,
        stream: Stream,
        bureaus: list[names.Bureau],
        kept_names: list[str],
        expiring_names: list[str],
    ) -> None:
        self.options, self.stream = options, stream
        self.places = [bureau.id for bureau in bureaus]
        forms = (f"form_{number}" for number in count(2))
        self.stock = {bureau.id: chain(bureau.papers, forms) for bureau in bureaus}
        self.unused = stream.shuffled(bureaus)
        self.doors = self._floor_plan()
        self.papers: list[_Paper] = []
        self.expires: dict[str, int] = {}

        tree = self._tree()
        self.circles = self._circles(tree)
        for name in kept_names[: options.kept]:
            self._add(name)
            for user in stream.shuffled(tree)[:2]:
                user.requires.append([name])
                user.keeps.append(name)
        users, expiring = stream.shuffled(tree), []
        for name in expiring_names[: options.expiring]:
            expiring.append(self._add(name))
            for user in (users.pop(), users.pop()):
                user.requires.append([name])
        self._substitutes(tree)
        for paper in expiring:
            places = [user.place for user in self.papers if [paper.name] in user.requires]
            farthest = max(self._distance(paper.place, place) for place in places)
            self.expires[paper.name] = farthest + 1 + stream.below(3)
        for _ in range(options.decoys):
            wants = stream.choice([names.IDENTITY_CARD, *(paper.name for paper in tree[1:])])
            self._add().requires.append([wants])

    def office(self) -> Office:
        actions = {place: doors_to(sorted(beyond)) for place, beyond in self.doors.items()}
        for paper in self.papers:
            actions[paper.place][f"get_{paper.name}"] = Service(
                requires=tuple(sorted(tuple(sorted(group)) for group in paper.requires)),
                keeps=tuple(sorted(paper.keeps)),
                gives=(paper.name,),
                milestone=paper.milestone,
            )
        for circle in self.circles:
            way_round = circle.provisional
            actions[way_round.place][circle.question] = Service(reveals=(f"get_{way_round.name}",))
        permit = self.papers[0].name
        return Office(
            departments={place: Department(offered) for place, offered in actions.items()},
            start=names.ENTRANCE,
            permit=permit,
            holding=(names.IDENTITY_CARD,),
            expires=self.expires,
            goal=f"Get the {spoken(permit)}.",
            budget=budget(self.options),
        )

    def _floor_plan(self) -> dict[str, set[str]]:
        doors: dict[str, set[str]] = {place: set() for place in (names.ENTRANCE, *self.places)}
        pairs, hubs = [], [names.ENTRANCE]
        for place in self.places:
            hub = self.stream.choice([names.ENTRANCE, *hubs])
            pairs.append((hub, place))
            if hub == names.ENTRANCE:
                hubs.append(place)
        for _ in range(len(self.places) // 2 + self.stream.below(len(self.places))):
            pairs.append((self.stream.choice(self.places), self.stream.choice(self.places)))
        for one, other in pairs:
            if one != other:
                doors[one].add(other)
                doors[other].add(one)
        return doors

    def _distance(self, origin: str, target: str) -> int:
        reached, steps = {origin}, 0
        while target not in reached:
            reached, steps = reached.union(*(self.doors[place] for place in reached)), steps + 1
        return steps

    def _add(self, name: str | None = None) -> _Paper:
        """A new paper. Every department gets one before any gets a second."""
        place = self.unused.pop().id if self.unused else self.stream.choice(self.places)
        self.papers.append(_Paper(name or next(self.stock[place]), place))
        return self.papers[-1]

    def _tree(self) -> list[_Paper]:
        """The permit, then the papers that it rests on."""
        depth, tree = self.options.depth, [self._add(self.unused[-1].permit)]
        for number in range(1, depth + self.options.branches):
            parents = tree[-1:] if number < depth else [p for p in tree if p.level < depth - 1]
            parent, paper = self.stream.choice(parents), self._add()
            paper.level = parent.level + 1
            parent.requires.append([paper.name])
            tree.append(paper)
        for paper in tree:
            paper.milestone = f"{paper.name}_obtained"
            if self.stream.below(2):
                paper.requires.append([names.IDENTITY_CARD])
        return tree

    def _circles(self, tree: list[_Paper]) -> list[_Circle]:
        below = {p: [child for child in tree if [child.name] in p.requires] for p in tree[1:]}
        circles = []
        for wanted in self.stream.shuffled(p for p in below if below[p])[: self.options.circles]:
            blocked, provisional = (
                self.stream.choice(below[wanted]),
                self._add(f"provisional_{wanted.name}"),
            )
            provisional.milestone = f"{provisional.name}_obtained"
            blocked.requires.append([wanted.name, provisional.name])
            circles.append(_Circle(wanted, blocked, provisional))
        return circles

    def _substitutes(self, tree: list[_Paper]) -> None:
        """A substitute shares its original's list of requirements, and its milestone."""
        for original in self.stream.shuffled(tree[1:])[: self.options.substitutes]:
            other = self._add()
            other.requires, other.keeps = original.requires, original.keeps
            original.milestone = f"{'_or_'.join(sorted([original.name, other.name]))}_obtained"
            other.milestone = original.milestone
            for group in chain.from_iterable(paper.requires for paper in tree):
                if group == [original.name]:
                    group.append(other.name)


def _staffed(office: Office, draft: _Draft, stream: Stream) -> Office:
    """Add the clerks. Only a clerk's words tell the question that helps from those that don't."""
    options, circles = draft.options, draft.circles
    actions = {place: dict(found.actions) for place, found in office.departments.items()}
    words = {place: [] if options.tiny else [stream.choice(names.GREETINGS)] for place in actions}
    questions = options.questions if circles else 0
    topics = {place: stream.shuffled(names.TOPICS)[:questions] for place in actions}
    for circle in circles:
        place, paper = circle.provisional.place, spoken(circle.wanted.name)
        topic = topics[place].pop()
        answer = names.WAY_ROUND.format(paper=paper, blocked=spoken(circle.blocked.name))
        actions[place][f"ask_about_{topic}"] = (
            actions[place].pop(circle.question)._replace(says=answer)
        )
        tips = names.OWN_TIPS if place == circle.blocked.place else names.TIPS
        words[circle.blocked.place].append(
            stream.choice(tips).format(paper=paper, place=spoken(place), topic=spoken(topic))
        )
    for place, idle in topics.items():
        for topic in idle:
            actions[place][f"ask_about_{topic}"] = Service(says=stream.choice(names.SHRUGS))
    departments = {
        place: Department(
            dict(sorted(offered.items())), spoken(place).capitalize(), " ".join(words[place])
        )
        for place, offered in actions.items()
    }
    return replace(office, departments=departments)
