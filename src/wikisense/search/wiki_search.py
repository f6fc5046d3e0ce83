"""Finds the wiki's own articles and passages, on the postings that the build made.

Candidates come from two BM25 runs and from the names in the query. Linear models rank them by
named features, and read the text of the best; `wiki_fitting.py` fits the weights.
"""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from wikisense._core.arrays import ABSENT, F32, F64, I32, Array, rows_of
from wikisense._core.strings import Strings
from wikisense._core.topk import Ranking, top_k
from wikisense.errors import UnsupportedError
from wikisense.search import bm25
from wikisense.search.keywords import Features, fitted_weights, weighted
from wikisense.search.methods import FUSED, method_parts
from wikisense.search.results import Hit, PassageHit
from wikisense.search.wiki_passages import FoundPassages, best_passages
from wikisense.search.wiki_queries import WikiQuery, WikiSpellings
from wikisense.search.words import TermRuns
from wikisense.store.generation import Store
from wikisense.text.qualifiers import without_qualifiers
from wikisense.text.terms import words_of

if TYPE_CHECKING:
    from wikisense.relatedness.esa.measure import Esa
    from wikisense.search.snippets import Snippets

_POOL, _SHORTLIST = 100, 10
_OPENING_BYTES, _BYTES_READ = 150, 8000
# BM25's usual b favours stubs, and a long main article falls out of its best hundred.
_B_FOR_LONG_ARTICLES = 0.1
_METHODS = (FUSED, "bm25", "sr-text")
_USUAL_ARTICLE_WORDS = 500
_LEAST_SCORE = 1e-3
_WORDS_FOR_A_LINK = 20.0
_SUBJECT_RANK, _LEAST_COVERAGE, _WORTH_OF_AN_OPENING, _TIMES_MORE_IMPORTANT = 3, 0.25, 0.5, 8


