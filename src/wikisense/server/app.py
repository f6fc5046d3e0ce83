"""The web application: which path leads where."""

import functools
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from pydantic_core import to_json
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from wikisense.dispatch.endpoints import ENDPOINTS
from wikisense.dispatch.served import Served
from wikisense.server import openapi
from wikisense.server.access import Access, Guard, response
from wikisense.server.drop_ins import DROP_INS
from wikisense.server.messages import RefusalError, Reply, error_reply, reply_to
from wikisense.server.pool import Pool
from wikisense.server.reference import STYLE, page
from wikisense.server.relay import Relay
from wikisense.store.info import Info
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


@dataclass(frozen=True)
class Health:
    status: str
    workers: int
    requests: int


@dataclass(frozen=True)
class ServerInfo(Info):
    indexes: list[str]
    features: dict[str, str | None]


def create_app(served: Served, pool: Pool, access: Access) -> ASGIApp:
    app = FastAPI(
        title="wikisense",
        version=VERSION,
        description=openapi.ABOUT,
        responses=openapi.ERRORS,
        generate_unique_id_function=openapi.operation_id,
        openapi_url=None,
        redirect_slashes=False,
    )
    relay = Relay(pool, access)
    _add_status(app, served, pool, access, relay)
    _add_operations(app, relay)
    _add_drop_ins(app, relay)
    _add_reference(app)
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
    facts = served.wiki.info().to_dict() | {"indexes": list(served.indexes)}

    @app.get(
        "/health",
        summary="Whether a worker is ready. It needs no key.",
        response_model=Health,
        tags=["Server"],
        openapi_extra={"security": []},
    )
    async def health() -> Response:
        status = "ok" if pool.ready else "restarting"
        state = Health(status, pool.ready, relay.requests)
        return response(Reply(to_json(state), status=200 if pool.ready else 503))

    @app.get(
        "/v1/info",
        summary="The knowledge base, and for each feature null or why it cannot work.",
        response_model=ServerInfo,
        tags=["Server"],
    )
    async def info(request: Request) -> Response:
        access.check_key(request.headers)
        return response(Reply(to_json(facts | {"features": pool.features})))

    app.head("/health", include_in_schema=False)(health)
    app.head("/v1/info", include_in_schema=False)(info)


def _add_operations(app: FastAPI, relay: Relay) -> None:
    for endpoint in ENDPOINTS:
        app.post(
            f"/v1/{endpoint.name}",
            summary=endpoint.summary,
            response_model=openapi.reply_model(endpoint),
            tags=["JSON API"],
            openapi_extra=openapi.json_request(endpoint),
        )(_relayed(relay, endpoint.name))


def _add_drop_ins(app: FastAPI, relay: Relay) -> None:
    for route in DROP_INS:
        respond = _relayed(relay, route.name, route.takes_token)
        for method in route.methods:
            app.add_api_route(
                route.name,
                respond,
                methods=[method],
                summary=route.summary,
                response_model=route.returns,
                tags=[route.service],
                openapi_extra=openapi.form_request(route, method),
            )
        for path in route.other_paths:
            app.add_api_route(path, respond, methods=route.methods, include_in_schema=False)


def _relayed(
    relay: Relay, route: str, takes_token: bool = False
) -> Callable[[Request], Awaitable[Response]]:
    # It takes the raw request. FastAPI would read and parse a typed body in this process, before
    # the key is checked, and a large one would hold up the health check.
    async def respond(request: Request) -> Response:
        return await relay.respond(route, takes_token, request)

    return respond


def _add_reference(app: FastAPI) -> None:
    """Made at the first call, and in a thread, as these functions are not async."""
    described = functools.cache(lambda: openapi.document(app))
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


async def _no_route(request: Request, _: Any) -> Response:
    path = request.scope["path"]
    # Starlette names the methods of one route only, and a drop-in has a route for each method.
    routes = (route for route in request.app.routes if route.path == path)
    allowed = ", ".join(sorted({method for route in routes for method in route.methods}))
    if not allowed:
        return response(error_reply(404, f"There is nothing at {path!r:.80}. See /docs."))
    refusal = response(error_reply(405, f"{path!r:.80} takes {allowed}, not {request.method}."))
    refusal.headers["Allow"] = allowed
    return refusal
