"""Starts a server, and ends it with all its workers."""

import asyncio
import contextlib
import errno
import os
import signal
import socket
from collections.abc import Callable, Iterator
from typing import Any

from wikisense import limits
from wikisense._core.extras import needing_extra
from wikisense._core.parallel.workers import worker_count
from wikisense._core.validation import one_path
from wikisense.dispatch.served import Served
from wikisense.errors import InputError
from wikisense.server.options import MOST_DEFAULT_WORKERS, ServerOptions
from wikisense.wiki import Wiki
from wikisense.wiki import open as open_wiki

with needing_extra("server", "Serving"):
    import uvicorn

    from wikisense.server.access import Access
    from wikisense.server.app import create_app
    from wikisense.server.pool import Pool

_FINISHING_SECONDS = 5
# Longer than clients keep an idle connection, so that none sends on one that is being closed.
_KEEP_ALIVE_SECONDS = 75


def serve(
    wiki: Wiki,
    options: ServerOptions | None = None,
    on_ready: Callable[[str], object] = lambda url: None,
) -> None:
    """Serve until Ctrl-C or SIGTERM. `on_ready` gets the address once every worker is warm."""
    options = options or ServerOptions()
    with _naming_address(options):
        family, address = _address(options)
    access = Access(options, address[0])
    served = _served(wiki, options)
    workers = worker_count(options.workers)
    pool = Pool(served, workers if options.workers else min(workers, MOST_DEFAULT_WORKERS))
    config = uvicorn.Config(
        create_app(served, pool, access),
        loop="asyncio",
        # The faster parser, httptools, would take in a URL or a header of any length.
        http="h11",
        h11_max_incomplete_event_size=limits.REQUEST_HEAD_BYTES,
        lifespan="off",
        ws="none",
        log_config=None,
        log_level="error",
        # A URL can hold a user's text, and a TagMe client's key.
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_FINISHING_SECONDS,
    )
    # asyncio turns off Nagle's delay only on a socket whose protocol is named.
    with socket.socket(family, proto=socket.IPPROTO_TCP) as listener:
        if os.name == "posix":
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        # Bound now, so that a busy port is told at once; it takes calls only when ready.
        with _naming_address(options):
            listener.bind(address)
        server = _Server(config, pool, options, lambda: on_ready(_url(listener)))
        server.run([listener])


def _served(wiki: Wiki, options: ServerOptions) -> Served:
    if options.aliases is not None:
        wiki = wiki.with_aliases(options.aliases)
    return Served(
        wiki,
        {name: one_path(path, "index's path") for name, path in options.indexes.items()},
        None if options.other is None else open_wiki(options.other),
        options.neural,
        options.wordnet,
        options.coreference_model,
        has_aliases=options.aliases is not None,
        encoder=options.encoder,
    )


class _Server(uvicorn.Server):
    def __init__(
        self,
        config: uvicorn.Config,
        pool: Pool,
        options: ServerOptions,
        ready: Callable[[], object],
    ) -> None:
        super().__init__(config)
        self._pool, self._options, self._ready = pool, options, ready

    async def serve(self, sockets: list[socket.socket] | None = None) -> None:
        with self.capture_signals():
            async with contextlib.AsyncExitStack() as stack:
                warming = asyncio.ensure_future(stack.enter_async_context(self._pool.running()))
                while not warming.done():
                    if self.should_exit:
                        warming.cancel()
                    await asyncio.wait([warming], timeout=0.1 if not self.should_exit else None)
                if not warming.cancelled():
                    warming.result()
                    await super().serve(sockets)

    def handle_exit(self, sig: int, frame: Any) -> None:
        """A stop that was asked for is a success, so the signal is not raised again."""
        self.force_exit = self.should_exit and sig == signal.SIGINT
        self.should_exit = True

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        with _naming_address(self._options):
            for listener in sockets or ():
                listener.listen()
        await super().startup(sockets)
        self._ready()


def _address(options: ServerOptions) -> tuple[socket.AddressFamily, Any]:
    found = socket.getaddrinfo(options.host.strip("[]"), options.port, type=socket.SOCK_STREAM)
    family, _, _, _, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    return family, address


@contextlib.contextmanager
def _naming_address(options: ServerOptions) -> Iterator[None]:
    try:
        yield
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        is_busy = getattr(error, "errno", None) == errno.EADDRINUSE
        advice = " Choose another --port, or 0 for any free one." if is_busy else ""
        raise InputError(
            f"Cannot listen on {options.host!r}, port {options.port}: {cause}.{advice}"
        ) from error


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
