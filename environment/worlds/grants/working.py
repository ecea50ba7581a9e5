"""The working that goes before an action in an exported transcript."""

from environment.core.rules import Json
from environment.worlds.grants.case import weekday
from environment.worlds.grants.models import GrantsObservation, ShownErrand

_DAYS_EXPLAINED = 4


def working(seen: GrantsObservation, action: Json) -> str:
    """Why each errand of the first few days is there. It states only what the observation shows."""
    papers = {paper.name: paper for paper in seen.papers}
    grants = {grant.name: grant for grant in seen.grants}
    days = action.get("days", [])[: seen.total_days - seen.today + 1]
    planned = [name for names in days for name in names]
    errands: dict[str, ShownErrand] = {**papers, **grants}
    lines = []
    for day, names in enumerate(days[:_DAYS_EXPLAINED], seen.today):
        facts = []
        for name in names:
            if name in grants:
                facts.append(f"{name} is due by day {grants[name].last_day}")
            elif name in papers:
                users = [
                    user for user in planned if user in errands and _lists(errands[user], name)
                ]
                use = f" and is listed by {', '.join(users[:3])}" if users else ""
                facts.append(f"{name} has a wait of {papers[name].wait}{use}")
        lines.append(f"Day {day} ({weekday(day)}): {'; '.join(facts) or 'nothing to do'}.")
    if len(days) > _DAYS_EXPLAINED:
        claims = len(grants.keys() & set(planned))
        lines.append(f"In all, the plan has {len(days)} days and {claims} of {len(grants)} claims.")
    return "\n".join(lines)


def _lists(errand: ShownErrand, paper: str) -> bool:
    return any(paper in papers for papers in errand.requires)
