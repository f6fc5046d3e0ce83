"""Where each link of some articles stands: under which heading, in which item, cell or field."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, U8, Array, Bools, rows_of, split_evenly
from wikisense.ml.hashing import together
from wikisense.ner.words import words_in
from wikisense.store.generation import Store
from wikisense.wikitext.scanned import LinkKind, MarkKind

_SHARD_BYTES = 4 << 20
_CELLS = (MarkKind.CELL, MarkKind.HEADER_CELL)


class Marks(NamedTuple):
    articles: I32  # counted from the shard's first
    kinds: I32
    levels: I32
    starts: I64  # in the buffer of bodies
    ends: I64

    def latest(self, chosen: Bools) -> I64:
        """For each mark, the last chosen one of its article up to itself, or ABSENT."""
        found = np.maximum.accumulate(np.where(chosen, np.arange(len(chosen)), ABSENT))
        return np.where(self.articles[found] == self.articles, found, ABSENT)

    def columns(self) -> I64:
        """For each cell, its place in its row, from 1."""
        cells = np.cumsum(np.isin(self.kinds, _CELLS))
        return cells - cells[self.latest(self.kinds == MarkKind.ROW)]


class LinkLayout(NamedTuple):
    """Marks are in the order of the bodies. The arrays after them have a value for each link."""

    data: U8
    bounds: I64  # of the bodies
    marks: Marks
    articles: I32
    starts: I64
    ends: I64
    kinds: U8
    pages: I32
    last_marks: I64  # the mark that opened last before the link, or ABSENT

    def holders(self) -> I64:
        """The heading, list item, cell or field that holds each link, or ABSENT."""
        is_inside = self.starts < np.append(self.marks.ends, 0)[self.last_marks]
        return np.where(is_inside, self.last_marks, ABSENT)

    def captions(self, alphabet: I32) -> I64:
        """A hash of each link's heading, column header or field name; 0 if it has none."""
        marks = self.marks
        named = np.isin(marks.kinds, (MarkKind.HEADING, MarkKind.HEADER_CELL, MarkKind.FIELD_NAME))
        ends = np.where(named, np.minimum(marks.ends, marks.starts + 60), marks.starts)
        words = words_in(self.data, marks.starts, ends, alphabet)
        names = np.append(together(words.nth(words.hashes, 0), words.nth(words.hashes, -1)), 0)
        choices = {
            LinkKind.CONTENT: marks.latest(marks.kinds == MarkKind.HEADING),
            LinkKind.INFOBOX: marks.latest(marks.kinds == MarkKind.FIELD_NAME),
            LinkKind.TABLE: _headers(marks),
        }
        chosen = [np.append(found, ABSENT)[self.last_marks] for found in choices.values()]
        captions: I64 = names[np.select([self.kinds == kind for kind in choices], chosen, ABSENT)]
        return captions


def marks_of(store: Store, articles: range, bounds: I64) -> Marks:
    """`bounds` are those of the articles' bodies."""
    rows, offsets = store.pages.mark_rows.of(articles)
    owners, (kinds, levels, starts, ends) = rows_of(offsets), rows.T
    marks = Marks(owners, kinds, levels, bounds[owners] + starts, bounds[owners] + ends)
    order = np.argsort(marks.starts, stable=True)
    order = order[kinds[order] != MarkKind.ASIDE]
    return Marks(*(column[order] for column in marks))


def layout_of(store: Store, articles: range) -> LinkLayout:
    """Held-out articles have their marks, but no links."""
    data, bounds = store.pages.body_blocks.strings(articles)
    marks = marks_of(store, articles, bounds)
    links = store.links.spans.between(articles.start, articles.stop)
    links = links.where(store.counted[articles.start + links.sources()])
    sources = links.sources()
    order = np.argsort(bounds[sources] + links.starts, stable=True)
    firsts, lasts = (bounds[sources] + links.starts)[order], (bounds[sources] + links.ends)[order]
    last_marks = np.searchsorted(marks.starts, firsts, "right") - 1
    last_marks[np.append(marks.articles, ABSENT)[last_marks] != sources[order]] = ABSENT
    placed = sources[order], firsts, lasts, links.kinds[order], links.pages[order], last_marks
    return LinkLayout(data, bounds, marks, *placed)


def sampled_shards(store: Store, most_bytes: int | None = None) -> list[range]:
    """Small shards of articles, spread over the wiki, with at most about this much text."""
    shards = split_evenly(store.pages.body_blocks.offsets, _SHARD_BYTES)
    count = len(shards) if most_bytes is None else min(len(shards), most_bytes // _SHARD_BYTES)
    return [shards[number * len(shards) // count] for number in range(count)]


def title_shards(store: Store) -> list[range]:
    return split_evenly(store.pages.titles.offsets, 1 << 20)


def _headers(marks: Marks) -> Array:
    """For each cell, the first header cell in its column of its table."""
    keys = together(marks.latest(marks.kinds == MarkKind.TABLE), marks.columns())
    headers = np.flatnonzero(marks.kinds == MarkKind.HEADER_CELL)
    return np.append(headers, ABSENT)[first_places(keys[headers], keys)]


def first_places(keys: Array, wanted: Array) -> I64:
    """Where each wanted key first is among `keys`, or ABSENT."""
    distinct, places = np.unique(keys, return_index=True)
    at = np.searchsorted(distinct, wanted)
    is_there = (at < len(distinct)) & (np.append(distinct, 0)[at] == wanted)
    return np.where(is_there, np.append(places, ABSENT)[at], ABSENT)
