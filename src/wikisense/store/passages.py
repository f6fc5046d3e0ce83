"""Cuts pages, scanned or stored, into passages of bounded size that stay within a section."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple, TypeVar

import numpy as np

from wikisense._core.arrays import (
    ABSENT,
    I32,
    I64,
    U8,
    Array,
    Bools,
    Out,
    lengths_of,
    offsets_of,
    rows_of,
)
from wikisense._core.jit.kernel import inner, kernel
from wikisense._core.strings import Strings
from wikisense.errors import InputError
from wikisense.store.generation import Store
from wikisense.store.table_text import Asides, render_asides
from wikisense.text import sentences
from wikisense.text.sentences import SentenceRules, class_at, end_after_stop, skip_class
from wikisense.wikitext.scanned import LinkKind, MarkKind, ScannedPages

DEFAULT_CHARACTERS = 1000
_CHAPTER_LEVEL = 2
# The kinds of place where a passage may end, the best first.
_LINE, _SENTENCE, _WRAP, _WORD, _CHARACTER = range(5)
_NEWLINE = ord("\n")
# Stands for a line break that only wraps a paragraph. It is a space to the sentence rules.
WRAP = ord("\r")
_ANY_STOP = sentences.STOP | sentences.UNSPACED_STOP


class PassageKind(IntEnum):
    TEXT = 0
    INFOBOX = 1
    TABLE = 2


class Passages(NamedTuple):
    """In the order of the pages and their text. Every span counts bytes."""

    texts: Strings
    pages: I64  # places in the batch
    kinds: U8
    starts: I64  # in the page's running text; an infobox or table has an empty span, where it stood
    ends: I64
    sections: I64  # places in `paths`
    paths: list[tuple[str, ...]]  # headings, the outermost first; none above the first heading
    link_offsets: I64
    links: I64  # places in the batch's arrays of links
    link_starts: I64  # in the passage's own text
    link_ends: I64

    def ids(self, page_ids: I64) -> list[str]:
        paths = [self.paths[section] for section in self.sections.tolist()]
        return passage_ids(page_ids[self.pages].tolist(), paths, self.texts.raws())


class ArticlePassages(NamedTuple):
    """The passages of some articles' running text, of which few are wanted whole."""

    articles: Array
    data: U8  # the texts, end to end
    pages: I64  # places in `articles`
    starts: I64  # in `data`
    ends: I64
    sections: I64
    levels: Array  # of each section's heading; 0 for a lead
    heading_spans: tuple[I64, I64]

    def texts(self, places: Array) -> Strings:
        return Strings.from_spans(self.data, self.starts[places], self.ends[places])

    def paths(self, places: Array) -> list[tuple[str, ...]]:
        """The headings above each of these passages, the outermost first."""
        levels, data, paths = self.levels.tolist(), self.data.data, []
        starts, ends = (column.tolist() for column in self.heading_spans)
        for section in self.sections[places].tolist():
            path, above = list[str](), levels[section] + 1
            while level := levels[section]:
                if level < above:
                    path.append(str(data[starts[section] : ends[section]], "utf-8"))
                    above = level
                section -= 1
            paths.append(tuple(reversed(path)))
        return paths

    def with_outer_headings(self, of_sections: Array) -> Array:
        """For each passage, the sum of the rows of its section and of the chapter around that."""
        is_inner = self.levels > _CHAPTER_LEVEL
        chapters = np.maximum.accumulate(np.arange(len(is_inner)) * ~is_inner)
        sums: Array = (of_sections + of_sections[chapters] * is_inner[:, None])[self.sections]
        return sums


class _Blocks(NamedTuple):
    """Stretches of one buffer that no passage crosses."""

    starts: I64
    ends: I64
    pages: I64
    sections: I64
    kinds: U8
    positions: I64  # in the buffer of bodies


class _Links(NamedTuple):
    """In the order of the buffer."""

    starts: I64
    ends: I64
    numbers: I64


_Columns = TypeVar("_Columns", _Blocks, _Links)


