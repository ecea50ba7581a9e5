"""A case from a key: the citizen, any circulars, and what the story tells and leaves out.

Nothing here depends on the language, so a seed is the same case in each.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from zlib import crc32

import orjson

from environment.core.streams import CaseKey, Stream
from environment.worlds.advisor import circulars
from environment.worlds.advisor.book import BASIC_FIELDS, RuleBook, excerpt
from environment.worlds.advisor.case import Case, Citizen, is_needed
from environment.worlds.advisor.citizen import draw
from environment.worlds.advisor.conditions import Facts
from environment.worlds.advisor.models import AdvisorOptions
from environment.worlds.advisor.story import Narrator

# A story without these would not be about anyone.
_ALWAYS_TOLD = ("gender", "occupation")
_OFTEN_TOLD = ("age", "area", "annual_family_income", "house_type")
_POOLS = ("train", "validation", "test")
# An excerpt's schemes come from this many of the simplest, and two more for each that it has.
_SIMPLEST = 4
# The first of each pair is for those with no bank account, and the second for those with one.
_CHOICES = (("PM_JAN_DHAN", "PMJJBY"), ("PM_JAN_DHAN", "PMSBY"))
# What a digression may say of another household. It is drawn blind, so it hints at nothing.
HEARSAY: Mapping[str, Sequence[object]] = {
    "age": (24, 35, 47, 63, 72),
    "disability_pct": (60, 85),
    "occupation": ("government", "street_vendor"),
    "monthly_income": (6_000, 22_000, 40_000),
    "annual_family_income": (90_000, 420_000, 960_000),
    "area": ("rural", "urban"),
    "house_type": ("kutcha", "pucca"),
    "has_lpg_or_piped_gas": (True, False),
    "irrigated_acres": (1.5, 3, 6),
    "is_bpl": (True, False),
    "on_pmjay_list": (True, False),
    "has_bank_account": (True, False),
}


def generate(book: RuleBook, options: AdvisorOptions, key: CaseKey) -> Case:
    citizen = _citizen_with_a_claim(book, options, key)
    told = _told(citizen, options.withheld_facts, key.stream("told"))
    narrator = Narrator(key, book, options, told["gender"] == "female")
    story = narrator.story(told, _hearsay(options.digressions, key.stream("hearsay")))
    return Case(options, citizen, narrator, story, frozenset(told))


def on_the_form(book: RuleBook, facts: Facts) -> Facts:
    """The facts that a book asks for, less any scheme or document that it doesn't have."""
    return {
        name: tuple(id_ for id_ in facts[name] if id_ in field.values.valid)
        if field.type == "choice_list"
        else facts[name]
        for name, field in book.form.fields.items()
    }


def fingerprint(citizen: Citizen) -> bytes:
    schemes = b"" if citizen.book.only is None else orjson.dumps(list(citizen.book.schemes))
    return orjson.dumps(citizen.facts) + schemes


def _citizen_with_a_claim(book: RuleBook, options: AdvisorOptions, key: CaseKey) -> Citizen:
    people, notices, offers = map(key.stream, ("citizen", "circular", "schemes"))
    narrowed = _narrowing(book, options, offers)
    while True:
        citizen = narrowed(Citizen(book, draw(book, people, options.near_limits)))
        if citizen is None or not _belongs_to(key.pool, citizen):
            continue
        citizen = _under_circulars(citizen, options, notices)
        if citizen.to_collect() and (citizen.amended or not options.dated_circulars):
            return citizen


def _narrowing(
    book: RuleBook, options: AdvisorOptions, stream: Stream
) -> Callable[[Citizen], Citizen | None]:
    """Gives a citizen only the schemes on offer; or None, if that citizen won't do."""
    if options.is_a_choice:
        # The answer is drawn before the citizen, so that neither scheme is the better guess.
        pair = stream.choice(_CHOICES)
        return partial(_with_one_due, excerpt(book, frozenset(pair)), stream.choice(pair))
    if options.schemes < len(book.schemes):
        return partial(_with_fewer_schemes, options.schemes, stream)
    return lambda citizen: citizen


def _with_one_due(book: RuleBook, due: str, citizen: Citizen) -> Citizen | None:
    citizen = Citizen(book, on_the_form(book, {**citizen.facts, "enrolled_schemes": ()}))
    return citizen if citizen.to_claim() == [due] else None


def _with_fewer_schemes(count: int, stream: Stream, citizen: Citizen) -> Citizen | None:
    """One scheme that is due, and some others."""
    by_size = sorted(citizen.schemes.values(), key=lambda s: len(s.fields) + len(s.documents))
    simple = stream.shuffled(scheme.id for scheme in by_size[: _SIMPLEST + 2 * count])
    claims = citizen.to_claim()
    due = next((id_ for id_ in simple if id_ in claims), None)
    if due is None:
        return None
    others = [id_ for id_ in simple if id_ != due][: count - 1]
    book = excerpt(citizen.book, frozenset([due, *others]))
    return Citizen(book, on_the_form(book, citizen.facts))


def _belongs_to(pool: str, citizen: Citizen) -> bool:
    """An excerpt's few facts can recur by chance, so each set of them belongs to one split."""
    return citizen.book.only is None or _POOLS[crc32(fingerprint(citizen)) % len(_POOLS)] == pool


def _under_circulars(citizen: Citizen, options: AdvisorOptions, stream: Stream) -> Citizen:
    book, facts = citizen.book, citizen.facts
    if options.dated_circulars:
        amended = circulars.draw_dated(book, facts, options.dated_circulars, stream)
    else:
        amended = circulars.draw_one(book, facts, stream) if options.circular else ()
    return Citizen(book, facts, amended)


def _told(citizen: Citizen, withheld: int, stream: Stream) -> Facts:
    """Enough to settle every scheme, and a little more; less `withheld` deciding facts."""
    known, readers = dict(citizen.facts), citizen.readers()
    optional = [name for name in stream.shuffled(readers) if name not in _ALWAYS_TOLD]
    for name in optional:
        if not _is_volunteered(name, citizen.book, stream) and not is_needed(
            name, known, readers[name]
        ):
            del known[name]
    deciding = (name for name in optional if is_needed(name, citizen.facts, readers[name]))
    for _, name in zip(range(withheld), deciding, strict=False):
        del known[name]
    defaults = citizen.book.form.defaults
    return {name: value for name, value in known.items() if value != defaults.get(name)}


def _is_volunteered(name: str, book: RuleBook, stream: Stream) -> bool:
    if book.only is not None and name in BASIC_FIELDS:
        return True
    # "No town lists me as a vendor" is worth saying only for a vendor.
    return name != "has_vending_proof" and stream.below(8) < (6 if name in _OFTEN_TOLD else 1)


def _hearsay(count: int, stream: Stream) -> Facts:
    return {name: stream.choice(HEARSAY[name]) for name in stream.shuffled(HEARSAY)[:count]}
