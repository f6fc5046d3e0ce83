"""Finds passages by cutting the best articles as `export passages` does, and scoring the pieces."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F64, Array, IdIndex, offsets_of, rows_of
from wikisense._core.strings import Strings
from wikisense.search.results import PassageHit
from wikisense.store.generation import Store
from wikisense.store.passages import Passages, cut_passages
from wikisense.store.scanned import scanned_articles
from wikisense.wikitext.scanned import ScannedPages

if TYPE_CHECKING:
    from wikisense.search.wiki_search import Query, WikiSearch

_ARTICLES = 20
_USUAL_WORDS = 100
_MOST_TERMS = 100


class PassageWeights(NamedTuple):
    """benchmarks/search/passages.py chooses these. The best passage's words count as 1."""

    k1: float = 0.4
    b: float = 0.3
    article: float = 0.5


class PassageSearch:
    def __init__(self, search: "WikiSearch", weights: PassageWeights | None = None) -> None:
        self._search, self._store = search, search.store
        self._weights = weights or PassageWeights()

    def find(self, query: "Query", k: int, favoured: Sequence[int] = ()) -> list[PassageHit]:
        """`favoured` articles count as much as the best, however they rank."""
        store = self._store
        count = min(max(k, _ARTICLES), store.pages.article_count)
        articles, worth = next(self._search.rank(query, max(count, 100)).first(count).rows())
        if not len(articles):
            return []
        if favoured:
            others = ~np.isin(articles, favoured)
            articles = np.append(np.array(favoured, articles.dtype), articles[others])
            worth = np.append(np.full(len(favoured), worth[0]), worth[others])
        passages = cut_passages(_scanned(store, articles), store.site.lang)
        scores = self._scores(query, passages, articles, worth / worth[0])
        best = np.argsort(-scores, stable=True)[:k]
        owners = articles[passages.pages[best]]
        ids = _ids(passages, best, store.pages.articles.ids[articles])
        titles = store.pages.titles.strings.texts_of(owners)
        urls = map(store.site.revision_url, titles, store.pages.articles.revisions[owners].tolist())
        sections = [" > ".join(passages.paths[section]) for section in passages.sections[best]]
        texts = passages.texts.texts_of(best)
        return list(map(PassageHit, ids, texts, titles, sections, urls, scores[best].tolist()))

    def _scores(self, query: "Query", passages: Passages, articles: Array, worth: Array) -> F64:
        """BM25 of each passage, as if it began with its title and headings; and its article's."""
        settings, owners = self._weights, passages.pages
        heaviest = np.argsort(-query.terms.values, stable=True)[:_MOST_TERMS]
        asked, weights = query.terms.ids[heaviest], query.terms.values[heaviest]
        counts, lengths = self._counts(asked, passages.texts)
        counts += self._counts(asked, self._store.pages.titles.strings.take(articles))[0][owners]
        headings = Strings.from_texts(map(" ".join, passages.paths))
        counts += self._counts(asked, headings)[0][passages.sections]
        norms = settings.k1 * (1 - settings.b + settings.b * lengths / _USUAL_WORDS)
        words = counts / (counts + norms[:, None]) @ weights
        gains = settings.article * worth[owners]
        scores: F64 = words / words.max(initial=1e-9) + gains
        return scores

    def _counts(self, asked: Array, texts: Strings) -> tuple[F64, Array]:
        """How often each text has each of the query's terms, and how many terms it has."""
        terms, bounds = self._search.terms_of(texts)
        owners, width = rows_of(bounds), len(asked)
        is_asked = np.isin(terms, asked)
        places = IdIndex(asked).find(terms[is_asked].astype(np.int64))
        cells = owners[is_asked].astype(np.int64) * width + places
        counts = np.bincount(cells, None, texts.size * width).reshape(texts.size, width)
        return counts.astype(np.float64), np.bincount(owners[terms != ABSENT], None, texts.size)


def _scanned(store: Store, articles: Array) -> ScannedPages:
    """Articles from anywhere in the wiki, as one batch."""
    pages = [scanned_articles(store, range(n, n + 1)) for n in articles.tolist()]
    columns: dict[str, Array | Strings] = {}
    for name, parts in zip(ScannedPages._fields, zip(*pages, strict=True), strict=True):
        if isinstance(parts[0], Strings):
            columns[name] = Strings.joined(parts)
        elif name.endswith("_offsets"):
            columns[name] = offsets_of(np.array([part[1] - part[0] for part in parts]))
        else:
            columns[name] = np.concatenate(parts)
    return ScannedPages(**columns)  # type: ignore[arg-type]


def _ids(passages: Passages, chosen: Array, page_ids: Array) -> list[str]:
    """An id counts the equal passages before it, so those of the same length are hashed too."""
    lengths = passages.texts.lengths
    alike = np.flatnonzero(np.isin(lengths, lengths[chosen]))
    some = passages._replace(
        texts=passages.texts.take(alike),
        pages=passages.pages[alike],
        sections=passages.sections[alike],
    )
    ids = some.ids(page_ids)
    return [ids[place] for place in np.searchsorted(alike, chosen).tolist()]
