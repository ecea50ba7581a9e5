"""For TRL's `GRPOTrainer`: a reward function for text, and a class for each world for tool calls.

    GRPOTrainer(..., reward_funcs=reward)
    GRPOTrainer(..., environment_factory=VillageEnv)
    GRPOTrainer(..., environment_factory=partial(VillageEnv, "hard", url="http://localhost:7860"))
    GRPOTrainer(..., environment_factory=ENVIRONMENTS)  # By each row's `environment` column.

TRL offers the model every public method but `reset` and `get_reward`, so there are no others.
"""

import inspect
import os
import re
import weakref
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, ClassVar

from panchayat import PanchayatError, ResetParams, connect, instructions, make, mark_cut_off, score
from panchayat.worlds import Tool, World, installed

_OBSERVE, _FREE_OBSERVES = "observe", 3
_OVER = "The episode is over. Call no more tools."
# The wording of an opening changes between releases, but not its last line.
_END_OF_AN_OPENING = re.compile(r"^Steps left: \d+\.", re.MULTILINE)


def reward(completions: Sequence[Any], **columns: Any) -> list[float]:
    """Scores each completion as the one reply to its row, which `panchayat export` wrote."""
    if not all(columns.get("single_turn", ())):
        raise PanchayatError(
            "bad_parameters",
            "Some of these tasks take several turns. Keep the rows whose `single_turn` is true, or "
            "export with --tools and pass ENVIRONMENTS as the environment_factory.",
        )
    names = columns.keys() & ResetParams.model_fields.keys()
    if "task_id" not in names or "level" in columns:
        raise PanchayatError(
            "bad_parameters",
            "Each row names its case by a `task_id` and a `seed`, with any level in `options`, not "
            "in a column of its own. `panchayat export` writes such rows.",
        )
    return [
        score({name: columns[name][place] for name in names}, completion)
        for place, completion in enumerate(_cut_off_marked(completions, columns))
    ]


def _cut_off_marked(completions: Sequence[Any], columns: dict[str, Any]) -> Sequence[Any]:
    """TRL doesn't say which hit its limit, but `log_metric` is a method of the trainer itself."""
    trainer = getattr(columns.get("log_metric"), "__self__", None)
    if not (limit := getattr(trainer, "max_completion_length", None)):
        return completions
    return [
        mark_cut_off(completion) if len(tokens) >= limit else completion
        for completion, tokens in zip(completions, columns["completion_ids"], strict=True)
    ]


class _Seeds:
    """Hands out the cases when there is no dataset, the same one to every rollout of a group.

    For each batch TRL resets one instance for each rollout, once and in order. So a new batch has
    begun when an instance comes back.
    """

    def __init__(self, first: int, group_size: int | None) -> None:
        self._first, self._group_size = first, group_size
        self._batch: weakref.WeakSet[object] = weakref.WeakSet()
        self._rollouts = self._cases = 0

    def next_for(self, env: object) -> int:
        size = self._group_size
        if env in self._batch:
            if size and self._rollouts % size:
                raise PanchayatError(
                    "bad_parameters",
                    f"This process's batch of {self._rollouts} rollouts is not whole groups of "
                    f"{size}. Correct num_generations, or leave it out.",
                )
            self._batch.clear()
        if not self._batch:  # Also if the instances of an earlier trainer are gone.
            self._rollouts = 0
        if self._rollouts == 0 or (size and self._rollouts % size == 0):
            self._cases += 1
        self._batch.add(env)
        self._rollouts += 1
        if not size:  # A group may then span processes, so all of them play the same case.
            return self._first + self._cases - 1
        processes, rank = int(os.environ.get("WORLD_SIZE", 1)), int(os.environ.get("RANK", 0))
        return self._first + (self._cases - 1) * processes + rank


@cache
def _seeds_of(task_id: str, first: int, group_size: int | None) -> _Seeds:
    return _Seeds(first, group_size)


class _WorldEnv:
    """`task_id` and `defaults` are reset parameters for rows that lack them.

    With a `url` the episodes are played on that server, which is first called at `reset`.

    With no dataset, the seeds count up from `first_seed`. Give TRL's `num_generations` here too,
    and each group gets a new case. Without it, the groups of one batch share a case.
    """

    _world: ClassVar[World]

    def __init__(
        self,
        task_id: str | None = None,
        *,
        url: str | None = None,
        num_generations: int | None = None,
        first_seed: int = 0,
        **defaults: Any,
    ):
        self._defaults = ResetParams.read(defaults, "reset parameters")
        if task_id is None:
            task_id = self._world.newest[0].id
        self._check_world(task_id)
        self._env = make(task_id, **defaults) if url is None else connect(url, task_id, **defaults)
        self._seeds = _seeds_of(task_id, first_seed, num_generations)
        self._mode: str = self._defaults.reward_mode
        self._paid, self._done, self._observed = 0.0, False, 0
        self._failure: PanchayatError | None = None
        weakref.finalize(self, self._env.close)  # TRL never closes its environments.

    def reset(self, **row: Any) -> str:
        """Start the case that a dataset row names, and return what its prompt still lacks."""
        messages = row.pop("prompt", None) or ()
        if isinstance(messages, str):
            raise PanchayatError(
                "bad_parameters", "Tool calls need a chat: make `prompt` a list of messages."
            )
        if row.get("act_with") == "json":
            raise PanchayatError(
                "bad_parameters",
                "This row's prompt asks for JSON, and only tool calls are paid here. Export with "
                "--tools, or score text with panchayat.trl.reward.",
            )
        said = [str(message["content"]) for message in messages]
        prompt, exported = "\n".join(said), bool(row.get("format_version"))
        given = {name: row.get(name) for name in ResetParams.model_fields}
        if exported:  # Its prompt shows its case, which default options must not change.
            given["options"] = given["options"] or {}
        if {given["seed"], given["index"], self._defaults.seed, self._defaults.index} == {None}:
            if row or prompt:
                raise PanchayatError(
                    "bad_parameters",
                    "Give each dataset row a `seed`, so that the rollouts of a group play one "
                    "case. `panchayat export` writes such rows.",
                )
            given["seed"] = self._seeds.next_for(self)
        observation = self._env.reset(**given | {"view": "text", "act_with": "tools"})
        self._check_world(observation.task_id)
        self._mode = given["reward_mode"] or self._defaults.reward_mode
        self._paid, self._done, self._observed, self._failure = 0.0, False, 0, None
        needed = [instructions(tools=True)]
        if not (exported and _END_OF_AN_OPENING.search(prompt)):
            needed.append(observation.text)
        lacking = [part for part in needed if part not in prompt]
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
            if tool_name != _OBSERVE:
                step = self._env.step(self._world.action_of(tool_name, arguments))
            elif self._observed < _FREE_OBSERVES:
                self._observed += 1
                return self._env.observe()
            else:
                step = self._env.step({"lost_turn": f"You have used up {_OBSERVE}."})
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
    limit = f" You may call it {_FREE_OBSERVES} times. After that, a call costs a step."
    observe = Tool(_OBSERVE, world.tool_definitions[0]["description"] + limit, fields=())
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
__all__ = ["ENVIRONMENTS", "reward", *_BY_CLASS_NAME]


def __getattr__(name: str) -> type[_WorldEnv]:
    if name not in _BY_CLASS_NAME:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _BY_CLASS_NAME[name]
