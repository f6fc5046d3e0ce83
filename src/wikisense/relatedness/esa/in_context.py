"""The concepts of a short text, with each word's sense chosen by the other words.

Plain ESA adds up its words' concepts, so in a short text one rare word decides: "slide" brings
playgrounds to a headline on shares. Here a concept needs the support of several words, each of
which supports it by being used in the article, by naming it, or by having a vector near its own.
"""

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32, I64, U8, Array, Out, offsets_of
from wikisense._core.bisection import lower_bound
from wikisense._core.csr import Csr, row_span
from wikisense._core.jit.kernel import checked, kernel
from wikisense._core.topk import keep_largest, top_k
from wikisense.ml.vectors import unit_rows
from wikisense.relatedness.embeddings.stored import STORED_LENGTH
from wikisense.relatedness.embeddings.table import VectorTable
from wikisense.relatedness.esa.stored import read_concept
from wikisense.relatedness.results import Concept
from wikisense.relatedness.word_weights import NamesInTexts, WordWeigher, content_terms
from wikisense.text.doc import Docs

# Between these numbers of words, plain ESA takes over: a long text outvotes its odd words.
_FADING_WORDS = (20, 60)
_CANDIDATES, _MOST_SENSES = 300, 20
# So much of each word's row is read, whatever the size of the wiki.
_ENTRIES_FOR_A_CANDIDATE = 5
# These were chosen on phrases from articles, by how many of their links the concepts held.
_STRONGEST_WORD_DISCOUNT = 0.7
_NAME_SUPPORT = 2.0
_BEST_FOR_TOPIC = 30


def concepts_in_context(weigher: WordWeigher, text: str, k: int) -> list[Concept]:
    """Plain ESA for one word, for a long text, and where the wiki has no vectors."""
    store, esa = weigher.store, weigher.esa
    docs = Docs([text], store)
    count = len(docs.tokens.hashes)
    if not store.has("vectors") or not 1 < count < _FADING_WORDS[1]:
        return esa.top_concepts(esa.vectors_of_terms(docs.term_counts), k)
    is_function = weigher.are_function_words(docs)
    vector = _in_context(weigher, docs, is_function, k)
    first, last = _FADING_WORDS
    share = max(count - first, 0) / (last - first) if vector else 1.0
    if share or vector is None:
        plain = esa.vectors_of_terms(content_terms(docs, is_function, [True]))
        vector = _mixed(vector, plain, share) if vector else plain
    return esa.top_concepts(vector, k)


def _in_context(weigher: WordWeigher, docs: Docs, is_function: Array, k: int) -> Csr | None:
    """None if fewer than two words have concepts."""
    esa, index = weigher.esa, weigher.esa.index
    words = weigher.weigh(docs, is_function, with_names=False, most=len(is_function))
    tokens = words.tokens[: words.bounds[1]]
    terms = docs.token_terms[tokens]
    kept = ((terms != ABSENT) & ~is_function[tokens] & (index.importances[terms] > 0)).nonzero()[0]
    if len(kept) < 2:
        return None
    weights, vectors = words.weights[kept], words.vectors[0, kept] / np.float32(STORED_LENGTH)
    names = weigher.names(docs, is_function, 1)
    senses = _senses_in_context(weigher.pages, names, tokens[kept], weights, vectors)
    vectors = unit_rows(vectors + weigher.pages.sums(senses))

    scratch, most = esa.take_scratch(), min(max(k, _CANDIDATES), len(index.concepts))
    read = *index.weights, *index.layout, index.concepts, terms[kept], weights, *senses
    concepts, support = _candidates(*read, most, *scratch)
    esa.return_scratch(scratch)
    topics = weigher.pages.take(index.concepts[concepts])
    support = (support + np.maximum(vectors @ topics.T, 0)) * weights[:, None]
    scores = support.sum(axis=0) - _STRONGEST_WORD_DISCOUNT * support.max(axis=0)
    # The best concepts show the text's topic, which those that match by chance are far from.
    best = top_k(scores, _BEST_FOR_TOPIC)
    topic = scores[best] @ topics[best]
    topic /= max(float(topic @ topic) ** 0.5, 1e-20)
    return _one_row(concepts, scores**2 * np.maximum(topics @ topic, 0.01))


