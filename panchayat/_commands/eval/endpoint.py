"""Where a model is, and the key and headers that go there and nowhere else."""

import logging
import re
from base64 import b64encode
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import unquote_plus

import httpx

from environment.core.errors import PanchayatError
from environment.settings import read_settings

HOW_TO_SET_A_KEY = "Set OPENAI_API_KEY, or HF_TOKEN with API_BASE_URL"
_OPENAI = "https://api.openai.com/v1"
_OPENAI_HEADERS = {"OPENAI_ORG_ID": "openai-organization", "OPENAI_PROJECT_ID": "openai-project"}
_SETTINGS = ("OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_CUSTOM_HEADERS", *_OPENAI_HEADERS)
_HEADER = re.compile(r"[\w!#$%&'*+.^`|~-]+:[ -~]*", re.ASCII)
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1")


class Endpoint:
    """`withheld` names the headers that the `openai` package would add for any address."""

    def __init__(self, url: str, key: str, headers: dict[str, str], withheld: Iterable[str]):
        self.url, self.withheld = _parsed(url), set(withheld) - {"authorization"}
        self.headers = {"authorization": f"Bearer {key.strip()}"} | headers
        if not all(_HEADER.fullmatch(":".join(header)) for header in self.headers.items()):
            cause = "The model's key and headers must be plain ASCII on one line."
            raise PanchayatError("bad_settings", cause)
        # Fit to print or store: no user, password or query.
        self.address = f"{self.url.netloc.decode()}{self.url.path}".rstrip("/")
        self.usual_api = "responses" if f".{self.url.host}".endswith(".api.openai.com") else "chat"

    def url_of(self, path: str) -> str:
        return str(self.url.copy_with(path=f"{self.url.path.rstrip('/')}/{path}"))

    def secrets(self) -> list[str]:
        """Any header or value of the query may be one. Each is given as sent, and as read."""
        login = b64encode(f"{self.url.username}:{self.url.password}".encode()).decode()
        query = [pair.split("=", 1)[-1] for pair in self.url.query.decode().split("&")]
        return [self.url.password, login, *self.headers.values(), *query, *map(unquote_plus, query)]


def find_endpoint(base_url: str | None, *, required: bool) -> Endpoint | None:
    """A key goes only to the address that it is paired with, and so do OpenAI's headers."""
    found = read_settings(*_SETTINGS, "HF_TOKEN", "API_BASE_URL")
    url = base_url or found.get("OPENAI_BASE_URL", _OPENAI)
    headers = {name: found[key].strip() for key, name in _OPENAI_HEADERS.items() if key in found}
    for name, value in re.findall("(.*?):(.*)", found.get("OPENAI_CUSTOM_HEADERS", "")):
        headers[name.strip().lower()] = value.strip()
    if "OPENAI_API_KEY" in found:
        if "API_BASE_URL" in found and not (base_url or "OPENAI_BASE_URL" in found):
            logging.getLogger("panchayat").warning(
                "API_BASE_URL goes with HF_TOKEN and is ignored. OPENAI_API_KEY goes to OpenAI, "
                "unless you give --base-url or set OPENAI_BASE_URL."
            )
        return Endpoint(url, found["OPENAI_API_KEY"], headers, withheld=())
    if not base_url and found.keys() >= {"HF_TOKEN", "API_BASE_URL"}:
        return Endpoint(found["API_BASE_URL"], found["HF_TOKEN"], {}, withheld=headers)
    if not required:
        return None
    if _LOOPBACK.fullmatch(_parsed(url).host):
        return Endpoint(url, "none", {}, withheld=headers)
    remedy = "Set OPENAI_API_KEY" if base_url else HOW_TO_SET_A_KEY
    raise PanchayatError("bad_settings", f"A model on another machine needs a key. {remedy}.")


def _parsed(address: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, UnicodeError):
        if (url := httpx.URL(address)).scheme in ("http", "https") and url.host:
            return url
    raise PanchayatError("bad_settings", "The model's address is no http:// or https:// URL.")
