"""Playing against a server over HTTP, with or without `await`."""

import asyncio
import ssl
import time
from collections.abc import Mapping
from functools import cache
from typing import Any, Self, TypeVar

import httpx

from environment.core.models import State
from environment.core.rules import Json
from environment.core.world import World
from panchayat._client.env import Env, Step
from panchayat._client.protocol import Operation, RemoteSession, common_headers
from panchayat._client.settings import api_token

T = TypeVar("T")


def connect(
    url: str,
    task_id: str = "easy",
    *,
    token: str | None = None,
    timeout: float = 60,
    retries: int = 6,
    headers: Mapping[str, str] | None = None,
    **defaults: Any,
) -> Env:
    """An environment on a server, in a session of its own. Nothing is sent until `reset`.

    A request that times out, or finds the server full or away, is tried `retries` more times
    and never plays twice. An episode that the server has lost is rebuilt from its history.
    `token` defaults to PANCHAYAT_API_TOKEN. `headers` go with every request, for a gateway in
    front of the server. `defaults` are reset parameters for every reset.
    """
    session = _session(url, {"task_id": task_id, **defaults}, retries, token, headers)
    return _RemoteEnv(session, timeout)


def connect_async(
    url: str,
    task_id: str = "easy",
    *,
    token: str | None = None,
    timeout: float = 60,
    retries: int = 6,
    headers: Mapping[str, str] | None = None,
    **defaults: Any,
) -> "AsyncEnv":
    """`connect`, for asyncio."""
    session = _session(url, {"task_id": task_id, **defaults}, retries, token, headers)
    return AsyncEnv(session, timeout)


def _session(
    url: str, defaults: Json, retries: int, token: str | None, headers: Mapping[str, str] | None
) -> RemoteSession:
    token = api_token() if token is None else token
    return RemoteSession(url, defaults, retries, common_headers(token, headers or {}))


class _RemoteEnv(Env):
    def __init__(self, session: RemoteSession, timeout: float) -> None:
        self._session, self._timeout = session, timeout
        self._http: httpx.Client | None = None

    def reset(self, **params: Any) -> Any:
        return self._run(self._session.reset(params))

    def step(self, action: Any) -> Step:
        return self._run(self._session.step(action))

    def observe(self) -> str:
        return self._run(self._session.observe())

    def files(self) -> dict[str, str]:
        return self._run(self._session.files())

    def state(self) -> State:
        return self._run(self._session.state())

    def fork(self) -> Env:
        branch = _RemoteEnv(self._session.sibling(), self._timeout)
        branch._run(self._session.fork_into(branch._session))
        return branch

    def close(self) -> None:
        if self._http is not None:
            self._run(self._session.close())
            self._http.close()
            self._http = None

    @property
    def world(self) -> World:
        return self._session.world

    def grade(self) -> Json:
        return self._run(self._session.grade())

    def _run(self, operation: Operation[T]) -> T:
        self._http = self._http or httpx.Client(**_http_options(self._timeout))
        outcome: httpx.Response | httpx.RequestError | None = None
        while True:
            try:
                wanted = operation.send(outcome)
            except StopIteration as end:
                self.observation = self._session.observation
                return end.value  # type: ignore[no-any-return]
            if isinstance(wanted, httpx.Request):
                try:
                    outcome = self._http.send(wanted)
                except httpx.RequestError as error:
                    outcome = error
            else:
                time.sleep(wanted)


class AsyncEnv:
    """`Env` with `await`. Made by `connect_async`; use an instance from one task at a time."""

    def __init__(self, session: RemoteSession, timeout: float) -> None:
        self._session, self._timeout = session, timeout
        self._http: httpx.AsyncClient | None = None

    @property
    def observation(self) -> Any:
        return self._session.observation

    async def reset(self, **params: Any) -> Any:
        return await self._run(self._session.reset(params))

    async def step(self, action: Any) -> Step:
        return await self._run(self._session.step(action))

    async def observe(self) -> str:
        return await self._run(self._session.observe())

    async def files(self) -> dict[str, str]:
        return await self._run(self._session.files())

    async def state(self) -> State:
        return await self._run(self._session.state())

    async def grade(self) -> Json:
        return await self._run(self._session.grade())

    @property
    def world(self) -> World:
        return self._session.world

    async def fork(self) -> "AsyncEnv":
        branch = AsyncEnv(self._session.sibling(), self._timeout)
        await branch._run(self._session.fork_into(branch._session))
        return branch

    async def close(self) -> None:
        if self._http is not None:
            await self._run(self._session.close())
            await self._http.aclose()
            self._http = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def __await__(self) -> Any:
        """So that `await connect_async(...)` works too."""
        return self.__aenter__().__await__()

    async def _run(self, operation: Operation[T]) -> T:
        self._http = self._http or httpx.AsyncClient(**_http_options(self._timeout))
        outcome: httpx.Response | httpx.RequestError | None = None
        while True:
            try:
                wanted = operation.send(outcome)
            except StopIteration as end:
                return end.value  # type: ignore[no-any-return]
            if isinstance(wanted, httpx.Request):
                try:
                    outcome = await self._http.send(wanted)
                except httpx.RequestError as error:
                    outcome = error
            else:
                await asyncio.sleep(wanted)


def _http_options(timeout: float) -> Json:
    return {"timeout": timeout, "verify": _certificates()}


@cache
def _certificates() -> ssl.SSLContext:
    """Loading them takes longer than an episode, so all connections share one copy."""
    return httpx.create_ssl_context()
