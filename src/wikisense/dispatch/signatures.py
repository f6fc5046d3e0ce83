"""Reads a method's parameters, defaults and descriptions from its signature and docstring."""

import ast
import functools
import importlib
import inspect
import pkgutil
import re
import sys
import textwrap
import types
import typing
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

REQUIRED = inspect.Parameter.empty

_HEADING = re.compile(r"^(Args|Attributes|Returns|Yields|Raises|Examples?):$", re.MULTILINE)
_ENTRY = re.compile(r"^\**(\w+)(?: \(.*?\))?:", re.MULTILINE)


@dataclass(frozen=True)
class Docstring:
    """A Google-style docstring: the text before the first heading, and the text under each."""

    description: str
    sections: dict[str, str]

    @classmethod
    def of(cls, documented: object) -> "Docstring":
        description, *rest = _HEADING.split(inspect.getdoc(documented) or "")
        bodies = (textwrap.dedent(body).strip() for body in rest[1::2])
        return cls(description.strip(), dict(zip(rest[::2], bodies, strict=True)))

    @property
    def summary(self) -> str:
        return self.description.partition("\n")[0]

    def entries(self, heading: str) -> dict[str, str]:
        """The `name: description` entries under a heading, each joined into one line."""
        _, *rest = _ENTRY.split(self.sections.get(heading, ""))
        return {
            name: " ".join(text.split()) for name, text in zip(rest[::2], rest[1::2], strict=True)
        }


@dataclass(frozen=True)
class Argument:
    name: str
    type: Any
    default: Any  # or REQUIRED
    description: str


def method_of(owner: str, name: str) -> Callable[..., Any]:
    """The method of a class that is given by its dotted name."""
    method: Callable[..., Any] = getattr(pkgutil.resolve_name(owner), name)
    return method


def arguments_of(method: Callable[..., Any]) -> Iterator[Argument]:
    """All but `self`. The keys of a `**options: Unpack[SomeTypedDict]` count as arguments."""
    described, module = Docstring.of(method).entries("Args"), method.__module__
    for name, parameter in list(inspect.signature(method).parameters.items())[1:]:
        kind = resolved(parameter.annotation, module)
        if parameter.kind is not parameter.VAR_KEYWORD:
            yield Argument(name, kind, parameter.default, described.get(name, ""))
            continue
        (options,) = typing.get_args(kind)
        for key, annotation in options.__annotations__.items():
            kind = resolved(annotation, options.__module__)
            yield Argument(key, kind, False if kind is bool else None, described.get(key, ""))


def result_of(method: Callable[..., Any]) -> Any:
    return resolved(inspect.signature(method).return_annotation, method.__module__)


def alternatives(kind: Any) -> tuple[Any, ...]:
    """The members of a union, or else the one type."""
    is_union = typing.get_origin(kind) in (typing.Union, types.UnionType)
    return typing.get_args(kind) if is_union else (kind,)


def resolved(annotation: Any, module: str) -> Any:
    """The type that an annotation names, even one that its module imports only for mypy."""
    holder = types.SimpleNamespace(__annotations__={"it": annotation})
    imported: dict[str, Any] = {}
    while True:
        try:
            return typing.get_type_hints(holder, vars(sys.modules[module]), imported)["it"]
        except NameError as error:
            if (statement := _imports(module).get(name := error.name or "")) is None:
                raise
            source, original = statement
            imported[name] = getattr(importlib.import_module(source), original)


@functools.cache
def _imports(module: str) -> dict[str, tuple[str, str]]:
    """For each name in a `from ... import`, where it comes from and what it is called there."""
    return {
        alias.asname or alias.name: (node.module, alias.name)
        for node in ast.walk(ast.parse(inspect.getsource(sys.modules[module])))
        if isinstance(node, ast.ImportFrom) and node.module
        for alias in node.names
    }
