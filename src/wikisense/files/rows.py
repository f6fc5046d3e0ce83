"""Lines into rows of cells: which separator a file uses, and what its quote marks mean."""

import csv
import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from wikisense import limits
from wikisense.errors import InputError, LimitError
from wikisense.files.cells import cell_value
from wikisense.files.headers import names_a_pair
from wikisense.files.lines import HELD_CHARACTERS, TEXTS_IN_A_LINE

log = logging.getLogger(__name__)

# A file's layout is judged from its first rows, so that the rest can stream.
SAMPLE_ROWS = 100
_COST_OF_A_LINE = 100

_SEPARATORS = {"\t": "tabs", ",": "commas", ";": "semicolons", "|": "pipes"}
_DECLARED_SEPARATOR = re.compile(r'"?sep=([^"\r\n])"?[,;\t ]*[\r\n]*', re.IGNORECASE)
# "#metoo" and a column called "#" are cells.
_COMMENT = re.compile(r"\s*#(?:#| +(?![ ,;|])|[\r\n]*$)")
# Uses of each mark that prose and decimal numbers do not have, such as a comma with no space.
_NOT_PUNCTUATION = {
    ",": re.compile(r'(?<!\d),(?! )|,(?![ \d])|" *,|, *"'),
    ";": re.compile(r';(?! )|" *;|; *"'),
    "|": re.compile(r"\|"),
    "\t": re.compile(r"\t"),
}
_TAB_IN_QUOTES = re.compile(r'(?:^|[,;|])"[^"\t]*\t[^"]*"(?:[,;|]|\s*$)')
_PADDED_QUOTE = re.compile(r' +"')
_LEFT_OPEN = (
    "a quoted cell is not closed properly. "
    'End it with a quote mark, and write each quote mark inside it as ""'
)

Line = tuple[int, str]


class Row(NamedTuple):
    """The cells of a row, without padding, and the line on which it starts."""

    line: int
    cells: list[str]


class WrittenRow(NamedTuple):
    """The cells as a CSV reader gives them, spaces and CRLF too; `text` is the row's first line."""

    line: int
    cells: list[str]
    text: str
    fault: str = ""


def read_rows(text: Iterable[str], name: str) -> tuple[str, Iterator[Row]]:
    """Return the separator, and the rows that hold anything."""
    separator, rows = written_rows(text, name)
    return separator, (_tidied(row, name) for row in rows)


def written_rows(
    text: Iterable[str], name: str, separator: str | None = None
) -> tuple[str, Iterator[WrittenRow]]:
    """As `read_rows`, but with cells as written, and going on after a row with a fault."""
    csv.field_size_limit(limits.TEXT_CHARACTERS)
    lines = enumerate(text, 1)
    declared, sample = _read_top(lines, name)
    separator = declared or separator or _choose_separator(sample, name)
    splitter = _Splitter(chain(sample, lines), separator, _usual_tabs(sample), name)
    return separator, splitter.rows()


def _tidied(row: WrittenRow, name: str) -> Row:
    if row.fault:
        raise InputError(f"{name}, line {row.line}: {row.fault}.")
    cells = (cell.replace("\r\n", "\n").replace("\r", "\n") for cell in row.cells)
    return Row(row.line, list(map(cell_value, cells if '"' in row.text else row.cells)))


def _read_top(lines: Iterator[Line], name: str) -> tuple[str | None, list[Line]]:
    """Pass the opening comments. Return what a `sep=` line declares, and a sample of lines."""
    declared = None
    sample: list[Line] = []
    filled = size = 0
    for number, line in lines:
        blank = not line.strip(" \r\n" + "".join(_SEPARATORS))
        if sample:
            sample.append((number, line))
        elif match := _DECLARED_SEPARATOR.fullmatch(line):
            declared = match[1]
        elif _COMMENT.match(line):
            log.info("%s, line %d: taken as a comment: %.80s", name, number, line.strip())
        elif not blank:
            sample.append((number, line))
        filled += bool(sample) and not blank
        size += len(line) + _COST_OF_A_LINE if sample else 0
        if filled == SAMPLE_ROWS or size > HELD_CHARACTERS:
            break
    return declared, sample


def _usual_tabs(sample: list[Line]) -> int:
    """How many tabs most rows have. Lines without quote marks tell best: no cell holds a tab."""
    lines = [line for _, line in sample if "\t" in line]
    plain = [line for line in lines if '"' not in line]
    counts = Counter(line.count("\t") for line in plain or lines)
    return max(counts, key=counts.__getitem__, default=0)


def _choose_separator(sample: list[Line], name: str) -> str:
    present = [mark for mark in _SEPARATORS if any(mark in line for _, line in sample)]
    if len(present) < 2:
        return present[0] if present else ","
    merit = {mark: _merit(sample, mark, name) for mark in present}
    best, second, *_ = sorted(present, key=merit.__getitem__, reverse=True)
    if merit[best] == merit[second]:
        raise InputError(
            f"{name}, line {sample[0][0]}: either {_SEPARATORS[best]} or {_SEPARATORS[second]} "
            f"could separate the columns. Add a first line that says which, such as sep={best}"
        )
    return best


