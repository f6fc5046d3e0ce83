"""Texts as dense vectors, and the measure that compares them."""

from collections.abc import Sequence

import numpy as np

from wikisense._core.arrays import F32, F64, I32, Bools
from wikisense._core.csr import Csr
from wikisense.ml.vectors import unit_rows
from wikisense.relatedness.batches import ONE_PAIR
from wikisense.relatedness.compared_texts import ComparedTexts, TextKind
from wikisense.relatedness.embeddings.arithmetic import are_known, compared
from wikisense.relatedness.embeddings.stored import TermVectors, page_vectors
from wikisense.relatedness.esa.measure import Esa
from wikisense.relatedness.explaining import heaviest, shared_concepts, which_lacks
from wikisense.relatedness.graph.sparse import places, where
from wikisense.relatedness.results import Explanation, SharedConcept
from wikisense.relatedness.word_weights import WordWeigher
from wikisense.store.generation import Store

# What the page that a text names counts for beside its words, by TextKind.
_PAGE_WEIGHTS = np.array([3.0, 0.75, 0.0], np.float32)
# A page without a vector of its own gets the mean of this many articles that link to it.
_LINKING_ARTICLES = 20


class Vectors:
    """Each method gives a row of length 1 for each text or page, or of 0 where it knows nothing."""

    def __init__(self, store: Store, esa: Esa) -> None:
        self.terms, self.pages = TermVectors.of(store), page_vectors(store)
        self._store = store
        self._esa = esa

    def of_terms(self, terms: Csr) -> F32:
        """The topic vector of each row of (term, count), to compare with those of pages."""
        return self.terms.as_topics(self._of_words(terms, False))

    def of_concepts(self, concepts: Csr) -> F32:
        """The topic vector of each ESA vector."""
        return unit_rows(self.concept_sums(concepts))

    def concept_sums(self, concepts: Csr) -> F32:
        """The same at any length. Cubed weights keep an ESA vector's tail from blurring it."""
        offsets, ids, weights = concepts
        pages = self._esa.index.concepts.take(ids)
        return self.pages.sums(Csr(offsets, pages, weights * weights * weights))

    def topics(self, texts: ComparedTexts) -> F32:
        """The topic vector of each text, from its words and the pages that it names."""
        return self.terms.as_topics(self._of_texts(texts))

    def compare(self, texts: ComparedTexts, pairs: I32) -> tuple[F64, Bools]:
        """Scores as from `compared`: of word vectors for words, and else of topic vectors."""
        vectors = self._of_texts(texts)
        both = np.concatenate([vectors, self.terms.as_topics(vectors)])
        by_topic = texts.kinds_of(pairs) != TextKind.WORD
        return compared(both, pairs + np.int32(len(vectors)) * by_topic[:, None])

    def between(self, texts: ComparedTexts, topics: F32, score: float) -> list[SharedConcept]:
        """The articles that explain a score: the texts' concepts and senses nearest to both."""
        pages = np.union1d(self._esa.index.concepts[texts.concepts.ids], texts.senses.ids)
        nearness = (self.pages.take(pages) @ topics.T).min(axis=1).astype(np.float64)
        best = heaviest(nearness)
        best = best[score * nearness[best] > 0]
        titles = self._store.pages.titles.strings.texts_of(pages[best])
        return shared_concepts(titles, nearness[best] / nearness[best].sum(), score)

    def closeness(self, topic: F32) -> F32:
        """The cosine of a topic vector with each article's; 0 for one that has none."""
        return self.pages.products(topic, self._store.pages.article_count)

    def _of_texts(self, texts: ComparedTexts) -> F32:
        is_lone_word = np.array([text.strip().isalpha() for text in texts.texts], np.bool_)
        terms = texts.docs.term_counts
        vectors = self._of_words(terms, is_lone_word[terms.entry_rows()])
        if len(named := np.flatnonzero(texts.senses.lengths)):
            pages = unit_rows(self._of_senses(texts.senses.take(named)) / self.terms.scales)
            vectors[named] = unit_rows(
                vectors[named] + _PAGE_WEIGHTS[texts.kinds[named], None] * pages
            )
        return vectors

    def _of_words(self, terms: Csr, with_stop_words: Bools | bool) -> F32:
        # Texts must not seem alike for their stop words alone.
        kept = with_stop_words | (self._esa.index.importances.take(terms.ids) != 0)
        return self.terms.centred(self.terms.means(terms, kept))

    def _of_senses(self, senses: Csr) -> F32:
        """For rows that are not empty."""
        vectors = self.pages.take(senses.ids)
        if len(lacking := np.flatnonzero(~self.pages.has(senses.ids))):
            linking = self._store.links.incoming.take(senses.ids[lacking])
            linking = where(linking, places(linking) < _LINKING_ARTICLES)
            sums = self.pages.sums(linking._replace(values=np.ones(len(linking.ids))))
            vectors[lacking] = unit_rows(sums)
        vectors *= senses.values[:, None].astype(np.float32)
        return np.add.reduceat(vectors, senses.offsets[:-1])


class VectorMeasure:
    def __init__(self, weigher: WordWeigher) -> None:
        self._vectors = Vectors(weigher.store, weigher.esa)
        self._weigher = weigher

    def scores(self, texts: Sequence[str], pairs: I32) -> F64:
        return self._scores(ComparedTexts(self._weigher, texts), pairs)

    def knows(self, texts: Sequence[str]) -> Bools:
        return are_known(self._vectors.topics(ComparedTexts(self._weigher, texts)))

    def explain(self, a: str, b: str) -> Explanation:
        texts = ComparedTexts(self._weigher, [a, b])
        score = float(self._scores(texts, ONE_PAIR)[0])
        topics, unknown = self._vectors.topics(texts), self._weigher.esa.unknown_words([a, b])
        if score:
            return Explanation(
                score, self._vectors.between(texts, topics, score), [], unknown, None
            )
        note = "The texts' vectors point away from each other."
        if not (known := are_known(topics)).all():
            note = f"{which_lacks(known, 'has')} word that is used often enough to have a vector."
        return Explanation(0.0, [], [], unknown, note)

    def _scores(self, texts: ComparedTexts, pairs: I32) -> F64:
        scores, known = self._vectors.compare(texts, pairs)
        scores[known & texts.are_equal(pairs)] = 1
        return scores
