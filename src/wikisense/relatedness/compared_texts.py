"""A batch of texts, analysed once for all the measures that take part in a score."""

import enum
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from wikisense import limits
from wikisense._core.arrays import ABSENT, I32, Array, Bools, lengths_of, offsets_of
from wikisense._core.csr import Csr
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
# A sentence's ESA vector grows with its length and not with the wiki, and so does its cost.
_CONCEPTS_FOR_A_WORD, _FEWEST_CONCEPTS = 6, 100


def share_as_text(words: int) -> float:
    """How far a text of this length counts as a sentence rather than a term, from 0 to 1."""
    return min(max((words - WORDS_OF_A_TERM) / (SENTENCE_WORDS - WORDS_OF_A_TERM), 0), 1)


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
        may_name = [count <= WORDS_OF_AN_INFLECTED_NAME for count in self._token_counts]
        if not all(may_name) and min(self._token_counts) <= limits.NAME_WORDS:
            phrases = whole_phrases(store.phrases.slots, HashedTexts.of(tokens)).tolist()
            may_name = [
                may or found != ABSENT for may, found in zip(may_name, phrases, strict=True)
            ]
        if not any(may_name):
            return Csr.empty(len(self.texts))
        names = zip(self.texts, may_name, strict=True)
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
    def lengths(self) -> list[int]:
        """How many words each text counts as. A name is one word, even if the wiki lacks it."""
        lengths = self._token_counts
        if len(self.senses.ids):
            lengths = np.where(self.senses.lengths, 1, lengths).tolist()
        if not any(WORDS_OF_A_TERM < length <= _WORDS_OF_A_NAME for length in lengths):
            return lengths
        counts = np.array(lengths)
        # Without a function word, a few words are likelier a compound term than a sentence.
        is_compound = (self._count(self.is_function_word) == 0) & (counts <= SENTENCE_WORDS)
        shortened = np.where(self.is_name, 1, counts - is_compound)
        return list(np.where(counts > WORDS_OF_A_TERM, shortened, counts).tolist())

    @cached_property
    def is_entity(self) -> list[bool]:
        is_entity = np.where(self.senses.lengths, self.kinds == TextKind.ENTITY, self.is_name)
        return list(is_entity.tolist())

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
        esa, is_longer = self._weigher.esa, [length > WORDS_OF_A_TERM for length in self.lengths]
        if not any(is_longer):
            return esa.vectors_of_terms(self.docs.term_counts)
        terms = content_terms(self.docs, self.is_function_word, is_longer)
        whole = esa.index.vector_size
        sizes = [
            min(max(_CONCEPTS_FOR_A_WORD * length, _FEWEST_CONCEPTS), whole) if longer else whole
            for length, longer in zip(self.lengths, is_longer, strict=True)
        ]
        return esa.vectors_of_terms(terms, np.array(sizes, np.int32))

    @cached_property
    def has_concepts(self) -> list[bool]:
        return [start < end for start, end in pairwise(self.concepts.offsets.tolist())]

    @cached_property
    def words(self) -> WeightedWords:
        return self._weigher.weigh(self.docs, self.is_function_word)

    @cached_property
    def _token_counts(self) -> list[int]:
        return [end - start for start, end in pairwise(self.docs.tokens.bounds.tolist())]

    def _count(self, of_tokens: Bools) -> Array:
        """How many of each text's tokens are marked."""
        return lengths_of(offsets_of(of_tokens)[self.docs.tokens.bounds])

    def kinds_of(self, pairs: I32) -> Array:
        kinds: Array = self.kinds[pairs].max(axis=1)
        return kinds

    def are_equal(self, pairs: I32) -> list[bool]:
        """Whether the texts of each pair differ at most in case and in the space around them."""
        keys = [text.strip().casefold() for text in self.texts]
        return [keys[a] == keys[b] for a, b in pairs.tolist()]
