"""Reads articles as sentences, with the links that stand in them."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, U8, Array, Bools, offsets_of
from wikisense._core.strings import Strings
from wikisense.store.generation import Store
from wikisense.text.sentences import sentence_spans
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

    def only(self, chosen: Array) -> "Prose":
        return self._replace(
            starts=self.starts[chosen],
            ends=self.ends[chosen],
            owners=self.owners[chosen],
            is_running=self.is_running[chosen],
        )

    @property
    def sentences(self) -> Strings:
        return Strings.from_spans(self.data, self.starts, self.ends)


def running_text(store: Store, article: int, most: int = PAGE_BYTES) -> bytes:
    """Of a longer text, as many characters as fit in `most` bytes."""
    return store.pages.text(article, most).encode()


def read_prose(store: Store, articles: Array, most: int = PAGE_BYTES) -> Prose:
    texts = [running_text(store, article, most) + b"\n" for article in articles.tolist()]
    bases = offsets_of(np.array([len(text) for text in texts], np.int64))
    links, lines = [], []
    for article, base, text in zip(articles.tolist(), bases.tolist(), texts, strict=False):
        spans = store.links.spans.between(article, article + 1)
        kept = (spans.kinds == LinkKind.CONTENT) & (spans.ends < len(text))
        shift = np.array([base, base, 0])
        links.append(np.column_stack([spans.starts, spans.ends, spans.pages])[kept] + shift)
        marks = store.pages.marks(article)
        kept = (marks[:, 0] <= MarkKind.LIST_ITEM) & (marks[:, 3] < len(text))
        lines.append(marks[kept][:, [2, 3, 0]] + shift)
    data = np.frombuffer(b"".join(texts), np.uint8)
    starts, ends = sentence_spans(data, store.site.lang)
    owners = np.searchsorted(bases, starts, "right") - 1
    is_running = LabelledSpans.joined(lines).at(starts) == ABSENT
    firsts = np.searchsorted(owners, np.arange(len(articles)))
    definitions = Strings.from_spans(data, np.append(starts, 0)[firsts], np.append(ends, 0)[firsts])
    return Prose(
        articles,
        data,
        bases,
        definitions,
        starts,
        ends,
        owners,
        is_running,
        LabelledSpans.joined(links),
    )
