"""Documents' other fields: their JSON form, and the values that filters and counts go by.

A value is indexed as the key "field\\0text". Numbers are text too, so 2024 from JSON and "2024"
from a CSV file are one value.
"""

import datetime
import json
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from wikisense import limits
from wikisense._core.arrays import ABSENT, F64, I32, Array, Bools
from wikisense._core.strings import Strings, StringTable
from wikisense.errors import InputError
from wikisense.search.words import TermRuns
from wikisense.text.normalisation import normal_form

ENTITY = "entity"


def json_value(value: Any, depth: int = 0) -> Any:
    """A date becomes its ISO text, NaN becomes None, and any other object its text."""
    if type(value) in (str, int, bool) or value is None:
        return value
    if depth > limits.NESTING_DEPTH:
        raise InputError(f"Its metadata is nested more than {limits.NESTING_DEPTH} deep.")
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {str(key): json_value(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        items = [json_value(item, depth + 1) for item in value]
        return items if isinstance(value, list | tuple) else sorted(items, key=str)
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, np.generic | np.ndarray) and value.dtype.kind != "M":
        return json_value(value.tolist(), depth + 1)
    return str(value)


def value_text(value: str | float | bool) -> str:
    if isinstance(value, str):
        return value.strip() if value.isascii() else normal_form(value)
    if isinstance(value, bool):
        return json.dumps(value)
    return str(int(value)) if value == int(value) else repr(value)


def value_key(field: str, value: str | float | bool) -> str:
    return f"{field}\0{value_text(value)[: limits.FILTER_VALUE_CHARACTERS]}"


def value_keys(value: Any, field: str = "") -> Iterator[str]:
    """Of metadata in its JSON form. Each item of a list counts; inner fields are "outer.inner"."""
    if isinstance(value, dict):
        for name, item in value.items():
            yield from value_keys(item, f"{field}.{name}" if field else name)
    elif isinstance(value, list):
        # Many fractions in a row are a vector, which nobody filters by.
        if not (len(value) > limits.FILTER_FRACTIONS and isinstance(value[0], float)):
            for item in value:
                yield from value_keys(item, field)
    elif value is not None and value != "":
        yield value_key(field, value)


class Field(NamedTuple):
    """The distinct values that a field has in one segment."""

    keys: I32
    texts: list[str]
    numbers: F64  # NaN for a text that is no number


class FieldValues:
    """The values of a segment's documents."""

    def __init__(self, keys: StringTable, of_documents: TermRuns) -> None:
        self.keys, self.of_documents = keys, of_documents
        self._fields: dict[str, Field] = {}

    def find(self, keys: list[str]) -> I32:
        found = self.keys.find_all(Strings.from_texts(keys))
        known: I32 = found[found != ABSENT]
        return known

    def field(self, name: str) -> Field:
        if name not in self._keys_by_field:
            return Field(np.zeros(0, np.int32), [], np.zeros(0))
        if name not in self._fields:
            keys = np.array(self._keys_by_field[name], np.int32)
            texts = [key.partition("\0")[2] for key in self.keys.strings.texts_of(keys)]
            self._fields[name] = Field(keys, texts, np.array(list(map(_number, texts))))
        return self._fields[name]

    def having(self, keys: Array) -> Bools:
        """For each document, whether it has any of these values."""
        is_wanted = np.zeros(self.keys.strings.size, np.bool_)
        is_wanted[keys] = True
        values, bounds = self.of_documents
        has = np.zeros(len(bounds) - 1, np.bool_)
        has[bounds.searchsorted(is_wanted.take(values).nonzero()[0], "right") - 1] = True
        return has

    def counts(self, name: str, among: Bools) -> Iterator[tuple[str, int]]:
        """Each value of a field, and how many of the chosen documents have it."""
        (keys, texts, _), (values, bounds) = self.field(name), self.of_documents
        counts = np.bincount(values[among.repeat(np.diff(bounds))], None, self.keys.strings.size)
        return ((text, n) for text, n in zip(texts, counts[keys].tolist(), strict=True) if n)

    @property
    def names(self) -> list[str]:
        return list(self._keys_by_field)

    @cached_property
    def _keys_by_field(self) -> dict[str, list[int]]:
        keys = defaultdict(list)
        for number, key in enumerate(self.keys.strings.texts()):
            keys[key.partition("\0")[0]].append(number)
        return dict(keys)


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan
