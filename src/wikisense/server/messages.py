"""What passes between the process that speaks HTTP and the workers."""

import json
import pickle
import struct
from typing import NamedTuple

from wikisense import limits
from wikisense.errors import InputError, LimitError, StoreError, UnsupportedError, WikisenseError

JSON = "application/json"
LENGTH = struct.Struct("<Q")
# What a wiki lacks is no 501: clients and proxies take a 5xx for an outage, and try again.
_STATUSES = {UnsupportedError: 409, LimitError: 413, StoreError: 500}


class WorkerJob(NamedTuple):
    """A request, still unparsed: parsing a large one would hold up the health check."""

    route: str
    body: bytes
    content_type: str = JSON
    accept: str = ""
    query: bytes = b""

    @property
    def media_type(self) -> str:
        return self.content_type.partition(";")[0].strip().lower()


class Reply(NamedTuple):
    body: bytes
    media_type: str = JSON
    status: int = 200


class RefusalError(InputError):
    """A request that is refused with a status of its own."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def check_reply_size(size: int) -> None:
    if size > limits.REPLY_BYTES:
        raise LimitError(
            f"The reply would pass the limit of {limits.REPLY_BYTES // limits.MEGABYTE} MB. "
            "Send less at a time, or a smaller k."
        )


def error_reply(status: int, message: str) -> Reply:
    return Reply(json.dumps({"error": message}).encode(), JSON, status)


def reply_to(error: WikisenseError) -> Reply:
    if isinstance(error, RefusalError):
        return error_reply(error.status, str(error))
    status = next((own for kind, own in _STATUSES.items() if isinstance(error, kind)), 400)
    return error_reply(status, str(error))


def frame(message: object) -> bytes:
    """For the private pipes between a server and its own workers."""
    pickled = pickle.dumps(message)
    return LENGTH.pack(len(pickled)) + pickled
