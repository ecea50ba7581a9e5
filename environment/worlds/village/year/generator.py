"""Drawing a year: a village, and the shocks that lie ahead of it."""

from dataclasses import fields, replace

import numpy as np

from environment.core.streams import CaseKey
from environment.worlds.village import generator
from environment.worlds.village.case import Village
from environment.worlds.village.year.case import Year
from environment.worlds.village.year.models import YearOptions
from environment.worlds.village.year.seasons import draw_shocks


def generate(options: YearOptions, key: CaseKey) -> Year:
    # The village is drawn in any month, and is taken back to April, when nobody has worked yet.
    drawn = generator.generate(options, key)
    no_days = np.zeros(options.families, dtype=np.int64)
    april = replace(
        drawn,
        month=generator.MONTHS[0],
        homes=replace(drawn.homes, past_mgnrega_days_this_year=no_days),
    )
    shocks = draw_shocks(key.stream("shocks"), options.families, options)
    return Year(**{each.name: getattr(april, each.name) for each in fields(Village)}, shocks=shocks)
