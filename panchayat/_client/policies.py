"""The scripted policies, for use with any client."""

from collections.abc import Callable
from typing import Any

from environment.core.errors import PanchayatError, unknown
from environment.core.models import ResetParams
from environment.core.policies import POLICY_NAMES, blind_policy
from environment.core.rules import AnyRules, Json, Policy
from environment.core.streams import CaseKey
from panchayat._client.local import LocalEnv
from panchayat._client.settings import registry


def policy(name: str, task_id: str | None = None, **params: Any) -> Callable[[Any], Json]:
    """A scripted policy for one episode: call it with each observation to get an action.

    `name` is noop, random, greedy, reference or oracle. Observations are in the JSON view, typed
    or as dicts. The rest are the episode's reset parameters: `random` draws from their seed, and
    `oracle` needs them to rebuild the hidden truth. The others see only the observations.
    A policy pickles, also in the middle of its episode.
    """
    require_scripted(name)
    given = {"task_id": task_id, **params}
    checked = ResetParams.read(given, "reset parameters")
    if checked.index is not None:
        raise PanchayatError(
            "bad_parameters", "In place of `index`, pass `**env.state().replay` or a seed."
        )
    if name != "oracle":
        return _Blind(name, checked)
    if checked.seed is None or task_id is None:
        raise PanchayatError(
            "bad_parameters",
            "The oracle needs the task and the seed: pass the reset parameters, "
            "or `**env.state().replay`.",
        )
    return _Oracle(given)


def require_scripted(name: str, advice: str = "") -> None:
    if name not in POLICY_NAMES:
        raise PanchayatError("bad_parameters", unknown("policy", name, POLICY_NAMES) + advice)


class _Oracle:
    """Plays along in a copy of the episode, which it may look into."""

    def __init__(self, params: Json) -> None:
        self._copy = LocalEnv({"task_id": params["task_id"]})
        self._copy.reset(**params)

    def __call__(self, observation: Any) -> Json:
        return self._copy._play_oracle()


class _Blind:
    def __init__(self, name: str, params: ResetParams) -> None:
        self._name, self._params = name, params
        self._act: Policy | None = None

    def __call__(self, observation: Any) -> Json:
        fields = observation if isinstance(observation, dict) else dict(observation)
        if "message" not in fields:
            raise PanchayatError("bad_parameters", "Scripted policies read the JSON view only.")
        rules = self._rules(fields)
        if self._act is None:
            key = CaseKey(fields["task_id"], self._params.split, self._params.seed or 0)
            self._act = blind_policy(self._name, rules, key)
        return self._act(rules.observation_model.model_validate(observation))

    def _rules(self, fields: Json) -> AnyRules:
        """A server may have task files that this process lacks. Each names a task like it."""
        if fields.get("based_on") is not None:
            return registry().find(fields["based_on"]).rules
        return registry().find(fields["task_id"], self._params.task_version).rules
