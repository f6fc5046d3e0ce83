"""A user's UTF-8 text file, or standard input, as a stream of lines."""

import bz2
import contextlib
import gzip
import io
import sys
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any, TypeVar

from wikisense import limits
from wikisense.errors import InputError, LimitError

NOT_UTF8 = 'this is not UTF-8 text. Save the file as UTF-8 (in Excel, "CSV UTF-8")'
DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {".gz": gzip.open, ".bz2": bz2.open}
# A line has room for this many of the longest texts.
TEXTS_IN_A_LINE = 4
# How much a streaming reader gathers, in a sample or a batch, before it goes on.
HELD_CHARACTERS = 10_000_000

_Item = TypeVar("_Item")


def source_name(path: Path | None) -> str:
    """What messages call this input."""
    return "standard input" if path is None else str(path)


def format_suffix(path: Path | None) -> str:
    """The suffix that tells the format: that before `.gz`. A number is none."""
    if path is None:
        return ""
    plain = Path(path.stem) if path.suffix.lower() in DECOMPRESSORS else path
    return "" if plain.suffix[1:].isdecimal() else plain.suffix.lower()


def read_lines(path: Path | None) -> Generator[str, None, None]:
    """Yield each line with its ending. `None` is standard input; `.gz` and `.bz2` are unpacked."""
    name = source_name(path)
    with (
        reading(name),
        open_bytes(path) as raw,
        contextlib.closing(decoded_lines(raw, path)) as lines,
    ):
        yield from _only_text(lines, name)


def all_lines(path: Path | None) -> list[str]:
    """For a reader that must hold the whole file, however well it was compressed."""
    lines, size = [], 0
    for line in read_lines(path):
        lines.append(line)
        size += len(line)
        if size > limits.WHOLE_FILE_CHARACTERS or len(lines) > limits.WHOLE_FILE_LINES:
            raise LimitError(
                f"{source_name(path)} is over the limit of {limits.WHOLE_FILE_LINES:,} lines or "
                f"{limits.WHOLE_FILE_CHARACTERS:,} characters for a file of this kind. Split it."
            )
    return lines


def first_few(items: Iterator[_Item], count: int, texts: Callable[[_Item], Any]) -> list[_Item]:
    """Up to `count` items; fewer where their texts are long."""
    taken, size = [], 0
    for item in islice(items, count):
        taken.append(item)
        size += sum(len(text) + 1 for text in texts(item) if isinstance(text, str))
        if size > HELD_CHARACTERS:
            break
    return taken


def read_text(path: Path | None) -> str:
    """A whole file as one text."""
    return whole_text(read_lines(path), source_name(path))


@contextlib.contextmanager
def reading(name: str) -> Iterator[None]:
    """Name the file in the error of one that is missing, closed to us, or cut short."""
    try:
        yield
    except (OSError, EOFError, zlib.error) as error:
        name = getattr(error, "filename", None) or name
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {name}: {cause}.") from error


def open_bytes(path: Path | None) -> contextlib.AbstractContextManager[IO[bytes]]:
    if path is None:
        return contextlib.nullcontext(sys.stdin.buffer)
    return path.expanduser().open("rb")


def decoded_lines(raw: IO[bytes], path: Path | None) -> Generator[str, None, None]:
    """Lines with their endings. Bad bytes become lone surrogates, and spoil only their record."""
    name, longest = source_name(path), TEXTS_IN_A_LINE * limits.TEXT_CHARACTERS
    decompress = DECOMPRESSORS.get(path.suffix.lower()) if path else None
    source = decompress(raw) if decompress else raw
    stream = io.TextIOWrapper(source, "utf-8-sig", errors="surrogateescape", newline="")
    try:
        for number, line in enumerate(iter(lambda: stream.readline(longest + 1), ""), 1):
            if number == 1 and "\0" in line:
                raise InputError(f"{name}, line 1: {NOT_UTF8}.")
            if len(line) > longest:
                raise LimitError(
                    f"{name}, line {number}: the line is over the limit of {longest:,} characters."
                )
            yield line
    finally:
        if not stream.closed:
            stream.detach()  # `raw` is the caller's to close.


def is_utf8(text: str) -> bool:
    """Whether `decoded_lines` met no bad byte in it."""
    try:
        return text.isascii() or bool(text.encode())
    except UnicodeEncodeError:
        return False


def whole_text(lines: Iterable[str], name: str) -> str:
    text = io.StringIO(newline="")
    for line in _only_text(lines, name):
        if text.tell() + len(line) > limits.TEXT_CHARACTERS:
            raise LimitError(
                f"{name} is over the limit of {limits.TEXT_CHARACTERS:,} characters for one text "
                "or one JSON value. Split it into documents, as JSON Lines."
            )
        text.write(line)
    return text.getvalue()


def _only_text(lines: Iterable[str], name: str) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if "\0" in line or not is_utf8(line):
            raise InputError(f"{name}, line {number}: {NOT_UTF8}.")
        yield line
