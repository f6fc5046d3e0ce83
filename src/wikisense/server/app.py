"""The web application: which path leads where."""

import functools
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from pydantic_core import to_json
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp

from wikisense.server.access import Access, Guard, response
from wikisense.server.drop_ins import DROP_INS
from wikisense.server.features import FEATURES
from wikisense.server.messages import RefusalError, Reply, error_reply, reply_to
from wikisense.server.openapi import openapi
from wikisense.server.pool import Pool
from wikisense.server.reference import STYLE, page
from wikisense.server.relay import Relay
from wikisense.server.served import Served
from wikisense.version import VERSION

_EXPLORER = Path(__file__).with_name("explorer")
# The system's own table of types can be wrong, and browsers refuse a mistyped script.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}


def create_app(served: Served, pool: Pool, access: Access) -> ASGIApp:
    app = FastAPI(title="wikisense", version=VERSION, openapi_url=None, redirect_slashes=False)
    relay = Relay(pool, access)
    # Plain routes: workers check the bodies, so FastAPI's own checking would be a second pass.
    for feature in FEATURES:
        endpoint = functools.partial(relay.respond, feature.name, False)
        app.add_route(f"/v1/{feature.name}", endpoint, ["POST"])
    for route in DROP_INS:
        endpoint = functools.partial(relay.respond, route.name, route.takes_token)
        for path in (route.name, *route.other_paths):
            app.add_route(path, endpoint, route.methods)
    _add_reference(app)
    _add_status(app, served, pool, access, relay)
    _add_explorer(app)
    app.add_exception_handler(HTTPException, _no_route)
    app.add_exception_handler(RefusalError, _refused)
    if not access.origins:
        return Guard(app, access)
    shared = CORSMiddleware(
        app,
        allow_origins=access.origins,
        allow_methods=("GET", "POST"),
        allow_headers=("Authorization",),
        expose_headers=("Retry-After",),
    )
    return Guard(shared, access)


def _add_status(app: FastAPI, served: Served, pool: Pool, access: Access, relay: Relay) -> None:
    facts = served.wiki.info().to_dict() | {"indexes": list(served.options.indexes)}

    async def health(_: Request) -> Response:
        status = "ok" if pool.ready else "restarting"
        state = {"status": status, "workers": pool.ready, "requests": relay.requests}
        return response(Reply(to_json(state), status=200 if pool.ready else 503))

    async def info(request: Request) -> Response:
        access.check_key(request.headers)
        return response(Reply(to_json(facts | {"features": pool.features})))

    app.add_route("/health", health)
    app.add_route("/v1/info", info)


def _add_reference(app: FastAPI) -> None:
    """Made at the first call, and in a thread, as these functions are not async."""
    described = functools.cache(openapi)
    app.add_route("/openapi.json", lambda _: response(Reply(to_json(described()))))
    app.add_route("/docs", lambda _: response(Reply(page(described()).encode(), "text/html")))
    app.add_route("/docs.css", _fixed(Reply(STYLE.read_bytes(), "text/css")))


def _add_explorer(app: FastAPI) -> None:
    """A request picks among the files that were read at start-up; it never names a path."""
    for path in _EXPLORER.rglob("*"):
        if path.suffix in _MEDIA_TYPES:
            endpoint = _fixed(Reply(path.read_bytes(), _MEDIA_TYPES[path.suffix]))
            app.add_route(f"/explorer/{path.relative_to(_EXPLORER).as_posix()}", endpoint)
            if path == _EXPLORER / "index.html":
                app.add_route("/", endpoint)


def _fixed(reply: Reply) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(_: Request) -> Response:
        return response(reply)

    return endpoint


async def _refused(_: Request, error: Any) -> Response:
    return response(reply_to(error))


async def _no_route(request: Request, error: Any) -> Response:
    path, allowed = request.scope["path"], (error.headers or {}).get("Allow")
    message = f"There is nothing at {path!r:.80}. See /docs."
    if allowed:
        message = f"{path!r:.80} takes {allowed}, not {request.method}."
    refusal = response(error_reply(error.status_code, message))
    refusal.headers.update(error.headers or {})
    return refusal
