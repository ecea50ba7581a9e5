"""The advisor's rule book, for use outside an episode."""

from collections.abc import Mapping

from environment.core.errors import PanchayatError
from environment.worlds.advisor.conditions import Verdict, judge
from environment.worlds.advisor.tasks import RULES


def eligibility(profile: Mapping[str, object]) -> dict[str, Verdict]:
    """Scheme id -> verdict, by a simulation's rule book. This is no advice to an applicant.

    `profile` has the advisor's `profile_fields`. A field that is left out takes its default or, if
    it has none, is unknown. Being enrolled in a scheme does not change its verdict.
    """
    if not isinstance(profile, Mapping):
        raise PanchayatError("bad_parameters", "The profile should map field names to values.")
    given, problems = RULES.book.form.merge({}, profile, RULES.translate)
    if problems:
        raise PanchayatError("bad_parameters", f"Bad profile. {problems}")
    facts = RULES.book.form.with_defaults(given)
    return {id_: judge(scheme.rule, facts) for id_, scheme in RULES.book.schemes.items()}
