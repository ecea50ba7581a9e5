"""What the client says to a server, apart from how it is sent, so that sync and async share it.

Each operation is a generator that yields requests and pauses, and is sent each request's outcome.
"""

import json
import random
import re
import uuid
from collections.abc import Generator, Mapping
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple, TypeVar

import httpx
import orjson

from environment.core.actions import as_json
from environment.core.errors import PanchayatError
from environment.core.json_values import plain
from environment.core.models import ResetParams, State, TextObservation
from environment.core.registry import fresh_seed
from environment.core.rules import Json
from environment.core.task import Task
from environment.core.world import World
from panchayat._client.env import Step, reset_params
from panchayat._client.settings import registry

T = TypeVar("T")
Operation = Generator[httpx.Request | float, httpx.Response | httpx.RequestError | None, T]
# A reply, and the position at which it left the episode.
_Answer = tuple[Any, str | None]

_POSITION = "X-Episode-Position"
_TOKEN = re.compile("[!-~]+")
_HEADER = re.compile("[!-~]([ -~]*[!-~])?")
_RETRIED_STATUSES = {429, 502, 503, 504}
_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 10.0
_JITTER = random.SystemRandom()  # Leaves the user's seeded `random` alone.


class _History(NamedTuple):
    """What rebuilds the episode on a server that has lost it, and where that should lead."""

    params: Json
    played: tuple[Any, ...]
    position: str | None


