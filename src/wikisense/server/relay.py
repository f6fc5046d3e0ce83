"""Takes a request to a worker and its reply back, within the limits on bodies and the queue."""

import asyncio

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from wikisense import limits
from wikisense.errors import LimitError, WikisenseError
from wikisense.server.access import Access, response
from wikisense.server.messages import Job, RefusalError, Reply, error_reply, reply_to
from wikisense.server.pool import Pool

_GONE = error_reply(400, "The client left.")


class Relay:
    def __init__(self, pool: Pool, access: Access) -> None:
        self._pool, self._access = pool, access
        self.requests = self._bytes = 0

    async def respond(self, route: str, takes_token: bool, request: Request) -> Response:
        """With `takes_token`, the key may be among the parameters."""
        chunks: list[bytes] = []
        self.requests += 1
        try:
            return response(await self._reply(route, takes_token, request, chunks))
        except WikisenseError as error:
            return response(reply_to(error))
        except ClientDisconnect:
            return response(_GONE)
        except asyncio.CancelledError:
            return response(error_reply(503, "The server is stopping."))
        finally:
            self.requests -= 1
            self._bytes -= sum(map(len, chunks))

    async def _reply(
        self, route: str, takes_token: bool, request: Request, chunks: list[bytes]
    ) -> Reply:
        headers, query = request.headers, request.scope["query_string"]
        self._access.check_not_embedded(headers)
        if not takes_token:
            self._access.check_key(headers)
        _check_size(int(headers.get("content-length", 0)))
        if headers.get("content-encoding", "identity").lower() != "identity":
            raise RefusalError(415, "Send the body without a Content-Encoding.")
        if self.requests > limits.QUEUE_REQUESTS:
            raise _busy(f"{limits.QUEUE_REQUESTS} requests")
        await self._read(request, chunks)
        chunks[:] = [b"".join(chunks)]
        if takes_token:
            self._access.check_key(headers, query, chunks[0])
        kind, accept = headers.get("content-type", ""), headers.get("accept", "")
        reply = self._pool.submit(Job(route, chunks[0], kind, accept, query))
        # After the body, the only message left is that the client has gone.
        gone = asyncio.ensure_future(request.receive())
        try:
            await asyncio.wait((reply, gone), return_when=asyncio.FIRST_COMPLETED)
            return reply.result() if reply.done() else _GONE
        finally:
            reply.cancel()
            gone.cancel()

    async def _read(self, request: Request, chunks: list[bytes]) -> None:
        size = 0
        try:
            async with asyncio.timeout(limits.UPLOAD_SECONDS):
                async for chunk in request.stream():
                    chunks.append(chunk)
                    size += len(chunk)
                    self._bytes += len(chunk)
                    _check_size(size)
                    if self._bytes > limits.QUEUE_BYTES:
                        raise _busy(f"{limits.QUEUE_BYTES // limits.MEGABYTE} MB of requests")
        except TimeoutError:
            limit = limits.UPLOAD_SECONDS
            raise RefusalError(408, f"The body did not arrive within {limit} seconds.") from None


def _check_size(size: int) -> None:
    if size > limits.REQUEST_BYTES:
        raise LimitError(
            f"The body is larger than the limit of {limits.REQUEST_BYTES // limits.MEGABYTE} MB."
        )


def _busy(limit: str) -> RefusalError:
    return RefusalError(429, f"The queue is full: its limit is {limit}. Try again shortly.")
