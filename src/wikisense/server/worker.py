"""A worker process: it maps the knowledge base, and answers one job at a time from its pipe."""

import functools
import gc
import logging
import os
import pickle
import signal
import sys
import warnings
from collections.abc import Callable, Iterator
from typing import IO, Any

from wikisense.dispatch.endpoints import ENDPOINTS
from wikisense.dispatch.served import Served
from wikisense.errors import WikisenseError
from wikisense.server.drop_ins import DROP_INS
from wikisense.server.json_api import answer_json
from wikisense.server.messages import (
    LENGTH,
    Reply,
    WorkerJob,
    check_reply_size,
    error_reply,
    frame,
    reply_to,
)
from wikisense.server.warming import warm

_ANSWERS: dict[str, Callable[[Served, WorkerJob], Reply]] = {
    **{endpoint.name: functools.partial(answer_json, endpoint) for endpoint in ENDPOINTS},
    **{route.name: route.answer for route in DROP_INS},
}
_log = logging.getLogger("wikisense")


def answer(served: Served, job: WorkerJob) -> Reply:
    try:
        reply = _ANSWERS[job.route](served, job)
        check_reply_size(len(reply.body))
        return reply
    except WikisenseError as error:
        return reply_to(error)
    except Exception:
        _log.exception("A request for %s failed", job.route)
        return error_reply(500, "The server failed on this request. Its log has the cause.")


def _messages(pipe: IO[bytes]) -> Iterator[Any]:
    """They end with the server, however it ends."""
    while header := pipe.read(LENGTH.size):
        yield pickle.loads(pipe.read(*LENGTH.unpack(header)))


def _work(send: Callable[[object], None]) -> None:
    messages = _messages(sys.stdin.buffer)
    try:
        served = next(messages, None) or sys.exit()
        send(warm(served))
    except WikisenseError as error:
        send(error)
        return
    gc.freeze()
    gc.enable()
    for job in messages:
        send(answer(served, job))


def main(is_first: bool) -> None:
    # A service manager signals every process, but it is the server that ends its workers.
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, signal.SIG_IGN)
    gc.disable()
    logging.basicConfig(format="%(message)s")
    _log.setLevel(logging.INFO if is_first else logging.WARNING)
    # It would log a traceback for each odd literal in a request.
    logging.getLogger("rdflib").setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", module="rdflib")
    # Whatever a library prints must not land among the replies.
    with os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)

        def send(message: object) -> None:
            replies.write(frame(message))
            replies.flush()

        try:
            _work(send)
        except BrokenPipeError:
            os._exit(0)
