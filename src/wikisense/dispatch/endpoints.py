"""Each operation as something that a request can call: its body's model, and the call itself."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import Field, create_model

from wikisense import limits
from wikisense.dispatch.schemas import RequestBody, request_type, result_type
from wikisense.dispatch.served import SWITCHES, Served
from wikisense.dispatch.signatures import (
    REQUIRED,
    Argument,
    Docstring,
    arguments_of,
    method_of,
    result_of,
)
from wikisense.errors import InputError, LimitError
from wikisense.operations import BRIDGE, INDEX, OPERATIONS, WIKI, Operation

_LIST: Any = list
_NEEDS = {WIKI: "the wiki itself", INDEX: "an index", BRIDGE: '"other": true'}
_INDEX_KEY = (
    str | None,
    Field(None, description="The name of one of the server's indexes of your own documents."),
)


@dataclass(frozen=True)
class Endpoint:
    """An operation that is called once for a request."""

    operation: Operation

    @property
    def name(self) -> str:
        return self.operation.name

    @cached_property
    def docstring(self) -> Docstring:
        return Docstring.of(method_of(self.operation.on[0], self.operation.name))

    @property
    def summary(self) -> str:
        return self.docstring.summary

    @cached_property
    def arguments(self) -> dict[str, dict[str, Argument]]:
        """For each class that has the method, the arguments that a request may set."""
        return {
            owner: {
                argument.name: argument
                for argument in arguments_of(method_of(owner, self.operation.name))
                if self._is_offered(argument)
            }
            for owner in self.operation.on
        }

    @cached_property
    def body(self) -> type[RequestBody]:
        title = f"{self.name}_request".title().replace("_", "")
        return create_model(title, __base__=RequestBody, **self.fields())

    @cached_property
    def returns(self) -> Any:
        """The type of the result's JSON form."""
        if self.operation.returns is not None:
            return self.operation.returns
        first, *others = (
            result_type(result_of(method_of(owner, self.operation.name)))
            for owner in self.operation.on
        )
        return functools.reduce(lambda union, kind: union | kind, others, first)

    def fields(self) -> dict[str, Any]:
        """The type and pydantic's field for each key of the body."""
        fields: dict[str, Any] = {}
        for arguments in self.arguments.values():
            fields |= {n: self._field(a) for n, a in arguments.items() if n not in fields}
        if INDEX in self.operation.on:
            fields["index"] = _INDEX_KEY
        if BRIDGE in self.operation.on[1:]:
            note = "Whether the second text is in the language of the server's --other wiki."
            fields["other"] = bool, Field(False, description=note)
        return fields

    def call(self, served: Served, given: dict[str, Any]) -> Any:
        """`given` has only the keys that the request set, so that the method's defaults apply."""
        given = dict(given)
        owner, target = self._target(served, given)
        taken = self.arguments[owner]
        self._refuse_others(owner, {k: v for k, v in given.items() if k not in taken})
        arguments = {k: v for k, v in given.items() if k in taken and k not in SWITCHES}
        for name in taken.keys() & SWITCHES.keys():
            if (value := served.switched(name, given.get(name))) is not None:
                arguments[name] = value
        _check_size(arguments)
        return getattr(target, self.operation.name)(**arguments)

    def _is_offered(self, argument: Argument) -> bool:
        name = argument.name
        if name not in self.operation.hidden and (
            name in SWITCHES or request_type(argument.type, name)
        ):
            return True
        if argument.default is REQUIRED:
            raise TypeError(f"{self.name} cannot be served: a request cannot give its {name}.")
        return False

    def _field(self, argument: Argument) -> tuple[Any, Any]:
        if switch := SWITCHES.get(argument.name):
            note = f"Whether to use what the server's {switch.flag} gave."
            if switch.by_default:
                return bool | None, Field(None, description=note)
            return bool, Field(False, description=note)
        description = argument.description
        if argument.name == "method" and self.operation.methods:
            description = f"{description} One of: {', '.join(self.operation.methods)}.".strip()
        default = ... if argument.default is REQUIRED else argument.default
        kind = request_type(argument.type, argument.name)
        return kind, Field(default, description=description or None)

    def _target(self, served: Served, given: dict[str, Any]) -> tuple[str, Any]:
        """The class and the object that answer. Takes the keys that chose them out of `given`."""
        on = self.operation.on
        if INDEX in on and ((index := given.pop("index", None)) is not None or on[0] == INDEX):
            return INDEX, served.index(index)
        if BRIDGE in on and (given.pop("other", False) or on[0] == BRIDGE):
            if given.pop("method", None) not in (None, "esa"):
                raise InputError("Across two wikis, the only method is esa.")
            return BRIDGE, served.switched("bridge", True)
        return WIKI, served.wiki

    def _refuse_others(self, owner: str, foreign: dict[str, Any]) -> None:
        """A parameter of another class's method is let through only with its default value."""
        fields = self.body.model_fields
        if names := [name for name, value in foreign.items() if value != fields[name].default]:
            taker = next(other for other, taken in self.arguments.items() if names[0] in taken)
            raise InputError(
                f"These parameters need {_NEEDS[taker]}, not {_NEEDS[owner]}: {', '.join(names)}."
            )


