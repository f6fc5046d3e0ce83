"""Pairs of texts from a user's table."""

import logging
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from wikisense.errors import InputError
from wikisense.files.headers import ROW_LABELS, name_key, text_columns
from wikisense.files.tables import OpenTable, open_table

log = logging.getLogger(__name__)


class Pair(NamedTuple):
    """Two texts, and the line of the file on which their row starts."""

    line: int
    a: str
    b: str


def read_pairs(
    path: Path | None, columns: Sequence[str] | None = None, header: bool | None = None
) -> Iterator[Pair]:
    """Stream one pair for each row of a table.

    Args:
        path: A CSV or TSV file, or None for standard input.
        columns: Two names, or numbers from 1. See `default_columns` for the default.
        header: Whether there is a header row. By default the first rows tell.

    Returns:
        The two texts of each row, with its line.

    Raises:
        InputError: The file, a column or a row cannot be read, or the header is unclear.

    Example:
        >>> _ = Path("pairs.csv").write_text("word1,word2\\ncat,dog\\n")
        >>> list(read_pairs(Path("pairs.csv")))
        [Pair(line=2, a='cat', b='dog')]
    """
    if columns and len(columns) != 2:
        raise InputError(f"A pair needs two columns, not {len(columns)}: {', '.join(columns)}.")
    with open_table(path, columns or (), header) as table:
        a, b = map(table.column, columns) if columns else default_columns(table)
        for line, cells in table.rows:
            yield Pair(line, cells[a], cells[b])


def default_columns(table: OpenTable, taken: Collection[int] = ()) -> tuple[int, int]:
    """The first two columns not `taken`, unless the header shows that the texts are elsewhere."""
    free = [index for index in range(table.width) if index not in taken]
    while len(free) > 2 and table.header and name_key(table.header[free[0]]) in ROW_LABELS:
        del free[0]
    a, b = text_columns(table.header) or free[:2]
    if (a, b) != (0, 1):
        log.info("%s: the texts are taken from columns %d and %d", table.name, a + 1, b + 1)
    return a, b
