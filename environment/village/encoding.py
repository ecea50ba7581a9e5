"""The families as JSON, put together from ready pieces. It is most of what a reset costs."""

from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np
import orjson

from environment.village.models import RATION_CARDS
from environment.village.need import Flags, Households, Ints

_UNDECIDED = b',"is_anomaly":null}'
_VERDICTS = (b',"is_anomaly":false}', b',"is_anomaly":true}')
_FLAGS = ("has_sick_member", "is_widow_headed", "is_elderly_headed")
_CATEGORIES = np.array(
    [
        b',%b,"past_mgnrega_days_this_year":'
        % orjson.dumps(
            dict(zip(_FLAGS, flags, strict=True))
            | {"current_ration_card": card, "has_house": house}
        )[1:-1]
        for card, *flags, house in product(RATION_CARDS, *[(False, True)] * 4)
    ],
    dtype=object,
)
_CATEGORY_PLACES = np.array([16, 8, 4, 2, 1])
_NEED_SCORES = np.array(
    [b',"need_score":%b%b' % (orjson.dumps(points / 100), _UNDECIDED) for points in range(101)],
    dtype=object,
)
# Each gap is filled from one column.
_ROW = [
    *(b',{"id":', b"", b',"name":', b"", b',"land_acres":', b"", b',"monthly_income":', b""),
    *(b',"dependents":', b"", b"", b"", b',"debt_amount":', b"", b""),
]
_GAPS = [place for place, piece in enumerate(_ROW) if not piece]


def encode(ids: Iterable[str], names: Sequence[str], homes: Households, need: Ints) -> bytes:
    categories = (
        homes.current_ration_card,
        *(getattr(homes, flag) for flag in _FLAGS),
        homes.has_house,
    )
    columns = (
        _strings(list(ids)),
        _strings(names),
        _numbers(homes.land_acres.tolist()),
        _numbers(homes.monthly_income.tolist()),
        _numbers(homes.dependents.tolist()),
        _CATEGORIES.take(_CATEGORY_PLACES.dot(categories)).tolist(),
        _numbers(homes.past_mgnrega_days_this_year.tolist()),
        _numbers(homes.debt_amount.tolist()),
        _NEED_SCORES.take(need).tolist(),
    )
    pieces = _ROW * len(names)
    for gap, column in zip(_GAPS, columns, strict=True):
        pieces[gap :: len(_ROW)] = column
    pieces[0] = b'[{"id":'
    pieces.append(b"]")
    return b"".join(pieces)


def reveal(encoded: bytes, is_fraud: Flags) -> bytes:
    pieces = [b""] * (2 * len(is_fraud) + 1)
    pieces[::2] = encoded.split(_UNDECIDED)
    pieces[1::2] = [_VERDICTS[verdict] for verdict in is_fraud.tobytes()]
    return b"".join(pieces)


def _numbers(column: list[float]) -> list[bytes]:
    return orjson.dumps(column)[1:-1].split(b",")


def _strings(column: Sequence[str]) -> list[bytes]:
    """Split at line ends, because a string may hold a comma but never a bare line end."""
    return orjson.dumps(column, option=orjson.OPT_INDENT_2)[4:-2].split(b",\n  ")
