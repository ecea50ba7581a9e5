"""Asking an OpenAI-compatible model for its next reply."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import httpx
from pydantic import BaseModel, SecretStr

from environment.core import Json
from environment.errors import PanchayatError
from environment.models import without_nulls
from panchayat._client.settings import read_settings

HOW_TO_SET_A_KEY = "Set OPENAI_API_KEY, or HF_TOKEN with API_BASE_URL"
_OPENAI = "api.openai.com/v1"
_LONGEST_CAUSE = 400


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    key: SecretStr

    @property
    def address(self) -> str:
        """Fit to print or store: no user, password or query."""
        try:
            url = httpx.URL(self.base_url)
            if url.scheme in ("http", "https"):
                return f"{url.netloc.decode()}{url.path}".rstrip("/")
        except httpx.InvalidURL:
            pass
        raise PanchayatError("bad_settings", "The model's address is no http:// or https:// URL.")


class ModelSettings(BaseModel):
    openai_api_key: SecretStr | None = None
    openai_base_url: str = f"https://{_OPENAI}"
    hf_token: SecretStr | None = None
    api_base_url: str | None = None
    model_name: str = "gpt-4o-mini"

    @classmethod
    def load(cls) -> Self:
        found = read_settings(*map(str.upper, cls.model_fields))
        return cls.model_validate({name.lower(): value for name, value in found.items()})

    def endpoint(self) -> Endpoint | None:
        """A key goes only to the address that it is paired with."""
        if self.openai_api_key is not None:
            return Endpoint(self.openai_base_url, self.openai_api_key)
        if self.hf_token is not None and self.api_base_url is not None:
            return Endpoint(self.api_base_url, self.hf_token)
        return None

    def required_endpoint(self) -> Endpoint:
        if (endpoint := self.endpoint()) is None:
            raise PanchayatError("bad_settings", f"--model needs a key. {HOW_TO_SET_A_KEY}.")
        return endpoint


class ToolCall(NamedTuple):
    id: str
    name: str
    arguments: str


class Completion(NamedTuple):
    text: str
    calls: list[ToolCall]
    tokens: tuple[int, int] | None  # In the prompt and in the reply, if the endpoint tells.
    cut_off: bool
    retries: int


class Model:
    def __init__(
        self,
        endpoint: Endpoint,
        name: str,
        timeout: float,
        retries: int,
        temperature: float | None = None,
        max_tokens: int | None = None,
    ) -> None:
        import openai

        self.name, self.address, self._key = name, endpoint.address, endpoint.key
        self.temperature, self.max_tokens = temperature, max_tokens
        self._client = openai.OpenAI(
            base_url=endpoint.base_url,
            api_key=endpoint.key.get_secret_value(),
            timeout=timeout,
            max_retries=retries,
        )
        # OpenAI's reasoning models refuse the old name, and some other servers ignore the new.
        limit = "max_completion_tokens" if self.address == _OPENAI else "max_tokens"
        self._sampling = without_nulls({"temperature": temperature, limit: max_tokens})

    def complete(self, messages: list[Json], tools: list[Json]) -> Completion:
        import openai

        request: Json = {"model": self.name, "messages": messages, **self._sampling}
        if tools:
            request["tools"] = tools
        try:
            response = self._client.chat.completions.with_raw_response.create(**request)
            return _completion(response.parse(), response.retries_taken)
        except openai.APIStatusError as error:
            words = repr(error.body).replace(self._key.get_secret_value(), "***")
            cause = f"HTTP {error.status_code}, {words[:_LONGEST_CAUSE]}"
        except openai.APIError as error:
            cause = str(error)
        except (AttributeError, IndexError, TypeError, ValueError):
            cause = "its reply was not a chat completion."
        raise PanchayatError("model_failed", f"The model call failed: {cause}")


def _completion(reply: Any, retries: int) -> Completion:
    choice = reply.choices[0]
    counts = [getattr(reply.usage, name, None) for name in ("prompt_tokens", "completion_tokens")]
    return Completion(
        _text(choice.message.content),
        [
            ToolCall(_text(call.id), _text(call.function.name), _text(call.function.arguments))
            for call in choice.message.tool_calls or ()
        ],
        None if counts[0] is None or counts[1] is None else (int(counts[0]), int(counts[1])),
        choice.finish_reason == "length",
        retries,
    )


def _text(value: object) -> str:
    """Half a surrogate pair could not be sent back in the next request."""
    return str(value or "").encode(errors="replace").decode()
