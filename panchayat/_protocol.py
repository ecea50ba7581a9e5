"""What the client says to a server, apart from how it is sent, so that sync and async share it.

Each operation is a generator that yields requests and pauses, and is sent each request's outcome.
"""

import json
import random
import re
import uuid
from collections.abc import Generator
from contextlib import suppress
from typing import Any, TypeVar

import httpx
import orjson

from api.settings import TOKEN_PATTERN
from environment.actions import plain, record
from environment.core import AnyWorld, Json
from environment.errors import PanchayatError
from environment.models import ResetParams, State, TextObservation
from panchayat._env import Step, registry, reset_params

T = TypeVar("T")
Operation = Generator[httpx.Request | float, httpx.Response | httpx.RequestError | None, T]

_RETRIED_STATUSES = {429, 502, 503, 504}
_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 10.0
_JITTER = random.SystemRandom()  # Leaves the user's seeded `random` alone.


class RemoteSession:
    def __init__(self, url: str, defaults: Json, retries: int, token: str | None) -> None:
        _check_address(url, token)
        self._url = url.rstrip("/")
        # A world's OpenEnv base URL names the same server.
        base, _, last = self._url.rpartition("/")
        if last in registry().worlds and httpx.URL(self._url).path != "/":
            self._url = base
        self._defaults, self._retries, self._token = defaults, retries, token
        self._id = str(uuid.uuid4())
        self._world: AnyWorld | None = None
        self._held = False
        self.observation: Any = None

    def sibling(self) -> "RemoteSession":
        return RemoteSession(self._url, self._defaults, self._retries, self._token)

    def reset(self, given: Json) -> Operation[Any]:
        return self.start(reset_params(self._defaults, given))

    def start(self, params: Json) -> Operation[Any]:
        checked = ResetParams.read(params, "reset parameters")
        world = yield from self._world_of(checked.task_id or self._defaults["task_id"])
        body = checked.model_dump(exclude={"actions"}, exclude_unset=True)
        body["actions"] = [json.loads(record(action)) for action in checked.actions]
        self._held = True
        encoded = json.dumps(body, default=plain).encode()
        reply = yield from self._call("POST", f"/{world.name}/reset", encoded)
        # With `index`, only the reply tells the task.
        self._world = world = yield from self._world_of(reply["observation"]["task_id"])
        return self._show(world, reply)

    def step(self, action: Any) -> Operation[Step]:
        world, body = self.live_world(), b'{"action":%b}' % record(action)
        key = {"Idempotency-Key": str(uuid.uuid4())}
        reply = yield from self._call("POST", f"/{world.name}/step", body, key)
        return Step(self._show(world, reply), reply["reward"], reply["done"], reply["metadata"])

    def state(self) -> Operation[State]:
        world = self.live_world()
        return world.state_model.model_validate((yield from self._call("GET", "/state")))

    def grade(self) -> Operation[Json]:
        replay = (yield from self.state()).replay
        grade: Json = yield from self._call("POST", "/grader", json.dumps(replay).encode())
        del grade["grader_score"]
        return grade

    def close(self) -> Operation[None]:
        if self._held:
            self._held, self._world = False, None
            # The session expires by itself, so a server that has gone is no reason to fail.
            with suppress(PanchayatError):
                yield from self._call("DELETE", "/session", retries=min(1, self._retries))

    def live_world(self) -> AnyWorld:
        if self._world is None:
            raise PanchayatError("no_episode", "There is no episode. Call reset() first.")
        return self._world

    def _show(self, world: AnyWorld, reply: Json) -> Any:
        fields = reply["observation"]
        model = world.observation_model if "message" in fields else TextObservation
        self.observation = model.model_validate(fields)
        return self.observation

    def _world_of(self, task_id: str) -> Operation[AnyWorld]:
        if task_id not in registry().tasks:
            # The server may have tasks that this process lacks.
            for task in (yield from self._call("GET", "/tasks?world=all"))["tasks"]:
                if task["task_id"] == task_id and task["world"] in registry().worlds:
                    return registry().worlds[task["world"]]
        return registry().find(task_id)[0]

    def _call(
        self,
        method: str,
        path: str,
        body: bytes | None = None,
        headers: Json | None = None,
        retries: int | None = None,
    ) -> Operation[Any]:
        """Every call is safe to repeat: a step carries a key, and the rest are idempotent."""
        headers = {"X-Session-Id": self._id, "Content-Type": "application/json", **(headers or {})}
        if self._token:
            headers["Authorization"] = f"Bearer {self._token}"
        request = httpx.Request(method, self._url + path, content=body, headers=headers)
        outcome = yield request
        for attempt in range(self._retries if retries is None else retries):
            if isinstance(outcome, httpx.Response) and outcome.status_code not in _RETRIED_STATUSES:
                break
            yield _pause(attempt, outcome)
            outcome = yield request
        if not isinstance(outcome, httpx.Response):
            address = request.url.netloc.decode()
            raise PanchayatError("unreachable", f"No reply from {address}: {outcome!r}.")
        return _read(outcome)


def _check_address(url: str, token: str | None) -> None:
    try:
        parsed = httpx.URL(url)
        has_address = bool(parsed.host) and 0 <= (parsed.port or 0) < 2**16
        well_formed = has_address and parsed.scheme in ("http", "https")
    except (httpx.InvalidURL, UnicodeError):
        well_formed = False
    if not well_formed:
        raise PanchayatError("bad_parameters", "The URL should look like http://localhost:7860.")
    if token and not re.fullmatch(TOKEN_PATTERN, token):
        raise PanchayatError("bad_parameters", "A token is ASCII, with no spaces.")


def _pause(attempt: int, outcome: object) -> float:
    pause = _FIRST_PAUSE * 2.0 ** min(attempt, 10) * _JITTER.uniform(1, 1.5)
    if isinstance(outcome, httpx.Response):
        asked = outcome.headers.get("Retry-After", "")
        pause = max(pause, float(asked) if asked.isdecimal() else 0)
    return min(pause, _LONGEST_PAUSE)


def _read(response: httpx.Response) -> Any:
    if response.status_code == 204:
        return None
    with suppress(orjson.JSONDecodeError):
        match orjson.loads(response.content):
            case dict(reply) if response.is_success:
                return reply
            case {"code": str(code), "detail": str(detail)}:
                raise PanchayatError(code, detail)
    raise PanchayatError(
        "bad_reply",
        f"{response.request.url.path} answered {response.status_code}, and not as this "
        "product's server does. Check the URL.",
    )
