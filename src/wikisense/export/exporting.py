"""`export`: a table of a knowledge base as JSON Lines or Parquet."""

import os
from collections.abc import Callable
from dataclasses import dataclass

from wikisense._core.parallel.workers import local_workers, reported
from wikisense._core.progress import Progress, silent
from wikisense.errors import InputError
from wikisense.export import tables as stored
from wikisense.export.outputs import Output
from wikisense.results import Result
from wikisense.store.generation import Store
from wikisense.store.passages import checked_size

_TABLES: dict[str, Callable[[Store], list[stored.Task]]] = {
    "pages": stored.pages,
    "links": stored.links,
    "names": stored.names,
    "categories": stored.categories,
    "facts": stored.facts,
    "languages": stored.languages,
    "redirects": stored.redirects,
}
_SPELLINGS = {
    "pages": "page articles article",
    "links": "link pagelinks",
    "names": "name anchors aliases",
    "categories": "category categorylinks",
    "facts": "fact infoboxes infobox triples",
    "languages": "language langlinks languagelinks",
    "redirects": "redirect",
    "passages": "passage chunks",
}


@dataclass(frozen=True, slots=True)
class ExportSummary(Result):
    """What `export` wrote. `out` is None for standard output."""

    table: str
    out: str | None
    rows: int
    licence: str


def export(
    store: Store,
    what: str,
    out: str | os.PathLike[str] | None,
    *,
    max_chars: int | None = None,
    tables: bool = False,
    workers: int | None = None,
    progress: Progress = silent,
) -> ExportSummary:
    """Write one table to a .jsonl or .parquet file, or to "-". See `Wiki.export`."""
    table, name = _table_named(what), "-" if out is None else os.fspath(out)
    if table != "passages" and (tables or max_chars is not None):
        raise InputError(f"--max-chars and --tables shape passages, not {table}.")
    output = Output.named(name)
    with store.reading(), local_workers(workers) as pool:
        if table == "passages":
            tasks = stored.passages(store, checked_size(max_chars), tables)
        else:
            tasks = _TABLES[table](store)
        started = reported(tasks, f"export {table}", progress)
        rows = output.write_records(lambda task: task(), started, pool, store.site.licence)
    return ExportSummary(table, None if name == "-" else name, rows, store.site.licence)


def _table_named(what: str) -> str:
    word = "".join(filter(str.isalpha, str(what).lower()))
    for table, spellings in _SPELLINGS.items():
        if word in (table, *spellings.split()):
            return table
    raise InputError(f"There is no table {what!r} to export. There are: {', '.join(_SPELLINGS)}.")
