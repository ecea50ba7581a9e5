"""A policy's play as a conversation to fine-tune on, with working and mistakes if asked."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from environment.core.episode import Episode
from environment.core.errors import PanchayatError
from environment.core.json_values import encode
from environment.core.policies import make_policy, shown
from environment.core.rules import Json
from environment.core.streams import Stream
from environment.core.world import World
from panchayat._client.policies import require_scripted
from panchayat._client.prompts import as_function, instructions
from panchayat._commands.eval.players import users_own


class _Turn(NamedTuple):
    """An assistant's message, and what the episode is given to play for it."""

    message: Json
    played: object


def opening(start: Episode, *, single_turn: bool = False) -> list[Json]:
    tools = start.params.act_with == "tools"
    return [
        {"role": "system", "content": instructions(tools=tools, single_turn=single_turn)},
        {"role": "user", "content": start.text(whole=True)},
    ]


class Teacher:
    """Writes one policy's transcripts. A message of weight 0 is not to be imitated."""

    def __init__(self, name: str, *, tools: bool, working: bool, mistakes: float, text: bool):
        if not 0 <= mistakes <= 1:
            raise PanchayatError("bad_parameters", "--mistakes should be from 0 to 1.")
        if working and name == "oracle":
            raise PanchayatError(
                "bad_parameters", "The oracle acts on hidden facts, so it has no --working to show."
            )
        self.name, self._tools, self._working, self._mistakes = name, tools, working, mistakes
        self._view = "text" if text else "json"
        self._own = users_own(name, "text" if text else "json") if ":" in name else None
        if self._own is None:
            require_scripted(name, " Name your own as module:function.")
            if text:
                raise PanchayatError("bad_parameters", "--text is for --policy module:function.")

    def transcript(self, start: Episode) -> tuple[list[Json], Episode]:
        """The conversation up to the last action, and the ended episode."""
        messages, end = self._play(start, self._mistakes)
        if self._mistakes and not _succeeded(end):
            # Mistakes that cost the episode its success would show no recovery.
            clean_messages, clean_end = self._play(start, 0)
            if _succeeded(clean_end):
                return clean_messages, clean_end
        return messages, end

    def _play(self, start: Episode, mistakes: float) -> tuple[list[Json], Episode]:
        choose, stream = self._begin(start), start.case.key.stream("export/mistakes")
        messages, episode = opening(start), start

        def play(turn: _Turn, weight: int) -> Episode:
            after = episode.step(turn.played)
            messages.append(turn.message | {"weight": weight})
            if not after.done:
                role = "tool" if "tool_calls" in turn.message else "user"
                messages.append({"role": role, "content": after.text(whole=False)})
            return after

        while not episode.done:
            reply = choose(episode)
            action = _read(episode, reply)
            if action is None:
                episode = play(_said(_as_text(reply)), weight=0)
                continue
            if stream.chance(mistakes) and (mistake := self._mistake(episode, action, stream)):
                episode = play(mistake, weight=0)
            episode = play(self._turn(episode, reply, action), weight=1)
        return messages, episode

    def _begin(self, start: Episode) -> Callable[[Episode], object]:
        if self.name == "oracle":
            return lambda episode: episode.rules.oracle(episode.state)
        if self._own is None:
            policy = make_policy(self.name, start)
            return lambda episode: policy(shown(episode))
        agent = self._own.begin(start.case.world, start.replay())
        return lambda episode: agent.act(shown(episode, self._view)).action

    def _turn(self, episode: Episode, reply: object, action: Json) -> _Turn:
        working = episode.rules.working(shown(episode), action) if self._working else ""
        if self._tools:
            world = episode.case.world
            return _called(world, *world.call_of(action), working)
        return _said(f"{working}\n{_as_text(reply)}" if working else _as_text(reply))

    def _mistake(self, episode: Episode, action: Json, stream: Stream) -> _Turn | None:
        """A try that the episode refuses, and after which `action` is still the thing to do."""
        if episode.case.max_steps - len(episode.actions) < 3:
            return None  # `_picture` looks a turn ahead, so the recovery can't be the last step.
        picture = _picture(episode)
        for turn in stream.shuffled(self._wrong_turns(episode, action, stream)):
            after = episode.step(turn.played)
            if after.error is not None and not after.done and _picture(after) == picture:
                return turn
        return None

    def _wrong_turns(self, episode: Episode, action: Json, stream: Stream) -> Iterator[_Turn]:
        world = episode.case.world
        guess = episode.rules.policies["random"](stream)(shown(episode))
        if self._tools:
            yield _called(world, *world.call_of(guess))
            name, arguments = world.call_of(action)
            yield from (_called(world, name, wrong) for wrong in _misspelt(arguments, stream))
        else:
            yield from (_said(_as_text(wrong)) for wrong in (guess, *_misspelt(action, stream)))
            whole = _as_text(action)
            yield _said(whole[: len(whole) * 2 // 3])


def _picture(episode: Episode) -> str:
    """The situation without the news of the last step, which a lost turn clears."""
    return episode.rules.describe(episode.rules.lose_turn(episode.state), False)


def _misspelt(fields: Json, stream: Stream) -> Iterator[Json]:
    """The fields with a letter left out of one name, or out of one value that is text."""

    def slip(word: str) -> str:
        place = stream.below(len(word))
        return word[:place] + word[place + 1 :]

    for name, value in fields.items():
        yield {slip(key) if key == name else key: kept for key, kept in fields.items()}
        if isinstance(value, str) and value:
            yield fields | {name: slip(value)}


def _read(episode: Episode, reply: object) -> Json | None:
    """The action that a reply stands for, or None if it can't be read."""
    action = episode.case.read(reply).action
    return None if action is None else action.model_dump(mode="json", exclude_unset=True)


def _as_text(reply: object) -> str:
    return reply if isinstance(reply, str) else encode(reply).decode()


def _said(text: str) -> _Turn:
    return _Turn({"role": "assistant", "content": text}, text)


def _called(world: World, name: str, arguments: Json, working: str = "") -> _Turn:
    call = as_function(name=name, arguments=arguments)
    message = {"role": "assistant", "content": working, "tool_calls": [call]}
    return _Turn(message, world.action_of(name, arguments))


def _succeeded(end: Episode) -> bool:
    return bool(end.final_grade_json()["success"])
