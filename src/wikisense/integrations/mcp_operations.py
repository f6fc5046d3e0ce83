"""The MCP tools that `operations.py` declares. Their results are cut to what an agent can read."""

import dataclasses
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from pydantic import Field, create_model

from wikisense.dispatch.endpoints import Endpoint, keys_set
from wikisense.dispatch.schemas import RequestBody
from wikisense.dispatch.served import SWITCHES, Served
from wikisense.integrations.mcp_results import LONGEST_PASSAGE, clipped, page_end
from wikisense.limits import AGENT_QUERY_CHARACTERS, AGENT_TEXT_CHARACTERS
from wikisense.operations import INDEX, OPERATIONS, WIKI, Operation
from wikisense.results import plain

_MOST_K, _ITEMS_A_PAGE, _CHARACTERS_A_PAGE = 20, 50, 6000
_LONG_TEXTS = ("text", "source")


class OperationTool:
    """One class's method as a tool. `offset` pages through a long result."""

    def __init__(self, name: str, operation: Operation, owner: str, served: Served) -> None:
        self.name, self.owner, self._served = name, owner, served
        self._endpoint = Endpoint(dataclasses.replace(operation, on=(owner,)))

    @property
    def description(self) -> str:
        docstring = self._endpoint.docstring
        parts = [docstring.description, " ".join(docstring.sections.get("Returns", "").split())]
        if self.owner == INDEX:
            names = ", ".join(self._served.indexes)
            parts.append(f"It reads the user's own documents, not the wiki. The indexes: {names}.")
        return "\n\n".join(filter(None, parts))

    @cached_property
    def arguments(self) -> type[RequestBody]:
        fields = {k: v for k, v in self._endpoint.fields().items() if k not in SWITCHES}
        if self._pages_itself:
            del fields["k"]
        for name, (kind, field) in fields.items():
            default = ... if field.is_required() else field.default
            if name == "k":
                fields[name] = int, Field(default, ge=1, le=_MOST_K, description=field.description)
            elif kind is str:
                most = AGENT_TEXT_CHARACTERS if name in _LONG_TEXTS else AGENT_QUERY_CHARACTERS
                fields[name] = kind, Field(default, max_length=most, description=field.description)
        note = "To go on, the `next_offset` of the last call."
        fields["offset"] = int, Field(0, ge=0, description=note)
        return create_model(self.name, __base__=RequestBody, **fields)

    @property
    def output_schema(self) -> dict[str, Any]:
        fields: Any = {"result": (self._endpoint.returns, ...), "next_offset": (int | None, ...)}
        schema: dict[str, Any] = create_model(self.name, **fields).model_json_schema()
        return schema

    def call(self, arguments: RequestBody) -> dict[str, Any]:
        given = keys_set(arguments)
        offset = given.pop("offset", 0)
        skipped = offset if self._pages_itself else 0
        if self._pages_itself:
            # One more than a page, to see whether there is more.
            given |= {"offset": skipped, "k": _ITEMS_A_PAGE + 1}
        result, stop = _page(plain(self._endpoint.call(self._served, given)), offset - skipped)
        return {"result": result, "next_offset": stop and skipped + stop}

    @property
    def _pages_itself(self) -> bool:
        return self._endpoint.arguments[self.owner].keys() >= {"k", "offset"}


def operation_tools(served: Served) -> Iterator[OperationTool]:
    for operation in OPERATIONS:
        if operation.tool:
            yield OperationTool(operation.tool, operation, WIKI, served)
        if operation.index_tool and served.indexes:
            yield OperationTool(operation.index_tool, operation, INDEX, served)


def _page(result: Any, offset: int) -> tuple[Any, int | None]:
    """A part of a list or a text; of a record's `text`; or else of each list in a record."""
    if isinstance(result, str):
        stop = page_end(result, offset, _CHARACTERS_A_PAGE)
        return result[offset:stop], stop if stop < len(result) else None
    if isinstance(result, list):
        stop = offset + _ITEMS_A_PAGE
        return _shortened(result[offset:stop]), stop if stop < len(result) else None
    if not isinstance(result, dict):
        return result, None
    paged = ["text"] if "text" in result else [k for k, v in result.items() if isinstance(v, list)]
    pages = {name: _page(result[name], offset) for name in paged}
    record = _shortened(result) | {name: page for name, (page, _) in pages.items()}
    return record, next((stop for _, stop in pages.values() if stop), None)


def _shortened(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _shortened(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(_shortened, value))
    if isinstance(value, float):
        return float(f"{value:.6g}") if abs(value) < 1 else value
    return clipped(value, LONGEST_PASSAGE) if isinstance(value, str) else value
