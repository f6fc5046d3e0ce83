"""Reads a user's file of names and entities."""

import dataclasses
import logging
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from itertools import islice
from pathlib import Path
from typing import Any

from wikisense import limits
from wikisense.errors import InputError
from wikisense.files.conll import LABEL_SYNONYMS
from wikisense.files.headers import name_key
from wikisense.files.lines import all_lines, format_suffix

# What users may call each column, without case and spacing.
_HEADINGS = {
    "name": ("name", "alias", "mention", "surface", "surfaceform"),
    "title": ("title", "page", "target", "entity", "article"),
    "qid": ("qid", "wikidata", "wikidataid"),
    "id": ("id", "entityid"),
    "url": ("url", "uri"),
    "description": ("description",),
    "type": ("type", "entitytype"),
    "new": ("new",),
}
_FIELDS = {heading: field for field, headings in _HEADINGS.items() for heading in headings}
QID = re.compile(r"(?:https?://www\.wikidata\.org/\w+/)?[Qq]([1-9]\d{0,9})")
_ANSWERS = dict.fromkeys(("yes", "y", "true", "1"), True)
_ANSWERS |= dict.fromkeys(("no", "n", "false", "0"), False)
# A heading this much like a known one may be a misspelling of it.
_ALIKE = 0.75

_log = logging.getLogger(__name__)


@dataclasses.dataclass(frozen=True)
class Alias:
    """A name for a page, or for a new entity. See docs/reference/own-names.md for the fields."""

    name: str
    title: str | None = None
    qid: str | None = None
    id: str | None = None
    url: str | None = None
    description: str | None = None
    type: str | None = None
    new: bool | None = None  # None until the user or `resolving.py` has said
    place: str = dataclasses.field(default="", compare=False)  # its file and line, for messages

    @property
    def may_be_new(self) -> bool:
        """Whether it is a new entity if the wiki has no page for it."""
        if self.new is not None:
            return self.new
        names_page = self.title or self.qid
        return bool(self.id or self.url or self.description or (self.type and not names_page))

    def fields(self) -> dict[str, Any]:
        return {field: getattr(self, field) for field in _HEADINGS}


def read_aliases(path: str | os.PathLike[str]) -> list[Alias]:
    """From a CSV or TSV table, JSON Lines or a JSON array."""
    file = Path(path)
    lines = all_lines(file)
    first = next(filter(str.strip, lines), "")
    is_json = first.lstrip().startswith("{") or format_suffix(file) in (".json", ".jsonl")
    records = list((_json_records if is_json else _table_records)(lines, file))
    _warn_of_misspelt({heading for _, record in records for heading in record}, file)
    aliases = [alias_of(record, f"{file}, line {line}") for line, record in records]
    if not aliases:
        raise InputError(f"{file} has no aliases.")
    return list(dict.fromkeys(aliases))


def _json_records(lines: list[str], path: Path) -> Iterator[tuple[int, Mapping[str, Any]]]:
    from wikisense.files.document_records import sound_json_objects

    return sound_json_objects(iter(lines), str(path))


def _table_records(lines: list[str], path: Path) -> Iterator[tuple[int, Mapping[str, Any]]]:
    """Without a header, the columns are the name, and a title or Wikidata id."""
    from wikisense.files.rows import SAMPLE_ROWS, read_rows
    from wikisense.files.tables import table_of

    rows = list(islice(read_rows(lines, str(path))[1], SAMPLE_ROWS))
    headings = ([cell for cell in row.cells if name_key(cell) in _FIELDS] for row in rows)
    header = next((cells for cells in headings if len(cells) > 1), [])
    if rows and not header and name_key(rows[0].cells[0]) in _HEADINGS["name"]:
        header = rows[0].cells[:1]
    table = table_of(lines, str(path), header, bool(header))
    fields = [_FIELDS[key] for key in map(name_key, table.header) if key in _FIELDS]
    if len(set(fields)) < len(fields) or (not header and table.width > 2):
        raise InputError(
            f"{path} needs a header row that names each column once, from: {', '.join(_HEADINGS)}."
        )
    for line, cells in table.rows:
        yield line, dict(zip(table.header or ("name", "title"), cells, strict=False))


def alias_of(record: Mapping[str, Any], place: str) -> Alias:
    """The alias of one row. `place` says where that is, for messages."""
    fields: dict[str, Any] = {}
    for heading, value in record.items():
        if name_key(heading) in _FIELDS and value is not None:
            if not isinstance(value, str | int):
                raise InputError(f"{place}: the {heading} must be a text, not {value!r:.80}.")
            if text := " ".join(str(value).split()):
                field, text = _FIELDS[name_key(heading)], text.encode(errors="replace").decode()
                if fields.setdefault(field, text) != text:
                    raise InputError(f"{place}: two fields give the {field}. Keep one of them.")
    words = len(re.findall(r"[^\W_]+", fields.get("name", "")))
    if not 0 < words <= limits.NAME_WORDS:
        raise InputError(f"{place}: an alias needs a name of 1 to {limits.NAME_WORDS} words.")
    if len(fields) == 1:
        raise InputError(
            f"{place}: say what {fields['name']!r} stands for, with a title or a qid, "
            "or for a new entity with an id, a url, a type or a description."
        )
    if "qid" in fields:
        if not (found := QID.fullmatch(fields["qid"])):
            raise InputError(f"{place}: {fields['qid']!r:.80} is not a Wikidata id, like Q42.")
        fields["qid"] = f"Q{found[1]}"
    if "type" in fields:
        label = fields["type"].upper().replace(" ", "_")
        fields["type"] = LABEL_SYNONYMS.get(label, label)
    if "new" in fields:
        fields["new"] = _is_new(fields["new"], place)
    return Alias(**fields, place=place)


def _is_new(written: str, place: str) -> bool:
    if written.lower() not in _ANSWERS:
        raise InputError(f'{place}: "new" must be yes or no, not {written!r:.80}.')
    return _ANSWERS[written.lower()]


def _warn_of_misspelt(headings: Iterable[str], file: Path) -> None:
    """Other columns are ignored, but with "titel" ignored every page would become a new entity."""
    headings = sorted(headings)
    present = {_FIELDS.get(name_key(heading)) for heading in headings}
    for heading in headings:
        for field in () if (key := name_key(heading)) in _FIELDS else _HEADINGS.keys() - present:
            is_like = SequenceMatcher(None, key, field).ratio() >= _ALIKE
            if is_like or (field in ("title", "qid") and key.endswith(field)):
                _log.warning("%s: the column %r is ignored. Did you mean %r?", file, heading, field)
