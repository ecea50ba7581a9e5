"""A class for each world, to pass to TRL's `GRPOTrainer` as `environment_factory`.

    GRPOTrainer(..., environment_factory=VillageEnv)
    GRPOTrainer(..., environment_factory=partial(VillageEnv, "hard", url="http://localhost:7860"))
    GRPOTrainer(..., environment_factory=ENVIRONMENTS)  # By each row's `environment` column.

TRL offers the model every public method but `reset` and `get_reward`, so there are no others.
"""

import inspect
import weakref
from collections.abc import Callable
from typing import Any, ClassVar

from panchayat import PanchayatError, ResetParams, connect, instructions, make
from panchayat.worlds import Tool, World, installed

_OBSERVE = "observe"
_OVER = "The episode is over. Call no more tools."


class _WorldEnv:
    """`task_id` and `defaults` are reset parameters for rows that lack them.

    With a `url` the episodes are played on that server, which is first called at `reset`.
    """

    _world: ClassVar[World]

    def __init__(self, task_id: str | None = None, *, url: str | None = None, **defaults: Any):
        self._defaults = ResetParams.read(defaults, "reset parameters")
        if task_id is None:
            task_id = self._world.newest[0].id
        self._check_world(task_id)
        self._env = make(task_id, **defaults) if url is None else connect(url, task_id, **defaults)
        self._mode: str = self._defaults.reward_mode
        self._paid, self._done = 0.0, False
        self._failure: PanchayatError | None = None
        weakref.finalize(self, self._env.close)  # TRL never closes its environments.

    def reset(self, **row: Any) -> str:
        """Start the case that a dataset row names, and return what its prompt still lacks."""
        given = {name: row.get(name) for name in ResetParams.model_fields}
        if row.get("format_version"):
            # An exported prompt shows its case, which default options must not change.
            given["options"] = given["options"] or {}
        if {given["seed"], given["index"], self._defaults.seed, self._defaults.index} == {None}:
            raise PanchayatError(
                "bad_parameters",
                "Give each dataset row a `seed`, so that the rollouts of a group play one case. "
                "`panchayat export` writes such rows.",
            )
        messages = row.get("prompt") or ()
        if isinstance(messages, str):
            raise PanchayatError(
                "bad_parameters", "Tool calls need a chat: make `prompt` a list of messages."
            )
        observation = self._env.reset(**given | {"view": "text"})
        self._check_world(observation.task_id)
        self._mode = given["reward_mode"] or self._defaults.reward_mode
        self._paid, self._done, self._failure = 0.0, False, None
        said = [message["content"] for message in messages]
        prompt = "\n".join(map(str, said))
        lacking = [
            part for part in (instructions(tools=True), observation.text) if part not in prompt
        ]
        # TRL appends this to the last message with no separator.
        separator = "\n\n" if lacking and said and said[-1] else ""
        return separator + "\n\n".join(lacking)

    def get_reward(self) -> float:
        """The episode's reward. One that the model left unfinished is graded as it stands."""
        if self._failure is not None:
            raise self._failure
        if self._done:
            return self._paid
        grade, name = self._env.grade(), f"{self._mode}_reward"
        return float(grade[name if name in grade else "total_reward"])

    def _call(self, tool_name: str, arguments: dict[str, Any]) -> str:
        if self._done:
            return _OVER
        try:
            if tool_name == _OBSERVE:
                with self._env.fork() as copy:
                    return str(copy.observation.text)
            step = self._env.step(self._world.action_of(tool_name, arguments))
        except PanchayatError as error:
            # TRL shows a tool's error to the model and goes on, so an outage would be its fault.
            self._failure = error
            raise
        self._paid = step.info["score"] if self._mode == "dense" else step.reward
        self._done = step.done
        return str(step.observation.text)

    def _check_world(self, task_id: str) -> None:
        for name, world in installed().items():
            if name != self._world.name and any(task.id == task_id for task in world.newest):
                raise PanchayatError(
                    "wrong_world",
                    f"Task {task_id} needs the tools of {ENVIRONMENTS[name].__name__}. To mix "
                    "worlds, pass ENVIRONMENTS as the environment_factory.",
                )


def _method(world: World, tool: Tool) -> Callable[..., str]:
    """transformers reads a tool's schema from its signature, type hints and docstring.

    The method itself takes any arguments, so that a bad call costs a turn and is explained.
    """

    def method(self: _WorldEnv, /, **arguments: Any) -> str:
        return self._call(tool.name, arguments)

    fields = {name: world.action_model.model_fields[name] for name in tool.fields}
    parameters = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=inspect.Parameter.empty if name in tool.required else None,
            annotation=field.annotation,
        )
        for name, field in fields.items()
    ]
    receiver = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    method.__signature__ = inspect.Signature([receiver, *parameters])  # type: ignore[attr-defined]
    method.__annotations__ = {name: field.annotation for name, field in fields.items()}
    method.__name__ = method.__qualname__ = tool.name
    described = "".join(f"\n    {name}: {field.description}" for name, field in fields.items())
    method.__doc__ = tool.description + (f"\n\nArgs:{described}" if fields else "")
    return method


def _class_for(world: World) -> type[_WorldEnv]:
    observe = Tool(_OBSERVE, world.tool_definitions[0]["description"], fields=())
    members = {tool.name: _method(world, tool) for tool in (observe, *world.tools)}
    described = {"__module__": __name__, "__doc__": f"{world.description}\n\n{_WorldEnv.__doc__}"}
    return type(
        world.name.title().replace("_", "") + "Env",
        (_WorldEnv,),
        {"_world": world} | described | members,
    )


ENVIRONMENTS = {world.name: _class_for(world) for world in installed().values()}
"""World name -> class. Each can also be imported by its own name, such as `VillageEnv`."""

_BY_CLASS_NAME = {made.__name__: made for made in ENVIRONMENTS.values()}
__all__ = ["ENVIRONMENTS", *_BY_CLASS_NAME]


def __getattr__(name: str) -> type[_WorldEnv]:
    if name not in _BY_CLASS_NAME:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _BY_CLASS_NAME[name]
