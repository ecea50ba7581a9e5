"""Gymnasium's ids for our tasks."""

from collections.abc import Iterable
from contextlib import suppress

from environment.errors import PanchayatError
from panchayat._client.settings import new_registry


def register_at_import() -> None:
    """With a registry that is thrown away: another package's world may be importing us right now,
    and must not be refused for good as half made."""
    with suppress(PanchayatError):  # A bad setting is for `make` to report.
        register(new_registry().tasks)


def register(task_ids: Iterable[str]) -> None:
    import gymnasium

    for task_id in task_ids:
        if (name := f"panchayat/{task_id}-v0") not in gymnasium.registry:
            gymnasium.register(name, "panchayat.gymnasium:_TaskEnv", kwargs={"task_id": task_id})
