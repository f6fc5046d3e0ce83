"""Finds passages by cutting the best articles as `export passages` does, and ranking the pieces.

A quick scan for the keywords chooses a pool of pieces. Only those are tokenised and read closely.
"""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F64, I32, Array, Bools, lengths_of, offsets_of
from wikisense._core.strings import Strings
from wikisense._core.topk import top_k
from wikisense.search.chunking import SECTION_SEPARATOR
from wikisense.search.keywords import (
    Features,
    QueryKeywords,
    fitted_weights,
    passage_features,
    weighted,
)
from wikisense.search.results import PassageHit
from wikisense.search.wiki_queries import WikiQuery
from wikisense.search.words import TermRuns
from wikisense.store.generation import Store
from wikisense.store.passages import ArticlePassages, cut_articles, passage_ids
from wikisense.text.terms import words_of

if TYPE_CHECKING:
    from wikisense.search.wiki_search import WikiSearch

_SOURCES, _MAIN_ARTICLES = 20, 2
# The text that is read, and the pool, grow with the hits asked for. Long articles fill that
# allowance before there are so many sources.
_BYTES_FOR_A_HIT, _POOL_FOR_A_HIT, _FEWEST_HITS = 20_000, 3, 10
_SUBJECT_RANK, _LEAST_CLAIM = 3, 0.3
_TEMPERATURE = 0.2
_COST_OF_A_REPEAT = 0.03
_LEAST_SCORE = 1e-3
# Commoner words say nothing about whether passages agree.
_LEAST_IDF = 2.0
_OF_ARTICLES = ("importance", "importance_of_subject", "name_in_query")
_ASKS_FOR_YEAR = re.compile(r"\b(?:when|(?:what|which) (?:year|date|day))\b", re.I)
_ASKS_FOR_NUMBER = re.compile(r"\bhow (?!d[io]|is|are|was|were|can|to)\w", re.I)


class PassageCandidates(NamedTuple):
    articles: I32
    passages: ArticlePassages  # all those of the articles
    places: Array  # of the candidates among them, in rising order
    features: Features
    headings: F64  # for each of `passages`, how often its title and headings have each keyword


class FoundPassages(NamedTuple):
    """The best first."""

    texts: list[str]
    sections: list[str]
    articles: list[int]
    scores: list[float]
    source: ArticlePassages
    places: Array  # in `source`

    def as_hits(self, store: Store) -> list[PassageHit]:
        articles, source = np.array(self.articles, np.int32), self.source
        titles = store.pages.titles.strings.texts_of(articles)
        urls = map(
            store.site.revision_url, titles, store.pages.articles.revisions[articles].tolist()
        )
        # An id counts the equal passages before it, so those of the same length are hashed too.
        kinds = source.pages << 32 | source.ends - source.starts
        alike = (kinds[:, None] == kinds[self.places]).any(axis=1).nonzero()[0]
        page_ids = store.pages.articles.ids[source.articles[source.pages[alike]]].tolist()
        ids = passage_ids(page_ids, source.paths(alike), source.texts(alike).raws())
        own = [ids[place] for place in alike.searchsorted(self.places).tolist()]
        return list(map(PassageHit, own, self.texts, titles, self.sections, urls, self.scores))


def best_passages(
    search: "WikiSearch", query: WikiQuery, k: int, favoured: Sequence[int] = ()
) -> FoundPassages | None:
    """None if no article matches."""
    if (found := scanned_passages(search, query, k, favoured)) is None:
        return None
    articles, passages, places, features, _ = passage_pool(search, query, found, k)
    scores, owners = weighted(features, fitted_weights("passages")), passages.pages[places]
    # Each further passage of one article counts for a little less, so that others are seen.
    scores[np.lexsort((-scores, owners))] -= _COST_OF_A_REPEAT * _ranks(owners)
    _promote_subject(scores, features["article_is_subject"], _SUBJECT_RANK)
    scores = np.logaddexp(0, 10 * scores) / 10
    best = (-scores).argsort(stable=True)[:k]
    texts, paths = passages.texts(places[best]).texts(), passages.paths(places[best])
    sections = list(map(SECTION_SEPARATOR.join, paths))
    found_in = articles[owners[best]].tolist()
    return FoundPassages(texts, sections, found_in, scores[best].tolist(), passages, places[best])


def scanned_passages(
    search: "WikiSearch", query: WikiQuery, k: int, favoured: Sequence[int] = ()
) -> PassageCandidates | None:
    """All passages of the best articles, with the features that a scan gives."""
    articles = search.candidates(query, k, favoured)
    if not len(articles):
        return None
    found, titles = search.features(query, articles)
    worth = np.array([weighted(found, fitted_weights(name)) for name in ("sources", "shortlist")])
    worth = np.maximum(worth, _LEAST_SCORE)
    chosen = articles.searchsorted(np.array(favoured, np.int32))
    worth[:, chosen] = worth.max(axis=1, keepdims=True)
    main = [*chosen, *top_k(worth[1], _MAIN_ARTICLES), *top_k(found["importance_of_subject"], 1)]
    kept = _sources(search.store, articles, main, top_k(worth[0], max(k, _SOURCES)), k)
    worth = (worth - worth.max(axis=1, keepdims=True))[:, kept] + 1

    passages = cut_articles(search.store, articles[kept])
    owners, scanner, keywords = passages.pages, query.scanner, query.keywords
    headings = scanner.hits_in(passages.data, *passages.heading_spans)[0].counts(keywords)
    headings = passages.with_outer_headings(headings)
    hits = scanner.hits_in(passages.data, passages.starts, passages.ends)[0]
    of_article = {name: found[name][kept[owners]] for name in _OF_ARTICLES}
    titles = titles[kept][owners]
    features = passage_features(keywords, hits, titles + headings)
    features["source_score"], features["article_score"] = worth[:, owners]
    features["article_importance"] = of_article["importance"]
    features["article_is_subject"] = subject = of_article["importance_of_subject"]
    features["near_the_top"] = near_the_top = 1 / (1 + _ranks(owners))
    features["top_of_named_article"] = of_article["name_in_query"] * near_the_top
    # "History of France" asks for that section of the article on France, from its start.
    in_headings = ((headings > 0) & (titles == 0)) @ keywords.weights
    in_section = 1 / (1 + _ranks(passages.sections))
    features["keywords_in_headings"] = in_headings * in_section
    features["section_of_subject"] = np.sqrt(in_headings) * subject * in_section
    return PassageCandidates(
        articles[kept], passages, np.arange(len(owners)), features, titles + headings
    )


