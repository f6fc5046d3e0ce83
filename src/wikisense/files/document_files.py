"""The files that hold a user's documents: which they are, and their formats."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from wikisense.errors import InputError
from wikisense.files.lines import DECOMPRESSORS, format_suffix, reading, source_name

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


class DocumentFile(NamedTuple):
    """A `path` of None is standard input. With no `format`, the first line tells."""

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
    return format_suffix(Path(name)) in _FORMAT_OF_SUFFIX


def beir_corpus(folder: Path) -> Path | None:
    """The documents of a folder in BEIR's layout."""
    corpora = (folder / f"corpus.jsonl{suffix}" for suffix in ("", *DECOMPRESSORS))
    return next(filter(Path.is_file, corpora), None)


def _described(path: Path, format: str | None) -> DocumentFile:
    facts = path.stat()
    format = format or _FORMAT_OF_SUFFIX.get(format_suffix(path))
    return DocumentFile(path, format, facts.st_size, facts.st_mtime_ns)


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
        elif format or format_suffix(path) in ("", *_FORMAT_OF_SUFFIX):
            yield path
        else:
            on_skip(
                path, f"{format_suffix(path)} is not a known format; --format text reads it as text"
            )
