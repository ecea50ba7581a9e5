"""The API token."""

from base64 import b64decode
from contextlib import suppress
from secrets import compare_digest

from pydantic import SecretStr

from environment.errors import PanchayatError


def is_trusted(token: SecretStr | None, authorization: str | None) -> bool:
    """Basic is accepted too, because some clients can put a secret only in the URL."""
    if token is None:
        return True
    scheme, _, credentials = (authorization or "").partition(" ")
    offered = b""
    with suppress(ValueError):
        if scheme.lower() == "bearer":
            offered = credentials.strip().encode("latin-1")
        elif scheme.lower() == "basic":
            offered = b64decode(credentials).partition(b":")[2]
    return compare_digest(offered, token.get_secret_value().encode())


def unauthorized() -> PanchayatError:
    return PanchayatError(
        "unauthorized",
        "This server needs its API token, as a Bearer token or as the password in the URL.",
    )
