"""Joins the rows of SQL tables to the pages that were read."""

import logging
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, Bools, IdIndex
from wikisense._core.strings import Strings
from wikisense.building.workspace import Workspace
from wikisense.dumps import sql

_log = logging.getLogger(__name__)


def joined_rows(
    work: Workspace, table: str, pages: IdIndex, numbers: Sequence[str], texts: Sequence[str]
) -> Iterator[tuple[I32, dict[str, Any]]]:
    """Batches of the rows whose first number is a known page's id, with those pages' positions.

    Other rows are normal: they belong to other namespaces, or to pages newer than the XML.
    """
    if (path := work.sources.tables.get(table)) is None:
        return
    rows = joined = 0
    for batch in sql.read_table(path, numbers, texts, work.progress):
        work.check_running()
        found = pages.find(batch[numbers[0]])
        known = found != ABSENT
        rows, joined = rows + len(known), joined + int(known.sum())
        columns = {name: batch[name][known] for name in numbers}
        yield found[known], columns | {name: batch[name].take(known) for name in texts}
    note_join(work, table, rows, joined)


def edited_after(date: str | None, timestamps: I64) -> Bools:
    """Which pages were edited after the day of a table, so that their wikitext knows better."""
    if date is None:
        return np.zeros(len(timestamps), np.bool_)
    return timestamps > int(f"{date.replace('-', '')}235959")


def note_join(work: Workspace, table: str, rows: int, joined: int) -> None:
    """A table whose rows fit no page fails quietly otherwise."""
    work.summary.setdefault("tables", {})[table] = {"rows": rows, "joined": joined}
    if rows and not joined:
        path = work.sources.tables[table]
        _log.warning("No row of %s belongs to a page that was read. Is it of this wiki?", path)


def titles_of(strings: Strings) -> Strings:
    """Tables write titles with underscores."""
    data = np.where(strings.data == ord("_"), np.uint8(ord(" ")), strings.data)
    return Strings(data, strings.offsets)
