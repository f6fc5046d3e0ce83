"""How much each word of a text counts, and its vector in that text.

A word counts for more the rarer it is, and the more it is a subject in its own right. A function
word counts for little. A word within a name of several words takes on that page's meaning.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import (
    ABSENT,
    F32,
    F64,
    I8,
    I32,
    I64,
    U8,
    Bools,
    Out,
    as_int32,
    rows_of,
)
from wikisense._core.bisection import lower_bound
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense._core.strings import Strings
from wikisense.relatedness.embeddings.arithmetic import dot
from wikisense.relatedness.embeddings.stored import (
    FULL_TOPICALITY,
    STORED_LENGTH,
    TermVectors,
    page_vectors,
)
from wikisense.relatedness.embeddings.table import (
    DIMENSIONS,
    VectorTable,
    add_vector,
    prefetch_vector,
)
from wikisense.relatedness.esa.measure import Esa
from wikisense.store.generation import Store
from wikisense.store.senses import senses_of_phrases
from wikisense.text.alphabet import CAPITAL
from wikisense.text.doc import Docs
from wikisense.text.lang import function_words
from wikisense.text.phrases import extend_phrase
from wikisense.text.terms import counted
from wikisense.text.tokens import tokenise

# Only each text's heaviest words keep their vectors, which bounds the work on long texts.
HEAVIEST_WORDS = 32
# These were chosen on the development sets.
_IDF_EXPONENT = 0.6
_MOST_IDF = 9.0
_FUNCTION_WORD_WEIGHT = 0.1
_USUAL_TOPICALITY = 0.5  # for a word without a vector
# A name stands for a page in a text if that is its sense more often than this.
_LEAST_SENSE_SHARE = 0.5
_N, _APOSTROPHE, _T = b"n't"
_SPREAD = 0x5851F42D4C957F2D


class WeightedWords(NamedTuple):
    """The distinct words of each text. Text `i` has `bounds[i]:bounds[i + 1]`.

    Its heaviest words come first and in order, as many as `vectors` has room for.
    """

    bounds: I64
    tokens: I32  # where in `Docs.tokens` each first occurs
    keys: I64  # equal for words with the same stem
    weights: F32
    topicalities: F32
    has_vector: Bools
    vectors: I8  # for each text, the topic vectors of its heaviest words
    sums: F32  # for each text, the weighted sum of all its words' vectors


class NamesInTexts(NamedTuple):
    """Names within texts that no longer name covers, with the pages that each may mean."""

    firsts: I32  # in `Docs.tokens`
    lengths: I32
    senses: Csr

    def of_tokens(self, tokens: I32) -> I64:
        """For each of these tokens, the number of the last name that it is in, or ABSENT."""
        if not len(self.firsts):
            return np.full(len(tokens), ABSENT)
        numbers = self.firsts.searchsorted(tokens, "right") - 1
        return np.where(tokens < (self.firsts + self.lengths)[numbers], numbers, ABSENT)


_NO_NAMES = NamesInTexts(np.zeros(0, np.int32), np.zeros(0, np.int32), Csr.empty(0))
_NO_VECTORS = VectorTable(np.zeros(1, np.int32), np.zeros(0, np.uint8))


class WordWeigher:
    """One for each knowledge base. Without the `vectors` part, words have no vectors."""

    def __init__(self, store: Store, esa: Esa) -> None:
        self.store, self.esa = store, esa
        words = tokenise(Strings.from_texts(function_words(store.site.lang)), store.alphabet)
        whole = words.bounds[:-1][np.diff(words.bounds) == 1]
        self._function_words = np.sort(np.append(words.hashes[whole], 0))
        self.pages, terms, topicalities = _NO_VECTORS, _NO_VECTORS, np.zeros(0, np.uint8)
        if store.has("vectors"):
            self.pages, vectors = page_vectors(store), TermVectors.of(store)
            terms, topicalities = vectors.table, vectors.topicalities
        statistics = store.terms.postings.frequencies, store.pages.article_count, topicalities
        self._tables = *statistics, *terms, *self.pages

    def are_function_words(self, docs: Docs) -> Bools:
        """For each token. One with a capital inside a text, as "WHO" or "May", is not."""
        tokens = docs.tokens
        found = np.empty(len(tokens.hashes), np.bool_)
        read = *docs.strings, tokens.bounds, tokens.hashes, tokens.flags, tokens.starts, tokens.ends
        _mark_function_words(self._function_words, *read, found)
        return found

    def names(self, docs: Docs, is_function: Bools, fewest_words: int) -> NamesInTexts:
        """The names in the texts that neither start nor end with a function word."""
        if not self.store.has("phrases"):
            return _NO_NAMES
        tokens, (data, offsets) = docs.tokens, docs.strings
        names, spans = (
            np.empty((3, len(is_function)), np.int32),
            np.empty((2, len(is_function)), np.int64),
        )
        read = tokens.bounds, tokens.hashes, tokens.starts, tokens.ends, is_function
        count = _find_names(self.store.phrases.slots, offsets, *read, fewest_words, names, spans)
        if not count:
            return _NO_NAMES
        senses = senses_of_phrases(
            self.store, names[0, :count], data, spans[0], spans[1], attested=True
        )
        return NamesInTexts(names[1, :count], names[2, :count], senses)

    def weigh(
        self, docs: Docs, is_function: Bools, *, with_names: bool = True, most: int = HEAVIEST_WORDS
    ) -> WeightedWords:
        """Without `with_names`, a word's vector is its own, whatever name it is part of."""
        tokens, size, texts = docs.tokens, len(is_function), len(docs)
        has_names = with_names and self.pages is not _NO_VECTORS
        firsts, lengths, senses = self.names(docs, is_function, 2) if has_names else _NO_NAMES
        words = WeightedWords(
            np.zeros(texts + 1, np.int64),
            np.empty(size, np.int32),
            np.empty(size, np.int64),
            np.empty(size, np.float32),
            np.empty(size, np.float32),
            np.empty(size, np.bool_),
            np.empty((texts, most, DIMENSIONS), np.int8),
            np.zeros((texts, DIMENSIONS), np.float32),
        )
        read = tokens.bounds, tokens.hashes, docs.token_terms, is_function
        arguments = *self._tables, *read, firsts, lengths, *senses, *words
        _weigh(*arguments)
        return words


