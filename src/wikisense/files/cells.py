"""Writes CSV and TSV cells so that no spreadsheet runs them as formulas, and reads them back."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

# Spreadsheets run such a cell, unless it is a plain number. One that already has apostrophes
# before it gets another, so that taking one off always gives the value back.
_FORMULA = re.compile(r"'*+(?![-+][0-9.]++\Z)(?:[\t\r]|\s*+[-+=@－＋＝＠])")


def table_text(rows: Iterable[Sequence[object]], separator: str, ending: str = "\r\n") -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=ending)
    writer.writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return text.getvalue()


def cell_value(cell: str) -> str:
    """A cell without its padding, and without the apostrophe that kept it from being a formula."""
    cell = cell.lstrip()
    return (cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell).strip()
