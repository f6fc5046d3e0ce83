"""WikiRelate!'s text overlap: of two articles' first paragraphs, or of their whole texts."""

from collections import Counter
from functools import cached_property

import numpy as np

from wikisense._core.arrays import ABSENT, F64, I32, Bools
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings
from wikisense.relatedness.explaining import Support, heaviest
from wikisense.relatedness.graph.sparse import cosines, joined, shared_entries, unit_vectors, where
from wikisense.relatedness.methods import Method
from wikisense.relatedness.results import SharedWord
from wikisense.relatedness.wikirelate.overlap_phrases import shared_phrases
from wikisense.relatedness.wikirelate.page_choice import TitleMeasure
from wikisense.store.generation import Store
from wikisense.text.terms import words_of

# A first line shorter than this is a heading or a note, so the gloss goes on to the next.
_LEAST_GLOSS_BYTES = 40
# Stop words are the terms that the most articles have, if that is many, and a large share.
_STOP_WORDS = 100
_STOP_ARTICLES = 20
_STOP_SHARE = 0.1
_VECTOR_SIZE = 64
_PAGES_AT_ONCE = 256


class OverlapMeasure(TitleMeasure):
    needs = "that has text"
    lacks = "has no text"
    when_unrelated = "have no telling word in common"

    def __init__(self, store: Store, method: Method) -> None:
        super().__init__(store, method)
        self._is_gloss = method.name == "gloss"
        self._vocabulary = store.terms.vocabulary

    def usable(self, pages: I32) -> Bools:
        lengths = self._store.pages.articles.text_lengths
        has_text: Bools = (pages < len(lengths)) & (lengths.take(pages, mode="clip") > 0)
        return has_text

    def page_scores(self, a: I32, b: I32) -> F64:
        if self._is_paper:
            scores = np.array(list(map(self._phrase_score, a.tolist(), b.tolist())))
        else:
            pages, numbers = np.unique(np.append(a, b), return_inverse=True)
            vectors = joined(self._vectors, pages, _PAGES_AT_ONCE)
            scores = np.sqrt(cosines(vectors, *numbers.reshape(2, -1)))
        return np.where(a == b, 1.0, scores)

    def _support(self, a: int, b: int, score: float) -> Support:
        pages = np.array(sorted((a, b)), np.int32)
        words = words_of(self._texts(pages), self._vocabulary.alphabet).strings
        if self._is_paper:
            weights: Counter[str] = Counter()
            for phrase in self._phrases(*pages)[0]:
                weights[" ".join(words.texts_of(np.array(phrase)))] += len(phrase) ** 2
            names, shares = list(weights), np.array(list(weights.values())) / weights.total()
        else:
            terms, shares = shared_entries(self._vectors(pages))
            used, firsts = np.unique(self._vocabulary.terms_of(words), return_index=True)
            names = words.texts_of(firsts[np.searchsorted(used, terms)])
        shared = [SharedWord(names[at], names[at], float(shares[at])) for at in heaviest(shares)]
        paths = [list(map(self._titles.text, path)) for path in self._direct_paths(a, b)]
        return Support(self._as_concepts(a, b, score), paths, words=shared)

    def _texts(self, articles: I32) -> Strings:
        texts = []
        for article in articles.tolist():
            text = self._store.pages.text_bytes(article).tobytes()
            end = text.find(b"\n", _LEAST_GLOSS_BYTES) if self._is_gloss else ABSENT
            texts.append(text if end == ABSENT else text[:end])
        return Strings.from_bytes(texts)

    def _is_stop_word(self, terms: I32) -> Bools:
        return self._store.terms.document_frequencies(terms) > self._stop_threshold

    @cached_property
    def _stop_threshold(self) -> float:
        """A term in more articles than this is a stop word."""
        counts = self._store.terms.postings.frequencies
        least = max(_STOP_ARTICLES, _STOP_SHARE * self._store.pages.article_count)
        common = np.sort(counts[counts > least])
        return float(common[-_STOP_WORDS - 1] if len(common) > _STOP_WORDS else least)

    def _vectors(self, articles: I32) -> Csr:
        terms = self._vocabulary.count(self._texts(articles))
        weights = (1 + np.log(terms.values)) * self._store.terms.idf(terms.ids)
        summed = Csr.summed(terms.entry_rows(), terms.ids, weights, terms.size)
        return unit_vectors(where(summed, ~self._is_stop_word(summed.ids)), _VECTOR_SIZE)

    def _phrases(self, a: int, b: int) -> tuple[list[range], int]:
        """The shared phrases, and how many words the two texts have."""
        words = words_of(self._texts(np.array([a, b], np.int32)), self._vocabulary.alphabet)
        terms, border = self._vocabulary.terms_of(words.strings), words.bounds[1]
        return shared_phrases(terms[:border], terms[border:], self._is_stop_word(terms)), len(terms)

    def _phrase_score(self, a: int, b: int) -> float:
        phrases, words = self._phrases(a, b)
        return float(np.tanh(sum(len(phrase) ** 2 for phrase in phrases) / max(words, 1)))
