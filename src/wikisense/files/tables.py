"""A user's CSV or TSV file as a header and a stream of checked rows."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from wikisense.errors import InputError
from wikisense.files.headers import TITLE_ROWS, RowKind, extent, judge, name_key, names_a_pair
from wikisense.files.lines import first_few, read_lines, source_name
from wikisense.files.rows import SAMPLE_ROWS, Row, read_rows

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class OpenTable:
    """An open table. Every row has at least `width` cells; `header` is empty if there is none."""

    name: str
    separator: str
    header: list[str]
    width: int
    rows: Iterator[Row]

    def column(self, wanted: str) -> int:
        """The index of a column given by name, in any letter case, or by number from 1."""
        if _is_position(wanted):
            found = [index for index in range(self.width) if index + 1 == int(wanted)]
        else:
            keys = map(name_key, self.header)
            found = [index for index, key in enumerate(keys) if key == name_key(wanted)]
        if len(found) > 1:
            raise InputError(
                f"{self.name}: columns {found[0] + 1} and {found[1] + 1} are both called "
                f"{wanted!r}. Give the column's number instead."
            )
        if not found:
            names = f" ({_shown(self.header)})" if self.header else ", with no header"
            raise InputError(
                f"{self.name} has no column {wanted!r}. Its columns are 1 to {self.width}{names}."
            )
        return found[0]


@contextmanager
def open_table(
    path: Path | None, columns: Sequence[str] = (), header: bool | None = None
) -> Iterator[OpenTable]:
    """Open a table of two or more columns. `None` is standard input.

    `header` says whether there is a header row; by default the file is judged. Any names among
    `columns`, which the caller means to look up, show which row the header is.
    """
    with closing(read_lines(path)) as lines:
        yield table_of(lines, source_name(path), columns, header)


def table_of(
    lines: Iterable[str], name: str, columns: Sequence[str], header: bool | None
) -> OpenTable:
    """As `open_table`, for a caller that has looked at the lines: a pipe gives them only once."""
    separator, rows = read_rows(lines, name)
    sample = first_few(rows, SAMPLE_ROWS, lambda row: row.cells)
    names = {name_key(column) for column in columns if not _is_position(column)}
    at = None if header is False else _find_header(sample, names, header, name)
    start = _count_lone_titles(sample) if at is None else at
    for row in sample[:start]:
        log.info("%s, line %d: taken as a title: %s", name, row.line, _shown(row.cells))
    if at is None:
        headings = []
        fewest, most = _usual_widths(sample[start:])
    else:
        line, cells = sample[at]
        log.info("%s, line %d: taken as the header: %s", name, line, _shown(cells))
        headings = cells[: extent(cells)]
        fewest = most = max(len(headings), 2)
        start += 1
    checked = _check_widths(chain(sample[start:], rows), fewest, most, name)
    return OpenTable(name, separator, headings, fewest, checked)


def _find_header(sample: list[Row], names: set[str], header: bool | None, name: str) -> int | None:
    top = sample[: TITLE_ROWS + 1]
    for index, row in enumerate(top):
        if names and names <= set(map(name_key, row.cells)):
            return index
    first = _first_full_row(sample)
    if first is None:
        return None
    for index in range(len(top)):
        if not names_a_pair(top[index].cells):
            continue
        if index <= first or header:
            return index
        if not names_a_pair(top[first].cells):
            raise InputError(
                f"{name}, line {top[index].line}: this looks like a header, but line "
                f"{top[first].line} above it looks like data. Pass --header if all above it is a "
                "title, or --no-header if every row is data."
            )
    return _judge_top(sample, first, bool(header or names), name)


def _judge_top(sample: list[Row], first: int, has_header: bool, name: str) -> int | None:
    """Find a header whose names are not plainly those of a pair, at or above the first full row."""
    kind = judge(sample[first].cells, [row.cells for row in sample[first + 1 :]])
    if kind is RowKind.HEADER:
        return first
    # A narrower row may be the header of rows that have too many cells.
    for index, row in enumerate(sample[: first + 1]):
        if extent(row.cells) > 1 and (has_header or judge(row.cells, []) is RowKind.HEADER):
            return index
    if kind is RowKind.UNCLEAR:
        raise InputError(
            f"{name}, line {sample[first].line}: {_shown(sample[first].cells)} could be a header "
            "or data. Pass --header or --no-header."
        )
    return None


def _first_full_row(sample: list[Row]) -> int | None:
    """The first row that reaches as far right as most rows do. Titles are narrower."""
    extents = Counter(extent(row.cells) for row in sample if extent(row.cells) > 1)
    usual = max(extents, key=lambda width: (extents[width], width), default=2)
    top = sample[: TITLE_ROWS + 1]
    return next((index for index, row in enumerate(top) if extent(row.cells) >= usual), None)


def _count_lone_titles(sample: list[Row]) -> int:
    """How many title rows a table without a header has. Only an empty row below them tells."""
    for index, row in enumerate(sample[: TITLE_ROWS + 1]):
        if index and row.line > sample[index - 1].line + 1 and extent(row.cells) > 1:
            return index
        # Two cells, the second empty, are a pair.
        if extent(row.cells) > 1 or len(row.cells) == 2:
            break
    return 0


def _usual_widths(sample: list[Row]) -> tuple[int, int]:
    """The fewest and the most cells for a row. They differ by the empty columns at the right."""
    widths = Counter(len(row.cells) for row in sample if len(row.cells) > 1)
    most = max(widths, key=lambda width: (widths[width], -width), default=2)
    used = max((extent(row.cells) for row in sample), default=2)
    return max(2, min(most, used)), most


def _check_widths(rows: Iterable[Row], fewest: int, most: int, name: str) -> Iterator[Row]:
    for row in rows:
        line, cells = row
        if len(cells) < fewest:
            raise InputError(
                f"{name}, line {line}: the row has {len(cells)} of {fewest} cells: "
                f"{_shown(cells)}. Separate cells with commas, tabs, semicolons or pipes, the "
                "same in every row, or remove the row."
            )
        if len(cells) > most and any(cells[most:]):
            raise InputError(
                f"{name}, line {line}: the row has {extent(cells)} cells, but the table has "
                f"{most} columns: {_shown(cells)}. Put quote marks around a text that holds the "
                "separator."
            )
        yield row


def _is_position(column: str) -> bool:
    return column.strip().isdecimal()


def _shown(cells: list[str]) -> str:
    shown = [repr(cell if len(cell) <= 40 else cell[:40] + "…") for cell in cells[:20] if cell]
    return ", ".join(shown)
