"""Finds passages by cutting the best articles as `export passages` does, and ranking the pieces."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, Array, Bools, offsets_of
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
from wikisense.store.passages import Passages, cut_passages
from wikisense.store.scanned import scanned_articles
from wikisense.text.terms import words_of
from wikisense.wikitext.scanned import ScannedPages

if TYPE_CHECKING:
    from wikisense.search.wiki_search import WikiSearch

_SOURCES, _MAIN_ARTICLES = 20, 3
_TEMPERATURE = 0.2
_COST_OF_A_REPEAT = 0.03
_LEAST_SCORE = 1e-3
_ASKS_FOR_YEAR = re.compile(r"\b(?:when|(?:what|which) (?:year|date|day))\b", re.I)
_ASKS_FOR_NUMBER = re.compile(r"\bhow (?!d[io]|is|are|was|were|can|to)\w", re.I)


class PassageCandidates(NamedTuple):
    articles: Array
    passages: Passages
    features: Features


def best_passages(
    search: "WikiSearch", query: WikiQuery, k: int, favoured: Sequence[int] = ()
) -> list[PassageHit]:
    store = search.store
    if (found := passage_candidates(search, query, k, favoured)) is None:
        return []
    articles, passages, features = found
    scores, owners = weighted(features, fitted_weights("passages")), passages.pages
    # Each further passage of one article counts for a little less, so that others are seen.
    order = np.lexsort((-scores, owners))
    scores[order] -= _COST_OF_A_REPEAT * (np.arange(len(order)) - np.searchsorted(owners, owners))
    scores = np.logaddexp(0, 10 * scores) / 10
    best = np.argsort(-scores, stable=True)[:k]
    owners = articles[owners[best]]
    ids = _ids(passages, best, store.pages.articles.ids[articles])
    titles = store.pages.titles.strings.texts_of(owners)
    urls = map(store.site.revision_url, titles, store.pages.articles.revisions[owners].tolist())
    sections = [SECTION_SEPARATOR.join(passages.paths[at]) for at in passages.sections[best]]
    texts = passages.texts.texts_of(best)
    return list(map(PassageHit, ids, texts, titles, sections, urls, scores[best].tolist()))


def passage_candidates(
    search: "WikiSearch", query: WikiQuery, k: int, favoured: Sequence[int] = ()
) -> PassageCandidates | None:
    """All passages of the best articles; None if no article matches."""
    store, keywords = search.store, query.keywords
    articles = search.candidates(query, k)
    if not len(articles):
        return None
    articles = np.union1d(articles, np.array(favoured, np.int32))
    found = search.features(query, articles)
    worth = np.array([weighted(found, fitted_weights(name)) for name in ("sources", "shortlist")])
    worth = np.maximum(worth, _LEAST_SCORE)
    chosen = np.searchsorted(articles, favoured)
    worth[:, chosen] = worth.max(axis=1, keepdims=True)
    best = top_k(worth[0], max(k, _SOURCES)), top_k(worth[1], _MAIN_ARTICLES), chosen
    kept: Array = np.unique(np.concatenate(best))
    articles, worth = articles[kept], (worth - worth.max(axis=1, keepdims=True))[:, kept] + 1
    passages = cut_passages(_scanned(store, articles), store.site.lang)
    owners, words = passages.pages, words_of(passages.texts, store.alphabet)
    table = store.terms.vocabulary.term_table(words.strings)
    titles = search.terms_of(store.pages.titles.strings.take(articles))
    paths = search.terms_of(Strings.from_texts(map(" ".join, passages.paths)))
    headings = keywords.counts_in(titles)[owners] + keywords.counts_in(paths)[passages.sections]
    terms = TermRuns(table.ravel(), words.bounds * table.shape[1])
    sought = _sought(query.text, words.strings).repeat(table.shape[1])
    features = passage_features(keywords, terms, headings, sought)
    features["sought_words"] = np.log1p(np.diff(offsets_of(sought)[terms.bounds])) / 2
    places = np.arange(len(owners)) - np.searchsorted(owners, owners)
    features["source_score"], features["article_score"] = worth[:, owners]
    features["article_importance"] = found["importance"][kept][owners]
    features["near_the_top"] = 1 / (1 + places)
    features["top_of_named_article"] = found["name_in_query"][kept][owners] / (1 + places)
    first = features["bm25"] + features["keywords_in_a_sentence"] / 2 + worth[0, owners] / 2
    features |= _agreement(store, keywords, terms, owners, first)
    return PassageCandidates(articles, passages, features)


def _agreement(
    store: Store, keywords: QueryKeywords, terms: TermRuns, owners: Array, scores: Array
) -> Features:
    """An answer tends to recur. These say how far a passage has the rare words, other than the
    query's, that the best passages of other articles have."""
    rows = terms.counted()
    rows_of_terms = rows.entry_rows()
    trust = np.exp((scores - scores.max()) / _TEMPERATURE)[rows_of_terms]
    distinct, numbers = np.unique(rows.ids, return_inverse=True)
    cells = np.unique(numbers * (owners.max() + 1) + owners[rows_of_terms], return_inverse=True)
    of_article = np.zeros(len(cells[0]))
    np.maximum.at(of_article, cells[1], trust)
    totals = np.bincount(cells[0] // (owners.max() + 1), of_article)
    idf = store.terms.idf(distinct) * (keywords.among(distinct) == ABSENT)
    support = np.log1p(totals[numbers] - of_article[cells[1]]) * idf[numbers]
    most = np.zeros(len(owners))
    np.maximum.at(most, rows_of_terms, support)
    sums = np.sqrt(np.bincount(rows_of_terms, support**2, len(owners)))
    return {
        "best_recurring_word": most / most.max(initial=1e-9),
        "recurring_words": sums / sums.max(initial=1e-9),
    }


def _sought(question: str, words: Strings) -> Bools:
    """Which words are of the kind that an English question asks for: years, or any numbers."""
    firsts = words.data[words.offsets[:-1]]
    is_number: Bools = (firsts >= ord("0")) & (firsts <= ord("9"))
    if _ASKS_FOR_YEAR.search(question):
        is_number &= words.lengths == len("2000")
        return is_number
    return is_number & bool(_ASKS_FOR_NUMBER.search(question))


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
