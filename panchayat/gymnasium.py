"""Importing this registers every task with Gymnasium, as `panchayat/<task>-v0`."""

from string import printable
from typing import Any

from environment.core.errors import PanchayatError
from environment.core.rules import Json
from panchayat._client.local import make
from panchayat._client.remote import connect
from panchayat._client.settings import registry

try:
    import gymnasium
except ModuleNotFoundError as error:
    error.add_note("Install the project with its `gymnasium` extra, or `pip install gymnasium`.")
    raise

__all__: list[str] = []

_SAMPLE_LENGTH = 16


class _AnyText(gymnasium.Space[str]):
    """Any string. `spaces.Text` wants a fixed alphabet and length, and is garbled in shared memory.

    With this space `AsyncVectorEnv` asks for `shared_memory=False` instead.
    """

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        return "".join(self.np_random.choice(list(printable), _SAMPLE_LENGTH))

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _AnyText)

    def __repr__(self) -> str:
        return "AnyText()"


class _TaskEnv(gymnasium.Env[str, Any]):
    """An observation is the text view or, with `view="json"`, the JSON view as a string."""

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self, task_id: str, url: str | None = None, render_mode: str | None = None, **defaults: Any
    ) -> None:
        self.observation_space, self.action_space = _AnyText(), _AnyText()
        self.render_mode = render_mode
        if defaults.keys() & {"seed", "index"}:
            raise PanchayatError("bad_parameters", "Choose the case at reset: `reset(seed=7)`.")
        defaults = {"view": "text"} | defaults
        self._env = make(task_id, **defaults) if url is None else connect(url, task_id, **defaults)

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[str, Json]:
        """`seed` picks the case and those of later unseeded resets. `options`: reset parameters."""
        super().reset(seed=seed)
        params = dict(options or {})
        if not params.keys() & {"seed", "index"}:
            params["seed"] = int(self.np_random.integers(2**53)) if seed is None else seed
        self._env.reset(**params)
        return self._shown(), {}

    def step(self, action: Any) -> tuple[str, float, bool, bool, Json]:
        _, reward, done, info = self._env.step(action)
        truncated = info.get("truncated", False)
        return self._shown(), reward, done and not truncated, truncated, info

    def render(self) -> Any:
        return self._shown() if self.render_mode == "ansi" else None

    def close(self) -> None:
        self._env.close()

    def _shown(self) -> str:
        observation = self._env.observation
        return str(getattr(observation, "text", None) or observation.model_dump_json())


for _task_id in registry().tasks:
    gymnasium.register(
        f"panchayat/{_task_id}-v0", f"{__name__}:_TaskEnv", kwargs={"task_id": _task_id}
    )
