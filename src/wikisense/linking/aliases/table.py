"""Users' own names and entities: read from a small file, or kept with the knowledge base."""

import contextlib
import dataclasses
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from wikisense import limits
from wikisense._core.arrays import ABSENT
from wikisense.errors import InputError, StoreError
from wikisense.files.headers import name_key
from wikisense.files.lines import all_lines, format_suffix
from wikisense.store.disk import damaged, read_json, write_json
from wikisense.store.generation import Store
from wikisense.store.manifests import check_format

_FILE, _FORMAT = "aliases.json", 1
# What users may call each column, without case and spacing.
_HEADINGS = {
    "name": ("name", "alias", "mention", "surface", "surfaceform"),
    "title": ("title", "page", "target", "entity", "article"),
    "qid": ("qid", "wikidata", "wikidataid"),
    "id": ("id", "entityid"),
    "url": ("url", "uri"),
    "description": ("description",),
}
_FIELDS = {heading: field for field, headings in _HEADINGS.items() for heading in headings}
_QID = re.compile(r"(?:https?://www\.wikidata\.org/\w+/)?[Qq]([1-9]\d{0,9})")


@dataclasses.dataclass(frozen=True)
class Alias:
    """A name for a page, or for a new entity: one that has an id, a URL or a description."""

    name: str
    title: str | None = None
    qid: str | None = None
    id: str | None = None
    url: str | None = None
    description: str | None = None
    place: str = dataclasses.field(default="", compare=False)  # its file and line, for messages

    @property
    def is_entity(self) -> bool:
        return bool(self.id or self.url or self.description)

    def fields(self) -> dict[str, str | None]:
        return {field: getattr(self, field) for field in _HEADINGS}


def read_aliases(path: str | os.PathLike[str]) -> list[Alias]:
    """From a CSV or TSV table, JSON Lines or a JSON array."""
    file = Path(path)
    lines = all_lines(file)
    first = next(filter(str.strip, lines), "")
    is_json = first.lstrip().startswith("{") or format_suffix(file) in (".json", ".jsonl")
    records = (_json_records if is_json else _table_records)(lines, file)
    aliases = [_alias(record, f"{file}, line {line}") for line, record in records]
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


def _alias(record: Mapping[str, Any], place: str) -> Alias:
    fields: dict[str, str] = {}
    for heading, value in record.items():
        if name_key(heading) in _FIELDS and value is not None:
            if not isinstance(value, str | int):
                raise InputError(f"{place}: the {heading} must be a text, not {value!r:.80}.")
            if text := " ".join(str(value).split()):
                fields[_FIELDS[name_key(heading)]] = text.encode(errors="replace").decode()
    words = len(re.findall(r"[^\W_]+", fields.get("name", "")))
    if not 0 < words <= limits.NAME_WORDS:
        raise InputError(f"{place}: an alias needs a name of 1 to {limits.NAME_WORDS} words.")
    if len(fields) == 1:
        raise InputError(
            f"{place}: say what {fields['name']!r} stands for, with a title or a qid, "
            "or for a new entity with an id, a url or a description."
        )
    if "qid" in fields:
        if not (found := _QID.fullmatch(fields["qid"])):
            raise InputError(f"{place}: {fields['qid']!r:.80} is not a Wikidata id, like Q42.")
        fields["qid"] = f"Q{found[1]}"
    return Alias(**fields, place=place)


def pages_of(store: Store, aliases: Sequence[Alias]) -> list[int]:
    """Each alias's page, or ABSENT. A Wikidata id counts first, since it outlasts a renaming.

    An entity with an id or URL of its own is no page, even if one has its title.
    """
    found = [_QID.fullmatch(alias.qid or alias.title or "") for alias in aliases]
    wanted = [int(match[1]) if match else ABSENT for match in found]
    qids = store.pages.articles.qids
    articles = np.flatnonzero(np.isin(qids, wanted))
    by_qid = dict(zip(qids[articles].tolist(), articles.tolist(), strict=True))
    pages = []
    for alias, qid in zip(aliases, wanted, strict=True):
        by_title = store.find_title(alias.title) if alias.title else ABSENT
        page = by_qid.get(qid, by_title) if alias.qid or by_title == ABSENT else by_title
        is_other = (
            page == by_title != ABSENT
            and alias.qid
            and store.pages.qid(page) not in (None, alias.qid)
        )
        pages.append(ABSENT if alias.id or alias.url or is_other else page)
    return pages


def checked_pages(store: Store, aliases: Sequence[Alias]) -> list[int]:
    """As `pages_of`, but an alias that is neither a page's nor a new entity's is a mistake."""
    pages = pages_of(store, aliases)
    for alias, page in zip(aliases, pages, strict=True):
        if page == ABSENT and not alias.is_entity:
            wanted = " with ".join(repr(part) for part in (alias.title, alias.qid) if part)
            raise InputError(
                f"{alias.place}: this knowledge base has no page {wanted}. "
                "To add a new entity, give it an id, a url or a description."
            )
    return pages


def kept_aliases(store: Store) -> list[Alias]:
    """Those kept beside the generations, where a rebuild leaves them alone."""
    path = _path(store)
    if not path.is_file():
        return []
    content = read_json(path)
    check_format(path, content.get("format"), _FORMAT)
    try:
        return [_alias(record, str(path)) for record in content["aliases"]]
    except (AttributeError, KeyError, TypeError) as error:
        raise damaged(path, "it does not list aliases") from error


def keep_aliases(store: Store, aliases: Sequence[Alias]) -> int:
    """Keep these too, under their pages' own titles and Wikidata ids. Returns how many are new."""
    titles = store.pages.titles.strings
    settled = [
        alias
        if page == ABSENT
        else dataclasses.replace(
            alias, title=titles.text(page), qid=store.pages.qid(page) or alias.qid
        )
        for alias, page in zip(aliases, checked_pages(store, aliases), strict=True)
    ]
    with _changing(store) as kept:
        before = len(kept)
        kept[:] = dict.fromkeys([*kept, *settled])
    return len(kept) - before


def forget_aliases(store: Store, names: Iterable[str]) -> int:
    """Remove the kept aliases with these names, in any case. Returns how many there were."""
    unwanted = {name.casefold(): name for name in names}
    with _changing(store) as kept:
        if unknown := unwanted.keys() - {alias.name.casefold() for alias in kept}:
            raise InputError(
                f"No alias called {unwanted[min(unknown)]!r} is kept; none was removed."
            )
        before = len(kept)
        kept[:] = [alias for alias in kept if alias.name.casefold() not in unwanted]
    return before - len(kept)


@contextlib.contextmanager
def _changing(store: Store) -> Iterator[list[Alias]]:
    import filelock

    path = _path(store)
    try:
        with filelock.FileLock(path.with_suffix(".lock")):
            kept = kept_aliases(store)
            yield kept
            write_json(path, {"format": _FORMAT, "aliases": [alias.fields() for alias in kept]})
    except OSError as error:
        raise StoreError(f"Cannot write {path}: {error.strerror or error}.") from error


def _path(store: Store) -> Path:
    return store.folder.parent.parent / _FILE