def checked_size(characters: int | None) -> int:
    if characters is None:
        return DEFAULT_CHARACTERS
    if not isinstance(characters, int) or characters < 1:
        raise InputError(f"A passage's size must be 1 character or more, not {characters!r}.")
    return min(characters, np.iinfo(np.int32).max)


def cut_passages(
    pages: ScannedPages, lang: str, characters: int = DEFAULT_CHARACTERS, *, asides: bool = False
) -> Passages:
    """No passage has more than `characters` code points. `asides` adds infoboxes and tables."""
    data, bases = pages.bodies
    blocks, levels = _sections(bases, pages.text_lengths, pages.marks, pages.mark_offsets)
    titles = Strings.from_spans(data, blocks.positions, blocks.starts).texts()
    paths = heading_paths(levels.tolist(), titles)
    links = _placed(pages, pages.link_kinds == LinkKind.CONTENT)
    if asides:
        rendered = render_asides(pages)
        blocks = _joined(blocks, _aside_blocks(rendered, blocks, len(data)))
        links = _joined(links, _aside_links(pages, rendered, len(data)))
        data = np.concatenate([data, rendered.texts.data])

    owners, starts, ends = _cuts(data, blocks, links, lang, characters)
    is_text = blocks.kinds[owners] == PassageKind.TEXT
    positions = np.where(is_text, starts, blocks.positions[owners])
    order = np.lexsort((positions, blocks.sections[owners], blocks.pages[owners]))
    owners, starts, ends, is_text = owners[order], starts[order], ends[order], is_text[order]
    positions = positions[order] - bases[blocks.pages[owners]]

    link_offsets, inside = _links_within(links, starts, ends)
    shifts = starts[rows_of(link_offsets)]
    return Passages(
        texts=Strings.from_spans(data, starts, ends),
        pages=blocks.pages[owners],
        kinds=blocks.kinds[owners],
        starts=positions,
        ends=positions + (ends - starts) * is_text,
        sections=blocks.sections[owners],
        paths=paths,
        link_offsets=link_offsets,
        links=links.numbers[inside],
        link_starts=links.starts[inside] - shifts,
        link_ends=links.ends[inside] - shifts,
    )


def cut_articles(store: Store, articles: Array) -> ArticlePassages:
    """The passages that `cut_passages` gives for stored articles, with less work for each."""
    (data, bases), spans = store.pages.texts(articles), store.links.spans.take(articles)
    blocks, levels = _sections(bases, lengths_of(bases), *store.pages.mark_rows.of(articles))
    numbers = (spans.kinds == LinkKind.CONTENT).nonzero()[0]
    links = _in_order(bases, spans.offsets, spans.starts, spans.ends, numbers)
    sections, starts, ends = _cuts(data, blocks, links, store.site.lang, DEFAULT_CHARACTERS)
    headings = blocks.positions, blocks.starts
    return ArticlePassages(
        articles, data, blocks.pages[sections], starts, ends, sections, levels, headings
    )


def passage_ids(
    page_ids: Iterable[int], paths: Iterable[tuple[str, ...]], texts: Iterable[bytes]
) -> list[str]:
    """The page's id and a hash of the headings and text, so nothing else can change it."""
    seen, ids = Counter[str](), []
    for page_id, path, text in zip(page_ids, paths, texts, strict=True):
        seed = "\n".join([*path, "", ""]).encode()
        name = f"{page_id}-{hashlib.sha256(seed + text).hexdigest()[:16]}"
        seen[name] += 1
        ids.append(name if seen[name] == 1 else f"{name}-{seen[name]}")
    return ids


def cut_spans(
    data: U8, starts: I64, ends: I64, lang: str, characters: int = DEFAULT_CHARACTERS
) -> I64:
    """Cut spans of plain text. Returns three rows: each passage's span, start and end."""
    blocks = _Blocks(starts, ends, starts, starts, np.zeros(len(starts), np.uint8), starts)
    return _cuts(data, blocks, _Links(*np.zeros((3, 0), np.int64)), lang, characters)


