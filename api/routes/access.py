"""Who may call: the API token, and which web pages."""

from base64 import b64decode
from collections.abc import Mapping
from contextlib import suppress
from ipaddress import ip_address
from secrets import compare_digest
from urllib.parse import urlsplit

from pydantic import SecretStr

from api.settings import Settings
from environment.core.errors import PanchayatError, quote

# For a gateway that wants Authorization for itself, as a private Hugging Face Space does.
TOKEN_HEADER = "X-Panchayat-Token"
# Nobody can register a name under these.
_PRIVATE_DOMAINS = (".localhost", ".local", ".internal", ".home.arpa")


def is_trusted(token: SecretStr | None, headers: Mapping[str, str]) -> bool:
    if token is None:
        return True
    offers = (
        headers.get(TOKEN_HEADER, "").encode("latin-1"),
        _credentials(headers.get("authorization", "")),
    )
    return any(compare_digest(offer, token.get_secret_value().encode()) for offer in offers)


def _credentials(authorization: str) -> bytes:
    """Basic is accepted too, because some clients can put a secret only in the URL."""
    scheme, _, credentials = authorization.partition(" ")
    with suppress(ValueError):
        if scheme.lower() == "bearer":
            return credentials.strip().encode("latin-1")
        if scheme.lower() == "basic":
            return b64decode(credentials).partition(b":")[2]
    return b""


def unauthorized() -> PanchayatError:
    return PanchayatError(
        "unauthorized",
        f"This server needs its API token: as a Bearer token, in the header {TOKEN_HEADER}, "
        "or as the password in the URL.",
    )


def check_origin(settings: Settings, headers: Mapping[str, str]) -> None:
    """A browser names the page that is calling. Other clients name none."""
    origin = headers.get("origin")
    if origin is None or {"*", origin.lower()}.intersection(settings.allowed_origins):
        return
    with suppress(ValueError):  # From an origin or a host that is no address.
        # A page that has pointed its own name at this server still lacks the token.
        if _is_same_origin(origin, headers) and (
            settings.api_token is not None or not _may_be_rebound(origin, headers.get("host", ""))
        ):
            return
    raise PanchayatError(
        "forbidden_origin",
        f"Pages from {quote(origin)} may not call this server. "
        "If that address is yours, add it to PANCHAYAT_ALLOWED_ORIGINS.",
    )


def _is_same_origin(origin: str, headers: Mapping[str, str]) -> bool:
    """A proxy may have changed Host. Another site's page can set none of these headers."""
    forwarded = headers.get("x-forwarded-host", "").partition(",")[0].strip()
    hosts = {host.lower() for host in (headers.get("host"), forwarded) if host}
    return headers.get("sec-fetch-site") == "same-origin" or urlsplit(origin).netloc in hosts


def _may_be_rebound(origin: str, host: str) -> bool:
    """Whether this could be DNS rebinding: a site's name made to lead straight to this server.

    That takes a public name, our port and plain HTTP, for this server has no certificate.
    """
    address = urlsplit(f"//{host}")
    name = address.hostname or ""
    if origin.startswith("https://") or address.port is None:
        return False
    with suppress(ValueError):
        ip_address(name)
        return False
    return "." in name and not name.endswith(_PRIVATE_DOMAINS)