def content_terms(docs: Docs, is_function: Bools, filtered: list[bool]) -> Csr:
    """`docs.term_counts` without function words, in the `filtered` texts that have other words."""
    words, vocabulary = docs.words, docs.vocabulary
    terms, bounds = docs.token_terms, words.bounds
    # Compounds add their parts, and scripts without spaces add pairs of characters.
    if vocabulary.joints is not None or len(words.hashes) != len(is_function):
        table = vocabulary.term_table(words.strings)
        flags = np.zeros(table.shape, np.bool_)
        flags[np.isin(words.hashes, docs.tokens.hashes)] = is_function[:, None]
        terms, bounds, is_function = table.ravel(), bounds * table.shape[1], flags.ravel()

    def without(dropped: Bools) -> Csr:
        kept = terms.copy()
        kept[dropped] = ABSENT
        return counted(kept, bounds)

    rows = without(is_function)
    spans = zip(filtered, pairwise(rows.offsets.tolist()), strict=True)
    is_final = [is_filtered and start < end for is_filtered, (start, end) in spans]
    return rows if all(is_final) else without(is_function & np.array(is_final)[rows_of(bounds)])


@kernel
def _mark_function_words(
    known: I64,
    data: U8,
    offsets: I64,
    bounds: I64,
    hashes: I64,
    flags: U8,
    starts: I32,
    ends: I32,
    found: Out[Bools],
) -> None:
    """`known` has their hashes, in order."""
    for number in range(len(bounds) - 1):
        text = data[offsets[number] : offsets[number + 1]]
        for token in range(bounds[number], bounds[number + 1]):
            end, place = ends[token], lower_bound(known, 0, len(known) - 1, hashes[token])
            is_name = flags[token] & CAPITAL and token > bounds[number] and end - starts[token] > 1
            found[token] = known[place] == hashes[token] and not is_name
            # "won't" is not a form of "win".
            if end + 1 < len(text) and text[end] == _APOSTROPHE:
                found[token] |= text[end - 1] == _N and text[end + 1] == _T