def heading_paths(levels: Iterable[int], titles: Iterable[str]) -> list[tuple[str, ...]]:
    """For each heading, those above it and itself. Level 0 starts a new text, and has none."""
    paths: list[tuple[str, ...]] = []
    above: dict[int, str] = {}
    for level, title in zip(levels, titles, strict=True):
        above = {outer: text for outer, text in above.items() if outer < level}
        if level:
            above[level] = title
        paths.append(tuple(above.values()))
    return paths


def _cuts(data: U8, blocks: _Blocks, links: _Links, lang: str, characters: int) -> I64:
    cuts = np.empty((len(data), 3), np.int32)
    count = _cut(sentences.sentence_rules(lang), data, blocks, links, characters, cuts)
    return cuts[:count].T.astype(np.int64, order="C")


def _joined(first: _Columns, second: _Columns) -> _Columns:
    columns: list[Array] = [np.append(first[at], second[at]) for at in range(len(first))]
    return type(first)(*columns)


def _sections(bases: I64, text_lengths: Array, marks: I32, offsets: I64) -> tuple[_Blocks, Array]:
    """A block for each page's lead, and for the text from each heading to the next; and levels."""
    owners = rows_of(offsets)
    is_heading = (marks[:, 0] == MarkKind.HEADING) & (marks[:, 3] <= text_lengths[owners])
    owners = owners[is_heading]
    # A lead is a section under an empty heading of level 0.
    pages = np.arange(len(text_lengths)).repeat(np.bincount(owners, None, len(text_lengths)) + 1)
    headings = np.zeros((4, len(pages)), np.int64)
    headings[:, np.arange(1, len(owners) + 1) + owners] = marks[is_heading].T
    starts, ends = headings[2:] + bases[pages]
    stops = (bases[:-1] + text_lengths)[pages]
    np.minimum(stops[:-1], starts[1:], out=stops[:-1])
    kinds = np.zeros(len(pages), np.uint8)
    return _Blocks(ends, stops, pages, np.arange(len(pages)), kinds, starts), headings[1]


def _aside_blocks(asides: Asides, sections: _Blocks, shift: int) -> _Blocks:
    # An aside that stood just before a heading belongs to the section above.
    below = np.searchsorted(sections.positions, asides.positions) - 1
    numbers = np.maximum(below, np.searchsorted(sections.pages, asides.pages))
    is_table = asides.kinds == MarkKind.TABLE
    kinds = np.where(is_table, PassageKind.TABLE, PassageKind.INFOBOX).astype(np.uint8)
    bounds = asides.texts.offsets + shift
    return _Blocks(bounds[:-1], bounds[1:], asides.pages, numbers, kinds, asides.positions)


def _placed(pages: ScannedPages, chosen: Bools) -> _Links:
    spans = pages.link_offsets, pages.link_starts, pages.link_ends
    return _in_order(pages.bodies.offsets, *spans, np.flatnonzero(chosen))


def _in_order(bases: I64, offsets: I64, starts: Array, ends: Array, numbers: I64) -> _Links:
    """Some of the pages' links, placed in the buffer in which the pages start at `bases`."""
    shifts = bases[:-1].repeat(lengths_of(offsets))[numbers]
    starts, ends = starts[numbers] + shifts, ends[numbers] + shifts
    order = np.argsort(starts, stable=True)
    return _Links(starts[order], ends[order], numbers[order])


def _aside_links(pages: ScannedPages, asides: Asides, shift: int) -> _Links:
    """The links of each piece, moved to where the piece was written."""
    kinds = pages.link_kinds
    links = _placed(pages, (kinds != LinkKind.CONTENT) & (kinds < LinkKind.CATEGORY))
    offsets, inside = _links_within(links, asides.sources, asides.sources + np.diff(asides.bounds))
    moves = (asides.bounds[:-1] + shift - asides.sources)[rows_of(offsets)]
    return _Links(links.starts[inside] + moves, links.ends[inside] + moves, links.numbers[inside])


