"""How much each word of a text counts, and its vector in that text.

A word counts for more the rarer it is, and the more it is a subject in its own right. A function
word counts for little. A word within a name of several words takes on that page's meaning.
"""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32, I64, Array, Bools, Out, rows_of
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense._core.strings import Strings, StringTable
from wikisense._core.topk import keep_largest, scratch_size
from wikisense.relatedness.embeddings.stored import I8, STORED_LENGTH, PageVectors, TermVectors
from wikisense.relatedness.esa.measure import Esa
from wikisense.relatedness.graph.senses import outermost
from wikisense.store.generation import Store
from wikisense.store.senses import senses_of
from wikisense.text.alphabet import CAPITAL
from wikisense.text.doc import Docs
from wikisense.text.lang import function_words
from wikisense.text.phrases import HashedTexts, find_phrases
from wikisense.text.terms import counted

# These were chosen on the development sets.
_IDF_EXPONENT = 0.6
_MOST_IDF = 9.0
_FUNCTION_WORD_WEIGHT = 0.1
_CONCEPTS_FOR_TOPICALITY = 10
_LEAST_TOPICALITY = 0.1
_USUAL_TOPICALITY = 0.5  # for a word without a vector
# A name stands for a page in a text if that is its sense more often than this.
_LEAST_SENSE_SHARE = 0.5


class WeightedWords(NamedTuple):
    """The distinct words of each text, heaviest first. Text `i` has `bounds[i]:bounds[i + 1]`."""

    bounds: I64
    tokens: I32  # where in `Docs.tokens` each first occurs
    keys: I64  # equal for words with the same stem
    weights: F32
    topicalities: F32
    rows: I32  # of `table`
    table: I8  # topic vectors; zeros for a word that has none

    def as_csr(self) -> Csr:
        """For each text, (row of the table, weight)."""
        return Csr(self.bounds, self.rows, self.weights)


class NamesInTexts(NamedTuple):
    """Names within texts that no longer name covers, with the pages that each may mean."""

    firsts: I32  # in `Docs.tokens`
    lengths: I32
    senses: Csr

    def of_tokens(self, count: int) -> I32:
        """For each of `count` tokens, the number of the name that it is in, or ABSENT."""
        numbers = np.full(count, ABSENT, np.int32)
        owners = np.repeat(np.arange(len(self.firsts)), self.lengths)
        starts = np.cumsum(self.lengths) - self.lengths
        numbers[np.arange(len(owners)) + (self.firsts - starts)[owners]] = owners
        return numbers


_NO_NAMES = NamesInTexts(np.zeros(0, np.int32), np.zeros(0, np.int32), Csr.empty(0))


