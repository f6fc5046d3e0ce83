"""Checks of what Python callers pass, so that a mistake gets a clear error."""

import operator
from collections.abc import Iterable, Iterator
from typing import Any

from wikisense import limits
from wikisense.errors import InputError, LimitError


def one_text(value: Any, role: str = "text") -> str:
    if not isinstance(value, str):
        raise InputError(f"The {role} must be a str, not {type(value).__name__}.")
    if len(value) > limits.TEXT_CHARACTERS:
        raise LimitError(
            f"The {role} has {len(value):,} characters; the limit is {limits.TEXT_CHARACTERS:,}."
        )
    return value


def many_texts(values: Any) -> Iterator[str]:
    """In a batch, a missing value, such as None or NaN in a column, is an empty text."""
    return (_batch_text(value, place) for place, value in enumerate(_batch(values, "texts")))


def many_pairs(values: Any) -> Iterator[tuple[str, str]]:
    # Iterating over a data frame gives its column names.
    rows = values.to_numpy() if hasattr(values, "columns") else values
    for place, pair in enumerate(_batch(rows, "pairs")):
        texts = (
            list(pair) if isinstance(pair, Iterable) and not isinstance(pair, str | dict) else []
        )
        if len(texts) != 2:
            raise InputError(f"Item {place} is not a pair of texts: {pair!r:.80}.")
        yield _batch_text(texts[0], place), _batch_text(texts[1], place)


def how_many(value: Any) -> int:
    if not hasattr(value, "__index__") or value < 0:
        raise InputError(f"k must be a whole number of 0 or more, not {value!r}.")
    return min(operator.index(value), 1 << 31)


def _batch(values: Any, role: str) -> Iterable[Any]:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise InputError(
            f"The {role} must be a list or other iterable, not {type(values).__name__}."
        )
    return values


def _batch_text(value: Any, place: int) -> str:
    if not isinstance(value, str) and str(value) in ("None", "nan", "<NA>"):
        return ""
    return one_text(value, f"text of item {place}")
