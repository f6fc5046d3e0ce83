"""Cuts pages, scanned or stored, into passages of bounded size that stay within a section."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple, TypeVar

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, U8, Array, Bools, Out, offsets_of, rows_of
from wikisense._core.jit.kernel import inner, kernel
from wikisense._core.strings import Strings
from wikisense.errors import InputError
from wikisense.store.table_text import Asides, render_asides
from wikisense.text import sentences
from wikisense.text.sentences import SentenceRules, class_at, end_after_stop, skip_class
from wikisense.wikitext.scanned import LinkKind, MarkKind, ScannedPages

DEFAULT_CHARACTERS = 1000
_NEWLINE, _SPACE = b"\n "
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
        """The page's id and a hash of the headings and text, so nothing else can change it."""
        seeds = ["\n".join([*path, "", ""]).encode() for path in self.paths]
        rows = zip(
            page_ids[self.pages].tolist(), self.sections.tolist(), self.texts.raws(), strict=True
        )
        seen, ids = Counter[str](), []
        for page_id, section, text in rows:
            name = f"{page_id}-{hashlib.sha256(seeds[section] + text).hexdigest()[:16]}"
            seen[name] += 1
            ids.append(name if seen[name] == 1 else f"{name}-{seen[name]}")
        return ids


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
    blocks, paths = _sections(pages)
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


def _sections(pages: ScannedPages) -> tuple[_Blocks, list[tuple[str, ...]]]:
    """A block for each page's lead, and for the text from each heading to the next."""
    data, bases = pages.bodies
    owners = rows_of(pages.mark_offsets).astype(np.int64)
    kinds, levels, starts, ends = pages.marks.T
    is_heading = (kinds == MarkKind.HEADING) & (ends <= pages.text_lengths[owners])
    # A lead is a section under an empty heading of level 0.
    places = np.searchsorted(owners[is_heading], np.arange(pages.bodies.size))
    owners = np.insert(owners[is_heading], places, np.arange(pages.bodies.size))
    levels, starts, ends = (np.insert(c[is_heading], places, 0) for c in (levels, starts, ends))
    starts, ends = starts + bases[owners], ends + bases[owners]
    stops = np.minimum(np.append(starts[1:], len(data)), (bases[:-1] + pages.text_lengths)[owners])

    paths = heading_paths(levels.tolist(), Strings.from_spans(data, starts, ends).texts())
    numbers = np.arange(len(paths))
    return _Blocks(ends, stops, owners, numbers, np.zeros(len(paths), np.uint8), starts), paths


def _aside_blocks(asides: Asides, sections: _Blocks, shift: int) -> _Blocks:
    # An aside that stood just before a heading belongs to the section above.
    below = np.searchsorted(sections.positions, asides.positions) - 1
    numbers = np.maximum(below, np.searchsorted(sections.pages, asides.pages))
    is_table = asides.kinds == MarkKind.TABLE
    kinds = np.where(is_table, PassageKind.TABLE, PassageKind.INFOBOX).astype(np.uint8)
    bounds = asides.texts.offsets + shift
    return _Blocks(bounds[:-1], bounds[1:], asides.pages, numbers, kinds, asides.positions)


def _placed(pages: ScannedPages, chosen: Bools) -> _Links:
    numbers = np.flatnonzero(chosen)
    bases = pages.bodies.offsets[rows_of(pages.link_offsets)[numbers]]
    starts, ends = pages.link_starts[numbers] + bases, pages.link_ends[numbers] + bases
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
            # Most texts fit as they are, and need not be read.
            fits = len(text) - at <= size and _SPACE < text[len(text) - 1] < 0x80
            end = (
                len(text) if fits else _passage_end(rules, text, at, size, least, links, link, base)
            )
            cuts[count, 0], cuts[count, 1], cuts[count, 2] = block, base + at, base + end
            count += 1
            at = skip_class(rules.classes, text, end, sentences.SPACE, 0)
    return count


@inner
def _passage_end(
    rules: SentenceRules,
    text: U8,
    at: int,
    size: int,
    least: int,
    links: _Links,
    link: int,
    base: int,
) -> int:
    """The last place that fits, of the best kind: a line's end, a sentence's, a word's, any."""
    line = sentence = wrap = word = character = pending = ABSENT
    filled = start = at
    for count in range(size + 1):
        if at == len(text):
            return filled
        bits, after = class_at(rules.classes, text, at)
        while link < len(links.ends) and links.ends[link] <= base + filled:
            link += 1
        if filled > start and (link == len(links.ends) or links.starts[link] >= base + filled):
            if text[at] == _NEWLINE and count >= least:
                line = filled
            if text[at] == _NEWLINE or at == pending:
                sentence = filled
            if text[at] == WRAP and count >= least:
                wrap = filled
            if bits & sentences.SPACE:
                word = filled
            if not bits & sentences.ATTACHED:
                character = filled
        if bits & _ANY_STOP:
            pending = end_after_stop(rules, text, at)
        if count < size and not bits & sentences.SPACE:
            filled = after
        at = after
    return _first_found(line, sentence, wrap, word, character, filled)


@inner
def _first_found(line: int, sentence: int, wrap: int, word: int, character: int, last: int) -> int:
    for end in (line, sentence, wrap, word, character):
        if end != ABSENT:
            return end
    return last
