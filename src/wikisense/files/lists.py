"""A list of titles or texts: one a line, or a spreadsheet's column."""

from pathlib import Path

from wikisense.errors import InputError
from wikisense.files.cells import cell_value
from wikisense.files.headers import name_key
from wikisense.files.lines import all_lines, format_suffix
from wikisense.files.rows import written_rows

_HEADINGS = {"title", "titles", "text", "texts"}
_TITLE_ROWS = 10


def read_list(path: Path | None) -> list[str]:
    """Only in a .csv or .tsv file are quote marks quoting, since a title may have its own."""
    if format_suffix(path) not in (".csv", ".tsv"):
        return list(filter(None, map(str.strip, all_lines(path))))
    separator, found = written_rows(all_lines(path), str(path))
    rows = list(found)
    if faulty := next((row for row in rows if row.fault), None):
        raise InputError(f"{path}, line {faulty.line}: {faulty.fault}.")
    cells = [list(map(cell_value, row.cells)) for row in rows]
    for at, names in enumerate(cells[: _TITLE_ROWS + 1]):
        named = [place for place, name in enumerate(names) if name_key(name) in _HEADINGS]
        if named and sum(map(bool, names)) > 1:
            return [row[named[0]] for row in cells[at + 1 :] if any(row[named[0] :][:1])]
        if named and not at:
            rows, cells = rows[1:], cells[1:]
            break
    # With one column, nothing is a separator.
    return [
        row.text.strip().rstrip(separator) if any(values[1:]) else values[0]
        for row, values in zip(rows, cells, strict=True)
    ]