class WordWeigher:
    """One for each knowledge base. Without the `vectors` part, words have no vectors."""

    def __init__(self, store: Store, esa: Esa) -> None:
        self.store, self.esa = store, esa
        self._function_words = StringTable.of(sorted(function_words(store.site.lang)))
        self._terms: TermVectors | None = None
        if store.has("vectors"):
            self._terms = store.part("vectors").columns("terms", TermVectors)
            self.pages = store.part("vectors").columns("pages", PageVectors)
            # By row of the terms' table; 0 until it is first needed.
            self._topicalities = np.zeros(len(self._terms.table), np.float32)

    def are_function_words(self, docs: Docs) -> Bools:
        """For each token. One with a capital inside a text, as "WHO" or "May", is not."""
        tokens = docs.tokens
        is_name = (tokens.flags & CAPITAL > 0) & (tokens.words.lengths > 1)
        is_name[tokens.bounds[:-1][tokens.bounds[:-1] < tokens.bounds[1:]]] = False
        found: Bools = (self._function_words.find_all(tokens.words) != ABSENT) & ~is_name
        if any("n't" in text for text in docs.texts):  # "won't" is not a form of "win".
            ends, data = docs.token_spans.ends, docs.strings.data
            around = data.take(ends[:, None] + np.arange(-1, 2), mode="clip")
            is_inside = ends + 2 <= docs.strings.offsets[rows_of(tokens.bounds) + 1]
            found |= is_inside & (around == list(b"n't")).all(axis=1)
        return found

    def topicalities(self, terms: I32) -> F32:
        """How near each term's vector is to those of the articles that use it most, up to 1.

        It is high for "money", which articles are about, and low for "back" or "issue".
        """
        found = np.full(len(terms), _USUAL_TOPICALITY, np.float32)
        if self._terms is not None:
            index, vectors = self.esa.index, self._terms
            known = vectors.rows, vectors.table, vectors.scales, self.pages.rows, self.pages.table
            offsets, concepts, weights = index.rows(terms, _CONCEPTS_FOR_TOPICALITY)
            _topicalities(
                terms, offsets, concepts, weights, index.concepts, *known, self._topicalities, found
            )
        return found

    def names(self, docs: Docs, is_function: Bools, fewest_words: int) -> NamesInTexts:
        """The names in the texts that neither start nor end with a function word."""
        if not self.store.has("phrases"):
            return _NO_NAMES
        matches = find_phrases(self.store.phrases.slots, HashedTexts.of(docs.tokens))
        firsts, lengths = matches.firsts, matches.lengths
        kept = (lengths >= fewest_words) & ~is_function[firsts] & ~is_function[firsts + lengths - 1]
        if not kept.any():
            return _NO_NAMES
        chosen = outermost(matches, kept)
        firsts, lengths = firsts[chosen], lengths[chosen]
        starts, ends, _ = docs.token_spans
        written = Strings.from_spans(docs.strings.data, starts[firsts], ends[firsts + lengths - 1])
        return NamesInTexts(firsts, lengths, senses_of(self.store, written, attested=True))

    def weigh(self, docs: Docs, is_function: Bools, *, with_names: bool = True) -> WeightedWords:
        """Without `with_names`, a word's vector is its own, whatever name it is part of."""
        tokens, terms = docs.tokens, docs.token_terms
        # A word that the wiki lacks is known by its hash, above the numbers of all terms.
        keys = np.where(terms == ABSENT, tokens.hashes & 0x7FFFFFFF | 1 << 31, terms)
        owners = rows_of(tokens.bounds).astype(np.int64)
        # "will" the verb and "Will" the name stay apart.
        distinct = owners << 33 | keys << 1 | is_function
        _, firsts, counts = np.unique(distinct, return_index=True, return_counts=True)
        topicalities = self.topicalities(terms[firsts])
        weights = np.minimum(self.store.terms.idf(terms[firsts]), _MOST_IDF) ** _IDF_EXPONENT
        weights *= topicalities * (1 + np.log(counts))
        weights[is_function[firsts]] *= _FUNCTION_WORD_WEIGHT
        order = np.lexsort((-weights, owners[firsts]))
        firsts = firsts[order]
        has_names = with_names and self._terms is not None
        names = self.names(docs, is_function, 2) if has_names else _NO_NAMES
        return WeightedWords(
            np.searchsorted(owners[firsts], np.arange(len(docs) + 1)),
            firsts.astype(np.int32),
            keys[firsts],
            weights[order].astype(np.float32, copy=False),
            topicalities[order],
            *self._vectors(docs, names, firsts),
        )

    def _vectors(self, docs: Docs, names: NamesInTexts, tokens: Array) -> tuple[I32, I8]:
        """A row for each of these tokens, and the table that holds the rows."""
        if self._terms is None:
            return np.zeros(len(tokens), np.int32), np.zeros((1, 0), np.int8)
        terms = docs.token_terms[tokens]
        both = np.where(terms == ABSENT, 0, self._terms.rows[terms] + 1).astype(np.int64) << 32
        if len(names.senses.ids):
            senses, page_rows = names.senses, np.zeros(len(names.firsts) + 1, np.int32)
            usual = np.flatnonzero(senses.values > _LEAST_SENSE_SHARE)
            page_rows[senses.entry_rows()[usual]] = self.pages.rows[senses.ids[usual]] + 1
            both |= page_rows[names.of_tokens(len(docs.token_terms))[tokens]]
        distinct, rows = np.unique(both, return_inverse=True)
        table = np.empty((len(distinct), len(self._terms.scales)), np.int8)
        _word_vectors(distinct, self._terms.table, self._terms.scales, self.pages.table, table)
        return rows.astype(np.int32), table


