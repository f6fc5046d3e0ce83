"""Ranks the passages of an index's documents."""

import re

import numpy as np

from wikisense._core.arrays import F64, Array
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings
from wikisense.search.corpus import Scope
from wikisense.search.fused import added, scaled
from wikisense.search.keywords import MOST_KEYWORDS, QueryKeywords, passage_features
from wikisense.search.queries import Queries
from wikisense.search.results import DocumentPassage
from wikisense.search.segment import IndexSegment
from wikisense.search.snapshot import Snapshot
from wikisense.search.thesaurus import Thesaurus
from wikisense.search.words import TermRuns
from wikisense.text.doc import DocWords

_POOL = 50
# The best BM25 score counts as 1. The title and headings count towards the first two.
_WEIGHTS = {"keywords_present": 0.6, "keywords_in_a_sentence": 0.4, "neighbouring_keywords": 0.3}
_WEIGHT_OF_THE_ENCODER = 1.5

# A passage's segment, and the numbers there of its document and of itself.
_Place = tuple[IndexSegment, int, int]


class PassageRanker:
    def __init__(self, index: Snapshot) -> None:
        self._index, self._corpus = index, index.passages
        self._thesaurus = Thesaurus(index.store, self._corpus)

    def find(
        self, query: Queries, k: int, scope: Scope, encoded: Csr | None
    ) -> list[DocumentPassage]:
        """For a batch of one query. `encoded` has the encoder's scores, from 0 to 1."""
        asked, depth = query.weighted(self._corpus), max(k, _POOL)
        bonuses = self._thesaurus.matches(query).bonuses
        hits = scope.bm25.rank(asked, depth, bonuses)
        scale = 1 / np.where(hits.scores[:, 0] > 0, hits.scores[:, 0], 1)
        scores = (hits.scores * scale).astype(np.float32)
        # A passage that has another name for the query's words gains as if it had those.
        as_named = dict(zip(bonuses.ids.tolist(), (bonuses.values * scale).tolist(), strict=True))
        if encoded is not None:
            bonuses = added(
                scaled(bonuses, scale), scaled(encoded, np.array([_WEIGHT_OF_THE_ENCODER]))
            )
            hits = scope.bm25.rank(scaled(asked, scale), depth, bonuses)
            scores = hits.scores.copy()
        pool = next(hits.first(_POOL).rows())[0]
        if len(pool) and len(asked.ids):
            scores[0, : len(pool)] += self._evidence(query, pool)
        named = [min(as_named.get(passage, 0), 1) for passage in pool.tolist()]
        scores[0, : len(pool)] += sum(_WEIGHTS.values()) * np.array(named)
        passages, scores = next(hits.rescored(scores).first(k).rows())
        return list(map(_passage, self._places(passages), scores.tolist()))

    def reworded(self, query: Queries) -> str:
        """The query, with each name in it as the passages are likeliest to write it."""
        text, best = query.docs.texts[0], {}
        for alias in sorted(
            self._thesaurus.matches(query).aliases[0], key=lambda a: a.strengths.max()
        ):
            best[alias.stands_for] = alias.text
        best.pop("", None)
        names = "|".join(map(re.escape, sorted(best, key=len, reverse=True)))
        return re.sub(rf"\b(?:{names})\b", lambda found: best[found[0]], text) if best else text

    def _evidence(self, query: Queries, pool: Array) -> F64:
        """Keywords are numbered in the query's order, so that neighbours can be told."""
        index, terms = self._index, list(dict.fromkeys(query.sequences[0]))[:MOST_KEYWORDS]
        keywords = QueryKeywords.of(
            {term: at for at, term in enumerate(terms)}, self._corpus.idf[terms]
        )
        places = self._places(pool)
        above = (
            f"{s.titles.text(document)}. {s.sections.text(own)}" for s, document, own in places
        )
        words = DocWords(Strings.from_texts(above), index.store).words
        table = index.lexicon.term_table(words.strings)
        headings = keywords.hits_in(TermRuns(table.ravel(), words.bounds * table.shape[1]))
        hits = keywords.hits_in(self._corpus.sequences(pool))
        features = passage_features(keywords, hits, headings.counts(keywords))
        gains: F64 = np.sum([weight * features[name] for name, weight in _WEIGHTS.items()], axis=0)
        return gains

    def _places(self, passages: Array) -> list[_Place]:
        places: dict[int, _Place] = {}
        for segment, among, own in self._corpus.by_segment(passages):
            documents = segment.passage_bounds.searchsorted(own, "right") - 1
            rows = zip(passages[among].tolist(), documents.tolist(), own.tolist(), strict=True)
            places |= {passage: (segment, document, number) for passage, document, number in rows}
        return [places[passage] for passage in passages.tolist()]


def _passage(place: _Place, score: float) -> DocumentPassage:
    segment, document, own = place
    text, start = segment.passage_text(document, own), int(segment.spans.first_characters[own])
    return DocumentPassage(
        id=segment.ids_of([document])[0],
        text=text,
        start=start,
        end=start + len(text),
        section=segment.sections.text(own),
        score=score,
        title=segment.titles.text(document) or None,
        metadata=segment.metadata(document),
    )
