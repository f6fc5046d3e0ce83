"""Runs the methods on one snapshot of an index."""

import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wikisense._core.csr import Csr
from wikisense._core.topk import Ranking
from wikisense.errors import InputError
from wikisense.search.methods import FUSED
from wikisense.search.queries import Queries
from wikisense.search.results import Details
from wikisense.search.snapshot import Snapshot
from wikisense.store.generation import Store

if TYPE_CHECKING:
    from wikisense.relatedness.cross_lingual import Bridge
    from wikisense.search.cross_lingual import Across
    from wikisense.search.document_vectors import Meaning
    from wikisense.search.fused import Fused

# How many hits of each method go into a sum, and how many lexical hits `rerank` takes.
DEPTH = 1000
_RERANKED_ACROSS = 100
_SPACES_REMEMBERED = 4


class Request(NamedTuple):
    methods: tuple[str, ...]
    bridge: "Bridge | None" = None
    translator: Callable[[str], str] | None = None
    spaces: tuple[Store, ...] = ()
    rerank: bool = False


class Found(NamedTuple):
    ranking: Ranking
    queries: Queries
    terms: Csr  # (term, weight) of all that each query looked for


class Searcher:
    def __init__(self, index: Snapshot) -> None:
        self.index = index
        self._lock = threading.Lock()
        self._bridges: dict[tuple[Store, ...], Across] = {}
        self._spaces: dict[Store, Meaning] = {}

    @cached_property
    def meaning(self) -> "Meaning":
        from wikisense.search.document_vectors import Meaning, Reader

        return Meaning(self.index, Reader(self.index.store))

    @cached_property
    def fused(self) -> "Fused":
        from wikisense.search.fused import Fused

        return Fused(self.meaning)

    def find(self, texts: list[str], k: int, request: Request) -> Found:
        if request.translator:
            return self._with_translator(texts, k, request, request.translator)
        across = None if request.bridge is None else self.across(request.bridge)
        queries = across.queries(texts) if across else Queries.of(texts, self.index)
        if len(request.methods) == 1:
            return self._run(request.methods[0], queries, k, request)
        runs = [self._run(name, queries, self._depth(k), request) for name in request.methods]
        ranking = Ranking.summed([run.ranking for run in runs], [1.0] * len(runs), k)
        return runs[0]._replace(ranking=ranking)

    def details(
        self, found: Found, query: int, explained: Request | None, document: int
    ) -> Details:
        from wikisense.search import snippets

        index, concepts = self.index, []
        with index.reading():
            title, text = index.document(document)
            terms = found.terms.row(query), found.queries.terms.row(query)[0]
            shown = snippets.snippet_and_terms(title, text, *terms, index.store, index.term_table)
            has_concepts = explained and index.store.has("esa")
            for space in self._spaces_for(explained) if explained and has_concepts else ():
                asked = space.query_concepts(found.queries.words.of_one(query))
                read = space.concepts_of(np.array([document]))
                concepts += snippets.shared_concepts(space.asker.esa, asked, read)
        return Details(title, *shown, concepts)

    def across(self, bridge: "Bridge") -> "Across":
        from wikisense.search.cross_lingual import Across, stores_of

        with self._lock:
            if (key := stores_of(bridge)) not in self._bridges:
                self._bridges = {key: Across(self.index, bridge)}
            return self._bridges[key]

    def _run(self, method: str, queries: Queries, k: int, request: Request) -> Found:
        index = self.index
        if method == FUSED and request.bridge is None:
            ranking, terms = self.fused.rank(queries, k)
            return Found(ranking, queries, terms)
        terms = queries.weighted(index)
        if method == "bm25":
            return Found(index.bm25.rank(terms, k), queries, terms)
        if method == FUSED and request.bridge is not None:
            return Found(
                self._fused_across(queries, k, self.across(request.bridge)), queries, terms
            )
        from wikisense.search import classic

        if method == "tfidf":
            scores = classic.tfidf(index, queries.terms)
        else:
            among = None
            if request.rerank:
                among = [hits for hits, _ in index.bm25.rank(terms, self._depth(k)).rows()]
            measure = classic.sr_text if method == "sr-text" else classic.sr_word
            scores = measure(self._spaces_for(request), queries, among)
        return Found(Ranking.of_scores(scores, terms.size, k), queries, terms)

    def _fused_across(self, queries: Queries, k: int, across: "Across") -> Ranking:
        from wikisense.search.classic import sr_text

        lexical = self.index.bm25.rank(queries.weighted(self.index), self._depth(k))
        among = [documents for documents, _ in lexical.first(_RERANKED_ACROSS).rows()]
        scores = sr_text([across.meaning], queries, among)
        by_concepts = Ranking.of_scores(scores, len(among), _RERANKED_ACROSS)
        return Ranking.summed([lexical, by_concepts], [1.0, across.weights.concepts], k)

    def _with_translator(
        self, texts: list[str], k: int, request: Request, translator: Callable[[str], str]
    ) -> Found:
        """With a bridge, the translation's lexical run joins the rest. Without, it is the query."""
        translations = [translator(text) for text in texts]
        if wrong := [text for text in translations if not isinstance(text, str)]:
            raise InputError(f"A translator must return a str, not {type(wrong[0]).__name__}.")
        request = request._replace(translator=None)
        if request.bridge is None:
            return self.find(translations, k, request)
        found = self.find(texts, self._depth(k), request)
        lexical = self.find(translations, self._depth(k), Request(("bm25",)))
        ranking = Ranking.summed([found.ranking, lexical.ranking], [1.0, 1.0], k)
        return found._replace(ranking=ranking)

    def _depth(self, k: int) -> int:
        return max(k, min(DEPTH, self.index.count))

    def _spaces_for(self, request: Request) -> Sequence["Meaning"]:
        if request.bridge is not None:
            return [self.across(request.bridge).meaning]
        return [self._space(store) for store in request.spaces] or [self.meaning]

    def _space(self, store: Store) -> "Meaning":
        from wikisense.search.document_vectors import Meaning, Reader

        own, other = (known.site.lang.partition("-")[0] for known in (self.index.store, store))
        if own != other:
            raise InputError(
                f"The index is in the language {own!r}, and a concept space in {other!r}. "
                "Use a bridge to search across languages."
            )
        with self._lock:
            if store not in self._spaces:
                self._spaces = dict(list(self._spaces.items())[1 - _SPACES_REMEMBERED :])
                self._spaces[store] = Meaning(self.index, Reader(store))
            return self._spaces[store]
