"""`extract`: from dumps straight to clean articles or passages, without a knowledge base."""

import contextlib
import json
import logging
import os
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from wikisense._core.arrays import Bools
from wikisense._core.parallel.workers import Workers, local_workers
from wikisense._core.progress import Progress, silent
from wikisense._core.strings import Strings
from wikisense._core.validation import many, one_path, one_text
from wikisense.dumps.scanning import namespace_numbers
from wikisense.dumps.site import Site
from wikisense.dumps.sources import Sources, StrPath, find_sources
from wikisense.dumps.templates import commonest
from wikisense.errors import InputError
from wikisense.export.columns import Columns
from wikisense.export.folders import Folder
from wikisense.export.json_lines import json_lines
from wikisense.export.layouts import LAYOUTS, laid_out
from wikisense.export.outputs import Output, names_records
from wikisense.export.reading import ArticleReader, Selection
from wikisense.export.records import ArticleBatch, article_columns, passage_columns
from wikisense.results import Result
from wikisense.store.passages import checked_size

Namespaces = Iterable[int | str] | int | str | None
_Chunk = tuple[ArticleBatch, Bools]

_FILE_BYTES = 1 << 20

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class ExtractSummary(Result):
    """What `extract` read and wrote.

    Attributes:
        out: the file or folder; None for standard output.
        pages_read: all the pages of the sources.
        articles: those that were written.
        records: the number of articles or, with `passages`, of passages.
        skipped: the other pages, counted by reason.
        licence: the notice that must go with the text.
        dropped_templates: the commonest templates that could not be expanded, with their uses.
    """

    out: str | None
    pages_read: int
    articles: int
    records: int
    skipped: dict[str, int]
    licence: str
    dropped_templates: dict[str, int]


@dataclass(frozen=True, kw_only=True)
class ExtractOptions:
    """The keywords of `extract` and `read_articles`."""

    namespaces: Namespaces = None
    lang: str | None = None
    base_url: str | None = None
    templates: StrPath | None = None
    expand_templates: bool = True
    min_chars: int = 0
    skip_disambiguation: bool = False
    passages: bool = False
    max_chars: int | None = None
    tables: bool = False
    workers: int | None = None
    progress: Progress = silent
    # For WikiExtractor's layouts.
    layout: str | None = None
    links: bool = False
    link_namespaces: Namespaces = None
    html_safe: bool | None = None
    file_bytes: int | None = None
    compress: bool = False

    @classmethod
    def of(cls, options: dict[str, Any]) -> "ExtractOptions":
        known = [field.name for field in fields(cls)]
        if unknown := options.keys() - known:
            raise InputError(f"There is no option {min(unknown)!r}. There are: {', '.join(known)}.")
        return cls(**options)

    def __post_init__(self) -> None:
        checked_size(self.max_chars)
        for name in ("lang", "base_url"):
            if (text := getattr(self, name)) is not None:
                one_text(text, name)
        if self.templates is not None:
            one_path(self.templates, "templates' path")
        if not self.passages and (self.tables or self.max_chars is not None):
            raise InputError("--max-chars and --tables shape passages. Add --passages.")
        if self.layout not in (None, *LAYOUTS):
            raise InputError(
                f"The layout must be one of {', '.join(LAYOUTS)}, not {self.layout!r}."
            )
        for name in ("min_chars", "file_bytes"):
            if not isinstance(value := getattr(self, name) or 0, int) or value < 0:
                raise InputError(f"{name} must be a whole number of 0 or more, not {value!r}.")


class _NewerCopyError(Exception):
    """An article was written, and a newer copy of it came later."""


def extract(
    sources: StrPath | Iterable[StrPath], out: StrPath | None, **options: Any
) -> ExtractSummary:
    """Write the articles of dumps as clean text, without building a knowledge base.

    Args:
        sources: XML dumps, as files, folders or patterns, and optionally a `page_props` table.
        out: a .jsonl, .jsonl.gz, .jsonl.bz2 or .parquet file; a folder, which gets
            WikiExtractor's files; or "-" or None for standard output.
        **options: which pages to take (`namespaces`, `min_chars`, `skip_disambiguation`); how to
            read them (`lang`, `base_url`, `templates`, `expand_templates`); whether to cut them
            (`passages`, `max_chars`, `tables`); WikiExtractor's layouts (`layout`, `links`,
            `link_namespaces`, `html_safe`, `file_bytes`, `compress`); `workers` and `progress`.

    Returns:
        The counts of what was written, skipped and dropped.

    Raises:
        DumpError: a source is missing, cut or damaged, or there is no article to write.
        InputError: an option is unknown, or does not fit the output.

    Example:
        >>> from wikisense.sample import SAMPLE_DUMP
        >>> summary = wikisense.extract(SAMPLE_DUMP, "articles.jsonl")
        >>> summary.articles == summary.records > 0
        True
    """
    chosen = ExtractOptions.of(options)
    if out is not None:
        one_path(out, "output")
    found, reader = _opened(sources, chosen)
    name = "-" if out is None else os.fspath(out)
    output, layout = _output(name, chosen, found.paths)
    with local_workers(chosen.workers) as workers, reader.templates_read(workers):
        try:
            records = _write(reader, output, layout, chosen, found.site, workers)
        except _NewerCopyError:
            _log.info("Some titles come again in a newer revision; reading the sources once more")
            records = _write(reader, output, layout, chosen, found.site, workers)
    _warn_of_copies(reader)
    skipped = dict(+reader.skipped)
    return ExtractSummary(
        out=None if name == "-" else name,
        pages_read=reader.articles + sum(skipped.values()),
        articles=reader.articles,
        records=records,
        skipped=skipped,
        licence=found.site.licence,
        dropped_templates=commonest(reader.dropped_templates),
    )