def content_terms(docs: Docs, is_function: Bools, filtered: Bools) -> Csr:
    """`docs.term_counts` without function words, in the `filtered` texts that have other words."""
    words, vocabulary = docs.words, docs.vocabulary
    table = docs.token_terms[:, None]
    # Compounds add their parts, and scripts without spaces add pairs of characters.
    if vocabulary.joints is not None or len(words.hashes) != len(is_function):
        table = vocabulary.term_table(words.strings)
        flags = np.zeros(len(table), np.bool_)
        flags[np.isin(words.hashes, docs.tokens.hashes)] = is_function
        is_function = flags
    owners = rows_of(words.bounds)
    has_content = np.bincount(owners, ~is_function & (table[:, 0] != ABSENT), len(docs)) > 0
    dropped = is_function & (filtered & has_content)[owners]
    terms = np.where(dropped[:, None], np.int32(ABSENT), table)
    return counted(terms.ravel(), words.bounds * table.shape[1])


@kernel
@checked
def _topicalities(
    terms: I32,
    offsets: I64,
    concepts: I32,
    weights: F32,
    articles: I32,
    term_rows: I32,
    term_table: I8,
    scales: F32,
    page_rows: I32,
    page_table: I8,
    cache: Out[F32],
    found: Out[F32],
) -> None:
    """The arguments are the terms, ESA's index, the stored vectors, the cache and the result."""
    for at, term in enumerate(terms):
        if term == ABSENT or term_rows[term] == ABSENT:
            continue
        row = term_rows[term]
        if not cache[row]:
            span = slice(offsets[at], offsets[at + 1])
            best, scratch = concepts[span].copy(), scratch_size(span.stop - span.start)
            count, _ = keep_largest(
                best, weights[span].copy(), _CONCEPTS_FOR_TOPICALITY, np.empty(scratch, np.int32)
            )
            sums = np.zeros(len(scales), np.int32)
            for concept in best[:count]:
                if page_rows[articles[concept]] != ABSENT:
                    for place, value in enumerate(page_table[page_rows[articles[concept]]]):
                        sums[place] += value
            product, squares = 0.0, 1e-20
            for place in range(len(scales)):
                own = term_table[row, place] * scales[place]
                product, squares = product + own * sums[place], squares + own * own
            cosine = product / (np.sqrt(squares) * STORED_LENGTH * max(count, 1))
            cache[row] = max(cosine, _LEAST_TOPICALITY)
        found[at] = cache[row]


@kernel
@checked
def _word_vectors(both: I64, terms: I8, scales: F32, pages: I8, table: Out[I8]) -> None:
    """Each of `both` holds a term's row and a page's, plus one, in its upper and lower half."""
    vector = np.empty(len(scales), np.float32)
    for at, rows in enumerate(both):
        term, page = (rows >> 32) - 1, (rows & 0xFFFFFFFF) - 1
        vector[:] = 0
        if term != ABSENT:
            _scaled(terms[term], scales, vector)
            _to_stored_length(vector)
        if page != ABSENT:
            for place, value in enumerate(pages[page]):
                vector[place] += value
            _to_stored_length(vector)
        _rounded(vector, table[at])


@inner
def _scaled(row: I8, scales: F32, vector: F32) -> None:
    for place in range(min(len(row), len(scales), len(vector))):
        vector[place] = row[place] * scales[place]


@inner
def _to_stored_length(vector: F32) -> None:
    squares = np.float32(1e-20)
    for value in vector:
        squares += value * value
    factor = np.float32(STORED_LENGTH / np.sqrt(squares))
    for place in range(len(vector)):
        vector[place] *= factor


@inner
def _rounded(vector: F32, row: I8) -> None:
    for place in range(min(len(vector), len(row))):
        row[place] = np.int32(np.rint(vector[place]))
