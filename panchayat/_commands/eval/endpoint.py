"""Where a model is, and the key and headers that go there and nowhere else."""

import logging
import re
from dataclasses import dataclass, field
from typing import Self

import httpx
from pydantic import BaseModel, SecretStr

from environment.core.errors import PanchayatError
from environment.core.models import without_nulls
from panchayat._client.settings import read_settings

HOW_TO_SET_A_KEY = "Set OPENAI_API_KEY, or HF_TOKEN with API_BASE_URL"
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_HEADER_VALUE = re.compile("[ -~]*")
# A shorter one is a dummy, such as "x", and hiding it would garble a message.
_SHORTEST_SECRET = 5


@dataclass(frozen=True)
class Endpoint:
    url: httpx.URL = field(repr=False)
    headers: dict[str, str] = field(repr=False)

    @classmethod
    def at(cls, base_url: str, key: SecretStr, further_headers: dict[str, str]) -> Self:
        headers = {"authorization": f"Bearer {key.get_secret_value()}"} | further_headers
        headers = {name: value.strip() for name, value in headers.items()}
        for name, value in headers.items():
            if not (_HEADER_NAME.fullmatch(name) and _HEADER_VALUE.fullmatch(value)):
                raise PanchayatError(
                    "bad_settings", "The model's key and headers must be plain ASCII on one line."
                )
        try:
            url = httpx.URL(base_url)
            if url.scheme in ("http", "https") and url.host:
                return cls(url, headers)
        except httpx.InvalidURL:
            pass
        raise PanchayatError("bad_settings", "The model's address is no http:// or https:// URL.")

    @property
    def address(self) -> str:
        """Fit to print or store: no user, password or query."""
        return f"{self.url.netloc.decode()}{self.url.path}".rstrip("/")

    @property
    def chat_url(self) -> httpx.URL:
        return self.url.copy_with(path=f"{self.url.path.rstrip('/')}/chat/completions")

    def without_secrets(self, text: str) -> str:
        """An endpoint's error may repeat what it was sent."""
        for secret in (self.url.password, *self.headers.values()):
            secret = secret.removeprefix("Bearer ")
            if len(secret) >= _SHORTEST_SECRET:
                text = text.replace(secret, "***")
        return text


class ModelSettings(BaseModel):
    openai_api_key: SecretStr | None = None
    openai_base_url: str = "https://api.openai.com/v1"
    openai_org_id: str | None = None
    openai_project_id: str | None = None
    openai_custom_headers: SecretStr = SecretStr("")
    hf_token: SecretStr | None = None
    api_base_url: str | None = None
    model_name: str = "gpt-4o-mini"

    @classmethod
    def load(cls) -> Self:
        found = read_settings(*map(str.upper, cls.model_fields))
        return cls.model_validate({name.lower(): value for name, value in found.items()})

    def endpoint(self) -> Endpoint | None:
        """A key goes only to the address that it is paired with, and so do OpenAI's headers."""
        if self.openai_api_key is not None:
            if self.api_base_url is not None and "openai_base_url" not in self.model_fields_set:
                logging.getLogger("panchayat").warning(
                    "API_BASE_URL goes with HF_TOKEN and is ignored. OPENAI_API_KEY goes to "
                    "OpenAI, unless you set OPENAI_BASE_URL."
                )
            return Endpoint.at(self.openai_base_url, self.openai_api_key, self._openai_headers())
        if self.hf_token is not None and self.api_base_url is not None:
            return Endpoint.at(self.api_base_url, self.hf_token, {})
        return None

    def required_endpoint(self) -> Endpoint:
        if (endpoint := self.endpoint()) is None:
            raise PanchayatError("bad_settings", f"--model needs a key. {HOW_TO_SET_A_KEY}.")
        return endpoint

    def _openai_headers(self) -> dict[str, str]:
        """As OpenAI's own client reads them. Custom headers are `Name: value`, one on a line."""
        headers = without_nulls(
            {"openai-organization": self.openai_org_id, "openai-project": self.openai_project_id}
        )
        for line in self.openai_custom_headers.get_secret_value().splitlines():
            name, colon, value = line.partition(":")
            if colon:
                headers[name.strip().lower()] = value
        return {name: str(value) for name, value in headers.items()}