def read_articles(sources: StrPath | Iterable[StrPath], **options: Any) -> Iterator[dict[str, Any]]:
    """Stream the records that `extract` would write, as dicts.

    The first record comes after one pass over the dumps for their templates, or at once with
    `expand_templates=False`.

    Args:
        sources: XML dumps, as for `extract`.
        **options: those of `extract`, but for WikiExtractor's layouts.

    Returns:
        The articles or passages, in the order of the dumps.

    Raises:
        DumpError: at the call, if a source is missing or is no dump; later, if one is damaged.
        InputError: an option is unknown or wrong.

    Example:
        >>> from wikisense.sample import SAMPLE_DUMP
        >>> article = next(wikisense.read_articles(SAMPLE_DUMP))
        >>> {"title", "text", "links", "categories"} <= article.keys()
        True
    """
    chosen = ExtractOptions.of(options)
    _check_fit(chosen, None, is_folder=False)
    found, reader = _opened(sources, chosen)

    def lines_of(chunk: _Chunk) -> Strings:
        return json_lines(_columns(chunk, chosen, found.site))

    def records() -> Iterator[dict[str, Any]]:
        with (
            local_workers(chosen.workers) as workers,
            reader.templates_read(workers),
            contextlib.closing(reader.batches(workers)) as chunks,
        ):
            for lines in workers.map(lines_of, chunks):
                yield from map(json.loads, lines.raws())
        _warn_of_copies(reader)

    return records()


def _opened(
    names: StrPath | Iterable[StrPath], options: ExtractOptions
) -> tuple[Sources, ArticleReader]:
    listed = [names] if isinstance(names, str | os.PathLike) else list(many(names, "sources"))
    for name in listed:
        one_path(name, "source")
    sources = find_sources(listed, options.lang, options.base_url)
    linked = options.link_namespaces
    selection = Selection(
        namespace_numbers(options.namespaces, sources.site),
        frozenset() if linked is None else namespace_numbers(linked, sources.site),
        None if options.templates is None else Path(options.templates),
        options.min_chars,
        options.skip_disambiguation,
        options.tables,
        options.expand_templates,
    )
    return sources, ArticleReader(sources, selection, options.progress)


def _output(
    name: str, options: ExtractOptions, inputs: list[Path]
) -> tuple[Output | Folder, str | None]:
    """Where to write, and in which of WikiExtractor's layouts, if any."""
    if names_records(name):
        _check_fit(options, None, is_folder=False)
        return Output.named(name, inputs), None
    if name == "-" or Output(Path(name)).is_stream:
        _check_fit(options, options.layout, is_folder=False)
        return Output.named(name, inputs), options.layout
    size = _FILE_BYTES if options.file_bytes is None else options.file_bytes
    folder, layout = Folder.named(name, size, options.compress, inputs), options.layout or "doc"
    _check_fit(options, layout, is_folder=True)
    return folder, layout


def _check_fit(options: ExtractOptions, layout: str | None, *, is_folder: bool) -> None:
    if layout and options.passages:
        raise InputError("WikiExtractor's layouts hold no passages. Use --out FILE.jsonl.")
    if not layout and (options.layout or options.html_safe):
        raise InputError(
            "--text and --html-safe belong to WikiExtractor's layouts, and a .jsonl or .parquet "
            "file holds the full record. Name a folder with -o, or leave the flag out."
        )
    if not is_folder and (options.compress or options.file_bytes is not None):
        raise InputError(
            "-b and -c apply to a folder of files. Name one with -o; or, to compress a single "
            "file, end its name with .jsonl.gz or .jsonl.bz2."
        )


def _write(
    reader: ArticleReader,
    output: Output | Folder,
    layout: str | None,
    options: ExtractOptions,
    site: Site,
    workers: Workers,
) -> int:
    def checked_chunks() -> Generator[_Chunk, None, None]:
        yield from reader.batches(workers)
        if reader.copies.outdated and not (isinstance(output, Output) and output.is_stream):
            raise _NewerCopyError

    def lines_of(chunk: _Chunk) -> Strings:
        batch, is_safe = chunk[0].where(chunk[1]), options.html_safe is not False
        return laid_out(batch, site, layout or "doc", options.links, is_safe)

    with contextlib.closing(checked_chunks()) as chunks:
        if layout or isinstance(output, Folder):
            return output.write_lines(lines_of, chunks, workers, site.licence)
        return output.write_records(
            lambda chunk: _columns(chunk, options, site), chunks, workers, site.licence
        )


def _columns(chunk: _Chunk, options: ExtractOptions, site: Site) -> Columns:
    batch = chunk[0].where(chunk[1])
    if options.passages:
        return passage_columns(batch, site, checked_size(options.max_chars), options.tables)
    return article_columns(batch, site)


def _warn_of_copies(reader: ArticleReader) -> None:
    if reader.copies.outdated:
        _log.warning(
            "%d article(s) had been given out when a newer revision of the same title came. The "
            "last record of a title is the newest; a file or folder would hold that one alone.",
            reader.copies.outdated,
        )
