"""Turns pydantic's complaints about a request into one message and a status."""

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from wikisense.server.messages import RefusalError

_PROBLEMS_NAMED, _PROBLEMS_READ = 5, 1000


def refusal(error: ValidationError, model: type[BaseModel]) -> RefusalError:
    if error.error_count() > _PROBLEMS_READ:
        return RefusalError(422, f"There are {error.error_count():,} unknown or wrong parameters.")
    problems = error.errors(include_url=False, include_input=False)[:_PROBLEMS_NAMED]
    message = " ".join(_described(problem, model) for problem in problems)
    if problems[0]["type"] == "json_invalid":
        return RefusalError(400, message)
    # A list inside the body that is too long is a malformed pair, and not a batch.
    is_large = any(p["type"] == "too_long" and len(p["loc"]) == 1 for p in problems)
    return RefusalError(413 if is_large else 422, message)


def _described(problem: ErrorDetails, model: type[BaseModel]) -> str:
    place = ".".join(map(str, problem["loc"]))[:80]
    if problem["type"] == "extra_forbidden" and len(problem["loc"]) == 1:
        known = ", ".join(field.alias or name for name, field in model.model_fields.items())
        return f"There is no parameter {place!r}; there are: {known or 'none'}."
    return f"{place or 'The body'}: {problem['msg']}."
