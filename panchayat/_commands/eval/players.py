"""Who plays: a scripted policy, the user's own function, or a model."""

import hashlib
import importlib
import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from environment.core.errors import PanchayatError, quote, unknown
from environment.core.rules import Json
from environment.core.world import World
from panchayat._client.policies import policy, require_scripted
from panchayat._client.prompts import instructions
from panchayat._commands.eval.agents import Agent, ChatAgent, ToolAgent
from panchayat._commands.eval.functions import Caller, FunctionAgent
from panchayat._commands.eval.imports import Imports
from panchayat._commands.eval.records import Identity
from panchayat._commands.eval.redaction import without_keys
from panchayat._commands.eval.tool_probe import ToolProbe

if TYPE_CHECKING:
    from panchayat._commands.eval.llm import Model


@dataclass(frozen=True)
class Player:
    identity: Identity
    # Makes the agent of one episode, from its world and reset parameters.
    begin: Callable[[World, Json], Agent]
    # The digests of the modules that a function has imported so far, and of those named.
    modules: Callable[[Iterable[str]], dict[str, str]] = lambda expected: {}


def scripted(name: str) -> Player:
    require_scripted(name, " Name your own as module:function.")
    return Player(
        Identity(kind="scripted", name=name, view="json"),
        lambda world, params: FunctionAgent(policy(name, **params)),
    )


def users_own(name: str, view: Literal["json", "text"], timeout: float | None = None) -> Player:
    """`module:function`. A class is made anew for each episode, so that it can keep a memory."""
    module_name, _, attribute = name.partition(":")
    if not all(part.isidentifier() for part in module_name.split(".")):
        raise PanchayatError("bad_parameters", f"{quote(module_name)} is not a module's name.")
    imports = Imports(module_name)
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
    caller = Caller(timeout)

    def begin(world: World, params: Json) -> Agent:
        return FunctionAgent(partial(caller.call, found() if isinstance(found, type) else found))

    identity = Identity(kind="function", name=name, view=view, source_sha256=digest)
    return Player(identity, begin, imports.digests)


def asking(model: "Model", *, tools: bool, system_prompt: str | None = None) -> Player:
    identity = Identity(
        kind="model",
        name=model.name,
        view="text",
        address=model.address,
        api=model.api,
        tools=tools,
        system_prompt=system_prompt,
        **without_keys(model.sampling),
    )
    prompt = instructions(tools=tools) if system_prompt is None else system_prompt
    probe = ToolProbe(model)

    def begin(world: World, params: Json) -> Agent:
        return ToolAgent(model, prompt, world, probe) if tools else ChatAgent(model, prompt)

    return Player(identity, begin)
