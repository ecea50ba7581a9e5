"""Asking a model for its next reply, through the `openai` package, which this module imports."""

from dataclasses import replace

import httpx2
import openai
from openai.lib import rate_limit_retry_budget

from environment.core.errors import PanchayatError
from environment.core.rules import Json
from panchayat._commands.eval import completion, responses
from panchayat._commands.eval.completion import Completion
from panchayat._commands.eval.endpoint import Endpoint
from panchayat._commands.eval.failures import Failure, outcome_of
from panchayat._commands.eval.redaction import keys_in, without_secrets

_LONGEST_CAUSE = 400
_LONGEST_RATE_LIMIT = 15 * 60
_CROWDED = "Send fewer calls at once (--concurrency), or serve the model with a longer context."
_OUR_FIELDS = ("model", "tools", "stream")
# A request that is refused for one of these is sent again without it, and so are all after it.
_DISPENSABLE = {"max_tokens", "include", "reasoning", "reasoning_content", "reasoning_details"}


class Model:
    """Threads may share one. `sampling` has the flags that were given, `extra_body` among them."""

    def __init__(
        self, endpoint: Endpoint, name: str, api: str, timeout: float, retries: int, sampling: Json
    ) -> None:
        self.name, self.address, self.api, self.sampling = name, endpoint.address, api, sampling
        self._endpoint, self._api = endpoint, responses if api == "responses" else completion
        flags = dict(sampling)
        extra = flags.pop("extra_body", {})
        self._fields = responses.fields(flags) if api == "responses" else flags
        if clash := ", ".join(
            sorted(extra.keys() & {*self._fields, *_OUR_FIELDS, *self._api.OWN_FIELDS})
        ):
            cause = f"--extra-body can't hold {clash}, which this command sets."
            raise PanchayatError("bad_parameters", cause)
        self._fields |= extra
        self._refused: frozenset[str] = frozenset()
        self.has_answered = False
        self._client = openai.OpenAI(
            api_key="in the headers",
            base_url=str(endpoint.url),
            default_headers=endpoint.headers,
            timeout=httpx2.Timeout(timeout, connect=min(timeout, 10)),
            max_retries=retries,
            http_client=openai.DefaultHttpxClient(
                event_hooks={"request": [self._guard_headers], "response": [self._judge]}
            ),
        )

    def complete(self, messages: list[Json], tools: list[Json]) -> Completion:
        """Raises `context_full`, `model_failed` for an outage, or `model_unusable`."""
        while True:
            refused = self._refused
            body = self._api.request(messages, tools, self._fields, refused)
            if isinstance(outcome := self._post({"model": self.name} | body), Completion):
                self.has_answered |= outcome.is_answer
                return outcome
            sent = {name for fields in (body, *messages) for name in fields}
            if not (names := outcome.unsupported(sent & _DISPENSABLE) - refused):
                raise self._error(outcome, body)
            self._refused |= names

    def _post(self, request: Json) -> Completion | Failure:
        url = self._endpoint.url_of(self._api.PATH)
        try:
            with rate_limit_retry_budget(_LONGEST_RATE_LIMIT):
                response = self._client.post(url, body=request, cast_to=httpx2.Response)
        except openai.APIStatusError as error:
            response = error.response
        except openai.APIConnectionError as error:
            return Failure(None, repr(error.__cause__))
        outcome: Completion | Failure = response.extensions["outcome"]
        retries = int(response.request.headers["x-stainless-retry-count"])
        return replace(outcome, retries=retries) if isinstance(outcome, Completion) else outcome

    def _guard_headers(self, request: httpx2.Request) -> None:
        """The package adds OpenAI's for any address, and a redirect would take ours along."""
        elsewhere = request.url.netloc != self._endpoint.url.netloc
        for name in [*self._endpoint.withheld, *(self._endpoint.headers if elsewhere else ())]:
            request.headers.pop(name, None)

    def _judge(self, response: httpx2.Response) -> None:
        """The package retries by status and headers, so they are given what only the body says."""
        text = response.read().decode("utf-8-sig", "replace")
        outcome = outcome_of(response.status_code, text, self._api.read)
        response.extensions["outcome"] = outcome
        if isinstance(outcome, Completion) or not outcome.transient:
            response.headers["x-should-retry"] = "false"
            return
        if response.is_success:
            response.status_code = 502
        if outcome.delay and "retry-after" not in response.headers:
            response.headers["retry-after-ms"] = str(outcome.delay * 1000)

    def _error(self, failure: Failure, request: Json) -> PanchayatError:
        secrets = [*self._endpoint.secrets(), *keys_in(self._fields)]
        words = without_secrets(failure.words, secrets)[:_LONGEST_CAUSE]
        status = f"HTTP {failure.status}, " if failure.status else ""
        cause = f"The model call failed: {status}{words}."
        if failure.context_full:
            return PanchayatError("context_full", cause)
        # Once a call has been answered, a refused request is the fault of one conversation.
        if failure.of_the_account or not (failure.transient or self.has_answered):
            return PanchayatError("model_unusable", f"{cause} {failure.remedy(request)}")
        return PanchayatError("model_failed", f"{cause} {_CROWDED}" if failure.crowded else cause)