class BatchEndpoint(Endpoint):
    """`NAME_many`, which calls the method for each item of a list."""

    @property
    def name(self) -> str:
        return f"{self.operation.name}_many"

    @property
    def summary(self) -> str:
        return f"The result of `{self.operation.name}` for each of the {self._key}."

    @cached_property
    def returns(self) -> Any:
        return _LIST[Endpoint(self.operation).returns]

    def fields(self) -> dict[str, Any]:
        (_, (kind, _)), *others = super().fields().items()
        batch = Field(max_length=limits.REQUEST_TEXTS, fail_fast=True)
        return {self._key: (_LIST[kind], batch), **dict(others)}

    def call(self, served: Served, given: dict[str, Any]) -> Iterator[Any]:
        shared = dict(given)
        items, first = shared.pop(self._key), next(iter(self.arguments[self.operation.on[0]]))
        _check_size({self._key: items, "k": shared.get("k", 1)})
        for place, item in enumerate(items):
            try:
                yield super().call(served, {first: item, **shared})
            except InputError as error:
                raise type(error)(f"{self._key}.{place}: {error}") from None

    @property
    def _key(self) -> str:
        return str(self.operation.batch)


def keys_set(body: RequestBody) -> dict[str, Any]:
    """The keys that a request set, with their checked values."""
    return {name: value for name, value in body if name in body.model_fields_set}


def check_spans(texts: Sequence[str | None], spans: Sequence[Sequence[tuple[int, int]]]) -> None:
    """Each span's words are read and sent back, so overlapping ones could cost without bound."""
    if (count := sum(map(len, spans))) > limits.REQUEST_PAIRS:
        raise LimitError(f"There are {count:,} spans; the limit is {limits.REQUEST_PAIRS:,}.")
    covered = sum(
        end - start
        for text, own in zip(texts, spans, strict=False)
        for start, end in own
        if 0 <= start < end <= len(text or "")
    )
    if covered > limits.REQUEST_BYTES:
        raise LimitError(
            f"The spans have {covered:,} characters in all; the limit is {limits.REQUEST_BYTES:,}."
        )


def _check_size(arguments: dict[str, Any]) -> None:
    """The limits that depend on two arguments together."""
    if spans := arguments.get("spans"):
        is_batch = "texts" in arguments
        texts = arguments["texts"] if is_batch else [arguments["text"]]
        check_spans(texts, spans if is_batch else [spans])
    for name, items in arguments.items():
        results = len(items) * (arguments.get("k") or 0) if isinstance(items, list) else 0
        if results > limits.REQUEST_RESULTS:
            raise LimitError(
                f"k times the number of {name} is {results:,}; "
                f"the limit is {limits.REQUEST_RESULTS:,}."
            )


ENDPOINTS = tuple(
    kind(operation)
    for operation in OPERATIONS
    for kind in ((Endpoint, BatchEndpoint) if operation.batch else (Endpoint,))
)
