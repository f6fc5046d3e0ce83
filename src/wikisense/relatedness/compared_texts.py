"""A batch of texts, analysed once for all the measures that take part in a score."""

import enum
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from wikisense import limits
from wikisense._core.arrays import F32, F64, I32, Array, Bools, lengths_of
from wikisense._core.csr import Csr
from wikisense.relatedness.embeddings.arithmetic import weighted_sums
from wikisense.relatedness.graph.senses import named_pages
from wikisense.relatedness.word_weights import WeightedWords, WordWeigher, content_terms
from wikisense.text.doc import Docs

_TERMS_OF_A_PHRASE = 4
# A text of no more words than this is taken as one term, whose words all count.
WORDS_OF_A_TERM = 2
SENTENCE_WORDS = 5


def share_as_text(words: Array) -> F64:
    """How far texts of these lengths count as sentences rather than terms, from 0 to 1."""
    return np.interp(words, (WORDS_OF_A_TERM, SENTENCE_WORDS), (0, 1))


class TextKind(enum.IntEnum):
    """A pair is of the later of its two texts' kinds."""

    ENTITY = 0  # names a page, and is written as a name
    WORD = 1  # or a short phrase
    TEXT = 2


class ComparedTexts:
    """Each property is computed when a measure first asks for it."""

    def __init__(self, weigher: WordWeigher, texts: Sequence[str]) -> None:
        self._weigher = weigher
        self.docs = Docs(texts, weigher.store)
        self.texts = self.docs.texts

    @cached_property
    def senses(self) -> Csr:
        """For each text, (page, share) for the pages that it names as a whole."""
        store = self._weigher.store
        if not store.has("phrases"):
            return Csr.empty(len(self.texts))
        names = [text if len(text) <= limits.TITLE_BYTES else "" for text in self.texts]
        return named_pages(store, names)

    @cached_property
    def lengths(self) -> Array:
        """How many words each text has; 1 for one that names a page as a whole."""
        return np.where(self.senses.lengths, 1, lengths_of(self.docs.tokens.bounds))

    @cached_property
    def kinds(self) -> Array:
        is_long = self.docs.term_counts.lengths > _TERMS_OF_A_PHRASE
        kinds = np.where(is_long, TextKind.TEXT, TextKind.WORD)
        for number in np.flatnonzero(self.senses.lengths).tolist():
            kinds[number] = TextKind.WORD if self.texts[number].islower() else TextKind.ENTITY
        return kinds

    @cached_property
    def is_function_word(self) -> Bools:
        """For each token."""
        return self._weigher.are_function_words(self.docs)

    @cached_property
    def concepts(self) -> Csr:
        """ESA vectors. Those of longer texts leave out function words, such as "my"."""
        is_longer = self.lengths > WORDS_OF_A_TERM
        return self._weigher.esa.vectors_of_terms(
            content_terms(self.docs, self.is_function_word, is_longer)
            if is_longer.any()
            else self.docs.term_counts
        )

    @cached_property
    def words(self) -> WeightedWords:
        return self._weigher.weigh(self.docs, self.is_function_word)

    @cached_property
    def word_sums(self) -> F32:
        """Each text's weighted sum of its words' topic vectors."""
        return weighted_sums(self.words.as_csr(), self.words.table)

    def kinds_of(self, pairs: I32) -> Array:
        kinds: Array = self.kinds[pairs].max(axis=1)
        return kinds

    def are_equal(self, pairs: I32) -> Array:
        """Whether the texts of each pair differ at most in case and in the space around them."""
        numbers: dict[str, int] = {}
        keys = [numbers.setdefault(text.strip().casefold(), len(numbers)) for text in self.texts]
        first, second = np.array(keys, np.int32)[pairs.T]
        equal: Array = first == second
        return equal