class RemoteSession:
    def __init__(self, url: str, defaults: Json, retries: int, headers: httpx.Headers) -> None:
        _check_address(url)
        self._url = url.rstrip("/")
        # A world's OpenEnv base URL names the same server.
        base, _, last = self._url.rpartition("/")
        if last in registry().worlds and httpx.URL(self._url).path != "/":
            self._url = base
        self._defaults, self._retries, self._headers = defaults, retries, headers
        self._id = str(uuid.uuid4())
        self._task: Task | None = None
        self._history = _History({}, (), None)
        self._held = False
        self.observation: Any = None

    def sibling(self) -> "RemoteSession":
        return RemoteSession(self._url, self._defaults, self._retries, self._headers)

    def reset(self, given: Json) -> Operation[Any]:
        checked = ResetParams.read(reset_params(self._defaults, given), "reset parameters")
        task_id = checked.task_id or self._defaults["task_id"]
        world = registry().world_of((yield from self._task_like(task_id)).id)
        params = checked.model_dump(exclude={"actions"}, exclude_unset=True)
        params["actions"] = [as_json(action) for action in checked.actions]
        if checked.seed is None and checked.index is None:
            params["seed"] = fresh_seed()  # Drawn here, so that the reset can be repeated.
        self._held = True
        reply, position = yield from self._call("POST", f"/{world.name}/reset", params)
        # With `index`, only the reply tells the task.
        task_id = reply["observation"]["task_id"]
        self._task = yield from self._task_like(task_id, checked.task_version)
        self._history = _History(params, (), position)
        return self._show(reply)

    def step(self, action: Any) -> Operation[Step]:
        sent = as_json(action)
        reply, position = yield from self._in_episode(
            "POST", f"/{self.world.name}/step", {"action": sent}
        )
        params, played, _ = self._history
        self._history = _History(params, (*played, reply.get("last_action", sent)), position)
        return Step(self._show(reply), reply["reward"], reply["done"], reply["metadata"])

    def observe(self) -> Operation[str]:
        reply, _ = yield from self._in_episode("GET", "/observe")
        return str(reply["text"])

    def files(self) -> Operation[dict[str, str]]:
        reply, _ = yield from self._in_episode("GET", "/files")
        return dict(reply["files"])

    def state(self) -> Operation[State]:
        reply, _ = yield from self._in_episode("GET", "/state")
        return self._live_task().rules.state_model.model_validate(reply)

    def grade(self) -> Operation[Json]:
        reply, _ = yield from self._in_episode("GET", "/grade")
        return {name: value for name, value in reply.items() if name != "grader_score"}

    def fork_into(self, branch: "RemoteSession") -> Operation[None]:
        reply, _ = yield from self._in_episode("POST", "/fork", {"session_id": branch._id})
        params, played, _ = self._history
        params = params | {"actions": [*params["actions"], *played]}
        branch._task, branch._held = self._task, True
        branch._history = _History(params, (), reply.get("position"))
        branch._show(reply)

    def close(self) -> Operation[None]:
        if self._held:
            self._held, self._task = False, None
            # The session expires by itself, so a server that has gone is no reason to fail.
            with suppress(PanchayatError):
                yield from self._call("DELETE", "/session", retries=min(1, self._retries))

    @property
    def world(self) -> World:
        return registry().world_of(self._live_task().id)

    def _live_task(self) -> Task:
        if self._task is None:
            raise PanchayatError("no_episode", "There is no episode. Call reset() first.")
        return self._task

    def _show(self, reply: Json) -> Any:
        fields, rules = reply["observation"], self._live_task().rules
        model = rules.observation_model if "message" in fields else TextObservation
        self.observation = model.model_validate(fields)
        return self.observation

    def _task_like(self, task_id: str, version: int | None = None) -> Operation[Task]:
        """A task of this process with the same rules. The server may have task files of its own."""
        if task_id not in registry().tasks:
            reply, _ = yield from self._call("GET", "/tasks?world=all")
            for task in reply["tasks"]:
                if task["task_id"] == task_id and task.get("based_on") in registry().tasks:
                    return registry().find(task["based_on"])
                if task["task_id"] == task_id:
                    raise PanchayatError(
                        "unknown_task",
                        f"Task {task_id} is of the server's world {task['world']}. "
                        "Install that world's package here too.",
                    )
        versions = {task.version: task for task in registry().versions(task_id)}
        return versions.get(version or -1, registry().find(task_id))

    def _in_episode(self, method: str, path: str, body: Json | None = None) -> Operation[_Answer]:
        """A call that says where the episode should be, and puts it there again if it is not."""
        self._live_task()
        for rebuilds in count():
            try:
                if rebuilds and not (yield from self._rebuild()):
                    break
                return (yield from self._call(method, path, body, self._history.position))
            except PanchayatError as error:
                if error.code != "stale_session" or rebuilds > self._retries:
                    raise
            if rebuilds:
                yield _pause(rebuilds, None)
        raise PanchayatError(
            "stale_session",
            "The server lost this episode, and now plays it in another way: its release or its "
            "task has changed. Reset to start another.",
        )

    def _rebuild(self) -> Operation[bool]:
        """Whether the history led to the same place. Steps are played singly, to be paid alike."""
        params, played, wanted = self._history
        _, position = yield from self._call("POST", f"/{self.world.name}/reset", params)
        for action in played:
            path, body = f"/{self.world.name}/step", {"action": action}
            _, position = yield from self._call("POST", path, body, position)
        return position == wanted

    def _call(
        self,
        method: str,
        path: str,
        body: Json | None = None,
        position: str | None = None,
        retries: int | None = None,
    ) -> Operation[_Answer]:
        """Every call is safe to repeat: a step by its key, and the rest are idempotent."""
        sent = self._headers.copy()
        sent.update({"X-Session-Id": self._id, "Idempotency-Key": str(uuid.uuid4())})
        if position is not None:
            sent[_POSITION] = position
        text = "" if body is None else json.dumps(body, ensure_ascii=False, default=plain)
        content = text.encode(errors="replace")
        request = httpx.Request(method, self._url + path, content=content, headers=sent)
        outcome = yield request
        for attempt in range(self._retries if retries is None else retries):
            if isinstance(outcome, httpx.Response) and outcome.status_code not in _RETRIED_STATUSES:
                break
            yield _pause(attempt, outcome)
            outcome = yield request
        if not isinstance(outcome, httpx.Response):
            address = request.url.netloc.decode()
            raise PanchayatError("unreachable", f"No reply from {address}: {outcome!r}.")
        return _read(outcome), outcome.headers.get(_POSITION)


def common_headers(token: str | None, given: Mapping[str, str]) -> httpx.Headers:
    """The token goes in two headers, so that either may be lost to a gateway."""
    if token and not _TOKEN.fullmatch(token):
        raise PanchayatError("bad_parameters", "A token is ASCII, with no spaces.")
    if not all(_TOKEN.fullmatch(name) and _HEADER.fullmatch(given[name]) for name in given):
        raise PanchayatError("bad_parameters", "A header is one line of ASCII.")
    headers = httpx.Headers({"Content-Type": "application/json"})
    if token:
        headers.update({"Authorization": f"Bearer {token}", "X-Panchayat-Token": token})
    headers.update(given)
    return headers


def _check_address(url: str) -> None:
    try:
        parsed = httpx.URL(url)
        has_address = bool(parsed.host) and 0 <= (parsed.port or 0) < 2**16
        well_formed = has_address and parsed.scheme in ("http", "https")
    except (httpx.InvalidURL, UnicodeError):
        well_formed = False
    if not well_formed:
        raise PanchayatError("bad_parameters", "The URL should look like http://localhost:7860.")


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
