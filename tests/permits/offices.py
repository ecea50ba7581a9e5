"""Offices for tests, and a search that shares nothing with the solver."""

import yaml

from environment.core.models import ResetParams
from environment.loading import load_registry
from environment.worlds.permits import moves

CLASSICS = ("dog_license", "business_permit", "construction_permit")
GENERATED = ("permit_easy", "permit_medium", "permit_hard")

STALL = """\
format: 1
goal: Get a licence for your tea stall.
permit: stall_licence
budget: 12
start: front_desk
holding: [aadhaar_card]
expires:
  token: 3
departments:
  front_desk:
    clerk: Take a token.
    doors: [licence_room]
    actions:
      take_token:
        gives: token
      get_photocopy:
        requires: aadhaar_card
        gives: photocopy
        milestone: copied
  licence_room:
    clerk: No.
    hint: Tokens are at the front desk.
    doors: [front_desk]
    actions:
      apply:
        requires: [token]
        keeps: photocopy
        gives: stall_licence
        milestone: licensed
"""


def start_file(folder, text=STALL, **params):
    (folder / "stall.yaml").write_text(text, encoding="utf-8")
    registry = load_registry(folder)
    assert registry.refusals == []
    return registry.reset(ResetParams(task_id="stall", **params))


def after(episode, *actions):
    for action in actions:
        episode = episode.step(action)
    return episode


def successors(visit):
    return [moves.apply(visit, action)[0] for action in visit.on_offer(visit.place)]


def situation(visit):
    return visit.place, frozenset(visit.held.items()), visit.revealed


def brute_force(visit):
    """The fewest steps to the permit, trying every action under the real rules; None if none."""
    level, seen, steps = [visit], {situation(visit)}, 0
    while level:
        if any(visit.won for visit in level):
            return steps
        reached = {situation(later): later for visit in level for later in successors(visit)}
        level = [visit for key, visit in reached.items() if key not in seen]
        seen.update(reached)
        steps += 1
    return None


def as_yaml(office):
    def action(service):
        return service._asdict() | {
            "requires": [" or ".join(group) for group in service.requires],
            "says": service.says or None,
        }

    departments = {
        place: found._asdict() | {"actions": {k: action(v) for k, v in found.actions.items()}}
        for place, found in office.departments.items()
    }
    keys = ("goal", "permit", "budget", "start", "holding", "expires")
    file = {"format": 1, **{key: getattr(office, key) for key in keys}, "departments": departments}
    return yaml.dump(file, Dumper=_WithoutAliases)


class _WithoutAliases(yaml.SafeDumper):
    def ignore_aliases(self, data):
        return True


def one_room(actions, **keys):
    room = {"clerk": "Next.", "actions": actions}
    file = {"format": 1, "goal": "Get it.", "permit": "permit", "budget": 500, "start": "room"}
    return yaml.dump(file | keys | {"departments": {"room": room}}, Dumper=_WithoutAliases)


def expiring_office(lifetimes):
    """The permit needs every paper at once, and each can be had in one step."""
    expires = {f"p{n}": steps for n, steps in enumerate(lifetimes)}
    actions = {f"get_{paper}": {"gives": paper} for paper in expires}
    actions["apply"] = {"requires": list(expires), "gives": "permit"}
    return one_room(actions, expires=expires)


def keeping_office(clerks, each):
    """The permit needs a stamp from every clerk, who keeps `each` papers for it."""
    actions = {"apply": {"requires": [f"s{n}" for n in range(clerks)], "gives": "permit"}}
    for clerk in range(clerks):
        papers = [f"p{clerk}_{n}" for n in range(each)]
        actions |= {f"get_{paper}": {"gives": paper} for paper in papers}
        actions[f"stamp_{clerk}"] = {"keeps": papers, "gives": f"s{clerk}"}
    return one_room(actions)
