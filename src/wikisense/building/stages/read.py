"""Reads the XML into a checkpoint for each chunk. The next stages all start from those."""

import logging
import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wikisense import limits
from wikisense._core.arrays import I32, I64, U8, Bools, rows_of
from wikisense._core.strings import Numbering, Strings
from wikisense.building.checkpoints import Saved, run_and_save
from wikisense.building.config import digest, source_key
from wikisense.building.draft import READ
from wikisense.building.workspace import Workspace
from wikisense.dumps.passes import DumpPasses
from wikisense.dumps.receipts import sha1_of, size_and_time
from wikisense.dumps.scanning import PageScanner, Role
from wikisense.dumps.templates import commonest, read_templates
from wikisense.dumps.xml_file import Chunk, XmlFile
from wikisense.store.blocks import Compressed
from wikisense.store.links import Spans
from wikisense.store.pages import DISAMBIGUATION, LIST
from wikisense.wikitext.expansion.library import TemplateLibrary
from wikisense.wikitext.scanned import MarkKind, ScannedPages

# Only on a category's record, in place of the article flags.
HIDDEN = 4

_log = logging.getLogger(__name__)


class Records(NamedTuple):
    """One for each article, redirect and category page, before any is found to be superseded."""

    titles: Strings  # a category's has no prefix
    redirects: Strings
    roles: U8
    ids: I64
    revisions: I64
    timestamps: I64
    flags: U8
    text_lengths: I32


class ScannedShard(NamedTuple):
    records: Records
    bodies: Compressed
    marks: Compressed
    links: Spans  # of every kind; `pages` are numbers of `targets`
    targets: Strings
    skipped: dict[str, int]
    oversized: list[str]
    dropped_templates: dict[str, int]


class _FileRead(NamedTuple):
    shards: list[str]


class _TemplatesRead(NamedTuple):
    found_any: bool


def run(work: Workspace) -> None:
    site, settings = work.sources.site, work.settings
    keys = [source_key(file.path, site, settings) for file in work.sources.xml_files]
    scanners = [
        PageScanner.for_file(file, site, settings.namespaces, settings.templates)
        for file in work.sources.xml_files
    ]
    library_key = digest(keys)
    if library := _template_library(work, library_key, scanners):
        # Any of the files may hold a template that changes the pages of the others.
        keys = [digest(key, library_key) for key in keys]
    for stale in work.scratch.iterdir():
        if stale.name.partition("-")[0] not in (library_key, *keys):
            shutil.rmtree(stale) if stale.is_dir() else stale.unlink()
    checksums = work.map("checksums", sha1_of, work.sources.paths)
    names = []
    for key, file, scanner in zip(keys, work.sources.xml_files, scanners, strict=True):
        names += _read_file(work, key, file, replace(scanner, library=library))
        work.sources.finish_with(file)
    work.summary.update(shards=names, sha1=list(checksums))

    skipped, dropped, oversized = Counter[str](), Counter[str](), []
    for name in names:
        shard = work.checkpoint(name, ScannedShard).load()
        skipped.update(shard.skipped)
        dropped.update(shard.dropped_templates)
        oversized += shard.oversized
    for title in oversized:
        _log.warning("Skipped %r: it is over %d MB", title, limits.PAGE_BYTES >> 20)
    work.summary.update(
        skipped=dict(skipped), oversized=oversized, dropped_templates=commonest(dropped)
    )


def shards(work: Workspace) -> list[Saved[ScannedShard]]:
    """What this stage left, in the order of the sources."""
    names = work.draft.manifest["stages"][READ]["shards"]
    return [Saved(work.draft.scratch(READ) / name, ScannedShard) for name in names]


def _template_library(
    work: Workspace, key: str, scanners: list[PageScanner]
) -> TemplateLibrary | None:
    folder = work.scratch / f"{key}-templates"
    finished = work.checkpoint(f"{key}-all", _TemplatesRead)
    if not finished.exists:

        def progress(step: str, done: int, total: int) -> None:
            work.check_running()
            work.progress(f"{READ}: {step}", done, total)

        folder.mkdir(exist_ok=True)
        passes = DumpPasses(work.sources.xml_files, progress)
        library = read_templates(work.sources.site, passes, scanners, folder, work.workers)
        finished.save(_TemplatesRead(library is not None))
    return TemplateLibrary(folder) if finished.load().found_any else None


def _read_file(work: Workspace, key: str, file: XmlFile, scanner: PageScanner) -> list[str]:
    finished = work.checkpoint(f"{key}-all", _FileRead)
    if finished.exists:
        names = finished.load().shards
        if all(work.checkpoint(name, ScannedShard).exists for name in names):
            return names
    saved = work.map("pages", run_and_save, _tasks(work, key, file), _read_shard, scanner)
    names = [shard.path.name for shard in saved]
    finished.save(_FileRead(names))
    return names


def _tasks(work: Workspace, key: str, file: XmlFile) -> Iterator[tuple[Saved[ScannedShard], Chunk]]:
    sizes = [size_and_time(other.path)[0] for other in work.sources.xml_files]
    place = work.sources.xml_files.index(file)
    # Small chunks stay in cache and share out well; large ones keep a large wiki's files few.
    chunk_size = 32 << 20 if sizes[place] > 256 << 20 else 4 << 20
    for chunk in file.chunks(chunk_size, work.workers.count):
        yield work.checkpoint(f"{key}-{chunk.number}", ScannedShard), chunk
        work.progress(f"{READ}: pages", sum(sizes[:place]) + chunk.position, sum(sizes))


def _read_shard(chunk: Chunk, scanner: PageScanner) -> ScannedShard:
    raw, scanned, roles, redirects, dropped = scanner.scan(chunk, for_build=True)
    flags = np.where(scanned.is_disambiguation, DISAMBIGUATION, 0) | LIST * _is_list(scanned)
    is_category = roles == Role.CATEGORY
    flags[is_category] = HIDDEN * scanned.is_hidden[is_category]
    names = [title.partition(b":")[2] or title for title in raw.titles.take(is_category).raws()]
    records = Records(
        raw.titles.replaced(is_category, Strings.from_bytes(names)),
        redirects,
        roles,
        raw.ids,
        raw.revisions,
        raw.timestamps,
        flags.astype(np.uint8),
        scanned.text_lengths,
    )
    targets = Numbering()
    links = Spans(
        scanned.link_offsets,
        scanned.link_starts,
        scanned.link_ends,
        scanned.link_kinds,
        targets.add(scanned.link_targets),
    )
    mark_bytes = np.ascontiguousarray(scanned.marks, "<i4").reshape(-1).view(np.uint8)
    marks = Strings(mark_bytes, scanned.mark_offsets * 16)
    return ScannedShard(
        records,
        Compressed.of(scanned.bodies),
        Compressed.of(marks),
        links,
        targets.table.strings,
        raw.skipped,
        raw.oversized,
        dict(dropped),
    )


def _is_list(scanned: ScannedPages) -> Bools:
    """Whether list items and table cells make up three quarters of a page."""
    kinds, _, starts, ends = scanned.marks.T
    listed = np.isin(kinds, [MarkKind.LIST_ITEM, MarkKind.CELL, MarkKind.HEADER_CELL])
    sizes = np.bincount(
        rows_of(scanned.mark_offsets), (ends - starts + 1) * listed, scanned.bodies.size
    )
    is_list: Bools = sizes > 0.75 * scanned.bodies.lengths
    return is_list
