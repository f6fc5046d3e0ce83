"""The wiki's own articles as texts to link: their running text, links, and share of the counts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, Array, offsets_of
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings
from wikisense.linking.features.collocations import LEAST_COUNT, collocations_of
from wikisense.linking.leave_one_out import LeaveOneOut, SortedPairs
from wikisense.linking.mentions.words import Tokenised
from wikisense.linking.stored import LinkerTables, LinkerTerms
from wikisense.store.generation import Store
from wikisense.wikitext.scanned import LinkKind

# However many links a page has, the collocations of about this many at most are counted.
_MOST_SAMPLED = 800


class LinkSpans(NamedTuple):
    """Links in running text, in its order."""

    starts: I64  # in the texts' data
    ends: I64
    pages: I32

    def take(self, chosen: Array) -> "LinkSpans":
        return LinkSpans._make(column[chosen] for column in self)


class LinkedTexts(NamedTuple):
    articles: I32
    texts: Strings
    links: LinkSpans
    # Every link that counts towards the names: its text, its anchor and its page.
    anchor_texts: I32
    anchors: Strings
    anchor_pages: I32

    @classmethod
    def of(cls, store: Store, articles: range) -> "LinkedTexts":
        bodies = store.pages.bodies(articles)
        texts = bodies.texts(np.ones(len(articles), np.bool_))
        spans = store.links.spans.between(articles.start, articles.stop)
        spans = spans.where((spans.kinds != LinkKind.TEMPLATE) & (spans.ends > spans.starts))
        content = spans.where(spans.kinds == LinkKind.CONTENT)
        bases = texts.offsets[content.sources()]
        links = LinkSpans(bases + content.starts, bases + content.ends, content.pages)
        numbers = np.arange(articles.start, articles.stop, dtype=np.int32)
        return cls(numbers, texts, links, spans.sources(), spans.anchors(bodies), spans.pages)

    @classmethod
    def scattered(cls, store: Store, articles: Sequence[int]) -> "LinkedTexts":
        parts = [cls.of(store, range(article, article + 1)) for article in articles]
        texts = Strings.joined([part.texts for part in parts])
        starts, ends, pages = map(np.concatenate, zip(*(part.links for part in parts), strict=True))
        bases = np.repeat(texts.offsets[:-1], [len(part.links.pages) for part in parts])
        return cls(
            np.array(articles, np.int32),
            texts,
            LinkSpans(starts + bases, ends + bases, pages),
            np.repeat(np.arange(len(parts), dtype=np.int32), [part.anchors.size for part in parts]),
            Strings.joined([part.anchors for part in parts]),
            np.concatenate([part.anchor_pages for part in parts]),
        )

    def link_texts(self) -> I64:
        """The text of each link."""
        return np.searchsorted(self.texts.offsets, self.links.starts, "right") - 1


def sampled_collocations(
    store: Store, terms: LinkerTerms, sampling: float, linked: LinkedTexts, doc: Tokenised
) -> tuple[I64, I32, Csr]:
    """The text, page and collocations of each sampled link. The sample never varies."""
    texts, links = linked.link_texts(), linked.links
    articles, incoming = linked.articles[texts].astype(np.int64), store.links.incoming.offsets
    draws = (articles * 0x9E3779B1 + links.starts - linked.texts.offsets[texts]) & 0xFFFFFFFF
    draws = (draws * 0x45D9F3B >> 12) & 0xFFFF
    rates = sampling_rates(incoming[links.pages + 1] - incoming[links.pages], sampling)
    firsts, stops = doc.words_at(links.starts, links.ends)
    kept = store.counted[articles] & (stops > firsts) & (draws < rates * 0x10000)
    return texts[kept], links.pages[kept], collocations_of(doc, terms, firsts[kept], stops[kept])


def sampling_rates(in_links: Array, sampling: float) -> Array:
    """A page's sample grows with the square root of its in-links. One link is too few to count."""
    in_links = np.maximum(in_links, 1)
    rates: Array = np.minimum(sampling * np.sqrt(in_links), _MOST_SAMPLED) / in_links
    return np.minimum(rates, 1) * (in_links >= LEAST_COUNT)


def leave_one_out(
    store: Store, tables: LinkerTables, linked: LinkedTexts, doc: Tokenised
) -> LeaveOneOut:
    """Text `i` gets row `i + 1`. A held-out article added nothing."""
    size = len(linked.articles) + 1
    names = store.names.table.find_all(linked.anchors)
    named = (names != ABSENT) & store.counted[linked.articles[linked.anchor_texts]]
    texts, pages, collocations = sampled_collocations(
        store, tables.terms, tables.collocation_sampling, linked, doc
    )
    targets = store.links.outgoing.take(linked.articles)
    return LeaveOneOut(
        np.arange(1, size, dtype=np.int32),
        np.append(np.int32(ABSENT), linked.articles),
        SortedPairs.of(
            linked.anchor_texts[named] + 1, names[named], linked.anchor_pages[named], size
        ),
        SortedPairs.of(
            np.repeat(texts + 1, collocations.lengths),
            np.repeat(pages, collocations.lengths),
            collocations.ids,
            size,
        ),
        SortedPairs(offsets_of(np.append(0, targets.lengths)), targets.ids.astype(np.int64)),
    )
