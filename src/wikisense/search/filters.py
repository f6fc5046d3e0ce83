"""Reads a `where` filter, and finds the documents of a segment that pass it."""

import operator
import sys
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, Array, Bools
from wikisense._core.strings import Numbering, Strings
from wikisense._core.validation import shown
from wikisense.errors import InputError
from wikisense.search.metadata import ENTITY, json_value, value_key, value_text
from wikisense.search.segment import IndexSegment
from wikisense.store.generation import Store

Where = Mapping[str, Any]

_RANGES = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}
_SIGNS = {">": "gt", ">=": "gte", "<": "lt", "<=": "lte", "==": "eq", "!=": "ne"}
_IS_NEGATED = {"eq": False, "in": False, "ne": True, "nin": True}
_LARGEST_EXACT_NUMBER, _LARGEST = 1 << 53, sys.float_info.max


class Condition(NamedTuple):
    """A field has one of `values`, or else a value within all `bounds`."""

    field: str
    values: tuple[Any, ...] = ()
    bounds: tuple[tuple[str, Any], ...] = ()
    is_negated: bool = False

    def passing(self, segment: IndexSegment) -> Bools:
        if self.field in ("id", "title"):
            return self._by_name(segment) ^ self.is_negated
        values = segment.values
        found = values.having(self._in_range(segment) if self.bounds else self._equal(segment))
        if None in self.values:
            found |= ~values.having(values.field(self.field).keys)
        return found ^ self.is_negated

    def _by_name(self, segment: IndexSegment) -> Bools:
        names = Strings.from_texts(str(value) for value in self.values if value is not None)
        if self.field == "id":
            found = np.zeros(segment.size + 1, np.bool_)
            found[segment.ids.find_all(names)] = True
            return found[:ABSENT]
        wanted = Numbering()
        wanted.add(names)
        has_title: Bools = wanted.table.find_all(segment.titles) != ABSENT
        return has_title

    def _equal(self, segment: IndexSegment) -> Array:
        given = [value for value in self.values if value is not None]
        # Spreadsheets write TRUE, and pandas True.
        given += [f(str(v)) for v in given if isinstance(v, bool) for f in (str, str.upper)]
        keys = segment.values.find([value_key(self.field, value) for value in given])
        numbers = [v for v in given if type(v) in (int, float) and abs(v) < _LARGEST_EXACT_NUMBER]
        if not numbers:
            return keys
        field = segment.values.field(self.field)
        return np.append(keys, field.keys[np.isin(field.numbers, numbers)])

    def _in_range(self, segment: IndexSegment) -> Array:
        keys, texts, numbers = segment.values.field(self.field)
        within = np.ones(len(keys), np.bool_)
        for name, bound in self.bounds:
            if isinstance(bound, str):
                bound = value_text(bound)
                within &= np.array([_RANGES[name](text, bound) for text in texts], np.bool_)
            else:
                within &= _RANGES[name](numbers, float(min(max(bound, -_LARGEST), _LARGEST)))
        return keys[within]


def conditions_of(where: Where | None, store: Store) -> tuple[Condition, ...]:
    """A document must meet them all."""
    if where is None:
        return ()
    if not isinstance(where, Mapping) or not all(isinstance(field, str) for field in where):
        raise InputError(
            f'where must be a dict of fields, such as {{"year": 2024}}, not {shown(where)}.'
        )
    found = (each for field, given in where.items() for each in _conditions(field, given))
    return tuple(_with_titles(each, store) if each.field == ENTITY else each for each in found)


def _conditions(field: str, given: Any) -> Iterator[Condition]:
    if field.startswith("$"):
        raise InputError(f"where has no operator {field!r}. All its fields must match.")
    if isinstance(given, range) and given.step == 1 and field != "id":
        given = {"gte": given.start, "lt": given.stop}
    if not isinstance(given, Mapping):
        yield Condition(field, _values(field, given))
        return
    bounds = []
    for written, value in given.items():
        name = _SIGNS.get(written, str(written).removeprefix("$"))
        if name in _IS_NEGATED:
            yield Condition(field, _values(field, value), is_negated=_IS_NEGATED[name])
        elif name not in _RANGES:
            raise InputError(
                f"The filter on {field!r} has the unknown operator {written!r}. There are "
                f"{', '.join([*_RANGES, *_IS_NEGATED])}. Name an inner field as 'outer.inner'."
            )
        elif type(bound := json_value(value)) in (int, float, str) and field not in ("id", "title"):
            bounds.append((name, bound))
        else:
            raise InputError(
                f"A range needs a metadata field and a number, date or text, not {field!r} and "
                f"{shown(value)}."
            )
    if bounds:
        yield Condition(field, bounds=tuple(bounds))


def _values(field: str, given: Any) -> tuple[Any, ...]:
    plain = json_value(list(given) if isinstance(given, range) else given)
    values = plain if isinstance(plain, list) else [plain]
    if any(isinstance(value, list | dict) for value in values):
        raise InputError(
            f"The filter on {field!r} needs a value or a list of them: {shown(given)}."
        )
    return tuple(values)


def _with_titles(condition: Condition, store: Store) -> Condition:
    """An entity may be asked for by a redirect."""
    pages = [store.find_title(name) for name in condition.values if isinstance(name, str)]
    titles = [store.pages.titles.strings.text(page) for page in pages if page != ABSENT]
    return condition._replace(values=(*condition.values, *titles))
