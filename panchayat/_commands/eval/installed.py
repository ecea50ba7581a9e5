"""What this installation knows of a run's task. A server may have tasks that it lacks."""

from environment.core.episode import Episode
from environment.core.errors import PanchayatError
from environment.core.models import ResetParams
from environment.core.rules import Json
from panchayat._client.settings import registry
from panchayat._commands.eval.records import LANGUAGE

_SEEDS_COMPARED = 4


def rebuilt(params: Json) -> Episode:
    return registry().replay(ResetParams.read(params))


def usual_language(task_id: str) -> str | None:
    """None for a task with no choice of language."""
    options = registry().summary(task_id)["options"] if task_id in registry().tasks else {}
    return options.get(LANGUAGE)


def has_one_case(source: Json) -> bool | None:
    """Whether every seed gives one case, as a fixed task or a user's own register does."""
    try:
        task = registry().find(source["task_id"], source["task_version"])
    except PanchayatError:
        return None
    if task.same_for_every_seed or not (source["options"] or task.file_options):
        return task.same_for_every_seed
    public = source | {"split": "train", "seal_id": None}
    try:
        starts = [rebuilt(public | {"seed": seed}) for seed in range(_SEEDS_COMPARED)]
    except PanchayatError:
        return False  # One seed is refused though the run's were not, so seeds differ.
    return len({task.rules.fingerprint(start.state) for start in starts}) == 1
