"""The OpenAPI description, made from the same tables as the routes."""

import inspect
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter
from fastapi.openapi.utils import get_openapi
from pydantic import create_model

from wikisense.server.drop_ins import DROP_INS
from wikisense.server.features import FEATURES, Feature
from wikisense.server.forms import FORM, DropIn
from wikisense.store.info import Info
from wikisense.version import VERSION

_ABOUT = (
    "Send a JSON object whose keys are the arguments of the Python method of the same name. The "
    "reply has the key result, or with a status of 400 and above, the key error. Offsets count "
    "code points. If the server has an API key, send the header Authorization: Bearer KEY."
)


@dataclass(frozen=True)
class Error:
    error: str


@dataclass(frozen=True)
class Health:
    status: str
    workers: int
    requests: int


@dataclass(frozen=True)
class ServerInfo(Info):
    indexes: list[str]
    features: dict[str, str | None]


_REFUSALS: dict[int | str, str] = {
    400: "The request cannot be answered; the message says why.",
    401: "The API key is missing or wrong.",
    403: "The Host or the Origin is not allowed.",
    409: "This knowledge base, or the way the server was started, cannot do that.",
    413: "The request is past a limit.",
    415: "The Content-Type is wrong.",
    422: "A parameter is unknown, missing or malformed.",
    429: "The queue is full.",
    "4XX": "Another refusal.",
}
_ERRORS = {status: {"model": Error, "description": text} for status, text in _REFUSALS.items()}


def openapi() -> dict[str, Any]:
    router = APIRouter()
    summary = "Whether a worker is ready. It needs no key."
    _describe(router, "GET", "/health", "Server", summary, Health, {"security": []})
    summary = "The knowledge base, and for each feature null or why it cannot work."
    _describe(router, "GET", "/v1/info", "Server", summary, ServerInfo)
    for feature in FEATURES:
        _describe_feature(router, feature)
    for route in DROP_INS:
        for method in route.methods:
            extra = _form_request(route, method)
            _describe(
                router, method, route.name, route.service, route.summary, route.returns, extra
            )
    described = get_openapi(
        title="wikisense", version=VERSION, description=_ABOUT, routes=router.routes
    )
    described["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    nif = described["paths"]["/nif"]["post"]
    nif["responses"]["200"]["content"] = nif["requestBody"]["content"]
    return described | {"security": [{}, {"key": []}]}


def _describe_feature(router: APIRouter, feature: Feature) -> None:
    title = f"{feature.name}_reply".title().replace("_", "")
    reply = create_model(title, result=(feature.returns, ...))
    path = f"/v1/{feature.name}"
    _describe(router, "POST", path, "JSON API", feature.summary, reply, body=feature.body)


def _describe(
    router: APIRouter,
    method: str,
    path: str,
    group: str,
    summary: str,
    returns: Any,
    extra: dict[str, Any] | None = None,
    body: Any = None,
) -> None:
    """FastAPI reads a route's types off the signature of a function."""
    typed: Any = lambda: None  # noqa: E731
    given = inspect.Parameter("body", inspect.Parameter.KEYWORD_ONLY, annotation=body)
    typed.__signature__ = inspect.Signature([given] if body else [])
    name = path.removeprefix("/v1").strip("/").replace("/", "_")
    router.add_api_route(
        path,
        typed,
        methods=[method],
        response_model=returns,
        responses=_ERRORS,
        tags=[group],
        summary=summary,
        operation_id=f"get_{name}" if method == "GET" else name,
        openapi_extra=extra,
    )


def _form_request(route: DropIn, method: str) -> dict[str, Any]:
    schema = route.form.model_json_schema()
    if method == "POST" and not route.document_types:
        return {"requestBody": {"required": True, "content": {FORM: {"schema": schema}}}}
    required = schema.get("required", ())
    request: dict[str, Any] = {
        "parameters": [
            {"name": name, "in": "query", "required": name in required, "schema": field}
            for name, field in schema["properties"].items()
        ]
    }
    if route.document_types:
        content = {kind: {"schema": {"type": "string"}} for kind in route.document_types}
        request["requestBody"] = {"required": True, "content": content}
    return request
