"""The reasoning behind an action, for transcripts. It says only what the observation shows."""

import json

from environment.core.rules import Json
from environment.worlds.advisor.circulars import applying
from environment.worlds.advisor.models import AdvisorObservation
from environment.worlds.advisor.policies import Listener, heard, known, submit, verdicts


def working(listener: Listener, seen: AdvisorObservation, action: Json) -> str:
    match action.get("action_type"):
        case "submit_profile":
            return _to_submit(listener, seen)
        case "query_scheme":
            return _to_read(seen, action)
        case "ask_citizen":
            return _to_ask(listener, seen)
        case "request_documents":
            return _to_advise(listener, seen)
    return ""


def _to_submit(listener: Listener, seen: AdvisorObservation) -> str:
    new = [
        f"{name} is {json.dumps(value)}"
        for name, value in submit(heard(listener, seen))["profile"].items()
        if seen.submitted_profile.get(name) != value
    ]
    return f"By the citizen's words, {', '.join(new)}." if new else ""


def _to_read(seen: AdvisorObservation, action: Json) -> str:
    named = action.get("scheme_ids") or [action.get("scheme_id")]
    unread = [
        id_ for id_ in seen.available_schemes if id_ in named and id_ not in seen.scheme_details
    ]
    return f"I have yet to read the rule and documents of {', '.join(unread)}." if unread else ""


def _to_ask(listener: Listener, seen: AdvisorObservation) -> str:
    return " ".join(
        f"{id_} turns on {', '.join(verdict.missing)}, which I have not been told."
        for id_, verdict in verdicts(seen, known(listener, seen)).items()
        if verdict.missing
    )


def _to_advise(listener: Listener, seen: AdvisorObservation) -> str:
    facts, lines = known(listener, seen), []
    for id_, verdict in verdicts(seen, facts).items():
        details = seen.scheme_details[id_]
        if (circular := applying(details.circulars)) and circular.condition:
            lines.append(f"For {id_} the circular from {circular.starts} applies.")
        if verdict.status == "eligible":
            lacked = [paper for paper in details.documents if paper not in facts["documents_held"]]
            lines.append(f"{id_} is due; papers lacking: {', '.join(lacked) or 'none'}.")
        elif verdict.status == "not_eligible":
            lines.append(f"{id_} is not due, as it needs: {verdict.clause}.")
        else:
            lines.append(f"{id_} is undecided without {', '.join(verdict.missing)}.")
    return " ".join(lines)
