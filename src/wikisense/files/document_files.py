"""The files that hold a user's documents: which they are, their formats, and their bytes."""

import bz2
import contextlib
import gzip
import io
import logging
import os
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

from wikisense import limits
from wikisense.errors import InputError, LimitError
from wikisense.files.lines import source_name

log = logging.getLogger(__name__)

Source = str | os.PathLike[str] | None

FORMATS = ("text", "jsonl", "csv", "parquet", "trec", "pdf", "docx", "html")
_FORMAT_OF_SUFFIX = {
    **dict.fromkeys([".txt", ".text", ".md", ".markdown", ".rst"], "text"),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "jsonl"),
    **dict.fromkeys([".csv", ".tsv", ".tab"], "csv"),
    **dict.fromkeys([".parquet", ".pq"], "parquet"),
    **dict.fromkeys([".trec", ".sgml"], "trec"),
    **dict.fromkeys([".html", ".htm"], "html"),
    ".pdf": "pdf",
    ".docx": "docx",
}
_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {".gz": gzip.open, ".bz2": bz2.open}
_LONGEST_LINE = 4 * limits.TEXT_CHARACTERS


class DocumentFile(NamedTuple):
    """Without a path, standard input. Without a format, its first line tells."""

    path: Path | None
    format: str | None
    size: int = 0
    modified: int = 0  # in nanoseconds

    @property
    def name(self) -> str:
        return source_name(None) if self.path is None else self.path.as_posix()


def warn_of_skipped(path: Path, reason: str) -> None:
    log.warning("Skipped %s: %s", path, reason)


def list_files(
    sources: Source | Iterable[Source],
    format: str | None = None,
    on_skip: Callable[[Path, str], None] = warn_of_skipped,
    *,
    allow_empty: bool = False,
) -> list[DocumentFile]:
    """Each source's files; a folder's are in the order of their names. "-" is standard input."""
    if format not in (None, *FORMATS):
        raise InputError(f"There is no format {format!r}. There are: {', '.join(FORMATS)}.")
    files = []
    for source in [sources] if isinstance(sources, str | os.PathLike | None) else sources:
        if source is None or source == "-":
            files.append(DocumentFile(None, format))
            continue
        path = Path(source).expanduser()
        with reading(str(path)):
            paths = list(_walk(path, format, on_skip, set())) if path.is_dir() else [path]
            if not (paths or allow_empty):
                raise InputError(f"The folder {path} holds no text, JSON, CSV or Parquet file.")
            files += [_described(found, format) for found in paths]
    return files


def names_documents(name: str) -> bool:
    """Whether a name ends as that of a file of a known format does."""
    return _suffix(Path(name)) in _FORMAT_OF_SUFFIX


def beir_corpus(folder: Path) -> Path | None:
    """The documents of a folder in BEIR's layout."""
    corpora = (folder / f"corpus.jsonl{suffix}" for suffix in ("", *_DECOMPRESSORS))
    return next(filter(Path.is_file, corpora), None)


def _described(path: Path, format: str | None) -> DocumentFile:
    facts = path.stat()
    format = format or _FORMAT_OF_SUFFIX.get(_suffix(path))
    return DocumentFile(path, format, facts.st_size, facts.st_mtime_ns)


def _suffix(path: Path) -> str:
    """The suffix that tells the format: that before `.gz`. A number is none."""
    plain = Path(path.stem) if path.suffix.lower() in _DECOMPRESSORS else path
    return "" if plain.suffix[1:].isdecimal() else plain.suffix.lower()


def _walk(
    folder: Path, format: str | None, on_skip: Callable[[Path, str], None], seen: set[Path]
) -> Iterator[Path]:
    if folder.resolve() in seen:
        on_skip(folder, "it leads to a folder that was already read")
        return
    seen.add(folder.resolve())
    corpus = beir_corpus(folder) if (folder / "queries.jsonl").is_file() else None
    for path in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if corpus and path != corpus:
            on_skip(path, f"the documents of a BEIR collection are in {corpus.name}")
        elif path.name.startswith("."):
            on_skip(path, "it is hidden")
        elif path.is_dir():
            yield from _walk(path, format, on_skip, seen)
        elif not path.is_file():
            on_skip(path, "it is not a regular file")
        elif format or _suffix(path) in ("", *_FORMAT_OF_SUFFIX):
            yield path
        else:
            on_skip(path, f"{_suffix(path)} is not a known format; --format text reads it as text")


@contextlib.contextmanager
def reading(name: str) -> Iterator[None]:
    """Name the file in the error of one that is missing, closed to us, or cut short."""
    try:
        yield
    except (OSError, EOFError, zlib.error) as error:
        name = getattr(error, "filename", None) or name
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {name}: {cause}.") from error


def open_bytes(file: DocumentFile) -> contextlib.AbstractContextManager[IO[bytes]]:
    return contextlib.nullcontext(sys.stdin.buffer) if file.path is None else file.path.open("rb")


def decoded_lines(file: DocumentFile, raw: IO[bytes]) -> Iterator[str]:
    """Lines with their endings. Bad bytes become lone surrogates, and spoil only their record."""
    decompress = _DECOMPRESSORS.get(file.path.suffix.lower()) if file.path else None
    source = decompress(raw) if decompress else raw
    stream = io.TextIOWrapper(source, "utf-8-sig", errors="surrogateescape", newline="")
    try:
        for number, line in enumerate(iter(lambda: stream.readline(_LONGEST_LINE + 1), ""), 1):
            if len(line) > _LONGEST_LINE:
                raise LimitError(
                    f"{file.name}, line {number}: the line is over the limit of "
                    f"{_LONGEST_LINE:,} characters."
                )
            yield line
    finally:
        if not stream.closed:
            stream.detach()  # `raw` is the caller's to close.
