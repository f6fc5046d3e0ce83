"""The columns of articles and passages, the same whether they come from a dump or a store."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I32, I64, Array, Bools, offsets_of, rows_of
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings
from wikisense.dumps.site import Site
from wikisense.export.columns import Columns, Lists, Nullable, unless_empty
from wikisense.export.joining import chosen, concatenated, digits
from wikisense.store.passages import PassageKind, cut_passages
from wikisense.text.sentences import in_characters
from wikisense.wikitext.scanned import LinkKind, MarkKind, ScannedPages

_LINK_KINDS = [kind.name.lower() for kind in LinkKind]
_PASSAGE_KINDS = [kind.name.lower() for kind in PassageKind]


class ArticleBatch(NamedTuple):
    ids: I64
    revisions: I64
    qids: I32  # the number of the Wikidata item, or 0
    titles: Strings
    pages: ScannedPages

    def where(self, kept: Bools) -> "ArticleBatch":
        pages = self.pages
        link_offsets, links = taken_runs(pages.link_offsets, np.flatnonzero(kept))
        mark_offsets, marks = taken_runs(pages.mark_offsets, np.flatnonzero(kept))
        pages = ScannedPages(
            bodies=pages.bodies.take(kept),
            text_lengths=pages.text_lengths[kept],
            redirects=pages.redirects.take(kept),
            is_disambiguation=pages.is_disambiguation[kept],
            is_hidden=pages.is_hidden[kept],
            link_offsets=link_offsets,
            link_starts=pages.link_starts[links],
            link_ends=pages.link_ends[links],
            link_kinds=pages.link_kinds[links],
            link_targets=pages.link_targets.take(links),
            mark_offsets=mark_offsets,
            marks=pages.marks[marks],
        )
        numbers = self.ids[kept], self.revisions[kept], self.qids[kept]
        return ArticleBatch(*numbers, self.titles.take(kept), pages)


def article_columns(batch: ArticleBatch, site: Site, categories: Lists | None = None) -> Columns:
    """The columns of articles. Without `categories`, they have those that the wikitext names."""
    pages = batch.pages
    if categories is None:
        is_category = pages.link_kinds == LinkKind.CATEGORY
        offsets = kept_offsets(pages.link_offsets, is_category)
        categories = Lists(offsets, pages.link_targets.take(is_category))
    return {
        "id": batch.ids,
        "revision": batch.revisions,
        "title": batch.titles,
        "url": unless_empty(_urls(map(site.url, batch.titles.texts()))),
        "qid": _qids(batch.qids),
        "is_disambiguation": pages.is_disambiguation,
        "text": running_texts(pages),
        "links": Lists(*link_columns(pages)),
        "categories": categories,
        "sections": _section_lists(pages),
    }


def passage_columns(batch: ArticleBatch, site: Site, characters: int, tables: bool) -> Columns:
    passages = cut_passages(batch.pages, site.lang, characters, asides=tables)
    owners, texts = passages.pages, passages.texts
    urls = _urls(map(site.revision_url, batch.titles.texts(), batch.revisions.tolist()))
    path_lengths = np.fromiter(map(len, passages.paths), np.int64)
    path_offsets, headings = taken_runs(offsets_of(path_lengths), passages.sections)
    all_headings = Strings.from_texts(heading for path in passages.paths for heading in path)
    start, end = _in_code_points(batch.pages.bodies, owners, passages.starts, passages.ends)

    holders, spans = rows_of(passages.link_offsets), (passages.link_starts, passages.link_ends)
    link_start, link_end = _in_code_points(texts, holders, *spans)
    links: Columns = {
        "start": link_start,
        "end": link_end,
        "anchor": _parts(texts, holders, *spans),
        "target": batch.pages.link_targets.take(passages.links),
        "kind": chosen(_LINK_KINDS, batch.pages.link_kinds[passages.links]),
    }
    return {
        "id": Strings.from_texts(passages.ids(batch.ids)),
        "page_id": batch.ids[owners],
        "revision": batch.revisions[owners],
        "title": batch.titles.take(owners),
        "url": unless_empty(urls.take(owners)),
        "qid": _qids(batch.qids[owners]),
        "section": Strings.from_texts(map(" > ".join, passages.paths)).take(passages.sections),
        "section_path": Lists(path_offsets, all_headings.take(headings)),
        "kind": chosen(_PASSAGE_KINDS, passages.kinds),
        "start": start,
        "end": end,
        "text": texts,
        "links": Lists(passages.link_offsets, links),
    }


def running_texts(pages: ScannedPages) -> Strings:
    starts = pages.bodies.offsets[:-1]
    return Strings.from_spans(pages.bodies.data, starts, starts + pages.text_lengths)


def link_columns(pages: ScannedPages) -> tuple[I64, Columns]:
    """As in `parse`, a link outside the running text has an empty span at the text's end."""
    kept = pages.link_kinds < LinkKind.CATEGORY
    offsets = kept_offsets(pages.link_offsets, kept)
    owners, kinds = rows_of(offsets), pages.link_kinds[kept]
    spans = pages.link_starts[kept], pages.link_ends[kept]
    in_text = (np.where(kinds == LinkKind.CONTENT, at, pages.text_lengths[owners]) for at in spans)
    start, end = _in_code_points(pages.bodies, owners, *in_text)
    return offsets, {
        "start": start,
        "end": end,
        "anchor": _parts(pages.bodies, owners, *spans),
        "target": pages.link_targets.take(kept),
        "kind": chosen(_LINK_KINDS, kinds),
    }


