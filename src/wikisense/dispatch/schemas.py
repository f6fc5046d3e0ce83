"""The JSON forms of Python's argument and result types, with the limits on a request."""

import dataclasses
import functools
import operator
import os
import typing
from collections import abc
from pathlib import Path
from types import NoneType
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, FiniteFloat, create_model

from wikisense import limits
from wikisense.dispatch.signatures import Docstring, alternatives, resolved

_LIST: Any = list
_TUPLE: Any = tuple
_DICT: Any = dict

_SHARE = Field(ge=0, le=1, allow_inf_nan=False)
# The range of a number, by the name of its parameter.
_RANGES = {
    "k": Field(ge=0, le=limits.REQUEST_K),
    "threshold": _SHARE,
    "precision": _SHARE,
    "depth": Field(ge=0, le=100),
    "generality": Field(ge=0, allow_inf_nan=False),
    "min_words": Field(ge=0, lt=1 << 31),
}
# In these, as in Python, a missing value counts as an empty text.
_WITH_NULLS = ("texts", "pairs")
_SEQUENCES = (list, set, frozenset, abc.Iterable, abc.Sequence, abc.Collection, abc.Set)

Share = Annotated[float, _SHARE]


class RequestBody(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


@dataclasses.dataclass(frozen=True)
class SparseRow:
    """An index is a place in `concept_titles`."""

    indices: list[int]
    values: list[float]


def request_type(kind: Any, name: str) -> Any:
    """What a request may send for a parameter; None if it has no JSON form, or names a file."""
    members = alternatives(kind)
    if any((typing.get_origin(member) or member) in (os.PathLike, Path) for member in members):
        return None
    forms = [form for member in members if (form := _member_type(member, name)) is not None]
    return None if forms in ([], [NoneType]) else functools.reduce(operator.or_, forms)


def _member_type(kind: Any, name: str) -> Any:
    origin = typing.get_origin(kind)
    if kind is str and name in _WITH_NULLS:
        return str | None
    if kind in (int, float) and name in _RANGES:
        return Annotated[kind, _RANGES[name]]
    if kind is float:
        return FiniteFloat
    if kind in (str, int, bool, NoneType, Any) or origin is typing.Literal:
        return kind
    if kind is object:
        return Any
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        return _settings_type(kind)
    is_container = origin in (*_SEQUENCES, tuple, dict, abc.Mapping)
    return _container_type(kind, name) if is_container else None


def _container_type(kind: Any, name: str) -> Any:
    origin, given = typing.get_origin(kind), typing.get_args(kind)
    items = [request_type(item, name) for item in given if item is not ...]
    if None in items:
        return None
    if origin in (dict, abc.Mapping):
        return Annotated[_DICT[*items], Field(max_length=limits.REQUEST_TEXTS)]
    if origin is tuple and ... not in given:
        return _TUPLE[*items]
    has_pairs = typing.get_origin(given[0]) is tuple
    most = limits.REQUEST_PAIRS if has_pairs else limits.REQUEST_TEXTS
    sequence = _TUPLE[items[0], ...] if origin is tuple else _LIST[items[0]]
    return Annotated[sequence, Field(max_length=most, fail_fast=True)]


@functools.cache
def _settings_type(kind: type) -> Any:
    """A dataclass of settings, such as `Method`, is sent as an object with the same keys."""
    docstring = Docstring.of(kind)
    described = docstring.entries("Args") | docstring.entries("Attributes")
    fields: dict[str, Any] = {}
    for field in dataclasses.fields(kind):
        if form := request_type(resolved(field.type, kind.__module__), field.name):
            default = ... if field.default is dataclasses.MISSING else field.default
            fields[field.name] = form, Field(default, description=described.get(field.name))
    model = create_model(kind.__name__, __base__=RequestBody, __doc__=docstring.summary, **fields)
    return Annotated[model, AfterValidator(lambda settings: kind(**dict(settings)))]


def result_type(kind: Any) -> Any:
    """The type of a result's JSON form, which is what `results.plain` makes of it."""
    origin, given = typing.get_origin(kind), typing.get_args(kind)
    if len(members := alternatives(kind)) > 1:
        return functools.reduce(operator.or_, map(result_type, members))
    if hasattr(kind, "tocsr"):
        return list[SparseRow]
    if origin is np.ndarray or getattr(origin, "__name__", "") == "NDArray":
        scalar = given[-1] if origin is not np.ndarray else typing.get_args(given[-1])[0]
        return _LIST[type(np.zeros((), scalar).item())]
    if origin is tuple and len(set(given)) == 1:
        size = len(given)
        return Annotated[_LIST[given[0]], Field(min_length=size, max_length=size)]
    return _LIST[result_type(given[0])] if origin in _SEQUENCES else kind
