"""Takes a request to a worker and its reply back, within the limits on bodies and the queue."""

import asyncio
import contextlib
from collections.abc import Callable, Iterable

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from wikisense import limits
from wikisense.errors import LimitError, WikisenseError
from wikisense.server.access import Access, response
from wikisense.server.messages import RefusalError, Reply, WorkerJob, error_reply, reply_to
from wikisense.server.pool import Pool

_GONE = error_reply(400, "The client left.")


class _Upload:
    """A request's body, as far as it has arrived."""

    def __init__(self) -> None:
        self.size = 0
        self.deadline = asyncio.timeout(limits.UPLOAD_SECONDS)
        self.cause = f"The body did not arrive within {limits.UPLOAD_SECONDS} seconds."

    async def read(self, request: Request, check_room: Callable[[], None]) -> bytes:
        chunks = []
        try:
            async with self.deadline:
                check_room()
                async for chunk in request.stream():
                    chunks.append(chunk)
                    self.size += len(chunk)
                    _check_size(self.size)
                    check_room()
        except TimeoutError:
            raise RefusalError(408, self.cause) from None
        return b"".join(chunks)

    def give_up(self) -> None:
        self.cause = "The body was still arriving when its place was needed. Send it at once."
        if not self.deadline.expired():
            self.deadline.reschedule(0)


class Relay:
    """Only a request that has shown the key takes a place in the queue.

    A TagMe client may put its key in the body. Such bodies are read apart from the queue, and when
    there are too many the oldest is dropped, so that stalled ones cannot keep out a prompt one.
    """

    def __init__(self, pool: Pool, access: Access) -> None:
        self._pool, self._access = pool, access
        self._queued: set[_Upload] = set()
        self._unverified: list[_Upload] = []  # oldest first

    @property
    def requests(self) -> int:
        return len(self._queued)

    async def respond(self, route: str, takes_token: bool, request: Request) -> Response:
        """With `takes_token`, the key may be among the parameters."""
        upload = _Upload()
        try:
            body = await self._admitted_body(request, takes_token, upload)
            return response(await self._reply(route, request, body))
        except WikisenseError as error:
            return response(reply_to(error))
        except ClientDisconnect:
            return response(_GONE)
        except asyncio.CancelledError:
            return response(error_reply(503, "The server is stopping."))
        finally:
            self._queued.discard(upload)

    async def _admitted_body(self, request: Request, takes_token: bool, upload: _Upload) -> bytes:
        headers, query = request.headers, request.scope["query_string"]
        self._access.check_not_embedded(headers)
        if not takes_token:
            self._access.check_key(headers)
        _check_size(int(headers.get("content-length", 0)))
        if headers.get("content-encoding", "identity").lower() != "identity":
            raise RefusalError(415, "Send the body without a Content-Encoding.")
        if not takes_token or self._access.has_key(headers, query):
            self._queued.add(upload)
            return await upload.read(request, self._check_queue)
        self._unverified.append(upload)
        try:
            body = await upload.read(request, self._drop_oldest_unverified)
        finally:
            with contextlib.suppress(ValueError):  # It was dropped.
                self._unverified.remove(upload)
        self._access.check_key(headers, query, body)
        self._queued.add(upload)
        self._check_queue()
        return body

    async def _reply(self, route: str, request: Request, body: bytes) -> Reply:
        kind, accept = (request.headers.get(name, "") for name in ("content-type", "accept"))
        reply = self._pool.submit(
            WorkerJob(route, body, kind, accept, request.scope["query_string"])
        )
        # After the body, the only message left is that the client has gone.
        gone = asyncio.ensure_future(request.receive())
        try:
            await asyncio.wait((reply, gone), return_when=asyncio.FIRST_COMPLETED)
            return reply.result() if reply.done() else _GONE
        finally:
            reply.cancel()
            gone.cancel()

    def _check_queue(self) -> None:
        if len(self._queued) > limits.QUEUE_REQUESTS:
            raise _busy(f"{limits.QUEUE_REQUESTS} requests")
        if _size_of(self._queued) > limits.QUEUE_BYTES:
            raise _busy(f"{limits.QUEUE_BYTES // limits.MEGABYTE} MB of requests")

    def _drop_oldest_unverified(self) -> None:
        """They get a quarter of the room that the queue has."""
        while (
            len(self._unverified) > limits.QUEUE_REQUESTS // 4
            or _size_of(self._unverified) > limits.QUEUE_BYTES // 4
        ):
            self._unverified.pop(0).give_up()


def _size_of(uploads: Iterable[_Upload]) -> int:
    return sum(upload.size for upload in uploads)


def _check_size(size: int) -> None:
    if size > limits.REQUEST_BYTES:
        raise LimitError(
            f"The body is larger than the limit of {limits.REQUEST_BYTES // limits.MEGABYTE} MB."
        )


def _busy(limit: str) -> RefusalError:
    return RefusalError(429, f"The queue is full: its limit is {limit}. Try again shortly.")
