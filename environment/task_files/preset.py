"""A preset file: an installed task with other options, under a name of its own."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from environment.core.errors import PanchayatError, unknown
from environment.core.names import as_name
from environment.core.registry import Registry
from environment.core.task import Task
from environment.task_files.document import FlawError, opened
from environment.task_files.format import Section, Words, validated
from environment.task_files.version import version_of


class _PresetFile(Section):
    format: Literal["1"]
    based_on: str
    options: dict[str, Any] = Field(default_factory=dict)
    name: Words | None = None
    description: Words | None = None
    success_threshold: Annotated[float, Field(gt=0, le=1)] | None = None


def read(registry: Registry, installed: Collection[str], task_id: str, path: Path) -> list[Task]:
    """A version for each version of the base. Empty if the file is not meant as a preset."""
    with opened(path) as content:
        if not isinstance(content, dict) or content.keys().isdisjoint({"based_on", "options"}):
            return []
        file = validated(_PresetFile, content)
        base_id = as_name(file.based_on)
        if base_id not in installed:
            raise FlawError(("based_on",), unknown("installed task", file.based_on, installed))
        *earlier, newest = registry.versions(base_id)
        try:
            _, named = newest.options(file.options)
        except PanchayatError as error:
            raise FlawError(("options",), error.detail) from None
    content_version = version_of([base_id, named])
    return [
        replace(
            base,
            id=task_id,
            version=content_version + base.version,
            name=file.name or task_id.replace("_", " ").capitalize(),
            description=file.description or base.description,
            difficulty="custom",
            success_threshold=file.success_threshold or base.success_threshold,
            based_on=base_id,
            file_options=named,
        )
        for base in (*earlier, newest)
    ]
