"""A case from a key: the citizen, perhaps a circular, and what the story tells and leaves out."""

from environment.advisor import book, form
from environment.advisor.book import Scheme
from environment.advisor.case import Case, Citizen, is_needed
from environment.advisor.citizen import draw
from environment.advisor.conditions import Facts
from environment.advisor.models import AdvisorOptions
from environment.advisor.story import Teller
from environment.streams import CaseKey, Stream

# A story without these would not be about anyone.
_ALWAYS_TOLD = ("gender", "occupation")
_OFTEN_TOLD = ("age", "area", "annual_family_income", "house_type")


def generate(options: AdvisorOptions, key: CaseKey) -> Case:
    citizen = _citizen_with_a_claim(options, key)
    told = _told(citizen, options.withheld_facts, key.stream("told"))
    teller = Teller.of(citizen.facts["gender"], key, options.everyday_units)
    story = teller.story(told, options.distractions)
    return Case(citizen, teller, story, frozenset(told), options.circular)


def _citizen_with_a_claim(options: AdvisorOptions, key: CaseKey) -> Citizen:
    people, circulars = key.stream("citizen"), key.stream("circular")
    while True:
        facts = draw(people, options.near_limits)
        citizen = Citizen(facts, _circular(facts, circulars) if options.circular else None)
        if citizen.to_collect():
            return citizen


def _circular(facts: Facts, stream: Stream) -> Scheme | None:
    """Three in five change an answer where one can, one is any that applies, and one is absent."""
    in_reach = [
        amended
        for amended in book.circulars()
        if amended.id not in facts["enrolled_schemes"] and amended.shortlists(facts)
    ]
    decisive = [
        amended
        for amended in in_reach
        if amended.admits(facts) != book.schemes()[amended.id].admits(facts)
    ]
    pool = stream.choice([decisive or in_reach] * 3 + [in_reach, []])
    return stream.choice(pool) if pool else None


def _told(citizen: Citizen, withheld: int, stream: Stream) -> Facts:
    """Enough to settle every scheme, and a little more; less `withheld` deciding facts."""
    known, readers = dict(citizen.facts), citizen.readers()
    optional = [name for name in stream.shuffled(readers) if name not in _ALWAYS_TOLD]
    for name in optional:
        # "No town lists me as a vendor" is worth saying only for a vendor.
        volunteered = name != "has_vending_proof" and stream.below(8) < (
            6 if name in _OFTEN_TOLD else 1
        )
        if not volunteered and not is_needed(name, known, readers[name]):
            del known[name]
    deciding = (name for name in optional if is_needed(name, citizen.facts, readers[name]))
    for _, name in zip(range(withheld), deciding, strict=False):
        del known[name]
    return {name: value for name, value in known.items() if value != form.fields()[name].default}