def kept_offsets(offsets: I64, kept: Bools) -> I64:
    """The bounds of runs, once the items that are not kept are gone."""
    return np.searchsorted(np.flatnonzero(kept), offsets)


def taken_runs(offsets: I64, numbers: Array) -> tuple[I64, I32]:
    """The bounds of the runs with these numbers, put end to end, and the places of their items."""
    places = np.arange(offsets[-1], dtype=np.int32)
    return Csr(offsets, places, places).take(numbers)[:2]


def _section_lists(pages: ScannedPages) -> Lists:
    """A section reaches to the next heading of the same or a higher rank."""
    is_heading = pages.marks[:, 0] == MarkKind.HEADING
    offsets = kept_offsets(pages.mark_offsets, is_heading)
    owners = rows_of(offsets)
    _, levels, starts, ends = pages.marks[is_heading].T
    stops = pages.text_lengths[owners]
    for level in set(levels.tolist()):
        enders = np.flatnonzero(levels <= level)
        own, following = enders[:-1], enders[1:]
        is_ended = (levels[own] == level) & (owners[own] == owners[following])
        stops[own[is_ended]] = starts[following[is_ended]] - 1
    start, end = _in_code_points(pages.bodies, owners, starts, stops)
    titles = _parts(pages.bodies, owners, starts, ends)
    return Lists(offsets, {"title": titles, "level": levels, "start": start, "end": end})


def _parts(strings: Strings, owners: Array, starts: Array, ends: Array) -> Strings:
    bases = strings.offsets[owners]
    return Strings.from_spans(strings.data, bases + starts, bases + ends)


def _in_code_points(strings: Strings, owners: Array, starts: Array, ends: Array) -> tuple[I64, I64]:
    """Spans in bytes of their owners' strings, as spans in code points."""
    bases = strings.offsets[owners]
    base, start, end = in_characters(strings.data, np.stack([bases, bases + starts, bases + ends]))
    return start - base, end - base


def _urls(urls: Iterable[str | None]) -> Strings:
    return Strings.from_texts(url or "" for url in urls)


def _qids(numbers: I32) -> Nullable:
    return Nullable(concatenated([b"Q", digits(numbers)]), numbers > 0)
