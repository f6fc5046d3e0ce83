"""A list of titles or texts: one a line, or a spreadsheet's column."""

import logging
from pathlib import Path

from wikisense.errors import InputError
from wikisense.files.cells import cell_value
from wikisense.files.headers import TITLE_ROWS, first_spanning_row, name_key
from wikisense.files.lines import all_lines, format_suffix
from wikisense.files.rows import written_rows

log = logging.getLogger(__name__)

_HEADINGS = {"title", "titles", "text", "texts"}


def read_list(path: Path | None) -> list[str]:
    """The items of a list. Only a .csv or .tsv file has quoting, since titles may have quotes."""
    if format_suffix(path) not in (".csv", ".tsv"):
        return list(filter(None, map(str.strip, all_lines(path))))
    separator, found = written_rows(all_lines(path), str(path))
    rows = list(found)
    if faulty := next((row for row in rows if row.fault), None):
        raise InputError(f"{path}, line {faulty.line}: {faulty.fault}.")
    cells = [list(map(cell_value, row.cells)) for row in rows]
    first = first_spanning_row(cells[: 2 * TITLE_ROWS])
    for at, names in enumerate(cells[: TITLE_ROWS + 1]):
        # Further down, "title" or "text" is a cell like any other, unless a gap ends a title.
        if at > first and rows[at].line == rows[at - 1].line + 1:
            continue
        named = [place for place, name in enumerate(names) if name_key(name) in _HEADINGS]
        has_columns = sum(map(bool, names)) > 1
        if named and (has_columns or not at):
            log.info("%s, line %d: taken as the header", path, rows[at].line)
            rows, cells = rows[at + 1 :], cells[at + 1 :]
            if has_columns:
                return [row[named[0]] for row in cells if len(row) > named[0] and row[named[0]]]
            break
    # With one column, nothing is a separator.
    return [
        row.text.strip().rstrip(separator) if any(values[1:]) else values[0]
        for row, values in zip(rows, cells, strict=True)
    ]