@kernel
def _find_names(
    slots: I64,
    offsets: I64,
    bounds: I64,
    hashes: I64,
    starts: I32,
    ends: I32,
    is_function: Bools,
    fewest_words: int,
    names: Out[I32],
    spans: Out[I64],
) -> int:
    """Writes each name's phrase, first token and length, and its bytes. Returns their number."""
    count = reached = 0
    for text in range(len(bounds) - 1):
        for first in range(bounds[text], bounds[text + 1]):
            code, goes_on, stop, is_found = 0, not is_function[first], first, False
            while goes_on and stop < bounds[text + 1]:
                code, phrase, goes_on = extend_phrase(slots, code, hashes[stop])
                stop += 1
                if (
                    phrase != ABSENT
                    and stop > reached
                    and stop - first >= fewest_words
                    and not is_function[stop - 1]
                ):
                    names[0, count], names[1, count], names[2, count] = phrase, first, stop - first
                    spans[0, count] = offsets[text] + starts[first]
                    spans[1, count] = offsets[text] + ends[stop - 1]
                    reached, is_found = stop, True
            count += is_found
    return count


@kernel
@checked
def _weigh(
    frequencies: I32,
    articles: int,
    term_topicalities: U8,
    term_offsets: I64,
    term_data: U8,
    page_offsets: I64,
    page_data: U8,
    token_bounds: I64,
    hashes: I64,
    terms: I32,
    is_function: Bools,
    name_firsts: I32,
    name_lengths: I32,
    sense_offsets: I64,
    sense_pages: I32,
    sense_shares: F64,
    bounds: Out[I64],
    tokens: Out[I32],
    keys: Out[I64],
    weights: Out[F32],
    topicalities: Out[F32],
    has_vector: Out[Bools],
    vectors: Out[I8],
    sums: Out[F32],
) -> None:
    """The arguments are the wiki's tables, the tokens, the names, and `WeightedWords`."""
    pages, slots = np.empty(len(terms), np.int32), np.empty(4 * len(terms) + 1, np.int32)
    vector, spare = np.empty(DIMENSIONS, np.float32), np.empty(DIMENSIONS, np.int8)
    _usual_pages(name_firsts, name_lengths, sense_offsets, sense_pages, sense_shares, pages)
    for text in range(len(sums)):
        start, first, stop = bounds[text], token_bounds[text], token_bounds[text + 1]
        own, own_weights = tokens[start:], weights[start:]
        count = _count_words(hashes, terms, is_function, first, stop, slots, own, own_weights)
        for word in range(count):
            token, term = own[word], terms[own[word]]
            prefetch_vector(term_offsets, term_data, term)
            idf = np.log((articles + 1) / ((0 if term == ABSENT else frequencies[term]) + 0.5))
            weight = min(idf, _MOST_IDF) ** _IDF_EXPONENT * (1 + np.log(own_weights[word]))
            weight *= _FUNCTION_WORD_WEIGHT if is_function[token] else 1
            own_weights[word] = weight * _topicality(term_topicalities, term)
            _raise_word(own, own_weights, word, vectors.shape[1])
        for word in range(count):
            at, token, term = start + word, own[word], terms[own[word]]
            keys[at], topicalities[at] = (
                _key(hashes, terms, token),
                _topicality(term_topicalities, term),
            )
            row = vectors[text, word] if word < vectors.shape[1] else spare
            known = term if len(term_topicalities) else as_int32(ABSENT)
            has_vector[at] = _word_vector(
                term_offsets, term_data, known, page_offsets, page_data, pages[token], vector
            )
            _round_and_add(vector, row, weights[at], sums[text])
        bounds[text + 1] = start + count


