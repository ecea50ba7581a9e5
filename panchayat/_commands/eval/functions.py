"""Calling a policy that is a Python function, plain or async."""

import asyncio
import inspect
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import Any

from environment.core.actions import as_json
from environment.core.errors import PanchayatError
from environment.replies.reasoning import split_reasoning
from panchayat._commands.eval.agents import Agent, Move
from panchayat._commands.eval.records import Turn


class FunctionAgent(Agent):
    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._function = function

    def act(self, observation: Any) -> Move:
        reply = as_json(self._function(observation))
        thought = split_reasoning(reply)[0] if isinstance(reply, str) else None
        return Move(reply, Turn(reply=reply, reasoning=thought or None))


class Caller:
    """Makes the calls of a user's policy. A time-out, its own or ours, is an outage."""

    def __init__(self, timeout: float | None) -> None:
        self._timeout = timeout
        # One loop for the whole run, as an async client belongs to the loop that first used it.
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def call(self, function: Callable[[Any], Any], observation: Any) -> Any:
        try:
            if self._timeout is None:
                action = function(observation)
            else:
                action = _in_thread(function, observation).result(self._timeout)
            return self._wait_for(action) if inspect.isawaitable(action) else action
        except Exception as error:
            # The time-outs of httpx, requests and openai share no base class with Python's.
            if any("Timeout" in kind.__name__ for kind in type(error).__mro__):
                cause = f"The policy timed out ({type(error).__name__})."
                raise PanchayatError("policy_timeout", cause) from None
            raise

    def _wait_for(self, action: Awaitable[Any]) -> Any:
        async def wait() -> Any:
            try:
                return await asyncio.wait_for(action, self._timeout)
            except SystemExit as error:  # It would stop the loop, and leave the run waiting.
                raise RuntimeError(f"The policy raised {error!r}.") from error

        return asyncio.run_coroutine_threadsafe(wait(), self._loop).result()


def _in_thread(function: Callable[[Any], Any], observation: Any) -> Future[Any]:
    """An executor's threads are awaited at exit, so one call that hangs would hang the command."""
    future: Future[Any] = Future()

    def run() -> None:
        try:
            future.set_result(function(observation))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