def _merit(sample: list[Line], separator: str, name: str) -> tuple[int, ...]:
    """The evidence for a separator, strongest first."""
    splitter = _Splitter(iter(sample), separator, _usual_tabs(sample), name)
    # The sample may end inside a quoted cell, which is no fault.
    rows = [_tidied(row._replace(fault=""), name) for row in splitter.rows()]
    split = [row for row in rows if sum(map(bool, row.cells)) > 1]
    lines = [line for _, line in sample if separator in line]
    telling = sum(bool(_NOT_PUNCTUATION[separator].search(line)) for line in lines)
    splits_most = 2 * len(split) > len(rows)
    return (
        any(names_a_pair(row.cells) for row in split[:3]),
        splits_most,
        splits_most and separator == "\t" and not all(map(_TAB_IN_QUOTES.search, lines)),
        bool(split) and 2 * telling > len(lines),
        len(split),
        -sum('"' in cell for row in rows for cell in row.cells),
    )


class _Splitter:
    """Splits row by row, since a file's first quote mark may come long after its sample."""

    def __init__(self, lines: Iterator[Line], separator: str, tabs: int, name: str) -> None:
        self._lines = lines
        self._unread: list[Line] = []
        self._searched_to = 0
        self._separator = separator
        self._tabs = tabs
        self._name = name
        self._padding = re.compile(rf'(?<=") +(?={re.escape(separator)}|[\r\n]*$)')

    def rows(self) -> Iterator[WrittenRow]:
        while line := self._next_line():
            number, text = line
            quoted = self._split_quotes(line) if '"' in text else None
            cells = quoted or text.rstrip("\r\n").split(self._separator)
            if len(text) > limits.TEXT_CHARACTERS < max(map(len, cells)):
                raise self._too_long(number)
            if any(map(str.strip, cells)):
                is_open = not quoted and '"' in text and self._is_left_open(cells)
                yield WrittenRow(number, cells, text, _LEFT_OPEN if is_open else "")

    def _next_line(self) -> Line | None:
        line = self._unread.pop() if self._unread else next(self._lines, None)
        if line and len(line[1]) > limits.ROW_SEPARATORS < line[1].count(self._separator):
            raise LimitError(
                f"{self._name}, line {line[0]}: the row is over the limit of "
                f"{limits.ROW_SEPARATORS:,} separators."
            )
        return line

    def _split_quotes(self, line: Line) -> list[str] | None:
        """Read quote marks as CSV quoting, if that holds up with or without spaces around them."""
        quoted = (
            self._unquote(line, str, padded=False)
            or self._unquote(line, str, padded=True)
            or self._unquote(line, self._without_padding, padded=True)
        )
        if not quoted and self._unread:
            self._searched_to = self._unread[0][0]
        return quoted

    def _is_left_open(self, cells: list[str]) -> bool:
        return self._separator != "\t" and any(
            cell.lstrip().startswith('"') and cell.count('"') % 2 for cell in cells
        )

    def _without_padding(self, text: str) -> str:
        return self._padding.sub("", text)

    def _unquote(
        self, first: Line, prepare: Callable[[str], str], *, padded: bool
    ) -> list[str] | None:
        """Read one row of strict CSV, or put back the further lines that it took."""
        taken = [first]

        def feed() -> Iterator[str]:
            yield prepare(first[1])
            room = TEXTS_IN_A_LINE * limits.TEXT_CHARACTERS
            # Searching the same lines for a closing quote from each row would take quadratic time.
            while first[0] >= self._searched_to and (line := self._next_line()):
                taken.append(line)
                room -= len(line[1])
                if room < 0 or len(taken) > limits.ROW_LINES:
                    raise csv.Error("row limit")
                yield prepare(line[1])

        reader = csv.reader(feed(), delimiter=self._separator, skipinitialspace=padded, strict=True)
        try:
            cells = next(reader)
            if not self._swallows_cells(cells, taken) and (padded or not _is_padded(cells, taken)):
                return cells
        except csv.Error as error:
            if "limit" in str(error) and self._separator != "\t":
                raise self._too_long(first[0]) from error
        self._unread.extend(reversed(taken[1:]))
        return None

    def _swallows_cells(self, cells: list[str], taken: list[Line]) -> bool:
        """Whether two stray quote marks in a TSV happen to enclose other cells or rows."""
        return (
            self._separator == "\t"
            and any("\t" in cell for cell in cells)
            and all(text.count("\t") == self._tabs for _, text in taken if text.strip())
        )

    def _too_long(self, number: int) -> LimitError:
        return LimitError(
            f"{self._name}, line {number}: a cell is over the limit of "
            f"{limits.TEXT_CHARACTERS:,} characters or {limits.ROW_LINES:,} lines. Shorten it, or "
            "close its quote mark."
        )


def _is_padded(cells: list[str], taken: list[Line]) -> bool:
    """Whether a space before its opening quote mark kept a cell from being unquoted."""
    cell = next(filter(_PADDED_QUOTE.match, cells), "")
    return bool(cell) and cell.replace('"', '""') not in "".join(text for _, text in taken)
