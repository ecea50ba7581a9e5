"""A preset's counts follow the size of the village, unless the user sets them."""

from collections.abc import Mapping
from typing import Any, TypeVar

from environment.core.errors import PanchayatError
from environment.core.models import Form
from environment.core.rules import Json
from environment.worlds.village.models import FamilyCount, VillageOptions

OptionsT = TypeVar("OptionsT", bound=VillageOptions)

_COUNTS = (
    "mgnrega_days",
    "pm_awas_slots",
    "ration_upgrades",
    "anomalies",
    "false_matches",
    "field_visits",
)


class _Size(Form):
    families: FamilyCount


def scaled(preset: Mapping[str, Any], families: int) -> Json:
    """The preset for a village of this size. A count above 0 stays above 0."""
    counts = {
        name: max(1, round(preset[name] * families / preset["families"]))
        for name in _COUNTS
        if preset.get(name)
    }
    return {**preset, **counts, "families": families}


def drawn_options(
    model: type[OptionsT], preset: Mapping[str, Any], given: Mapping[str, Any]
) -> OptionsT:
    """The options of a village whose families are drawn."""
    if "register" in given:
        raise PanchayatError(
            "bad_parameters",
            "This task draws its own families. Use register with easy, medium or hard.",
        )
    if "families" in given:
        preset = scaled(preset, _Size.read({"families": given["families"]}, "options").families)
    return model.read({**preset, **given}, "options")