class WikiSearch:
    def __init__(self, store: Store) -> None:
        self.store, self._vocabulary = store, store.terms.vocabulary
        self._spellings = WikiSpellings(store)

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
        runs = [
            self.rank(asked, k if len(methods) == 1 else max(k, _POOL), name) for name in methods
        ]
        ranking = runs[0] if len(runs) == 1 else Ranking.summed(runs, [1.0] * len(runs), k)
        articles, scores = next(ranking.first(k).rows())
        titles = self.store.pages.titles.strings.texts_of(articles)
        shown = cache(partial(self._snippets, asked, methods == (FUSED,)))
        read = partial(self._details, asked, shown, explain)
        return Hit.deferred(titles, scores.tolist(), articles.tolist(), read)

    def best_articles(self, query: str, k: int) -> tuple[I32, F32]:
        """The numbers and scores of the best articles, best first."""
        return next(self.rank(self.query(query), k).rows())

    def passages(self, query: str, k: int = 10, favoured: Sequence[int] = ()) -> list[PassageHit]:
        """`favoured` articles count as much as the best, however they rank."""
        found = self.found_passages(query, k, favoured)
        return found.as_hits(self.store) if found else []

    def found_passages(
        self, query: str, k: int, favoured: Sequence[int] = ()
    ) -> FoundPassages | None:
        """As `passages`, without their ids and links; None if there are none."""
        return best_passages(self, self.query(query), k, favoured) if k else None

    def query(self, text: str) -> WikiQuery:
        return WikiQuery(text, self.store, self._spellings)

    def terms_of(self, texts: Strings) -> TermRuns:
        """The terms of the wiki's own texts in order, with ABSENT among them."""
        words = words_of(texts, self.store.alphabet)
        table = self._vocabulary.term_table(words.strings)
        return TermRuns(table.ravel(), words.bounds * table.shape[1])

    def rank(self, query: WikiQuery, k: int, method: str = FUSED) -> Ranking:
        if method == "sr-text":
            _, concepts, weights = self._esa.vectors_of_terms(query.counts)
            scores = np.bincount(self._esa.index.concepts[concepts], weights)
            return Ranking.of_scores([scores], 1, k)
        if method == "bm25":
            return self._bm25.rank(query.terms, k)
        articles = self.candidates(query, k)
        features, titles = self.features(query, articles)
        fitted: Array = np.maximum(weighted(features, fitted_weights("shortlist")), _LEAST_SCORE)
        best, closer = self.shortlist(query, articles, features, titles)
        if len(best):
            again = weighted(closer, fitted_weights("articles"))
            # The shortlist is reordered above all the rest.
            fitted[best] = fitted[best].min() + again - again.min()
            self._promote(query, articles, fitted, best, closer["opening_neighbouring_keywords"])
        return Ranking(articles[None], fitted[None]).rescored(fitted[None]).first(k)

    def _promote(
        self, query: WikiQuery, articles: I32, scores: F64, best: I32, in_opening: F64
    ) -> None:
        """The page that the whole query names comes first, and its main subject among the first
        three. That is the most important page that a part of it names, or whose opening has it."""
        named, importance = query.named, self._importance(articles)
        places = np.searchsorted(articles, named.articles)
        claims = np.zeros(len(articles))
        claims[best] = _WORTH_OF_AN_OPENING * in_opening
        is_main = named.is_longest & (named.coverage >= _LEAST_COVERAGE)
        np.maximum.at(claims, places, named.shares * named.coverage * is_main)
        subject = int((claims * importance).argmax())
        if claims[subject] and len(scores) > _SUBJECT_RANK:
            rival = np.sort(scores)[-_SUBJECT_RANK]
            scores[subject] = max(scores[subject], rival + _LEAST_SCORE)
        whole = places[(named.coverage > 1 - 1e-6) & (named.shares >= 0.5)]
        # A village called Obama does not pass a page that matters many times more.
        whole = whole[importance[whole] * _TIMES_MORE_IMPORTANT >= importance[scores.argmax()]]
        if len(whole):
            first = whole[scores[whole].argmax()]
            scores[first] = scores.max() + _LEAST_SCORE

    def _importance(self, articles: I32) -> F64:
        """An article's words, and some more for each link to it."""
        offsets = self.store.links.incoming.offsets
        links = offsets[articles + 1] - offsets[articles]
        importance: Array = self.store.terms.article_lengths[articles] + _WORDS_FOR_A_LINK * links
        return importance

    def shortlist(
        self, query: WikiQuery, articles: I32, features: Features, titles: F64
    ) -> tuple[I32, Features]:
        """The places of the best candidates, and their features with those of their text."""
        scores = weighted(features, fitted_weights("shortlist"))
        best = top_k(np.maximum(scores, _LEAST_SCORE), _SHORTLIST)
        closer = {name: values[best] for name, values in features.items()}
        pages, keywords = self.store.pages, query.keywords
        texts = [pages.text_bytes(n, 0, _BYTES_READ).tobytes() for n in articles[best].tolist()]
        data, offsets = Strings.from_bytes(texts)
        for part, size in (("opening", _OPENING_BYTES), ("best_passage", _BYTES_READ)):
            ends = np.minimum(offsets[1:], offsets[:-1] + size)
            hits = query.scanner.hits_in(data, offsets[:-1], ends)[0]
            _, in_a_sentence, _, neighbouring = hits.windows(keywords, titles[best])
            closer[f"{part}_keywords"] = in_a_sentence
            closer[f"{part}_neighbouring_keywords"] = neighbouring
        return best, closer

    def candidates(self, query: WikiQuery, k: int, favoured: Sequence[int] = ()) -> I32:
        """In rising order."""
        terms, depth = query.keyword_terms, max(min(k, self.store.pages.article_count), _POOL)
        runs = self._bm25.rank(terms, depth), self._bm25_for_long.rank(terms, _POOL)
        found = [n for run in runs for n in run.documents[run.scores > 0].tolist()]
        return np.array(sorted({*found, *query.named.articles.tolist(), *favoured}), np.int32)

    def features(self, query: WikiQuery, articles: I32) -> tuple[Features, F64]:
        """Most run from 0 to 1. Also gives how often each title has each keyword.

        `articles` must be in rising order.
        """
        store, weights = self.store, query.keywords.weights
        counts, lengths = self._counts(query, articles), store.terms.article_lengths[articles]
        relative = lengths / _USUAL_ARTICLE_WORDS
        importance = np.log1p(self._importance(articles)) / 10
        of_title, titles = self._title_match(query, articles)
        of_query = (titles > 0) @ weights
        of_names = (titles > 0) @ (weights * query.named.capitalised_keywords)
        named, (name, subject) = query.named, np.zeros((2, len(articles)))
        places, likelihood = (
            articles.searchsorted(named.articles),
            named.shares * (0.5 + named.is_longest / 2),
        )
        np.maximum.at(name, places, likelihood * named.coverage)
        # In "history of France" the proper name is the subject, though both words name pages.
        as_subject = np.maximum(named.capitalised**2 * named.coverage**0.25, named.coverage**2)
        np.maximum.at(subject, places, likelihood * as_subject)
        features = {
            "bm25": bm25.saturation(counts, relative) @ weights,
            "bm25_without_length": bm25.saturation(counts, relative, 3.0, 0.0) @ weights,
            "keywords_present": (counts > 0) @ weights,
            "name_in_query": name,
            "importance": importance,
            "importance_of_title_match": importance * of_query,
            "importance_of_named": importance * np.maximum(name, of_title**2 * of_query),
            "importance_of_subject": importance * subject,
            # "History of Japan" shares only a common word with that query.
            "name_in_other_title": (1 - of_title) * of_names,
            "word_in_other_title": (1 - of_title) * (of_query - of_names),
        }
        return features, titles

    def _counts(self, query: WikiQuery, articles: I32) -> F64:
        """A row for each article: how often it has each keyword."""
        terms, numbers, weights = query.keywords
        is_spelling = numbers[:, None] == np.arange(len(weights))
        counts: F64 = self.store.terms.postings.counts_in(terms, articles).T @ (is_spelling * 1.0)
        return counts

    def _title_match(self, query: WikiQuery, articles: I32) -> tuple[Array, F64]:
        """The share of each title that the query has, qualifier aside; and its keywords' counts."""
        titles, keywords = self.store.pages.titles.strings.take(articles), query.keywords
        # Each title is read as two texts: its name, and its qualifier.
        cuts = titles.offsets.repeat(2)[:-1]
        cuts[1::2] += without_qualifiers(titles).lengths
        terms = self.terms_of(Strings(titles.data, cuts))
        idf, owners = (
            self.store.terms.idf(terms.terms) * (terms.terms != ABSENT),
            rows_of(terms.bounds),
        )
        is_asked = keywords.among(terms.terms) != ABSENT
        asked, whole = (np.bincount(owners, w, len(cuts) - 1)[::2] for w in (idf * is_asked, idf))
        hits = keywords.hits_in(terms._replace(bounds=terms.bounds[::2]))
        return asked / np.maximum(whole, 1e-9), hits.counts(keywords)

    def _details(
        self,
        query: WikiQuery,
        shown: "Callable[[], Snippets]",
        explain: bool,
        article: int,
        field: str,
    ) -> dict[str, Any]:
        from wikisense.search.snippets import shared_concepts

        store = self.store
        with store.reading():
            title = store.pages.titles.strings.text(article)
            if field in ("title", "metadata", "aliases"):
                return {"title": title, "metadata": {}, "aliases": []}
            if field != "concepts":
                text = store.pages.text(article)
                fields = {"text": text.lstrip().partition("\n")[0]}
                return fields if field == "text" else fields | shown().of(title, text)
            if not (explain and store.has("esa")):
                return {"concepts": []}
            asked = self._esa.vectors_of_terms(query.counts)
            found = self._esa.vectors([store.pages.text(article)])
            return {"concepts": shared_concepts(self._esa, asked, found)}

    def _snippets(self, query: WikiQuery, is_fused: bool) -> "Snippets":
        from wikisense.search.snippets import Snippets, Stem

        _, terms, weights = query.keyword_terms if is_fused else query.terms
        texts = map(self._vocabulary.terms.strings.raw, terms.tolist())
        wanted = [
            Stem(text, weight, True) for text, weight in zip(texts, weights.tolist(), strict=True)
        ]
        return Snippets(wanted, self._vocabulary.stemmer, self.store)

    @cached_property
    def _bm25(self) -> bm25.Bm25:
        return self._engine(bm25.B)

    @cached_property
    def _bm25_for_long(self) -> bm25.Bm25:
        return self._engine(_B_FOR_LONG_ARTICLES)

    def _engine(self, b: float) -> bm25.Bm25:
        terms = self.store.terms
        norms = bm25.length_norms(terms.article_lengths, self.store.counted, b)
        return bm25.Bm25([bm25.Shard(0, terms.postings, norms)])

    @cached_property
    def _esa(self) -> "Esa":
        from wikisense.relatedness.esa.measure import Esa

        return Esa(self.store)
