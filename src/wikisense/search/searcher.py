"""Runs the search methods on one snapshot of an index."""

import contextlib
import threading
import weakref
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wikisense._core.arrays import Array
from wikisense._core.csr import Csr
from wikisense._core.topk import Ranking
from wikisense.errors import InputError, StoreError
from wikisense.search.corpus import IndexCorpus, Scope
from wikisense.search.encoder_vectors import IndexEncoder, QuantisedVectors
from wikisense.search.filters import Condition
from wikisense.search.hits import HitReader
from wikisense.search.methods import FUSED
from wikisense.search.queries import Queries, summed_rows
from wikisense.search.results import DocumentPassage
from wikisense.search.snapshot import Snapshot
from wikisense.store.generation import Store

if TYPE_CHECKING:
    from wikisense.relatedness.cross_lingual import Bridge
    from wikisense.search.cross_lingual import CrossLingualSearch
    from wikisense.search.document_vectors import ConceptSpace
    from wikisense.search.fused import FusedRanker
    from wikisense.search.index_passages import PassageRanker
    from wikisense.search.thesaurus import OtherName

# How many hits of each method go into a sum, and how many lexical hits `rerank` takes.
DEPTH = 1000
_RERANKED_ACROSS = 100
_SPACES_REMEMBERED, _FILTERS_REMEMBERED = 4, 8


class SearchRequest(NamedTuple):
    methods: tuple[str, ...]
    conditions: tuple[Condition, ...] = ()
    bridge: "Bridge | None" = None
    translator: Callable[[str], str] | None = None
    spaces: tuple[Store, ...] = ()
    rerank: bool = False


class SearchRun(NamedTuple):
    ranking: Ranking
    queries: Queries
    terms: Csr  # (term, weight) of all that each query looked for
    aliases: "Sequence[Sequence[OtherName]]" = ()  # for each query, if the method uses any


