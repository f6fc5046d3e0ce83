"""What the drop-in routes share: URL-encoded parameters, and the choice of a reply's format."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, get_origin
from urllib.parse import parse_qsl

from pydantic import BaseModel, ConfigDict, ValidationError

from wikisense import limits
from wikisense.dispatch.served import Served
from wikisense.errors import InputError, LimitError
from wikisense.server.messages import JSON, RefusalError, Reply, WorkerJob
from wikisense.server.refusals import refusal

FORM = "application/x-www-form-urlencoded"
_MOST_FIELDS = limits.REQUEST_TEXTS + 20
_QUALITY = re.compile(r";\s*q=(\d?\.\d+|\d)")
_Form = TypeVar("_Form", bound="DropInForm")


class DropInForm(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


@dataclass(frozen=True)
class DropIn:
    """A route of another service. `name` is its path."""

    name: str
    service: str
    summary: str
    form: type[DropInForm]
    answer: Callable[[Served, WorkerJob], Reply]
    returns: Any = None  # the type of its JSON reply
    document_types: tuple[str, ...] = ()  # if its body is a document, and not a form
    takes_token: bool = False  # the API key may come as a parameter
    other_paths: tuple[str, ...] = ()

    @property
    def methods(self) -> list[str]:
        return ["POST"] if self.document_types else ["GET", "POST"]


def read_form(model: type[_Form], job: WorkerJob) -> _Form:
    """The parameters in the URL and the body together."""
    if job.body and job.media_type != FORM:
        raise RefusalError(415, f"Send a form, with the header Content-Type: {FORM}.")
    return read_parameters(model, job.query + b"&" + job.body)


def read_parameters(model: type[_Form], encoded: bytes) -> _Form:
    try:
        pairs = parse_qsl(encoded.decode(), True, errors="strict", max_num_fields=_MOST_FIELDS)
    except UnicodeDecodeError:
        raise InputError("The parameters are not in UTF-8.") from None
    except ValueError:
        raise LimitError(f"There are more than {limits.REQUEST_TEXTS:,} parameters.") from None
    lists = {k for k, field in model.model_fields.items() if get_origin(field.annotation) is list}
    values: dict[str, Any] = {}
    for name, value in pairs:
        if name in lists:
            values.setdefault(name, []).append(value)
        elif values.setdefault(name, value) != value:
            raise InputError(f"The parameter {name!r:.80} is given twice, with different values.")
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise refusal(error, model) from None


def only(name: str, given: object, honoured: Sequence[object], why: str) -> None:
    """Refuses a value that asks for what we do not do."""
    if given not in honoured:
        raise InputError(f"{name}={given!r:.80} cannot be honoured: {why}.")


def accepted(job: WorkerJob, offered: Sequence[str] = (JSON,)) -> str:
    """The media type that the client likes best. Among equals, the first that is offered."""
    qualities = {}
    for entry in (job.accept or "*/*").lower().split(","):
        quality = _QUALITY.search(entry)
        qualities[entry.partition(";")[0].strip()] = float(quality[1]) if quality else 1.0

    def liking(kind: str) -> tuple[float, bool]:
        ranges = kind, f"{kind.partition('/')[0]}/*", "*/*"
        return next((qualities[name] for name in ranges if name in qualities), 0), kind in qualities

    best = max(offered, key=liking)
    if not liking(best)[0]:
        raise RefusalError(
            406, f"Cannot reply as {job.accept!r:.80}. Accept one of: {', '.join(offered)}."
        )
    return best
