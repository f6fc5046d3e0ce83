"""Standard output: JSON Lines, tables on a terminal, and tab-separated rows in a pipe."""

import itertools
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from wikisense.files.cells import table_text
from wikisense.files.json_rows import json_text

# Text from a wiki or a user's file must not steer the terminal.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_RETURN = re.compile(r"\r\n?")


def printable(text: str) -> str:
    return _CONTROLS.sub("\N{REPLACEMENT CHARACTER}", text)


def write(text: str = "") -> None:
    sys.stdout.write(printable(text) + "\n")


def write_text(text: str) -> None:
    """A whole document. A file or a pipe gets it unchanged, with its own line ends."""
    if sys.stdout.isatty():
        write(_RETURN.sub("\n", text).removesuffix("\n"))
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode(errors="replace"))


def write_json(record: Mapping[str, Any]) -> None:
    sys.stdout.write(json_text([record]))


def write_records(
    records: Iterable[Mapping[str, Any]], columns: Sequence[str], *, as_json: bool = False
) -> None:
    """JSON has every field; a table has only `columns`."""
    if as_json:
        for record in records:
            write_json(record)
        return
    rows = ([record[column] for column in columns] for record in records)
    if sys.stdout.isatty():
        _write_table(rows, columns)
        return
    # An error that comes before any row leaves no heading behind.
    first = list(itertools.islice(rows, 1))
    for row in itertools.chain([columns], first, rows):
        sys.stdout.write(table_text([list(map(_piped_cell, row))], "\t", "\n"))


def write_facts(facts: Mapping[str, object]) -> None:
    """Labelled values in two columns. Those that are empty are left out."""
    width = max(map(len, facts)) + 2
    on, off = ("\x1b[1m", "\x1b[0m") if sys.stdout.isatty() else ("", "")
    for label, value in facts.items():
        if value not in (None, "", []):
            sys.stdout.write(f"{on}{printable(label):{width}}{off}{printable(_cell(value))}\n")


def _write_table(rows: Iterable[list[Any]], columns: Sequence[str]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(*columns, box=None, header_style="bold cyan", pad_edge=False)
    for row in rows:
        table.add_row(*(Text(printable(_cell(value))) for value in row))
    Console().print(table)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4f}"
    if isinstance(value, list):
        return "; ".join(map(_cell, value))
    return "" if value is None else " ".join(str(value).split())


def _piped_cell(value: object) -> str:
    """A text keeps its spaces and lines. A pipe may still end at a terminal."""
    text = value if isinstance(value, str) else _cell(value)
    return printable(_RETURN.sub("\n", text))