class Searcher:
    def __init__(self, index: Snapshot, encoder: IndexEncoder | None) -> None:
        self.index, self.encoder = index, encoder
        self._lock = threading.Lock()
        self._bridges: dict[tuple[Store, ...], CrossLingualSearch] = {}
        self._spaces: dict[Store, ConceptSpace] = {}
        self._scopes: dict[tuple[IndexCorpus, str], Scope] = {}
        self._readers: set[weakref.ref[HitReader]] = set()
        self._is_released = False

    @cached_property
    def space(self) -> "ConceptSpace":
        from wikisense.search.document_vectors import ConceptSpace, WikiReader

        return ConceptSpace(self.index, WikiReader(self.index.store))

    @cached_property
    def fused(self) -> "FusedRanker":
        from wikisense.search.fused import FusedRanker

        return FusedRanker(self.space)

    @cached_property
    def _passage_ranker(self) -> "PassageRanker":
        from wikisense.search.index_passages import PassageRanker

        return PassageRanker(self.index)

    def find(self, texts: list[str], k: int, request: SearchRequest) -> SearchRun:
        if request.translator:
            return self._with_translator(texts, k, request, request.translator)
        across = None if request.bridge is None else self.across(request.bridge)
        queries = across.queries(texts) if across else Queries.of(texts, self.index)
        if len(request.methods) == 1:
            return self._run(request.methods[0], queries, k, request)
        runs = [self._run(name, queries, self._depth(k), request) for name in request.methods]
        ranking = Ranking.summed([run.ranking for run in runs], [1.0] * len(runs), k)
        return runs[0]._replace(ranking=ranking)

    def passages(
        self, text: str, k: int, conditions: tuple[Condition, ...]
    ) -> list[DocumentPassage]:
        if not self.index.lexicon.size:
            return []
        query, scope = Queries.of([text], self.index), self.scope(self.index.passages, conditions)
        return self._passage_ranker.find(query, k, scope, self._encoded(query, scope, None))

    def reworded(self, text: str) -> str:
        """With the documents' own names for what it names."""
        return self._passage_ranker.reworded(Queries.of([text], self.index))

    def scope(self, corpus: IndexCorpus, conditions: tuple[Condition, ...]) -> Scope:
        if not conditions:
            return corpus.everything
        # Unlike the conditions themselves, their text tells 1 from True.
        if (scope := self._scopes.get(key := (corpus, repr(conditions)))) is None:
            passing = self.index.passing(conditions)
            if corpus is not self.index.documents:
                passing = passing.repeat(np.diff(self.index.passage_bounds)) & corpus.live
            scope = Scope(passing, corpus.bm25.among(passing))
            self._scopes = dict([*self._scopes.items(), (key, scope)][-_FILTERS_REMEMBERED:])
        return scope

    def reader(self, run: SearchRun, query: int, hits: list[int], store: Store) -> HitReader:
        """What reads the fields of one query's hits."""
        aliases = run.aliases[query] if run.aliases else ()
        reader = HitReader(self.index, hits, (run.terms, run.queries.terms, query), aliases, store)
        self._readers.add(weakref.ref(reader, self._readers.discard))
        if self._is_released:
            self.release()
        return reader

    def release(self) -> None:
        """Give the hits that are still in use their documents, so that none keeps the snapshot."""
        self._is_released, readers = True, list[HitReader]()
        with contextlib.suppress(KeyError):  # Other threads may add readers meanwhile.
            while True:
                readers += filter(None, [self._readers.pop()()])
        # The hits of a damaged index report that when they are read.
        with contextlib.suppress(StoreError), self.index.reading():
            if readers:
                hits = np.array([n for reader in readers for n in reader.hits], np.int64)
                documents = self.index.read(hits)
                for reader in readers:
                    reader.detach(documents)

    def concepts(
        self, run: SearchRun, query: int, request: SearchRequest, document: int
    ) -> list[str]:
        """The articles that a query and a document are both about."""
        from wikisense.search.snippets import shared_concepts

        aliases = run.aliases[query] if run.aliases else ()
        titles = [alias.concept for alias in aliases if alias.concept and document in alias.texts]
        for space in self._spaces_for(request) if self.index.store.has("esa") else ():
            asked = space.query_concepts(run.queries.words.of_one(query))
            titles += shared_concepts(
                space.asker.esa, asked, space.concepts_of(np.array([document]))
            )
        return list(dict.fromkeys(titles))

    def across(self, bridge: "Bridge") -> "CrossLingualSearch":
        from wikisense.search.cross_lingual import CrossLingualSearch, stores_of

        with self._lock:
            if (key := stores_of(bridge)) not in self._bridges:
                self._bridges = {key: CrossLingualSearch(self.index, bridge)}
            return self._bridges[key]

    def _run(self, method: str, queries: Queries, k: int, request: SearchRequest) -> SearchRun:
        corpus = self.index.documents
        if not corpus.lexicon.size:  # No document has a word.
            return SearchRun(Ranking.empty(queries.terms.size, k), queries, queries.terms)
        scope = self.scope(corpus, request.conditions)
        if method == FUSED and request.bridge is None:
            encoded = self._encoded(queries, scope, self.index.passage_bounds)
            ranking, terms, aliases = self.fused.rank(queries, k, scope, encoded)
            return SearchRun(ranking, queries, terms, aliases)
        terms = queries.weighted(corpus)
        if method == "rm3":
            from wikisense.search.feedback import FEEDBACK_DOCUMENTS, rm3

            first = scope.bm25.rank(terms, FEEDBACK_DOCUMENTS)
            terms = rm3(corpus, queries.terms, first)
        if method in ("bm25", "rm3"):
            return SearchRun(scope.bm25.rank(terms, k), queries, terms)
        return SearchRun(self._by_the_paper(method, queries, k, request, scope), queries, terms)

    def _by_the_paper(
        self, method: str, queries: Queries, k: int, request: SearchRequest, scope: Scope
    ) -> Ranking:
        """The methods of `classic`, and `fused` across languages, which is built on them."""
        from wikisense.search import classic

        corpus, size = self.index.documents, queries.terms.size
        lexical = None
        if request.rerank or method == FUSED:
            lexical = scope.bm25.rank(queries.weighted(corpus), self._depth(k))
        if method == FUSED and lexical is not None and request.bridge is not None:
            across = self.across(request.bridge)
            best = [documents for documents, _ in lexical.first(_RERANKED_ACROSS).rows()]
            scores = classic.sr_text([across.space], queries, best)
            by_concepts = Ranking.of_scores(scores, size, _RERANKED_ACROSS)
            return Ranking.summed([lexical, by_concepts], [1.0, across.weights.concepts], k)
        if method == "tfidf":
            scores = classic.tfidf(corpus, queries.terms)
        else:
            among = None if lexical is None else [hits for hits, _ in lexical.rows()]
            measure = classic.sr_text if method == "sr-text" else classic.sr_word
            scores = measure(self._spaces_for(request), queries, among)
        return Ranking.of_scores((row * scope.passing for row in scores), size, k)

    def _encoded(self, queries: Queries, scope: Scope, bounds: Array | None) -> Csr | None:
        """For each query, the texts that are nearest by the encoder; None without its vectors.

        With `bounds`, a document counts as its best passage. A score is 0 at the mean cosine and 1
        at the best, so it does not depend on the model's own range.
        """
        vectors = self.encoder.queries(queries.docs.texts) if self.encoder else None
        if vectors is None:
            return None
        stored = (s.part.columns("encoded", QuantisedVectors) for s in self.index.segments)
        cosines = np.hstack([table.cosines(vectors) for table in stored])
        live = self.index.passages.live
        if bounds is not None:
            cosines = np.maximum.reduceat(cosines, bounds[:-1], axis=1)
            live = self.index.documents.live
        # The one more is an unrelated text, so that the mean is below the best in a tiny index.
        cosines -= cosines[:, live].sum(axis=1, keepdims=True) / (np.count_nonzero(live) + 1)
        best = Ranking.of_scores(cosines * scope.passing, len(cosines), min(DEPTH, len(live)))
        found = best.scores > 0
        askers = found.nonzero()[0]
        return summed_rows(askers, best.documents[found], best.normalised()[found], len(found))

    def _with_translator(
        self, texts: list[str], k: int, request: SearchRequest, translator: Callable[[str], str]
    ) -> SearchRun:
        """With a bridge, the translation's lexical run joins the rest. Without, it is the query."""
        translations = [translator(text) for text in texts]
        if wrong := [text for text in translations if not isinstance(text, str)]:
            raise InputError(f"A translator must return a str, not {type(wrong[0]).__name__}.")
        request = request._replace(translator=None)
        if request.bridge is None:
            return self.find(translations, k, request)
        run = self.find(texts, self._depth(k), request)
        plain = SearchRequest(("bm25",), request.conditions)
        lexical = self.find(translations, self._depth(k), plain)
        return run._replace(ranking=Ranking.summed([run.ranking, lexical.ranking], [1.0, 1.0], k))

    def _depth(self, k: int) -> int:
        return max(k, min(DEPTH, self.index.count))

    def _spaces_for(self, request: SearchRequest) -> Sequence["ConceptSpace"]:
        if request.bridge is not None:
            return [self.across(request.bridge).space]
        return [self._space(store) for store in request.spaces] or [self.space]

    def _space(self, store: Store) -> "ConceptSpace":
        from wikisense.search.document_vectors import ConceptSpace, WikiReader

        own, other = (known.site.lang.partition("-")[0] for known in (self.index.store, store))
        if own != other:
            raise InputError(
                f"The index is in the language {own!r}, and a concept space in {other!r}. "
                "Use a bridge to search across languages."
            )
        with self._lock:
            if store not in self._spaces:
                self._spaces = dict(list(self._spaces.items())[1 - _SPACES_REMEMBERED :])
                self._spaces[store] = ConceptSpace(self.index, WikiReader(store))
            return self._spaces[store]
