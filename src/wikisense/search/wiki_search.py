"""Finds the wiki's own articles and passages, on the postings that the build made."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, F64, I32, Array, IdIndex
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings
from wikisense.errors import UnsupportedError
from wikisense.search import bm25
from wikisense.search.methods import FUSED, method_parts
from wikisense.search.results import Details, Hit, PassageHit
from wikisense.search.topk import Ranking
from wikisense.search.words import QueryWords, Terms
from wikisense.store.generation import Store
from wikisense.store.pages import DISAMBIGUATION
from wikisense.text.terms import normalised, words_of

if TYPE_CHECKING:
    from wikisense.relatedness.esa.measure import Esa
    from wikisense.search.wiki_passages import PassageSearch

_POOL = 100
_METHODS = (FUSED, "bm25", "sr-text")


class ArticleWeights(NamedTuple):
    """benchmarks/search/passages.py chooses these. The best BM25 score counts as 1."""

    title: float = 0.5  # for a title whose words are all in the query
    length: float = 0.05  # for each e-fold of words: BM25 alone favours stubs
    named: float = 1.0  # for the page that the whole query names


class Query(NamedTuple):
    text: str
    words: QueryWords
    counts: Csr
    terms: Csr  # (term, weight)


class WikiSearch:
    def __init__(self, store: Store, weights: ArticleWeights | None = None) -> None:
        self.store, self._weights = store, weights or ArticleWeights()
        self._vocabulary = store.terms.vocabulary

    def articles(
        self, query: str, k: int = 10, method: str | None = None, *, explain: bool = False
    ) -> list[Hit]:
        methods, k = method_parts(method), min(k, self.store.pages.article_count)
        if not set(methods) <= set(_METHODS):
            raise UnsupportedError(
                f"The wiki's own articles are searched with {', '.join(_METHODS)} or their sums. "
                "The other methods need an index."
            )
        # Hits are read later, so a build without the articles' text is refused now.
        self.store.pages.body_blocks  # noqa: B018
        if not k:
            return []
        asked = self.query(query)
        runs = [self.rank(asked, max(k, _POOL), name) for name in methods]
        ranking = runs[0] if len(runs) == 1 else Ranking.summed(runs, [1.0] * len(runs), k)
        articles, scores = next(ranking.first(k).rows())
        titles = self.store.pages.titles.strings.texts_of(articles)
        read = partial(self._details, asked, explain)
        return Hit.deferred(titles, scores.tolist(), articles.tolist(), read)

    def passages(self, query: str, k: int = 10, favoured: Sequence[int] = ()) -> list[PassageHit]:
        return self._passages.find(self.query(query), k, favoured) if k else []

    def query(self, text: str) -> Query:
        words = QueryWords.of([text], self.store.alphabet, self.store.site.lang)
        counts = words.in_wiki(self._vocabulary)
        return Query(
            text, words, counts, counts._replace(values=counts.values * self.idf(counts.ids))
        )

    def idf(self, terms: I32) -> F32:
        return bm25.idf(self.article_counts(terms), self.store.pages.article_count)

    def article_counts(self, terms: I32) -> Array:
        offsets = self.store.terms.postings.offsets
        counts: Array = offsets[terms + 1] - offsets[terms]
        return counts

    def terms_of(self, texts: Strings) -> Terms:
        """The terms of texts in order, with ABSENT among them."""
        words = words_of(texts, self.store.alphabet)
        table = self._vocabulary.term_table(words.strings)
        return Terms(table.ravel(), words.bounds * table.shape[1])

    def rank(self, query: Query, k: int, method: str = FUSED) -> Ranking:
        if method == "sr-text":
            _, concepts, weights = self._esa.vectors_of_terms(query.counts)
            return Ranking.of_scores(
                [np.bincount(self._esa.index.concepts[concepts], weights)], 1, k
            )
        ranking = self._bm25.rank(query.terms, k)
        if method == "bm25":
            return ranking
        articles, scores = next(ranking._replace(scores=ranking.normalised()).rows())
        named, shares = self._named(query.text)
        pool = np.union1d(articles[:_POOL], named)
        gains = self._evidence(query, pool)
        gains[np.searchsorted(pool, named)] += self._weights.named * (1 + shares)
        found, places = np.unique(np.append(articles, pool), return_inverse=True)
        sums = np.bincount(places, np.append(scores, gains)).astype(np.float32)
        return Ranking(found[None], sums[None]).rescored(sums[None]).first(k)

    def _evidence(self, query: Query, articles: Array) -> F64:
        store, weights = self.store, self._weights
        titles = self.terms_of(store.pages.titles.strings.take(articles)).counted()
        idf, owners = self.idf(titles.ids), titles.entry_rows()
        is_asked = IdIndex(query.terms.ids).find(titles.ids.astype(np.int64)) != ABSENT
        asked, whole = (np.bincount(owners, w, len(articles)) for w in (idf * is_asked, idf))
        gains: F64 = weights.title * (asked / np.maximum(whole, 1e-9)) ** 2
        gains += weights.length * np.log1p(store.terms.article_lengths[articles])
        return np.where(store.pages.articles.flags[articles] & DISAMBIGUATION, 0.0, gains)

    def _named(self, text: str) -> tuple[I32, Array]:
        """The articles that have the query as a title, redirect or anchor, and their shares."""
        from wikisense.store.senses import senses_of

        if not self.store.has("phrases"):
            return np.zeros(0, np.int32), np.zeros(0)
        _, pages, shares = senses_of(self.store, normalised([text.strip()]))
        kept = (pages < self.store.pages.article_count) & (shares >= shares[:1])
        kept[kept] = self.store.counted[pages[kept]]
        return pages[kept], shares[kept]

    def _details(self, query: Query, explain: bool, article: int) -> Details:
        from wikisense.search import snippets

        store, concepts = self.store, []
        with store.reading():
            title = store.pages.titles.strings.text(article)
            body = store.pages.body_blocks.raw(article)
            text = body[: store.pages.articles.text_lengths[article]].decode()
            terms, table = (query.terms.row(0), query.terms.ids), self._vocabulary.term_table
            shown = snippets.snippet_and_terms(title, text, *terms, store.alphabet, table)
            if explain and store.has("esa"):
                asked = self._esa.vectors_of_terms(query.counts)
                concepts = snippets.shared_concepts(self._esa, asked, self._esa.vectors([text]))
        return Details(title, *shown, concepts)

    @cached_property
    def _bm25(self) -> bm25.Bm25:
        terms = self.store.terms
        norms = bm25.length_norms(terms.article_lengths, self.store.counted)
        return bm25.Bm25([bm25.Shard(0, terms.postings, norms)])

    @cached_property
    def _esa(self) -> "Esa":
        from wikisense.relatedness.esa.measure import Esa

        return Esa(self.store)

    @cached_property
    def _passages(self) -> "PassageSearch":
        from wikisense.search.wiki_passages import PassageSearch

        return PassageSearch(self)
