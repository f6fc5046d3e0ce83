"""The concepts of a short text, with each word's sense chosen by the other words.

Plain ESA adds up its words' concepts, so in a short text one rare word decides: "slide" brings
playgrounds to a headline on shares. Here a concept needs the support of several words, each of
which supports it by being used in the article, by naming it, or by having a vector near its own.
"""

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32, Array, Out
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import checked, kernel
from wikisense._core.topk import keep_largest, scratch_size
from wikisense.ml.vectors import unit_rows
from wikisense.relatedness.embeddings.arithmetic import weighted_sums
from wikisense.relatedness.embeddings.stored import STORED_LENGTH
from wikisense.relatedness.graph.sparse import where
from wikisense.relatedness.results import Concept
from wikisense.relatedness.word_weights import WordWeigher, content_terms
from wikisense.store.generation import Store
from wikisense.store.scratch import lent
from wikisense.text.doc import Docs

# Between these numbers of words, plain ESA takes over: a long text outvotes its odd words.
_FADING_WORDS = (20, 60)
_CANDIDATES = 300
# These were chosen on phrases from articles, by how many of their links the concepts held.
_STRONGEST_WORD_DISCOUNT = 0.7
_NAME_SUPPORT = 2.0
_BEST_FOR_TOPIC = 30
_TOPIC_EXPONENT = 0.5


def concepts_in_context(weigher: WordWeigher, text: str, k: int) -> list[Concept]:
    """Plain ESA for one word, for a long text, and where the wiki has no vectors."""
    store, esa = weigher.store, weigher.esa
    docs = Docs([text], store)
    count = len(docs.tokens.hashes)
    if not store.has("vectors") or not 1 < count < _FADING_WORDS[1]:
        return esa.top_concepts(esa.vectors_of_terms(docs.term_counts), k)
    is_function = weigher.are_function_words(docs)
    vector = _in_context(weigher, docs, is_function, k)
    share = float(np.interp(count, _FADING_WORDS, (0, 1))) if vector else 1.0
    if share or vector is None:
        plain = esa.vectors_of_terms(content_terms(docs, is_function, np.ones(1, np.bool_)))
        vector = _mixed(vector, plain, share) if vector else plain
    return esa.top_concepts(vector, k)


def _in_context(weigher: WordWeigher, docs: Docs, is_function: Array, k: int) -> Csr | None:
    """None if fewer than two words have concepts."""
    store, index, pages = weigher.store, weigher.esa.index, weigher.pages
    words = weigher.weigh(docs, is_function, with_names=False)
    terms = docs.token_terms[words.tokens]
    kept = (terms != ABSENT) & ~is_function[words.tokens] & (index.importances[terms] > 0)
    if np.count_nonzero(kept) < 2:
        return None
    weights, vectors = (
        words.weights[kept],
        words.table[words.rows[kept]] / np.float32(STORED_LENGTH),
    )
    senses = _senses_in_context(weigher, docs, is_function, words.tokens[kept], weights, vectors)
    page_rows = senses._replace(ids=pages.rows[senses.ids])
    vectors = unit_rows(vectors + weighted_sums(page_rows, pages.table) / STORED_LENGTH)

    places = np.searchsorted(index.concepts, senses.ids).astype(np.int32)
    is_concept = index.concepts.take(places, mode="clip") == senses.ids
    named = where(senses._replace(ids=places, values=_NAME_SUPPORT * senses.values), is_concept)
    with lent(store, _zeros) as sums:
        used = index.rows(terms[kept])
        concepts, support = _candidates(used, named, weights, max(k, _CANDIDATES), sums)
    rows = pages.rows[index.concepts[concepts]]
    topics = pages.table[rows].astype(np.float32)
    topics *= ((rows != ABSENT) / STORED_LENGTH).astype(np.float32)[:, None]
    support = (support + np.maximum(topics @ vectors.T, 0)) * weights
    scores = support.sum(axis=1) - _STRONGEST_WORD_DISCOUNT * support.max(axis=1)
    # The best concepts show the text's topic, which those that match by chance are far from.
    best = np.argsort(-scores, stable=True)[:_BEST_FOR_TOPIC]
    topic = unit_rows((scores[best] @ topics[best])[None])[0]
    scores *= np.maximum(topics @ topic, 0.01) ** _TOPIC_EXPONENT
    return _one_row(concepts, scores**2)


