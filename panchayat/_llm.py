"""An agent that asks an OpenAI-compatible model for each action."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import SecretStr

from api.settings import EnvSettings
from environment.errors import PanchayatError

_OPENAI_URL = "https://api.openai.com/v1"
_INSTRUCTIONS = (
    "Do the job described below as well as you can. You may think first, but end each reply "
    "with exactly one JSON object: your next action."
)


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    key: SecretStr


class ModelSettings(EnvSettings):
    openai_api_key: SecretStr | None = None
    openai_base_url: str = _OPENAI_URL
    hf_token: SecretStr | None = None
    api_base_url: str | None = None
    model_name: str = "gpt-4o-mini"

    def endpoint(self) -> Endpoint | None:
        """A key goes only to the address that it is paired with."""
        if self.openai_api_key is not None:
            return Endpoint(self.openai_base_url, self.openai_api_key)
        if self.hf_token is not None and self.api_base_url is not None:
            return Endpoint(self.api_base_url, self.hf_token)
        return None


class Model:
    def __init__(self, endpoint: Endpoint, name: str, timeout: float, retries: int) -> None:
        import openai

        self.name = name
        self._client = openai.OpenAI(
            base_url=endpoint.base_url,
            api_key=endpoint.key.get_secret_value(),
            timeout=timeout,
            max_retries=retries,
        )

    def agent(self) -> Callable[[Any], str]:
        """A policy for one episode in the text view. Its replies are played as they are."""
        messages = [{"role": "system", "content": _INSTRUCTIONS}]

        def act(observation: Any) -> str:
            messages.append({"role": "user", "content": observation.text})
            reply = self._complete(messages)
            messages.append({"role": "assistant", "content": reply})
            return reply

        return act

    def _complete(self, messages: Any) -> str:
        import openai

        try:
            completion = self._client.chat.completions.create(model=self.name, messages=messages)
            return str(completion.choices[0].message.content or "")
        except openai.APIError as error:
            cause = str(error)
        except (AttributeError, IndexError, TypeError, ValueError):
            cause = "its reply was not a chat completion."
        raise PanchayatError("model_failed", f"The model call failed: {cause}")
