"""Data sets of text pairs that people rated for relatedness."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from wikisense.errors import InputError
from wikisense.files.headers import name_key, to_number
from wikisense.files.lines import all_lines
from wikisense.files.pairs import default_columns
from wikisense.files.rows import Row
from wikisense.files.tables import OpenTable, table_of

# Headings of the ratings, the surer kind first.
_SCORE_NAMES = [
    re.compile(r"(gold|human|mean|average|avg)?(score|rating)s?|human\(mean\)|simlex999"),
    re.compile(r"(similarity|relatedness|sim)(score)?|gold|human|mean|average"),
]
_MAYBE_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class RatedPairs:
    """Pairs of texts and their ratings, higher for the more related.

    With `group_by_first`, ratings compare only among the pairs that share a first text.
    """

    name: str
    pairs: list[tuple[str, str]]
    ratings: list[float]
    group_by_first: bool = False

    def __len__(self) -> int:
        return len(self.pairs)


def read_ratings(
    path: Path,
    *,
    columns: Sequence[str] | None = None,
    header: bool | None = None,
    documents: Path | None = None,
    group_by_first: bool | None = None,
) -> RatedPairs:
    """Read a table of rated pairs, given as its file or its folder.

    `columns` are the two texts and, if wanted, the rating. With `documents`, the texts are
    zero-based line numbers of that file. `group_by_first` is on by default where a `rank` column
    starts anew for each first text.
    """
    path = _find_table(Path(path))
    table = table_of(all_lines(path), str(path), columns or (), header)
    rows = list(table.rows)
    if not rows:
        raise InputError(f"{path} holds no rated pairs.")
    keys = [name_key(heading) for heading in table.header]
    rank = keys.index("rank") if "rank" in keys else None
    a, b, score = _choose_columns(table, columns or ())
    ratings = _read_numbers(table, rows, score)
    if score == rank:
        ratings = [-rating for rating in ratings]
    if group_by_first is None:
        group_by_first = rank is not None and _ranks_restart(rows, a, rank)
    pairs = [_texts(row, a, b, path) for row in rows]
    if documents or all(text.isdecimal() for pair in pairs for text in pair):
        texts = _read_documents(path, documents)
        pairs = [(_document(texts, row, a, path), _document(texts, row, b, path)) for row in rows]
    return RatedPairs(str(path), pairs, ratings, group_by_first)


def _find_table(path: Path) -> Path:
    if not path.is_dir():
        return path
    tables = sorted(path.glob("*.[cCtT][sS][vV]"))
    chosen = [table for table in tables if table.stem.casefold() == "pairs"] or tables
    if len(chosen) != 1:
        held = ", ".join(table.name for table in chosen) or "no .csv or .tsv file"
        raise InputError(f"The folder {path} holds {held}. Give the file of rated pairs itself.")
    return chosen[0]


def _choose_columns(table: OpenTable, columns: Sequence[str]) -> tuple[int, int, int]:
    if len(columns) not in (0, 2, 3):
        raise InputError(
            f"Give two columns of texts and perhaps one of ratings, not: {', '.join(columns)}."
        )
    if table.width < 3:
        raise InputError(f"{table.name} needs three columns, two texts and a rating, but has two.")
    chosen = [table.column(column) for column in columns]
    if len(chosen) == 3:
        return chosen[0], chosen[1], chosen[2]
    named = _named_score(table)
    a, b = chosen or default_columns(table, named)
    following = range(max(a, b) + 1, table.width)
    if not named and not following:
        raise InputError(f"{table.name}: no ratings follow the texts. Give all three columns.")
    return a, b, (named or following)[0]


def _named_score(table: OpenTable) -> list[int]:
    """The one column that is named like a score, if there is any."""
    for names in _SCORE_NAMES:
        found = [
            index for index, cell in enumerate(table.header) if names.fullmatch(name_key(cell))
        ]
        if len(found) > 1:
            raise InputError(
                f"{table.name}: the ratings could be {table.header[found[0]]!r} or "
                f"{table.header[found[1]]!r}. Give all three columns."
            )
        if found:
            return found
    return []


def _read_numbers(table: OpenTable, rows: list[Row], column: int) -> list[float]:
    numbers = []
    for line, cells in rows:
        cell = cells[column]
        number = to_number(cell)
        if number is None or not math.isfinite(number):
            raise InputError(
                f"{table.name}, line {line}: the rating in column {column + 1}, {cell[:40]!r}, is "
                "not a number. Correct or remove the row, or give the column of ratings."
            )
        numbers.append(number)
    commas = [(line, cells[column]) for line, cells in rows if "," in cells[column]]
    decimal = table.separator == ";" or len(commas) in (0, len(rows))
    if not decimal and all(_MAYBE_THOUSANDS.fullmatch(cell) for _, cell in commas):
        line, cell = commas[0]
        raise InputError(
            f"{table.name}, line {line}: the comma in {cell!r} could mark decimals or thousands. "
            "Write the ratings with a decimal point and no other mark."
        )
    return numbers


def _texts(row: Row, a: int, b: int, table: Path) -> tuple[str, str]:
    """A row of totals, or a lost cell, would skew the correlation unseen."""
    if not (row.cells[a] and row.cells[b]):
        raise InputError(
            f"{table}, line {row.line}: a rated pair needs two texts, but one is empty. "
            "Complete or remove the row."
        )
    return row.cells[a], row.cells[b]


def _ranks_restart(rows: list[Row], first: int, rank: int) -> bool:
    """Whether most first texts have a rank 1, unlike in one ranking of the whole set."""
    seeds = {cells[first] for _, cells in rows}
    leading = {cells[first] for _, cells in rows if re.fullmatch(r"1([.,]0*)?", cells[rank])}
    return 2 * len(leading) > len(seeds)


def _read_documents(table: Path, documents: Path | None) -> list[str]:
    if documents is None:
        documents = table.with_name("documents.txt")
        if not documents.exists():
            raise InputError(
                f"{table}: the pairs are numbers, but there is no {documents} whose lines they "
                "would count. Give the file of documents, or the columns that hold the texts."
            )
    return [line.strip() for line in all_lines(documents)]


def _document(texts: list[str], row: Row, column: int, table: Path) -> str:
    cell = row.cells[column]
    if not (re.fullmatch(r"\d{1,18}", cell) and int(cell) < len(texts) and texts[int(cell)]):
        raise InputError(
            f"{table}, line {row.line}: there is no document {cell[:40]!r}. The documents file "
            f"has {len(texts)} lines, which are counted from 0, empty ones included."
        )
    return texts[int(cell)]
