"""Answers a request for `/v1/NAME` in a worker: checks its body, calls, and encodes the result."""

from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError
from pydantic_core import PydanticSerializationError, to_json

from wikisense.dispatch.endpoints import Endpoint, keys_set
from wikisense.dispatch.served import Served
from wikisense.errors import InputError
from wikisense.results import plain
from wikisense.server.messages import JSON, RefusalError, Reply, WorkerJob, check_reply_size
from wikisense.server.refusals import refusal


def answer_json(endpoint: Endpoint, served: Served, job: WorkerJob) -> Reply:
    if job.query:
        raise InputError("Parameters go in the JSON body, not in the URL.")
    if job.body and job.media_type != JSON:
        raise RefusalError(415, f"Send JSON, with the header Content-Type: {JSON}.")
    try:
        body = endpoint.body.model_validate_json(job.body or b"{}")
    except ValidationError as error:
        raise refusal(error, endpoint.body) from None
    return Reply(b'{"result":%b}' % _encoded(endpoint.call(served, keys_set(body))))


def _encoded(result: Any) -> bytes:
    """A batch or a sparse matrix is encoded item by item, so that one too large stops early."""
    if hasattr(result, "tocsr"):
        result = (plain(row)[0] for row in result.tocsr())
    if not isinstance(result, Iterator):
        try:
            return to_json(result, inf_nan_mode="null", fallback=plain)
        except PydanticSerializationError:
            # A hit reads its snippet only now, and pydantic hides the error that this may raise.
            plain(result)
            raise
    parts, size = [], 0
    for item in result:
        parts.append(_encoded(item))
        size += len(parts[-1])
        check_reply_size(size)
    return b"[%b]" % b",".join(parts)
