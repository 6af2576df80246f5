"""What is done to every result on its way out: hiding restricted fields, and listing the records it names."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, get_args

from pydantic import BaseModel

from services.kernel.dto import JobName, Named, Needs
from services.kernel.permissions import Permission


def hide_restricted(result: BaseModel, allowed: Callable[[Permission, JobName | None], bool]) -> None:
    """A field is judged on the `job` of the nearest model around it."""
    for model, job in _models(result, None):
        for name, permission in _restricted_fields(type(model)):
            if not allowed(permission, job):
                setattr(model, name, None)


def records_in(result: BaseModel) -> list[Named]:
    """In order of first mention."""
    return list({model.code: model for model, _ in _models(result, None) if isinstance(model, Named)}.values())


def _models(model: BaseModel, job: JobName | None) -> Iterator[tuple[BaseModel, JobName | None]]:
    if isinstance(own_job := model.__dict__.get("job"), JobName):
        job = own_job
    yield model, job
    for name in _nesting_fields(type(model)):
        value = getattr(model, name)
        for item in value if isinstance(value, list) else (value,):
            if isinstance(item, BaseModel):
                yield from _models(item, job)


@cache
def _restricted_fields(model: type[BaseModel]) -> list[tuple[str, Permission]]:
    fields = model.model_fields.items()
    return [(name, mark.permission) for name, field in fields for mark in field.metadata if isinstance(mark, Needs)]


@cache
def _nesting_fields(model: type[BaseModel]) -> list[str]:
    return [name for name, field in model.model_fields.items() if _holds_model(field.annotation)]


def _holds_model(annotation: Any) -> bool:
    is_model = isinstance(annotation, type) and issubclass(annotation, BaseModel)
    return is_model or any(map(_holds_model, get_args(annotation)))
