"""Reads articles as sentences, with the links that stand in them."""

import re
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, U8, Array, Bools, offsets_of
from wikisense._core.strings import Strings
from wikisense.store.generation import Store
from wikisense.text.sentences import sentence_spans_of
from wikisense.wikitext.scanned import LinkKind, MarkKind

# Longer than the running text of all but a few articles.
PAGE_BYTES = 200_000


class LabelledSpans(NamedTuple):
    """Spans of a buffer, in order, each with a number."""

    starts: I64
    ends: I64
    values: I64

    @classmethod
    def joined(cls, parts: list[Array]) -> "LabelledSpans":
        """From tables with a row of (start, end, value) for each span."""
        table = np.concatenate([np.empty((0, 3), np.int64), *parts])
        return cls(*table[np.argsort(table[:, 0], stable=True)].T)

    def at(self, places: Array) -> I64:
        """The value of the span that holds each place, or ABSENT."""
        spans = np.searchsorted(self.starts, places, "right") - 1
        inside = places < np.append(self.ends, 0)[spans]
        return np.where(inside, np.append(self.values, ABSENT)[spans], ABSENT)


class Prose(NamedTuple):
    """The sentences of some articles. Spans count bytes of `data`."""

    articles: I32
    data: U8
    bases: I64  # where each article starts
    definitions: Strings  # each article's first sentence
    starts: I64
    ends: I64
    owners: I64  # places in `articles`
    is_running: Bools  # neither a heading nor a list item
    links: LabelledSpans

    def only(self, chosen: Array | slice) -> "Prose":
        return self._replace(
            starts=self.starts[chosen],
            ends=self.ends[chosen],
            owners=self.owners[chosen],
            is_running=self.is_running[chosen],
        )

    @property
    def places(self) -> I64:
        """Where each sentence starts in its article."""
        return self.starts - self.bases[self.owners]

    @property
    def sentences(self) -> Strings:
        return Strings.from_spans(self.data, self.starts, self.ends)


def running_text(store: Store, article: int, most: int = PAGE_BYTES) -> bytes:
    """Of a longer text, as many characters as fit in `most` bytes."""
    return store.pages.text(article, most).encode()


def read_prose(store: Store, articles: Array, most: int = PAGE_BYTES) -> Prose:
    """Every sentence in the first `most` bytes of each article."""
    texts = _read(store, articles, most)
    return _in_sentences(store, texts, np.ones(len(texts.lines) - 1, np.bool_))


def read_paragraphs(store: Store, articles: Array, spellings: set[bytes], target: int) -> Prose:
    """Each article's first paragraph, and those that have one of the spellings or link to a page.

    Most of a page has neither, and searching it is far quicker than cutting it into sentences.
    """
    texts = _read(store, articles, PAGE_BYTES)
    found = [use.start() for s in spellings for use in re.finditer(re.escape(s), texts.data)]
    linking = texts.links.starts[texts.links.values == target]
    places = np.concatenate([np.array(found, np.int64), linking, texts.bases[:-1]])
    is_wanted = np.zeros(len(texts.lines) - 1, np.bool_)
    is_wanted[np.searchsorted(texts.lines, places, "right") - 1] = True
    return _in_sentences(store, texts, is_wanted)


class _Texts(NamedTuple):
    articles: I32
    data: bytes
    bases: I64  # where each article starts
    lines: I64  # where each line starts, and the last one ends
    links: LabelledSpans
    marks: LabelledSpans  # headings and list items


def _read(store: Store, articles: Array, most: int) -> _Texts:
    texts = [running_text(store, article, most) + b"\n" for article in articles.tolist()]
    bases = offsets_of(np.array([len(text) for text in texts], np.int64))
    spans = store.links.spans.take(articles)
    sources = spans.sources()
    starts, ends = bases[sources] + spans.starts, bases[sources] + spans.ends
    kept = (spans.kinds == LinkKind.CONTENT) & (ends < bases[sources + 1])
    links = [np.column_stack([starts, ends, spans.pages])[kept]]
    lines = []
    for article, base, text in zip(articles.tolist(), bases.tolist(), texts, strict=False):
        marks = store.pages.marks(article)
        kept = (marks[:, 0] <= MarkKind.LIST_ITEM) & (marks[:, 3] < len(text))
        lines.append(marks[kept][:, [2, 3, 0]] + np.array([base, base, 0]))
    data = b"".join(texts)
    breaks = np.append(0, np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")) + 1)
    return _Texts(
        articles, data, bases, breaks, LabelledSpans.joined(links), LabelledSpans.joined(lines)
    )


def _in_sentences(store: Store, texts: _Texts, is_wanted: Bools) -> Prose:
    """The sentences of the wanted lines."""
    data, line_starts = np.frombuffer(texts.data, np.uint8), texts.lines[:-1][is_wanted]
    lines = Strings.from_spans(data, line_starts, texts.lines[1:][is_wanted])
    starts, ends, bounds = sentence_spans_of(lines, store.site.lang)
    shifts = (line_starts - lines.offsets[:-1]).repeat(np.diff(bounds))
    starts, ends = starts + shifts, ends + shifts
    owners = np.searchsorted(texts.bases, starts, "right") - 1
    firsts = np.searchsorted(owners, np.arange(len(texts.articles)))
    definitions = Strings.from_spans(data, np.append(starts, 0)[firsts], np.append(ends, 0)[firsts])
    is_running = texts.marks.at(starts) == ABSENT
    return Prose(
        texts.articles,
        data,
        texts.bases,
        definitions,
        starts,
        ends,
        owners,
        is_running,
        texts.links,
    )
