"""Whether a row names the columns or is data."""

import re
import unicodedata
from collections.abc import Sequence
from enum import Enum
from itertools import pairwise

_NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
# What stands in a column of numbers where one is missing, such as "n/a" or "#DIV/0!".
_MISSING = re.compile(r"|[-–?]|n/?a|nan|none|null|-?inf(inity)?|#\S+", re.IGNORECASE)
# Headings of a column that numbers the rows. pandas and R leave it unnamed.
ROW_LABELS = {"", "#", "id", "idx", "index", "no", "nr", "pairid", "row", "unnamed:0"}
_LONGEST_NAME = 40
# How many rows of titles may stand above a header.
TITLE_ROWS = 10

# What people call a column of texts.
_NOUNS = re.compile(
    "answer|article|col|column|concept|description|doc|document|entity|first|input|item|label|mot"
    "|name|output|page|palabra|parola|phrase|query|question|satz|second|sent|sentence|source"
    "|string|target|term|text|title|word|wort|[eqstw]"
)
# The nouns that can only mean the texts to compare, unlike `label1` or `source_a`.
_TEXT_NAME = re.compile(r"(word|text|sent|sentence|phrase|term|entity|question|doc|document)[12ab]")
_MARKERS = [
    ("1", "2"),
    ("a", "b"),
    ("x", "y"),
    ("left", "right"),
    ("one", "two"),
    ("first", "second"),
]
# Headers that could also be a pair of words, and are when a rating stands beside them.
_WORD_HEADERS = {
    ("a", "b"),
    ("x", "y"),
    ("left", "right"),
    ("source", "target"),
    ("query", "document"),
    ("premise", "hypothesis"),
}


class RowKind(Enum):
    HEADER = "header"
    DATA = "data"
    UNCLEAR = "unclear"


def to_number(cell: str) -> float | None:
    """The cell's value, written with a decimal point or a decimal comma, if it is a number."""
    plain = unicodedata.normalize("NFKC", cell).replace(",", ".").replace("−", "-")
    return float(plain) if _NUMBER.fullmatch(plain) else None


def name_key(name: str) -> str:
    """A column's name without the differences of case and spacing that users overlook."""
    return re.sub(r"[\s_.-]+", "", name.casefold())


def first_spanning_row(rows: Sequence[Sequence[str]]) -> int:
    """The first row that is as wide as most of those below it. Titles are narrower."""
    extents = [extent(cells) for cells in rows]
    for at, width in enumerate(extents[: TITLE_ROWS + 1]):
        below = range(at + 1, len(rows))
        if 2 * sum(extents[row] <= width <= len(rows[row]) for row in below) >= len(below):
            return at
    return 0


def extent(cells: Sequence[str]) -> int:
    """The number of cells, not counting empty ones at the end."""
    return next((index for index in range(len(cells), 0, -1) if cells[index - 1].strip()), 0)


def names_a_pair(cells: Sequence[str]) -> bool:
    """Whether two cells are beyond doubt names of columns, like `word1` and `word2`."""
    if any(map(_is_number, cells[:2])):
        return False
    stems = _shared_stems(cells)
    return bool(text_columns(cells)) or any(_NOUNS.fullmatch(s) or "_" in c for c, s in stems)


def text_columns(header: Sequence[str]) -> tuple[int, int] | None:
    """The columns named like `word1` and `word2`, wherever they stand, if just two are."""
    named = sorted(
        (name_key(cell), index)
        for index, cell in enumerate(header)
        if len(cell) <= _LONGEST_NAME and _TEXT_NAME.fullmatch(name_key(cell))
    )
    if len(named) != 2:
        return None
    (first, a), (second, b) = named
    return (a, b) if first != second and first[:-1] == second[:-1] else None


def judge(cells: Sequence[str], below: Sequence[Sequence[str]]) -> RowKind:
    """Judge a row by its own words and by the rows below it."""
    if names_a_pair(cells):
        return RowKind.HEADER
    if any(map(_is_number, cells)):
        return RowKind.DATA
    keys = [name_key(cell) for cell in cells]
    texts = keys[1:3] if len(keys) > 2 and keys[0] in {*ROW_LABELS, "score"} else keys[:2]
    if tuple(texts) in _WORD_HEADERS:
        return RowKind.HEADER
    if above_numbers := _cells_above_numbers(cells, below):
        # "about 7.5" may be a heading, or a rating badly typed.
        numeric = all(any(map(_is_number, cell.split())) for cell in above_numbers)
        return RowKind.UNCLEAR if numeric else RowKind.HEADER
    nouns = len(texts) > 1 and all(len(key) > 1 and _NOUNS.fullmatch(key) for key in texts)
    return RowKind.UNCLEAR if nouns or _shared_stems(cells) else RowKind.DATA


def _is_number(cell: str) -> bool:
    return len(cell) <= _LONGEST_NAME and to_number(cell) is not None


def _shared_stems(cells: Sequence[str]) -> list[tuple[str, str]]:
    """Each cell that differs from the next by a marker alone, with the part that they share."""
    found = []
    for left, right in pairwise(cells):
        if len(left) > _LONGEST_NAME or len(right) > _LONGEST_NAME:
            continue
        a, b = name_key(left), name_key(right)
        for first, second in _MARKERS:
            stem = a.removesuffix(first) if a.endswith(first) else a.removeprefix(first)
            if (a, b) not in [(stem + first, stem + second), (first + stem, second + stem)]:
                continue
            # A letter inside a word is no marker: "boa" and "bob", "sea" and "seb".
            set_off = first == "1" or not left.isalpha() or not left[1:].islower()
            if stem.isalpha() and (set_off or (len(stem) > 1 and _NOUNS.fullmatch(stem))):
                found.append((left, stem))
    return found


def _cells_above_numbers(cells: Sequence[str], below: Sequence[Sequence[str]]) -> list[str]:
    found = []
    for column, cell in enumerate(cells):
        values = [row[column] for row in below if column < len(row) and row[column]]
        numbers = sum(map(_is_number, values))
        # One of the two texts may well be a number, such as a year, so those need more proof.
        may_be_text = column < 2 and cell.casefold() != "id"
        numeric = len(values) == numbers > 2 if may_be_text else 2 * numbers > len(values)
        if numeric and not _MISSING.fullmatch(cell):
            found.append(cell)
    return found
