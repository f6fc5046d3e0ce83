"""Writes infoboxes and tables as lines of text that can be read without the rest."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I64, U8, rows_of
from wikisense._core.strings import Strings
from wikisense.wikitext.scanned import MarkKind, ScannedPages

# A longer header is written once, not beside each of its cells.
_LONGEST_HEADER = 200
# An infobox's value that is empty, or is only a picture, a size in pixels or a colour's code.
_LAYOUT_VALUE = re.compile(
    rb"|\d*x?\d+ ?px|#[0-9a-f]{6}|[^\n]{1,240}\.(?:gif|jpe?g|png|svg|tiff?|webp|ogg)", re.I
)
# Parameters keep these English names in most wikis, since templates are copied between them.
_LAYOUT_NAME = re.compile(
    rb"(?:^|[ _-])(?:(?:image|img|logo|photo|picture|map|flag|signature)(?:size|width|caption|alt)"
    rb"|image|img|logo|photo|map|pushpin|signature|caption|alt(?![ _-]name)|upright|bgcolou?r"
    rb"|background(?=$)|(?:flag|seal|shield|symbol|coat)[ _-](?:size|width))\d*(?:$|[ _-])"
    rb"|^(?:embed|align|float|(?:box|body|header|title|label|data)[ _-]?(?:style|width|class))$",
    re.I,
)
_SEPARATORS = b"\n: ; ,  | "


class _Mark(NamedTuple):
    kind: int
    level: int
    start: int
    end: int


class Asides(NamedTuple):
    """A text for each outermost infobox and table, pieced together from the pages' bodies."""

    texts: Strings
    pages: I64
    positions: I64  # where each stood, in the buffer of bodies
    kinds: U8  # MarkKind.INFOBOX or MarkKind.TABLE
    sources: I64  # where each piece is in the buffer of bodies; separators lie past its end
    bounds: I64  # of the pieces in `texts.data`


def is_layout(name: bytes, value: bytes) -> bool:
    """Whether an infobox's field only shapes the box, and says nothing of its subject."""
    return bool(_LAYOUT_VALUE.fullmatch(value) or _LAYOUT_NAME.search(name))


def render_asides(pages: ScannedPages) -> Asides:
    owners = rows_of(pages.mark_offsets)
    marks = pages.marks.astype(np.int64)
    marks[:, 2:] += pages.bodies.offsets[owners, None]
    firsts = np.flatnonzero(marks[:-1, 0] == MarkKind.ASIDE)
    firsts = firsts[np.isin(marks[firsts + 1, 0], [MarkKind.INFOBOX, MarkKind.TABLE])]
    stops = np.minimum(np.append(firsts[1:], len(marks)), pages.mark_offsets[owners[firsts] + 1])
    writer, counts = _Writer(pages.bodies.data.tobytes()), [0]
    for first, stop in zip(firsts.tolist(), stops.tolist(), strict=True):
        own = [_Mark(*mark) for mark in marks[first + 1 : stop].tolist() if mark[1] == 1]
        is_infobox = marks[first + 1, 0] == MarkKind.INFOBOX
        (writer.infobox if is_infobox else writer.table)(own)
        counts.append(len(writer.spans))
    starts, ends = np.array(writer.spans, np.int64).reshape(-1, 2).T
    data, bounds = Strings.from_spans(np.frombuffer(writer.source, np.uint8), starts, ends)
    kinds = marks[firsts + 1, 0].astype(np.uint8)
    texts = Strings(data, bounds[counts])
    return Asides(texts, owners[firsts].astype(np.int64), marks[firsts, 2], kinds, starts, bounds)


class _Writer:
    """Notes spans of `source`, not text, so that links can be carried over afterwards."""

    def __init__(self, bodies: bytes) -> None:
        self.source = bodies + _SEPARATORS
        self.spans: list[tuple[int, int]] = []
        self._bodies_end = len(bodies)

    def infobox(self, marks: list[_Mark]) -> None:
        """The template's name, and a line for each field that has a value."""
        fields = [
            (before if before.kind == MarkKind.FIELD_NAME else None, mark)
            for before, mark in pairwise(
                m for m in marks if MarkKind.INFOBOX <= m.kind <= MarkKind.FIELD_VALUE
            )
            if mark.kind == MarkKind.FIELD_VALUE
            and not _LAYOUT_VALUE.fullmatch(self.source, mark.start, mark.end)
        ]
        for field in [(None, marks[0]), *fields] if fields else ():
            self._line([field], b"")

    def table(self, marks: list[_Mark]) -> None:
        """The caption, and a line for each row, with each cell after its column's header."""
        for mark in marks:
            if mark.kind == MarkKind.CAPTION:
                self._line([(None, mark)], b"")
        rows = list(_rows(marks))
        headers: list[_Mark] = []
        for row, following in pairwise([*rows, []]):
            if _is_header(row):
                # A single header cell is the title of a group of rows.
                headers = row if len(row) > 1 else headers
                if len(row) > 1 and _fits(row, following) and not _is_header(following):
                    continue
            if _fits(headers, row) and not _is_header(row):
                self._line(list(zip(headers, row, strict=True)), b"; ")
            elif [cell.kind for cell in row] == [MarkKind.HEADER_CELL, MarkKind.CELL]:
                self._line([(row[0], row[1])], b"")
            else:
                self._line([(None, cell) for cell in row], b" | ")

    def _line(self, cells: list[tuple[_Mark | None, _Mark]], between: bytes) -> None:
        filled = [(name, value) for name, value in cells if value.start < value.end]
        for number, (name, value) in enumerate(filled, 1):
            if name and name.start < name.end:
                self._cell(name._replace(end=name.end - (self.source[name.end - 1] == ord(":"))))
                self._separator(b": ")
            self._cell(value)
            self._separator(between if number < len(filled) else b"\n")

    def _cell(self, mark: _Mark) -> None:
        """Its lines become one."""
        start = mark.start
        while (end := self.source.find(b"\n", start, mark.end)) >= 0:
            self.spans.append((start, end))
            self._separator(b" " if self.source[end - 1] in b",;:." else b", ")
            start = end + 1
        self.spans.append((start, mark.end))

    def _separator(self, separator: bytes) -> None:
        start = self.source.index(separator, self._bodies_end)
        self.spans.append((start, start + len(separator)))


def _rows(marks: list[_Mark]) -> Iterator[list[_Mark]]:
    row: list[_Mark] = []
    for mark in marks:
        if mark.kind in (MarkKind.CELL, MarkKind.HEADER_CELL):
            row.append(mark)
        elif mark.kind == MarkKind.ROW and row:
            yield row
            row = []
    if row:
        yield row


def _is_header(row: list[_Mark]) -> bool:
    """Header cells alone, but for empty ones such as a corner."""
    kinds = {cell.kind for cell in row if cell.start < cell.end}
    return kinds == {MarkKind.HEADER_CELL} and row[-1].kind == MarkKind.HEADER_CELL


def _fits(headers: list[_Mark], row: list[_Mark]) -> bool:
    """Where cells span rows or columns the counts differ, and no header is better than a wrong."""
    return len(headers) == len(row) and all(h.end - h.start <= _LONGEST_HEADER for h in headers)
