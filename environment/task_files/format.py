"""Checking a task file's keys and values against a model, with errors that name their place."""

from collections.abc import Mapping
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from environment.core.errors import quote, unknown
from environment.task_files.document import FlawError

Words = Annotated[str, Field(min_length=1), AfterValidator(lambda text: " ".join(text.split()))]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_empty(cls, data: object) -> object:
        if not isinstance(data, dict | None):
            raise ValueError("Expected keys with values, as in `key: value`")
        fields = cls.__pydantic_fields__
        return {k: v for k, v in (data or {}).items() if v is not None or k not in fields}


FileT = TypeVar("FileT", bound=Section)


def validated(model: type[FileT], data: object, inner: Mapping[int, type[Section]] = {}) -> FileT:
    """`inner` has the sections within the file, by the depth of their keys."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        # Another format explains everything else, and a misspelt key explains a missing one.
        rank = {"literal_error": 0, "extra_forbidden": 1}
        problem = min(error.errors(), key=lambda problem: rank.get(problem["type"], 2))
    place = problem["loc"]
    match problem["type"]:
        case "literal_error":
            cause = f"This release reads format 1, not {quote(problem['input'])}."
        case "extra_forbidden":
            cause = unknown("key", place[-1], inner.get(len(place), model).model_fields)
        case "missing":
            cause = "This key is required."
        case "tuple_type":
            cause = "Expected a name or a list of names."
        case _:
            cause = problem["msg"].removeprefix("Value error, ") + "."
    raise FlawError(place, cause)