@inner
def _usual_pages(
    firsts: I32, lengths: I32, offsets: I64, senses: I32, shares: F64, pages: I32
) -> None:
    """For each token, the page that its name usually means, or ABSENT."""
    for token in range(len(pages)):
        pages[token] = ABSENT
    for name in range(len(firsts)):
        best = offsets[name]
        is_usual = best < offsets[name + 1] and shares[best] > _LEAST_SENSE_SHARE
        for token in range(firsts[name], firsts[name] + lengths[name]):
            pages[token] = senses[best] if is_usual else ABSENT


@inner
def _key(hashes: I64, terms: I32, token: int) -> int:
    """A word that the wiki lacks is known by its hash, above the numbers of all terms."""
    return int(hashes[token] & 0x7FFFFFFF | 1 << 31 if terms[token] == ABSENT else terms[token])


@inner
def _topicality(topicalities: U8, term: int) -> float:
    if not (0 <= term < len(topicalities) and topicalities[term]):
        return _USUAL_TOPICALITY
    return float(topicalities[term] / FULL_TOPICALITY)


@inner
def _count_words(
    hashes: I64,
    terms: I32,
    is_function: Bools,
    first: int,
    stop: int,
    slots: I32,
    tokens: I32,
    counts: F32,
) -> int:
    """Each distinct word's first token, and its count. The verb "will" is not the name "Will"."""
    room, count = 1, 0
    while room < 2 * (stop - first):
        room *= 2
    for slot in range(room):
        slots[slot] = ABSENT
    for token in range(first, stop):
        key = _key(hashes, terms, as_int32(token))
        slot = (key * _SPREAD >> 32) & (room - 1)
        while slots[slot] != ABSENT:
            other = tokens[slots[slot]]
            if _key(hashes, terms, other) == key and is_function[other] == is_function[token]:
                break
            slot = (slot + 1) & (room - 1)
        if slots[slot] == ABSENT:
            slots[slot], tokens[count], counts[count], count = count, token, 0, count + 1
        counts[slots[slot]] += 1
    return count


@inner
def _raise_word(tokens: I32, weights: F32, word: int, most: int) -> None:
    """Moves a word to its place among the first `most`, which are in order, if it has one."""
    token, weight, place = tokens[word], weights[word], word
    for above in range(min(word, most) - 1, -1, -1):
        if weights[above] >= weight:
            break
        tokens[place], weights[place], place = tokens[above], weights[above], above
    tokens[place], weights[place] = token, weight


@inner
def _word_vector(
    term_offsets: I64, term_data: U8, term: int, offsets: I64, data: U8, page: int, vector: F32
) -> bool:
    """The sum of a term's topic vector at length 1 and a page's. Returns whether either has one."""
    for place in range(len(vector)):
        vector[place] = 0
    has_own = add_vector(term_offsets, term_data, term, 1.0, vector)
    if page == ABSENT:
        return has_own
    length = np.sqrt(dot(vector, vector)) if has_own else 1.0
    return add_vector(offsets, data, page, length, vector) or has_own


@inner
def _round_and_add(vector: F32, row: I8, weight: np.float32, sums: F32) -> None:
    """Writes the vector at its stored length to `row`, and adds that, weighted, to `sums`."""
    factor = np.float32(STORED_LENGTH / np.sqrt(dot(vector, vector) + 1e-20))
    for place in range(min(len(vector), len(row), len(sums))):
        value = np.rint(vector[place] * factor)
        row[place] = np.int32(value)
        sums[place] += weight * value
