"""An office's structure with every name, and all that is only talk, left out."""

from collections.abc import Hashable
from hashlib import blake2b

from environment.worlds.permits.office import Office

_PRIME = 2**61 - 1
_ROUNDS = 4
_DOOR, _AT, _LEADS, _NEEDS, _MET_BY, _KEEPS, _GIVES, _REVEALS = (7**n for n in range(3, 11))


def identity(office: Office, *, named: bool) -> int:
    """What makes two offices the same case: the shape and, if `named`, the papers needed too."""
    if not named:
        return shape(office)
    needed = sorted(paper for *_, s in office.services() if s.milestone for paper in s.gives)
    text = " ".join([str(shape(office)), office.permit, *needed])
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest())


def shape(office: Office) -> int:
    """A hash, by colour refinement, of the graph of departments, actions and papers.

    Renaming or reordering never changes it, so offices whose shapes differ really do differ.
    """
    nodes: dict[Hashable, int] = {}
    edges: list[tuple[int, int, int]] = []

    def node(*key: Hashable) -> int:
        return nodes.setdefault(key, len(nodes))

    for place, action, service in office.services():
        here = node("department", place)
        if service.is_door and action not in office.hidden:
            edges.append((here, _DOOR, node("department", service.leads_to)))
        elif service.gives or service.reveals or service.leads_to:
            me = node("action", place, action)
            edges.append((me, _AT, here))
            if service.leads_to:
                edges.append((me, _LEADS, node("department", service.leads_to)))
            for group in service.requires:
                need = node("need", place, action, group)
                edges.append((me, _NEEDS, need))
                edges += [(need, _MET_BY, node("paper", paper)) for paper in group]
            edges += [(me, _KEEPS, node("paper", paper)) for paper in service.keeps]
            edges += [(me, _GIVES, node("paper", paper)) for paper in service.gives]
            edges += [(me, _REVEALS, node("secret", name)) for name in service.reveals]
            if action in office.hidden:
                edges.append((node("secret", action), _REVEALS, me))

    marks = [(node("department", office.start), 1), (node("paper", office.permit), 2)]
    marks += [(node("paper", paper), 4) for paper in office.holding]
    marks += [(node("paper", paper), 8 * steps) for paper, steps in office.expires.items()]
    colours = [1] * len(nodes)
    for marked, mark in marks:
        colours[marked] += mark
    for _ in range(_ROUNDS):
        sums = colours.copy()
        for source, kind, target in edges:
            sums[source] += kind * colours[target]
            sums[target] += (kind * kind + 1) * colours[source]
        colours = [total**3 % _PRIME for total in sums]
    return sum(colours) % _PRIME
