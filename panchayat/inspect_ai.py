"""Every task in Inspect AI, which loads this module by itself.

    inspect eval panchayat/hard --model openai/gpt-6-luna -T tools=true --epochs 4

An episode is played as `panchayat eval` plays it, so the two give the same scores.
"""

from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import (
    ChatMessageSystem,
    ChatMessageTool,
    ChatMessageUser,
    get_model,
)
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolCall, ToolInfo, ToolParams
from inspect_ai.util import registry_info

import panchayat
from panchayat.worlds import Tool, World, installed

__all__: list[str] = []

_GRADE = "panchayat:grade"
_REPLAY = "panchayat:replay"
# Some endpoints refuse a history with an empty message in it.
_NO_ANSWER = "(no answer)"
_NO_ROOM = "The opening does not fit the model's context. Serve the model with a longer one."
_FILTERED = {"lost_turn": "The endpoint's content filter blocked the prompt or the reply."}
_ALL_FILTERED = "The endpoint filtered every call of the episode, so there is nothing to score."


@solver(name="play")
def _play(tools: bool) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        with panchayat.make(state.metadata["task_id"]) as env:
            env.reset(**state.metadata, view="text")
            state.messages.insert(0, ChatMessageSystem(content=panchayat.instructions(tools=tools)))
            offered = _tool_infos(env.world) if tools else []
            try:
                while not await _take_turn(state, env, offered):
                    pass
            finally:  # One of Inspect's limits may end the episode, which is graded as it stands.
                state.store.set(_GRADE, env.grade())
                state.store.set(_REPLAY, env.state().replay)
            if all(action == _FILTERED for action in env.state().replay["actions"]):
                raise panchayat.PanchayatError("model_unusable", _ALL_FILTERED)
        return state

    return solve


async def _take_turn(state: TaskState, env: panchayat.Env, tools: list[ToolInfo]) -> bool:
    """Ask the model once and play its reply. True if the episode is over."""
    output = state.output = await get_model().generate(state.messages, tools)
    if output.stop_reason == "model_length":
        if not any(message.role == "assistant" for message in state.messages):
            raise panchayat.PanchayatError("model_unusable", _NO_ROOM)
        return True
    reply = output.message
    cut_off, filtered = output.stop_reason == "max_tokens", output.stop_reason == "content_filter"
    if cut_off or filtered or panchayat.ends_in_reasoning(reply.text):
        reply = reply.model_copy(update={"tool_calls": None})  # They are drafts within a thought.
    if not reply.tool_calls:
        action = panchayat.mark_cut_off(reply.text) if cut_off else reply.text
        action = _FILTERED if filtered else action
        step, answered = env.step(action), reply.text.strip() and action == reply.text
        kept = reply if answered else reply.model_copy(update={"content": _NO_ANSWER})
        state.messages += [kept, ChatMessageUser(content=step.observation.text)]
        return step.done
    state.messages.append(reply)
    for call in reply.tool_calls:
        step = env.step(_action(env.world, call))
        text = step.observation.text
        state.messages.append(
            ChatMessageTool(content=text, tool_call_id=call.id, function=call.function)
        )
        if step.done:
            return True
    return False


def _action(world: World, call: ToolCall) -> object:
    name = Tool.name_in(call.function)
    if name not in (tool.name for tool in world.tools):
        return {"lost_turn": f"Unknown tool {name!r}."}
    if call.parse_error:
        return {"lost_turn": "The call's arguments are not one JSON object."}
    return world.action_of(name, call.arguments)


def _tool_infos(world: World) -> list[ToolInfo]:
    """Without `observe`: the conversation holds all that it tells."""
    return [
        ToolInfo(
            name=tool["name"],
            description=tool["description"],
            parameters=ToolParams.model_validate(tool["inputSchema"]),
        )
        for tool in world.tool_definitions[1:]
    ]


@scorer(name="score", metrics=[mean(), stderr()])
def _score() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        grade = state.store.get(_GRADE)
        parts = [
            f"{name.removesuffix('_score').replace('_', ' ')} {share:.3f}"
            for name, share in grade.items()
            if name.endswith("_score")
        ]
        lines = [
            f"Score {grade['total_reward']:.3f}: {', '.join(parts) or 'no parts'}.",
            *(reason["text"] for reason in grade["explanation"]),
        ]
        return Score(
            value=grade["total_reward"],
            explanation="\n\n".join(lines),
            metadata={"grade": grade, "replay": state.store.get(_REPLAY)},
        )

    return score


@scorer(name="success", metrics=[mean(), stderr()])
def _success() -> Scorer:
    async def success(state: TaskState, target: Target) -> Score:
        return Score(value=float(state.store.get(_GRADE)["success"]))

    return success


def _register(task_id: str) -> None:
    def make_task(
        episodes: int = 100,
        split: str = "test",
        seed: int = 0,
        options: dict[str, Any] | None = None,
        task_version: int | None = None,
        tools: bool = False,
    ) -> Task:
        env = panchayat.make(task_id, split=split, options=options, task_version=task_version)
        samples = []
        for case in range(seed, seed + episodes):
            opening = env.reset(seed=case, view="text", act_with="tools" if tools else None).text
            replay = env.state().replay
            params = {name: replay[name] for name in replay if name not in ("view", "actions")}
            samples.append(Sample(opening, id=f"{split}-{case}", metadata=params))
        return Task(
            dataset=samples,
            solver=_play(tools),
            scorer=[_score(), _success()],
            version=env.state().task_version,
        )

    # Inspect adds the package's name itself, unless the package runs from a checkout.
    if registry_info(task(name=task_id)(make_task)).name == task_id:
        task(name=f"panchayat/{task_id}")(make_task)


for _world in installed().values():
    for _task in _world.newest:
        _register(_task.id)
