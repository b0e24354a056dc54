"""Pydantic's complaints as one line for a person."""

from difflib import get_close_matches
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

Location = tuple[int | str, ...]


def first_problem(error: ValidationError, model: type[BaseModel]) -> tuple[Location, str]:
    """Where the first fault is, and a clause that names it. A misspelt key comes before the absence that it causes."""
    problem = min(error.errors(), key=lambda one: one["type"] != "extra_forbidden")
    where = problem["loc"]
    name = "".join(f"[{part}]" if isinstance(part, int) else f".{part[:40]}" for part in where).lstrip(".")
    if problem["type"] == "extra_forbidden":
        similar = get_close_matches(str(where[-1]), _keys_at(model, where[:-1]), n=1)
        return where, f"{name} is not a known key" + (f" (did you mean {similar[0]}?)" if similar else "")
    if problem["type"] == "missing":
        return where, f"{name} is missing"
    complaint = problem["msg"].removeprefix("Value error, ").removeprefix("Input ")
    if problem["type"] == "model_type":
        complaint = "should be a group of keys and values"
    if isinstance(problem["input"], dict):
        return where, f"{name} {complaint}".strip()
    return where, f"{name or 'the content'} is {problem['input']!r:.40}, and {complaint[0].lower()}{complaint[1:]}"


def _keys_at(model: Any, where: Location) -> list[str]:
    for part in where:
        if isinstance(part, str):
            annotation = model.model_fields[part].annotation
            model = next(one for one in (annotation, *get_args(annotation)) if hasattr(one, "model_fields"))
    return list(model.model_fields)
