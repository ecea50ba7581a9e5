"""Asking an OpenAI-compatible model for its next reply."""

import json
import random
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any

import httpx

from environment import __version__
from environment.core.errors import PanchayatError
from environment.core.models import without_nulls
from environment.core.rules import Json
from panchayat._commands.eval.completion import Completion, read_completion
from panchayat._commands.eval.endpoint import Endpoint
from panchayat._commands.eval.failures import Failure, error_in

_LONGEST_CAUSE = 400
_FIRST_PAUSE, _LONGEST_PAUSE, _LONGEST_ASKED_PAUSE = 0.5, 8, 120
_OUR_FIELDS = ("model", "messages", "tools", "stream")


@dataclass(frozen=True)
class Sampling:
    """What every request asks for. None leaves a thing to the endpoint."""

    temperature: float | None = None
    top_p: float | None = None
    max_tokens: int | None = None
    reasoning_effort: str | None = None
    extra_body: Json | None = None

    def fields(self) -> Json:
        fields = without_nulls(asdict(self))
        extra: Json = fields.pop("extra_body", {})
        for name in extra:
            if name in fields or name in _OUR_FIELDS:
                raise PanchayatError(
                    "bad_parameters", f"--extra-body can't hold {name}, which this command sets."
                )
        return fields | extra


class Model:
    """Threads may share one."""

    def __init__(
        self, endpoint: Endpoint, name: str, timeout: float, retries: int, sampling: Sampling
    ) -> None:
        self.name, self.address, self.sampling = name, endpoint.address, sampling
        self._endpoint, self._retries = endpoint, retries
        self._fields = sampling.fields()
        self._has_answered = False
        self._http = httpx.Client(
            headers={"content-type": "application/json", "user-agent": f"panchayat/{__version__}"}
            | endpoint.headers,
            timeout=timeout,
            limits=httpx.Limits(max_connections=None),
            follow_redirects=True,
        )

    def complete(self, messages: list[Json], tools: list[Json]) -> Completion:
        """Raises `context_full`, `model_failed` for an outage, or `model_unusable`."""
        retries = 0
        while True:
            request = {"model": self.name, "messages": messages, **self._fields}
            if tools:
                request["tools"] = tools
            outcome = self._post(request)
            if isinstance(outcome, Completion):
                self._has_answered = True
                return replace(outcome, retries=retries)
            if outcome.filtered or outcome.garbled_call:
                return Completion(filtered=outcome.filtered, retries=retries)
            if outcome.refuses_max_tokens and "max_tokens" in request:
                self._rename_token_cap()
            elif outcome.transient and not outcome.context_full and retries < self._retries:
                time.sleep(_pause(retries, outcome))
                retries += 1
            else:
                raise self._error(outcome, request)

    def _post(self, request: Json) -> Completion | Failure:
        try:
            response = self._http.post(self._endpoint.chat_url, content=json.dumps(request))
        except httpx.RequestError as error:
            return Failure(None, repr(error))
        body, wait = _body(response), _retry_after(response.headers)
        if not response.is_success:
            return Failure(response.status_code, repr(body), wait)
        if reported := error_in(body):
            return Failure(response.status_code, repr(reported), wait)
        try:
            return read_completion(body)
        except ValueError:
            return Failure(response.status_code, "its reply was not a chat completion", wait)

    def _rename_token_cap(self) -> None:
        """The old name is tried first: reasoning models refuse it, but others ignore the new."""
        self._fields = {
            "max_completion_tokens" if name == "max_tokens" else name: value
            for name, value in self._fields.items()
        }

    def _error(self, failure: Failure, request: Json) -> PanchayatError:
        words = self._endpoint.without_secrets(failure.words)[:_LONGEST_CAUSE]
        status = f"HTTP {failure.status}, " if failure.status else ""
        cause = f"The model call failed: {status}{words}."
        cap = request.get("max_tokens") or request.get("max_completion_tokens")
        no_room_yet = cap and failure.blames_the_cap and not self._has_answered
        if no_room_yet or failure.cap_fills_context(cap):
            flag = "--max-tokens" if self.sampling.max_tokens else "the token cap in --extra-body"
            return PanchayatError("model_unusable", f"{cause} Lower {flag}.")
        if failure.context_full:
            return PanchayatError("context_full", cause)
        # Once a call has been answered, a refused request is the fault of one conversation.
        if failure.of_the_account or not (failure.transient or self._has_answered):
            return PanchayatError("model_unusable", f"{cause} {failure.remedy(request)}")
        return PanchayatError("model_failed", cause)


def _body(response: httpx.Response) -> Any:
    try:
        return response.json()
    except (ValueError, RecursionError):
        return response.text


def _retry_after(headers: httpx.Headers) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if (seconds := float(headers[name]) * unit) > 0:
                return seconds
    return None


def _pause(retries: int, failure: Failure) -> float:
    if failure.retry_after:
        return min(failure.retry_after, _LONGEST_ASKED_PAUSE)
    return min(_FIRST_PAUSE * 2.0 ** min(retries, 10), _LONGEST_PAUSE) * random.uniform(0.75, 1)
