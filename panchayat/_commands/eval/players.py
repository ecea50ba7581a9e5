"""Who plays: a scripted policy, the user's own function, or a model."""

import hashlib
import importlib
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from environment.core import Json
from environment.errors import PanchayatError, quote, unknown
from environment.world import World
from panchayat._client.policies import policy, require_scripted
from panchayat._commands.eval.agents import Agent, ChatAgent, ToolAgent
from panchayat._commands.eval.llm import Model
from panchayat._commands.eval.records import Identity


@dataclass(frozen=True)
class Player:
    identity: Identity
    # Makes the agent of one episode, from its world and reset parameters.
    begin: Callable[[World, Json], Agent]


class _Function(Agent):
    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._function = function

    def act(self, observation: Any) -> Any:
        return self._function(observation)


def scripted(name: str) -> Player:
    require_scripted(name, " Name your own as module:function.")
    return Player(
        Identity(kind="scripted", name=name, view="json"),
        lambda world, params: _Function(policy(name, **params)),
    )


def users_own(name: str, view: Literal["json", "text"]) -> Player:
    """`module:function`. A class is made anew for each episode, so that it can keep a memory."""
    module_name, _, attribute = name.partition(":")
    if not all(part.isidentifier() for part in module_name.split(".")):
        raise PanchayatError("bad_parameters", f"{quote(module_name)} is not a module's name.")
    sys.path.insert(0, str(Path.cwd()))
    try:
        with redirect_stdout(sys.stderr):
            module = importlib.import_module(module_name)
    except ModuleNotFoundError as error:
        raise PanchayatError("bad_parameters", f"Can't import the policy: {error}.") from None
    callables = {key: value for key, value in vars(module).items() if callable(value)}
    if attribute not in callables:
        raise PanchayatError("bad_parameters", unknown("function", attribute, callables))
    found, source = callables[attribute], getattr(module, "__file__", None)
    digest = source and hashlib.sha256(Path(source).read_bytes()).hexdigest()
    return Player(
        Identity(kind="function", name=name, view=view, source_sha256=digest),
        lambda world, params: _Function(found() if isinstance(found, type) else found),
    )


def asking(model: Model, *, tools: bool) -> Player:
    return Player(
        Identity(
            kind="model",
            name=model.name,
            view="text",
            address=model.address,
            tools=tools,
            temperature=model.temperature,
            max_tokens=model.max_tokens,
        ),
        lambda world, params: ToolAgent(model, world) if tools else ChatAgent(model),
    )
