"""The OpenAPI description as a page. FastAPI's own pages load their scripts from other sites."""

import json
import re
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

STYLE = Path(__file__).with_name("reference.css")
_HEAD = """<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><title>wikisense API</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="explorer/icon.svg">
<link rel="stylesheet" href="docs.css"><main><h1>wikisense API</h1>
<p><a href="./">Explorer</a> · <a href="openapi.json">openapi.json</a></p>"""
_BOUNDS = {"minimum": "at least", "maximum": "at most", "maxItems": "longest:"}

Schema = dict[str, Any]


def page(described: Schema) -> str:
    schemas = described["components"]["schemas"]
    groups: dict[str, list[str]] = {}
    for path, operations in described["paths"].items():
        operation = operations.get("post") or operations["get"]
        heading = f"{', '.join(operations).upper()} {path}"
        groups.setdefault(operation["tags"][0], []).append(_route(heading, operation, schemas))
    errors = described["paths"]["/v1/info"]["get"]["responses"]
    parts = [_HEAD, f"<p>{_prose(described['info']['description'])}</p>"]
    for group, routes in groups.items():
        parts += f"<h2>{escape(group)}</h2>", *routes
    rows = [(status, _prose(e["description"])) for status, e in errors.items() if status != "200"]
    parts += "<h2>Errors</h2>", _table(("status", "meaning"), rows), "<h2>Types</h2>"
    # Bodies and replies are shown at their routes. This leaves the types inside them.
    references = json.dumps(schemas)
    for name, schema in schemas.items():
        if f'/{name}"' in references:
            parts.append(f'<h3 id="{escape(name)}">{escape(name)}</h3>')
            parts += f"<p>{_prose(schema.get('description', ''))}</p>", _fields(schema)
    return "\n".join([*parts, "</main></html>"])


def _prose(text: str) -> str:
    """A docstring's words, in which backticks stand around code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def _route(heading: str, operation: Schema, schemas: Schema) -> str:
    parts = [f"<summary><code>{escape(heading)}</code> {_prose(operation['summary'])}</summary>"]
    if parameters := operation.get("parameters"):
        properties = {parameter["name"]: parameter["schema"] for parameter in parameters}
        parts.append(f"<p>In the URL:</p>{_fields({'properties': properties})}")
    for label, message in (
        ("Send", operation.get("requestBody")),
        ("Get", operation["responses"]["200"]),
    ):
        if message:
            kind, content = next(iter(message["content"].items()))
            schema = content["schema"]
            schema = schemas[_name_of(schema)] if "$ref" in schema else schema
            parts.append(f"<p>{label} <code>{escape(kind)}</code></p>{_fields(schema)}")
    return f"<details>{''.join(parts)}</details>"


def _fields(schema: Schema) -> str:
    fields = schema.get("properties", {}).items()
    rows = [
        (
            f"<code>{escape(name)}</code>",
            _type(field),
            _prose(" ".join(_notes(name, field, schema))),
        )
        for name, field in sorted(
            fields, key=lambda pair: pair[0] not in schema.get("required", ())
        )
    ]
    return _table(("key", "type", "notes"), rows) if rows else ""


def _notes(name: str, field: Schema, schema: Schema) -> Iterator[str]:
    if name in schema.get("required", ()):
        yield "Required."
    if "default" in field:
        yield f"Default: {json.dumps(field['default'])}."
    for option in field.get("anyOf", [field]):
        yield from (f"{w.capitalize()} {option[k]:g}." for k, w in _BOUNDS.items() if k in option)
    yield field.get("description", "")


def _type(schema: Schema) -> str:
    if "$ref" in schema:
        name = escape(_name_of(schema))
        return f'<a href="#{name}">{name}</a>'
    if "anyOf" in schema:
        return " or ".join(map(_type, schema["anyOf"]))
    if "enum" in schema or "const" in schema:
        return escape(" or ".join(map(json.dumps, schema.get("enum") or [schema["const"]])))
    if "prefixItems" in schema:
        return f"[{', '.join(map(_type, schema['prefixItems']))}]"
    if "items" in schema:
        return f"[{_type(schema['items'])}, …]"
    return escape(schema.get("type", "any"))


def _name_of(reference: Schema) -> str:
    return str(reference["$ref"]).rpartition("/")[2]


def _table(header: tuple[str, ...], rows: list[Any]) -> str:
    lines = ("".join(f"<td>{cell}</td>" for cell in row) for row in rows)
    head = "".join(f"<th>{cell}</th>" for cell in header)
    return f"<table>{''.join(f'<tr>{line}</tr>' for line in (head, *lines))}</table>"
