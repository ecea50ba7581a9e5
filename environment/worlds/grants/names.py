"""Names for papers and grants. They are drawn last, and tell nothing but a paper's town."""

from collections.abc import Iterator
from itertools import count, product
from typing import NamedTuple

from environment.core.streams import Stream


class Kind(NamedTuple):
    name: str
    title: str
    office: str


_KINDS = {
    "village": (
        Kind("resolution", "Resolution", "Gram Panchayat office"),
        Kind("minutes", "Gram Sabha minutes", "Gram Panchayat office"),
        Kind("muster", "Muster roll", "Field Assistant"),
        Kind("photos", "Geo-tagged photographs", "Field Assistant"),
        Kind("title", "Land title extract", "Village Revenue Officer"),
    ),
    "mandal": (
        Kind("estimate", "Cost estimate", "Mandal Engineer"),
        Kind("mbook", "Measurement book extract", "Mandal Engineer"),
        Kind("survey", "Site survey", "Tahsildar's office"),
        Kind("noc", "No-objection certificate", "Tahsildar's office"),
        Kind("bill", "Passed bill", "Mandal Parishad office"),
    ),
    "division": (
        Kind("design", "Approved design", "Executive Engineer"),
        Kind("tender", "Tender approval", "Executive Engineer"),
        Kind("soil", "Soil test report", "Quality Control laboratory"),
        Kind("quality", "Quality certificate", "Quality Control laboratory"),
        Kind("inspection", "Inspection note", "Divisional Panchayat Officer"),
    ),
    "district": (
        Kind("sanction", "Administrative sanction", "Collectorate"),
        Kind("release", "Fund release order", "Zilla Parishad office"),
        Kind("uc", "Utilisation certificate", "Zilla Parishad office"),
        Kind("audit", "Audit certificate", "District Audit Office"),
        Kind("voucher", "Payment voucher", "District Treasury"),
    ),
}
_WORKS = {
    "anganwadi": "Anganwadi kitchen",
    "borewell": "Borewell and hand pump",
    "bridge": "Footbridge",
    "bund": "Field bund",
    "canal": "Canal lining",
    "clinic": "Clinic repairs",
    "compost": "Compost shed",
    "culvert": "Culvert",
    "dam": "Check dam",
    "drain": "Side drain",
    "ghat": "Washing ghat",
    "godown": "Grain godown",
    "hall": "Community hall",
    "lane": "Lane paving",
    "library": "Library room",
    "lights": "Street lights",
    "market": "Market yard",
    "nursery": "Plant nursery",
    "park": "Children's park",
    "pipes": "Water pipeline",
    "pond": "Farm pond",
    "pump": "Pump house",
    "road": "Cement road",
    "school": "School roof",
    "shelter": "Bus shelter",
    "tank": "Tank desilting",
    "taps": "Household taps",
    "toilets": "Public toilets",
    "trough": "Cattle trough",
    "well": "Open well repairs",
}


def paper_names(stream: Stream, town: str) -> Iterator[tuple[str, str, str]]:
    """Name, title and office, without end: papers about works first, then about wards."""
    kinds = _KINDS[town]
    for kind, work in stream.shuffled(product(kinds, _WORKS)):
        yield f"{kind.name}_{work}", f"{kind.title}: {_WORKS[work].lower()}", kind.office
    for ward in count(1):
        for kind in stream.shuffled(kinds):
            yield f"{kind.name}_ward{ward}", f"{kind.title}: ward {ward}", kind.office


def grant_names(stream: Stream) -> Iterator[tuple[str, str]]:
    """Name and title, without end: the village's works first, then each ward's."""
    for work in stream.shuffled(_WORKS):
        yield f"claim_{work}", _WORKS[work]
    for ward in count(1):
        for work in stream.shuffled(_WORKS):
            yield f"claim_{work}_ward{ward}", f"{_WORKS[work]} in ward {ward}"
