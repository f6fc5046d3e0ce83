"""Checks the documents that callers give, and groups them into batches."""

import math
import operator
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from wikisense import limits
from wikisense._core.strings import Strings
from wikisense._core.validation import one_text
from wikisense.errors import InputError
from wikisense.search.metadata import json_value
from wikisense.search.results import DocumentId

_CHARACTERS_AT_ONCE = 1 << 21
_COST_OF_A_DOCUMENT = 32
_OWN_FIELDS = frozenset({"id", "_id", "text", "title"})


class IndexEntry(NamedTuple):
    id: DocumentId
    text: str
    title: str | None
    metadata: dict[str, Any]  # in its JSON form
    place: int | str  # its number among those given, or its file and line
    file: int = 0  # the key of the file that it was read from

    @property
    def where(self) -> str:
        return f"Document {self.place}" if isinstance(self.place, int) else self.place


def checked_id(value: Any) -> DocumentId | None:
    """None if there is none. A column of whole numbers with gaps arrives as floats."""
    if isinstance(value, str):
        return value if value.strip() else None
    if isinstance(value, float):
        return int(value) if value.is_integer() else str(value) if math.isfinite(value) else None
    is_number = hasattr(value, "__index__") and not isinstance(value, bool)
    return operator.index(value) if is_number else None


def checked_ids(values: Any) -> list[DocumentId]:
    many = isinstance(values, Iterable) and not isinstance(values, str | bytes)
    ids = []
    for value in values if many else [values]:
        if (key := checked_id(value)) is None:
            raise InputError(f"An id must be a str or an int, not {value!r:.60}.")
        ids.append(key)
    return ids


def entries_of(docs: Any) -> Iterator[IndexEntry]:
    """From dicts with `id` (or `_id`), `text`, and perhaps `title` and other fields."""
    if isinstance(docs, str | bytes | Mapping) or not isinstance(docs, Iterable):
        raise InputError(
            "The documents must be a list or other iterable of dicts with an id and a text, "
            f"not {type(docs).__name__}."
        )
    for place, doc in enumerate(docs):
        if type(doc) is not dict and not isinstance(doc, Mapping):
            raise InputError(f"Document {place} is not a dict with an id and a text: {doc!r:.60}.")
        given, text, title = doc.get("id"), doc.get("text"), doc.get("title")
        if (key := checked_id(doc.get("_id") if given is None else given)) is None:
            raise InputError(f"Document {place} has no id, which is a str or an int: {doc!r:.80}.")
        if text is None:
            raise InputError(f"Document {place} (id {key!r}) has no text. It has {list(doc)}.")
        if type(text) is not str or len(text) > limits.TEXT_CHARACTERS:
            text = one_text(text, f"text of document {place} (id {key!r})")
        metadata = {} if doc.keys() <= _OWN_FIELDS else metadata_of(doc, f"Document {place}")
        yield IndexEntry(key, text, None if title is None else _title(title), metadata, place)


def metadata_of(fields: Mapping[str, Any], where: str) -> dict[str, Any]:
    """A document's other fields. Those in a dict called "metadata" count as its own."""
    others = {name: value for name, value in fields.items() if name not in _OWN_FIELDS}
    if isinstance(others.get("metadata"), Mapping) and others.keys().isdisjoint(others["metadata"]):
        others = {**others.pop("metadata"), **others}
    try:
        metadata: dict[str, Any] = json_value(others)
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    return metadata


def _title(value: Any) -> str | None:
    """A column of titles may hold a number such as 1984, and NaN where there is none."""
    known = checked_id(value)
    return None if known is None else str(known)


def in_groups(entries: Iterable[IndexEntry]) -> Iterator[list[IndexEntry]]:
    group, size = [], 0
    for entry in entries:
        group.append(entry)
        size += len(entry.text) + _COST_OF_A_DOCUMENT
        if size >= _CHARACTERS_AT_ONCE:
            yield group
            group, size = [], 0
    if group:
        yield group


def id_strings(ids: Iterable[DocumentId]) -> Strings:
    """The number 7 and the text "7" are one id."""
    return Strings.from_bytes([str(key).encode(errors="backslashreplace") for key in ids])
