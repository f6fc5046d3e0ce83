"""GAP's table: passages, each with a pronoun and two names that it may refer to."""

from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from wikisense.errors import InputError
from wikisense.files.headers import name_key
from wikisense.files.lines import read_lines
from wikisense.files.tables import open_table

_COLUMNS = (
    *("Text", "Pronoun", "Pronoun-offset"),
    *("A", "A-offset", "A-coref", "B", "B-offset", "B-coref"),
)
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_TOP_LINES = 20

Span = tuple[int, int]


class GapPassage(NamedTuple):
    text: str
    pronoun: Span
    names: list[tuple[Span, bool]]  # each with whether the pronoun refers to it


def is_gap(path: Path) -> bool:
    with closing(read_lines(path)) as lines:
        top = islice(lines, _TOP_LINES)
        return any(name_key("Pronoun-offset") in name_key(line) for line in top)


def read_gap(path: Path) -> list[GapPassage]:
    passages = []
    with open_table(path, _COLUMNS, header=True) as table:
        columns = [table.column(name) for name in _COLUMNS]
        for line, cells in table.rows:
            text, *fields = (cells[column] for column in columns)
            where = f"{path}, line {line}"
            names = [
                (_span(text, name, offset, where), _truth(truth, where))
                for name, offset, truth in (fields[2:5], fields[5:])
            ]
            passages.append(GapPassage(text, _span(text, fields[0], fields[1], where), names))
    if not passages:
        raise InputError(f"{path} has a header but no passages.")
    return passages


def _span(text: str, words: str, offset: str, where: str) -> Span:
    digits = offset.removesuffix(".0")
    start = int(digits) if digits.isdecimal() and len(digits) < 10 else len(text)
    if not words or not text.startswith(words, start):
        raise InputError(f"{where}: the text does not have {words!r:.60} at offset {offset!r:.20}.")
    return start, start + len(words)


def _truth(cell: str, where: str) -> bool:
    if cell.lower() not in _TRUTHS:
        raise InputError(f"{where}: {cell!r:.40} should be TRUE or FALSE.")
    return _TRUTHS[cell.lower()]
