"""Finding out that an endpoint drops the tools, as some do if the model's template has none."""

import threading
from typing import TYPE_CHECKING

from environment.core.errors import PanchayatError
from environment.core.rules import Json

if TYPE_CHECKING:
    from panchayat._commands.eval.llm import Model

_REQUEST = [{"role": "user", "content": "Call any one of your tools, if you have any."}]
_DROPPED = (
    "The endpoint drops the tools: it counts as many prompt tokens with them as without. Leave out "
    "--tools, or serve the model with a chat template that has tools."
)


class ToolProbe:
    """One for a run. It asks at most once, and never after the model has made a call."""

    def __init__(self, model: "Model") -> None:
        self.settled = False
        self._model, self._dropped, self._lock = model, False, threading.Lock()

    def require_tools(self, tools: list[Json], prompt_tokens: int) -> None:
        """`prompt_tokens` is a longer prompt's count, to tell that the counts are not made up."""
        with self._lock:
            if not self.settled:
                offered, bare = (self._model.complete(_REQUEST, given) for given in (tools, []))
                alike = offered.prompt_tokens == bare.prompt_tokens != prompt_tokens
                self.settled, self._dropped = (
                    True,
                    alike and not (offered.calls or offered.filtered),
                )
        if self._dropped:
            raise PanchayatError("model_unusable", _DROPPED)
