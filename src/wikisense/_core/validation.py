"""Checks of what Python callers pass, so that a mistake gets a clear error."""

import errno
import itertools
import numbers
import operator
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

from wikisense import limits
from wikisense._core.display import Highlighted, PerText
from wikisense._core.progress import Progress, silent
from wikisense.errors import InputError, LimitError

T = TypeVar("T")

# pandas' and NumPy's missing values, by name: neither is imported for this.
_MISSING_TYPES = frozenset({"NoneType", "NAType", "NaTType", "MaskedConstant"})
_DOCUMENT_COLUMNS = ("id", "_id", "text", "title")
_Found = TypeVar("_Found")


def one_text(value: Any, role: str = "text") -> str:
    if not isinstance(value, str):
        raise InputError(f"The {role} must be a str, not {type(value).__name__}.")
    if len(value) > limits.TEXT_CHARACTERS:
        raise LimitError(
            f"The {role} has {len(value):,} characters; the limit is {limits.TEXT_CHARACTERS:,}."
        )
    return value


def one_path(value: Any, role: str = "path") -> Path:
    try:
        path = Path(value).expanduser()
        path.lstat()
    except TypeError:
        raise InputError(
            f"The {role} must be a str or a Path, not {type(value).__name__}."
        ) from None
    except (OSError, RuntimeError, ValueError) as error:
        # Whether the file is there is for the caller to judge.
        if not isinstance(error, OSError) or error.errno == errno.ENAMETOOLONG:
            raise InputError(f"The {role} {shown(value)} cannot name a file.") from None
    return path


def one_flag(value: Any, name: str) -> bool:
    """Refuses "no" and the like, which would count as true."""
    is_flag = value is None or isinstance(value, int) or type(value).__name__ == "bool"
    if not is_flag:
        raise InputError(f"{name} must be True or False, not {shown(value)}.")
    return bool(value)


def one_method(value: T, *other_kinds: type) -> T:
    """Only its type is checked here. Each feature knows its own names."""
    if value is not None and not isinstance(value, (str, *other_kinds)):
        raise InputError(f"There is no method {shown(value)}: a method's name is a str.")
    return value


def optional(value: T, role: str, kind: type) -> T:
    if value is not None and not isinstance(value, kind):
        raise InputError(f"The {role} must be a wikisense.{kind.__name__}, not {shown(value)}.")
    return value


def one_progress(value: Progress | None) -> Progress:
    if value is not None and not callable(value):
        raise InputError(f"progress must be a function, not {type(value).__name__}.")
    return value or silent


def how_many(value: Any, name: str = "k", least: int = 0) -> int:
    try:
        if (count := operator.index(value)) >= least:
            return min(count, 1 << 31)
    except TypeError:
        pass
    raise InputError(f"{name} must be a whole number of {least} or more, not {shown(value)}.")


def shown(value: Any) -> str:
    """A short form for a message."""
    try:
        return reprlib.repr(value)
    except ValueError:
        return "a number with thousands of digits"


def many(values: Any, role: str) -> Iterator[Any]:
    """The items of a batch. Tables and dicts are refused, since they would give their keys."""
    kind = type(values).__name__
    if _is_table(values):
        names = shown(_column_names(values))
        raise InputError(f"The {role} must be one column, not a whole {kind}. This has {names}.")
    if isinstance(values, Mapping):
        raise InputError(f"The {role} must be a list, not a {kind}. Pass its .values() or .keys().")
    if not _is_many(values):
        raise InputError(f"The {role} must be a list or other iterable, not {kind}.")
    items: Iterator[Any] = iter(values)
    return items


def many_texts(values: Any) -> Iterator[str]:
    """In a batch, a missing value, such as None or NaN in a column, is an empty text."""
    return (_batch_text(value, place) for place, value in enumerate(many(values, "texts")))


def many_lists(values: Any, role: str) -> Iterator[Any]:
    """A missing value is an empty list."""
    return ([] if cell is None else cell for cell in map(_cell, many(values, role)))


def many_rows(values: Any, role: str) -> Iterator[Any]:
    """The items of a batch, or the rows of a table of two columns."""
    if not _is_table(values):
        return many(values, role)
    names = _column_names(values)
    if len(set(names)) != 2 or len(names) != 2:
        raise InputError(f"A table of {role} must have two columns. This has {shown(names)}.")
    return zip(*(map(_cell, values[name]) for name in names), strict=True)


def many_pairs(values: Any) -> Iterator[tuple[str, str]]:
    for place, pair in enumerate(many_rows(values, "pairs")):
        texts = pair if type(pair) is tuple else list(pair) if _is_many(pair) else []
        if len(texts) != 2:
            raise InputError(f"Item {place} is not a pair of texts: {shown(pair)}.")
        yield _batch_text(texts[0], place), _batch_text(texts[1], place)


def many_documents(docs: Any) -> Any:
    """A table's rows as dicts, with a missing text as an empty one. Anything else is as given."""
    if not _is_table(docs):
        return many(docs, "documents") if hasattr(docs, "shape") else docs
    names, columns = _column_names(docs), {}
    for name in names:
        if (key := str(name).strip().lower()) in _DOCUMENT_COLUMNS and key in columns:
            raise InputError(f"The table of documents has two columns called {key!r}.")
        columns[key if key in _DOCUMENT_COLUMNS else str(name)] = docs[name]
    index = getattr(docs, "index", None)
    if str(getattr(index, "name", "")).lower() in ("id", "_id"):
        columns.setdefault("id", index)
    if "text" not in columns or not columns.keys() & {"id", "_id"}:
        raise InputError(
            f"A table of documents needs the columns 'id' and 'text', and this has {shown(names)}. "
            "In pandas: frame.rename(columns={'body': 'text'}), or frame.rename_axis('id') to "
            "take its index as the ids."
        )
    return (
        {"text": ""} | {k: v for k, v in zip(columns, row, strict=True) if v is not None}
        for row in zip(*(map(_cell, column) for column in columns.values()), strict=True)
    )


def _is_many(value: Any) -> bool:
    is_one = isinstance(value, str | bytes | Mapping) or getattr(value, "shape", None) == ()
    return isinstance(value, Iterable) and not is_one


def _is_table(value: Any) -> bool:
    """Of pandas, Polars or Arrow. Asks the class, since a Series has its labels as attributes."""
    return hasattr(type(value), "columns") and hasattr(type(value), "__len__")


def _column_names(table: Any) -> list[Any]:
    return list(table.column_names if hasattr(type(table), "column_names") else table.columns)


def _cell(value: Any) -> Any:
    """A column's value as Python's own; None where it is missing."""
    if isinstance(value, str):
        return value
    if hasattr(type(value), "as_py"):
        value = value.as_py()
    kind = type(value).__name__
    may_be_nan = isinstance(value, numbers.Number) or kind == "datetime64"
    return None if kind in _MISSING_TYPES or (may_be_nan and value != value) else value


def _batch_text(value: Any, place: int) -> str:
    if type(value) is str and len(value) <= limits.TEXT_CHARACTERS:
        return value
    value = _cell(value)
    return "" if value is None else str(one_text(value, f"text of item {place}"))


def in_their_texts(
    texts: Iterable[str], find: Callable[[Iterator[str]], list[list[_Found]]]
) -> list[list[_Found]]:
    """Check `texts`, run `find` on them, and let each result show in its text. Reads them once."""
    checked, kept = itertools.tee(many_texts(texts))
    return PerText(map(Highlighted, find(checked), kept))
