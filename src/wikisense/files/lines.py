"""A user's UTF-8 text file, or standard input, as a stream of lines."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from wikisense import limits
from wikisense.errors import InputError, LimitError

# The first bytes of .xlsx and .ods (zip) and of .xls, as `_open` decodes them.
_WORKBOOK_STARTS = ("PK\x03\x04", "\udcd0\udccf\x11\udce0")
# Undecodable bytes arrive as lone surrogates, so that their line is known. NUL betrays UTF-16.
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
# A line has room for this many of the longest texts.
_TEXTS_IN_A_LINE = 4


def source_name(path: Path | None) -> str:
    """What messages call this input."""
    return "standard input" if path is None else str(path)


def read_lines(path: Path | None) -> Generator[str, None, None]:
    """Yield each line with its ending. `None` is standard input; a `.gz` file is unpacked."""
    name = source_name(path)
    longest = _TEXTS_IN_A_LINE * limits.TEXT_CHARACTERS
    try:
        with _open(path) as stream:
            for number, line in enumerate(iter(lambda: stream.readline(longest + 1), ""), 1):
                if number == 1 and line.startswith(_WORKBOOK_STARTS):
                    raise InputError(
                        f"{name} is a spreadsheet workbook or an archive, not text. "
                        'Save the sheet as "CSV UTF-8" and give that file.'
                    )
                if _NOT_TEXT.search(line):
                    raise InputError(
                        f"{name}, line {number}: this is not UTF-8 text. "
                        'Save the file as UTF-8 (in Excel, "CSV UTF-8").'
                    )
                if len(line) > longest:
                    raise LimitError(
                        f"{name}, line {number}: the line is over the limit of "
                        f"{longest:,} characters."
                    )
                yield line
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {name}: {cause}.") from error


@contextmanager
def _open(path: Path | None) -> Iterator[TextIO]:
    opener: Any = gzip.open if str(path).lower().endswith(".gz") else open
    source = sys.stdin.buffer if path is None else opener(path, "rb")
    stream = io.TextIOWrapper(source, "utf-8-sig", errors="surrogateescape", newline="")
    try:
        yield stream
    finally:
        if path is not None:
            stream.close()
        elif not stream.closed:
            stream.detach()  # Standard input is the caller's to close.


def read_text(path: Path | None) -> str:
    """A whole file as one text."""
    text = io.StringIO(newline="")
    for line in read_lines(path):
        text.write(line)
        if text.tell() > limits.TEXT_CHARACTERS:
            raise LimitError(
                f"{source_name(path)} is over the limit of {limits.TEXT_CHARACTERS:,} characters "
                "for one text."
            )
    return text.getvalue()