def _senses_in_context(
    weigher: WordWeigher, docs: Docs, is_function: Array, tokens: I32, weights: F32, vectors: F32
) -> Csr:
    """For each token, (page, probability) for the senses of the name that it is in."""
    names = weigher.names(docs, is_function, 1)
    with_empty_row = names.senses._replace(
        offsets=np.append(0, names.senses.offsets), values=names.senses.values.astype(np.float32)
    )
    senses = with_empty_row.take(names.of_tokens(len(is_function))[tokens] + 1)
    pages = weigher.pages
    owners, rows = senses.entry_rows(), pages.rows[senses.ids]
    contexts = unit_rows(weights @ vectors - weights[:, None] * vectors)
    fits = np.einsum("ij,ij->i", pages.table[rows], contexts[owners]) * (rows != ABSENT)
    odds = senses.values * (np.maximum(fits / STORED_LENGTH, 0) + 0.05) ** 2
    shares = odds / np.bincount(owners, odds)[owners] if len(odds) else odds
    return senses._replace(values=shares.astype(np.float32))


def _mixed(in_context: Csr, plain: Csr, share_of_plain: float) -> Csr:
    concepts, places = np.unique(np.append(in_context.ids, plain.ids), return_inverse=True)
    weights = np.append((1 - share_of_plain) * in_context.values, share_of_plain * plain.values)
    return _one_row(concepts, np.bincount(places, weights))


def _one_row(concepts: I32, weights: Array) -> Csr:
    return Csr(
        np.array([0, len(concepts)]), concepts, unit_rows(weights.astype(np.float32)[None])[0]
    )


def _zeros(store: Store) -> F32:
    return np.zeros(store.pages.article_count, np.float32)


@kernel
@checked
def _candidates(used: Csr, named: Csr, weights: F32, most: int, sums: Out[F32]) -> tuple[I32, F32]:
    """The concepts that the words support most, and a row for each with every word's support.

    `used` and `named` hold each word's ESA weights and senses. `sums` is left at 0.
    """
    size = len(used.ids) + len(named.ids)
    ids, owners = np.empty(size, np.int32), np.empty(size, np.int32)
    values, filled = np.empty(size, np.float32), 0
    for word in range(len(weights)):
        heaviest = np.float32(1e-20)
        for at in range(used.offsets[word], used.offsets[word + 1]):
            heaviest = max(heaviest, used.values[at])
        # Square roots make two weak words count for more than one strong one.
        for at in range(used.offsets[word], used.offsets[word + 1]):
            ids[filled], owners[filled] = used.ids[at], word
            values[filled], filled = np.sqrt(used.values[at] / heaviest), filled + 1
        for at in range(named.offsets[word], named.offsets[word + 1]):
            ids[filled], owners[filled] = named.ids[at], word
            values[filled], filled = named.values[at], filled + 1
    concepts, totals, count = np.empty(size, np.int32), np.empty(size, np.float32), 0
    for at in range(size):
        sums[ids[at]] += values[at] * weights[owners[at]]
    for concept in ids:
        concepts[count], totals[count] = concept, sums[concept]
        count, sums[concept] = count + (sums[concept] > 0), 0
    scratch = np.empty(scratch_size(count), np.int32)
    count, _ = keep_largest(concepts[:count], totals[:count], most, scratch)
    support = np.zeros((count, len(weights)), np.float32)
    for place in range(count):
        sums[concepts[place]] = place + 1
    for at in range(size):
        if sums[ids[at]]:
            row = int(sums[ids[at]]) - 1
            support[row, owners[at]] = max(support[row, owners[at]], values[at])
    for place in range(count):
        sums[concepts[place]] = 0
    return concepts[:count], support
