"""A batch of texts, analysed once for all the measures that take part in a score."""

import enum
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from wikisense import limits
from wikisense._core.arrays import ABSENT, F32, F64, I32, Array, Bools, lengths_of, offsets_of
from wikisense._core.csr import Csr
from wikisense.relatedness.embeddings.arithmetic import weighted_sums
from wikisense.relatedness.graph.senses import WORDS_OF_AN_INFLECTED_NAME, named_pages
from wikisense.relatedness.word_weights import WeightedWords, WordWeigher, content_terms
from wikisense.text.alphabet import CAPITAL
from wikisense.text.doc import Docs
from wikisense.text.phrases import HashedTexts, whole_phrases

_TERMS_OF_A_PHRASE = 4
_WORDS_OF_A_NAME = 6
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
        store, tokens = self._weigher.store, self.docs.tokens
        if not store.has("phrases"):
            return Csr.empty(len(self.texts))
        # Most sentences are ruled out here, which is far cheaper than looking for their senses.
        may_name = lengths_of(tokens.bounds) <= WORDS_OF_AN_INFLECTED_NAME
        if not may_name.all():
            may_name |= whole_phrases(store.phrases.slots, HashedTexts.of(tokens)) != ABSENT
            if not may_name.any():
                return Csr.empty(len(self.texts))
        names = zip(self.texts, may_name.tolist(), strict=True)
        return named_pages(
            store, [t if may and len(t) <= limits.TITLE_BYTES else "" for t, may in names]
        )

    @cached_property
    def is_name(self) -> Bools:
        """Whether each text is short, and has capitals on all but its function words."""
        tokens = self.docs.tokens
        has_capital = tokens.flags & CAPITAL > 0
        if not has_capital.any():
            return np.zeros(len(self.texts), np.bool_)
        is_number = tokens.words.data[tokens.words.offsets[:-1]] <= ord("9")
        capitals = self._count(has_capital & ~self.is_function_word)
        others = self._count(~(has_capital | is_number | self.is_function_word))
        found: Bools = (
            (capitals > 0) & (others == 0) & (lengths_of(tokens.bounds) <= _WORDS_OF_A_NAME)
        )
        return found

    @cached_property
    def lengths(self) -> Array:
        """How many words each text counts as. A name is one word, even if the wiki lacks it."""
        lengths = np.where(self.senses.lengths, 1, lengths_of(self.docs.tokens.bounds))
        if ((lengths > WORDS_OF_A_TERM) & (lengths <= _WORDS_OF_A_NAME)).any():
            # Without a function word, a few words are likelier a compound term than a sentence.
            is_compound = (self._count(self.is_function_word) == 0) & (lengths <= SENTENCE_WORDS)
            shortened = np.where(self.is_name, 1, lengths - is_compound)
            lengths = np.where(lengths > WORDS_OF_A_TERM, shortened, lengths)
        return lengths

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

    def _count(self, of_tokens: Bools) -> Array:
        """How many of each text's tokens are marked."""
        return lengths_of(offsets_of(of_tokens)[self.docs.tokens.bounds])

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
