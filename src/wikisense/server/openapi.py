"""What the OpenAPI description needs beyond FastAPI's routes: request bodies, errors, the key."""

from typing import Any

from fastapi import FastAPI
from fastapi.routing import APIRoute
from pydantic import BaseModel, create_model
from pydantic.json_schema import models_json_schema

from wikisense.dispatch.endpoints import ENDPOINTS, Endpoint
from wikisense.server.forms import FORM, DropIn
from wikisense.server.messages import JSON

ABOUT = (
    "Send a JSON object whose keys are the arguments of the Python method of the same name. The "
    "reply has the key result, or with a status of 400 and above, the key error. Offsets count "
    "code points. If the server has an API key, send the header Authorization: Bearer KEY."
)


_SCHEMA = "#/components/schemas/{model}"


class ErrorReply(BaseModel):
    error: str


def _content(model: type[BaseModel]) -> dict[str, Any]:
    return {JSON: {"schema": {"$ref": _SCHEMA.format(model=model.__name__)}}}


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
ERRORS: dict[int | str, dict[str, Any]] = {
    status: {"description": text, "content": _content(ErrorReply)}
    for status, text in _REFUSALS.items()
}


def document(app: FastAPI) -> dict[str, Any]:
    described = app.openapi()
    models: list[type[BaseModel]] = [ErrorReply, *(endpoint.body for endpoint in ENDPOINTS)]
    _, requests = models_json_schema([(m, "validation") for m in models], ref_template=_SCHEMA)
    described["components"]["schemas"] |= requests["$defs"]
    described["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    nif = described["paths"]["/nif"]["post"]
    nif["responses"]["200"]["content"] = nif["requestBody"]["content"]
    return described | {"security": [{}, {"key": []}]}


def operation_id(route: APIRoute) -> str:
    name = route.path.removeprefix("/v1").strip("/").replace("/", "_")
    return f"get_{name}" if "GET" in (route.methods or ()) else name


def reply_model(endpoint: Endpoint) -> type[BaseModel]:
    title = f"{endpoint.name}_reply".title().replace("_", "")
    return create_model(title, result=(endpoint.returns, ...))


def json_request(endpoint: Endpoint) -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": _content(endpoint.body)}}


def form_request(route: DropIn, method: str) -> dict[str, Any]:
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