def _senses_in_context(
    pages: VectorTable, names: NamesInTexts, tokens: I32, weights: F32, vectors: F32
) -> Csr:
    """For each token, (page, probability) for the likeliest senses of the name that it is in."""
    numbers, offsets = names.of_tokens(tokens), names.senses.offsets
    starts = offsets[numbers]
    lengths = (offsets[numbers + 1] - starts).clip(0, _MOST_SENSES)
    bounds, owners = offsets_of(lengths), np.arange(len(tokens)).repeat(lengths)
    entries = np.arange(len(owners)) + (starts - bounds[:-1])[owners]
    senses = names.senses.ids[entries]
    contexts = unit_rows(weights @ vectors - weights[:, None] * vectors)
    fits = np.einsum("ij,ij->i", pages.take(senses), contexts[owners])
    odds = names.senses.values[entries] * (np.maximum(fits, 0) + 0.05) ** 2
    return Csr(bounds, senses, (odds / np.bincount(owners, odds)[owners]).astype(np.float32))


def _mixed(in_context: Csr, plain: Csr, share_of_plain: float) -> Csr:
    concepts, places = np.unique(np.append(in_context.ids, plain.ids), return_inverse=True)
    weights = np.append((1 - share_of_plain) * in_context.values, share_of_plain * plain.values)
    return _one_row(concepts, np.bincount(places, weights))


def _one_row(concepts: I32, weights: Array) -> Csr:
    return Csr(
        np.array([0, len(concepts)]), concepts, unit_rows(weights.astype(np.float32)[None])[0]
    )


@kernel
@checked
def _candidates(
    index_offsets: I64,
    entries: U8,
    width: int,
    concept_bits: int,
    articles: I32,
    terms: I32,
    weights: F32,
    sense_offsets: I64,
    senses: I32,
    shares: F32,
    most: int,
    sums: Out[F32],
    touched: Out[I32],
    totals: Out[F32],
    scratch: Out[I32],
) -> tuple[I32, F32]:
    """The concepts that the words support most, and a row for each word with its support of them.

    The arguments are ESA's index, the words, their senses, and ESA's scratch arrays.
    """
    room = len(terms) * _ENTRIES_FOR_A_CANDIDATE * most + len(senses)
    ids, values = np.empty(room, np.int32), np.empty(room, np.float32)
    ends, size, count = np.zeros(len(terms) + 1, np.int64), 0, 0
    for word in range(len(terms)):
        start, end = row_span(index_offsets, len(entries), terms[word])
        # Square roots make two weak words count for more than one strong one.
        for at in range(
            start, min(end - width + 1, start + _ENTRIES_FOR_A_CANDIDATE * most * width), width
        ):
            ids[size], values[size] = read_concept(entries, at, width, concept_bits)
            size += 1
        for at in range(sense_offsets[word], sense_offsets[word + 1]):
            place = lower_bound(articles, 0, len(articles), senses[at])
            if place < len(articles) and articles[place] == senses[at]:
                ids[size], values[size], size = place, _NAME_SUPPORT * shares[at], size + 1
        for at in range(ends[word], size):
            before, touched[count] = sums[ids[at]], ids[at]
            sums[ids[at]] += values[at] * weights[word]
            count += (before == 0) & (sums[ids[at]] > 0)
        ends[word + 1] = size
    for at in range(count):
        totals[at], sums[touched[at]] = sums[touched[at]], 0
    count = keep_largest(touched[:count], totals[:count], most, scratch)[0]
    concepts, support = np.empty(count, np.int32), np.zeros((len(terms), count), np.float32)
    for place in range(count):
        concepts[place], sums[touched[place]] = touched[place], place + 1
    for word in range(len(terms)):
        for at in range(ends[word], ends[word + 1]):
            column = int(sums[ids[at]]) - 1
            if column >= 0:
                support[word, column] = max(support[word, column], values[at])
    for place in range(count):
        sums[concepts[place]] = 0
    return concepts, support