def passage_pool(
    search: "WikiSearch", query: WikiQuery, found: PassageCandidates, k: int
) -> PassageCandidates:
    """The likeliest candidates, with their features from a close reading."""
    store, keywords, passages = search.store, query.keywords, found.passages
    scores = weighted(found.features, fitted_weights("scanned"))
    size = _POOL_FOR_A_HIT * max(k, _FEWEST_HITS)
    _promote_subject(scores, found.features["article_is_subject"], size)
    places = np.sort((-scores).argsort(stable=True)[:size])
    owners, words = passages.pages[places], words_of(passages.texts(places), store.alphabet)
    numbers, distinct = words.numbered()
    table = store.terms.vocabulary.term_table(distinct)[numbers]
    terms = TermRuns(table.ravel(), words.bounds * table.shape[1])
    sought = _sought(query.text, words.strings).repeat(table.shape[1])
    features = {name: values[places] for name, values in found.features.items()}
    features |= passage_features(keywords, keywords.hits_in(terms, sought), found.headings[places])
    features["sought_words"] = (
        np.log1p(lengths_of(sought.nonzero()[0].searchsorted(terms.bounds))) / 2
    )
    first = features["bm25"] + (features["keywords_in_a_sentence"] + features["source_score"]) / 2
    features |= _agreement(store, keywords, terms, owners, first)
    return found._replace(places=places, features=features)


def _sources(store: Store, articles: I32, main: list[int], ranked: I32, k: int) -> Array:
    """The places of the main articles, and of as many ranked ones as the allowance holds."""
    order = np.array([*dict.fromkeys([*main, *ranked.tolist()])], np.int64)
    sizes = store.pages.articles.text_lengths[articles[order]]
    fitting = np.count_nonzero(sizes.cumsum() - sizes < _BYTES_FOR_A_HIT * max(k, _FEWEST_HITS))
    return np.sort(order[: max(fitting, len(set(main)) + _MAIN_ARTICLES)])


def _promote_subject(scores: F64, claims: F64, rank: int) -> None:
    """Raises the best passage of the query's main subject to this rank, if it has a subject."""
    if len(scores) > rank and (claim := claims.max()) >= _LEAST_CLAIM:
        best = np.where(claims == claim, scores, -np.inf).argmax()
        scores[best] = max(scores[best], np.partition(scores, -rank)[-rank] + _LEAST_SCORE)


def _ranks(groups: Array) -> Array:
    """For sorted numbers, how many equal ones come before each."""
    ranks: Array = np.arange(len(groups)) - groups.searchsorted(groups)
    return ranks


def _agreement(
    store: Store, keywords: QueryKeywords, terms: TermRuns, owners: Array, scores: Array
) -> Features:
    """An answer tends to recur. These say how far a passage has the rare words, other than the
    query's, that the best passages of other articles have."""
    most, sums, rows = np.zeros(len(owners)), np.zeros(len(owners)), terms.counted()
    idf = store.terms.idf(rows.ids)
    is_rare = (idf >= _LEAST_IDF) & (keywords.among(rows.ids) == ABSENT)
    if is_rare.any():
        # By term and then by passage, so each article's uses of a term lie side by side.
        keys = np.sort(rows.ids[is_rare].astype(np.int64) << 32 | rows.entry_rows()[is_rare])
        used, passages = keys >> 32, keys & 0xFFFFFFFF
        cells = _run_numbers(used << 32 | owners[passages])
        of_article = np.zeros(cells[-1] + 1)
        np.maximum.at(of_article, cells, np.exp((scores - scores.max()) / _TEMPERATURE)[passages])
        term_of_cell = np.empty(len(of_article), np.int64)
        term_of_cell[cells] = _run_numbers(used)
        of_others = np.bincount(term_of_cell, of_article)[term_of_cell] - of_article
        support = np.log1p(of_others)[cells] * store.terms.idf(used)
        np.maximum.at(most, passages, support)
        sums = np.sqrt(np.bincount(passages, support**2, len(owners)))
    return {
        "best_recurring_word": most / most.max(initial=1e-9),
        "recurring_words": sums / sums.max(initial=1e-9),
    }


def _run_numbers(values: Array) -> Array:
    """Numbers the runs of equal values."""
    return offsets_of(values[1:] != values[:-1])


def _sought(question: str, words: Strings) -> Bools:
    """Which words are of the kind that an English question asks for: years, or any numbers."""
    asks_for_year = _ASKS_FOR_YEAR.search(question)
    if not (asks_for_year or _ASKS_FOR_NUMBER.search(question)):
        return np.zeros(words.size, np.bool_)
    firsts = words.data[words.offsets[:-1]]
    is_number: Bools = (firsts >= ord("0")) & (firsts <= ord("9"))
    return is_number & (words.lengths == len("2000")) if asks_for_year else is_number
