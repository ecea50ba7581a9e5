"""The key of the sealed split."""

import hmac
from dataclasses import dataclass, field
from typing import Self

from environment.core.errors import PanchayatError

SHORTEST_KEY = 32
_ID_LENGTH = 16


@dataclass(frozen=True, slots=True)
class Seal:
    """`secret` is mixed into every draw. `id` tells keys apart, and gives neither away."""

    id: str
    secret: str = field(repr=False)

    @classmethod
    def of(cls, key: str) -> Self:
        key = key.strip()
        if len(key) < SHORTEST_KEY:
            raise PanchayatError(
                "bad_settings",
                f"PANCHAYAT_SEAL_KEY should have {SHORTEST_KEY} characters or more. "
                "`openssl rand -hex 32` makes one.",
            )
        return cls(_derive(key, b"id")[:_ID_LENGTH], _derive(key, b"cases"))


def _derive(key: str, purpose: bytes) -> str:
    return hmac.new(key.encode(errors="surrogateescape"), purpose, "sha256").hexdigest()