def _links_within(links: _Links, starts: Array, ends: Array) -> tuple[I64, I64]:
    """For each span, the run of links that lie wholly in it."""
    firsts = np.searchsorted(links.starts, starts)
    stops = np.searchsorted(np.maximum.accumulate(links.ends), ends, "right")
    counts = np.maximum(stops - firsts, 0)
    offsets = offsets_of(counts)
    return offsets, np.arange(offsets[-1]) + np.repeat(firsts - offsets[:-1], counts)


@kernel
def _cut(
    rules: SentenceRules, data: U8, blocks: _Blocks, links: _Links, size: int, cuts: Out[I32]
) -> int:
    """Fill `cuts` with the block, start and end of each passage, and return their count."""
    count = link = 0
    for block in range(len(blocks.starts)):
        base, text = blocks.starts[block], data[blocks.starts[block] : blocks.ends[block]]
        # A row is kept whole at any cost in size; a paragraph, if that fills half a passage.
        least = size // 2 if blocks.kinds[block] == 0 else 0
        at = skip_class(rules.classes, text, 0, sentences.SPACE, 0)
        while at < len(text):
            while link < len(links.ends) and links.ends[link] <= base + at:
                link += 1
            limit = _after_characters(text, at, size)
            if limit < len(text):
                full = _after_characters(text, at, least)
                end = _passage_end(rules, text, at, full, limit, links, link, base)
            else:
                end = _trimmed(rules, text, at, limit)
            cuts[count, 0], cuts[count, 1], cuts[count, 2] = block, base + at, base + end
            count += 1
            at = skip_class(rules.classes, text, end, sentences.SPACE, 0)
    return count


@inner
def _after_characters(text: U8, at: int, count: int) -> int:
    """Where the next `count` characters end, or the text does."""
    while count and at < len(text):
        part = text[at : at + count]
        at, count = at + len(part), 0
        for place in range(len(part)):
            count += part[place] & 0xC0 == 0x80
    while at < len(text) and text[at] & 0xC0 == 0x80:
        at += 1
    return at


@inner
def _trimmed(rules: SentenceRules, text: U8, start: int, end: int) -> int:
    """`end`, moved back past any spaces."""
    for at in range(end - 1, start - 1, -1):
        if text[at] & 0xC0 != 0x80:
            if not class_at(rules.classes, text, at)[0] & sentences.SPACE:
                break
            end = at
    return end


@inner
def _passage_end(
    rules: SentenceRules,
    text: U8,
    start: int,
    full: int,
    limit: int,
    links: _Links,
    link: int,
    base: int,
) -> int:
    """The last place up to `limit` that is of the best kind, and in no link.

    The end of a line counts as such only from `full` on.
    """
    for kind in range(_CHARACTER + 1):
        for at in range(limit, (full if kind in (_LINE, _WRAP) else start) - 1, -1):
            if kind in (_LINE, _WRAP):
                place = at if text[at] == (_NEWLINE if kind == _LINE else WRAP) else ABSENT
            else:
                place = _break_at(rules, text, at, kind)
            if start < place <= limit:
                end, next_link = _trimmed(rules, text, start, place), link
                while next_link < len(links.ends) and links.ends[next_link] <= base + end:
                    next_link += 1
                if next_link == len(links.ends) or links.starts[next_link] >= base + end:
                    return end
    return _trimmed(rules, text, start, limit)


@inner
def _break_at(rules: SentenceRules, text: U8, at: int, kind: int) -> int:
    """Where the character at `at` lets a sentence, a word or a character end; or ABSENT."""
    if text[at] & 0xC0 == 0x80:
        return ABSENT
    bits = class_at(rules.classes, text, at)[0]
    if kind == _SENTENCE:
        if bits & _ANY_STOP:
            return end_after_stop(rules, text, at)
        return at if text[at] == _NEWLINE else ABSENT
    is_break = bits & sentences.SPACE != 0 if kind == _WORD else bits & sentences.ATTACHED == 0
    return at if is_break else ABSENT
