"""Queries in another language than the documents: their words become the index's terms.

A word stands for the terms that are spelt like it, or are used in the same articles of the two
wikis; a name also for what its language link calls it.
"""

import functools
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F64, I32, rows_of
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings
from wikisense._core.topk import Ranking
from wikisense.errors import InputError
from wikisense.relatedness.cross_lingual import Bridge
from wikisense.search.document_vectors import ConceptSpace, WikiReader, weighted_sum
from wikisense.search.queries import Queries, summed_rows
from wikisense.search.snapshot import Snapshot
from wikisense.search.words import QueryWords
from wikisense.store.generation import Store
from wikisense.text.content_words import is_content
from wikisense.text.doc import Docs
from wikisense.text.phrases import HashedTexts, find_phrases
from wikisense.text.spellings import base_forms

_GRAM_BITS = 20
_LEAST_SPELLING = 0.3
_WORDS_REMEMBERED = 1 << 16


class CrossLingualWeights(NamedTuple):
    """benchmarks/search/cross_lingual.py chooses these, on articles left out of the bridge."""

    spelling: float = 1.0
    usage: float = 1.0
    sharpness: float = 1.0  # the power of a term's likeness that it counts for
    names: float = 0.5
    concepts: float = 0.5  # of SR-Text, beside 1 for the translated words
    most_terms: int = 4  # for one word


class CrossLingualSearch:
    def __init__(
        self, index: Snapshot, bridge: Bridge, weights: CrossLingualWeights | None = None
    ) -> None:
        self.weights = weights or CrossLingualWeights()
        self._index, self._bridge = index, _towards(index.store, bridge)
        self._source, target = stores_of(self._bridge)
        asking, reading = self._bridge.spaces
        self.space = ConceptSpace(
            index, WikiReader(target, reading), WikiReader(self._source, asking)
        )
        self._terms_for = functools.lru_cache(_WORDS_REMEMBERED)(self._likeliest_terms)
        self._name_for = functools.lru_cache(_WORDS_REMEMBERED)(self._bridge.translate)

    def queries(self, texts: list[str]) -> Queries:
        docs = Docs(texts, self._source)
        words = QueryWords.of(docs)
        askers = rows_of(words.bounds)[words.wanted].tolist()
        found = [
            (asker, *self._terms_for(word))
            for asker, word in zip(askers, words.words.take(words.wanted).texts(), strict=True)
        ]
        names = Queries.of(list(self._translated_names(docs)), self._index).terms
        parts = [(np.full(len(terms), asker), terms, weights) for asker, terms, weights in found]
        parts.append((names.entry_rows(), names.ids, np.full(len(names.ids), self.weights.names)))
        rows, terms, weights = map(np.concatenate, zip(*parts, strict=True))
        as_written = self._index.lexicon.sequences_of(words.wanted_words())
        return Queries(
            texts, self._source, as_written, summed_rows(rows, terms, weights, len(texts))
        )

    def _likeliest_terms(self, word: str) -> tuple[I32, F64]:
        """The terms that a word stands for, and how much each counts."""
        index, weights, words = self._index, self.weights, Strings.from_texts([word])
        usage = next(self.space.related_terms(self._source.terms.vocabulary.terms_of(words)))
        spelling = np.zeros(len(usage)) if word.isdecimal() else self._spelt_like(words)
        same = index.lexicon.terms_of(words)
        spelling[same[same >= 0]] = 1
        likeness = 1 - (1 - weights.spelling * spelling) * (1 - weights.usage * usage)
        likeness *= (index.documents.frequencies > 0) & ~index.lexicon.is_stop
        terms, values = next(Ranking.of_scores([likeness], 1, weights.most_terms).rows())
        shares = values.astype(np.float64) ** (2 * weights.sharpness)
        return terms, values[:1] ** weights.sharpness * shares / np.sqrt(shares.sum() * shares[:1])

    def _spelt_like(self, word: Strings) -> F64:
        """Dice's coefficient of the word's runs of three bytes with those of each term."""
        postings, sizes = self._spellings
        grams = np.unique(_trigrams(word)[1])
        shared = weighted_sum(postings, grams, np.ones(len(grams)), len(sizes))
        likeness: F64 = 2 * shared / (sizes + len(grams))
        return likeness * (likeness >= _LEAST_SPELLING)

    @cached_property
    def _spellings(self) -> tuple[Csr, F64]:
        terms, grams = _trigrams(self._index.lexicon.words)
        postings = Csr.summed(grams, terms, np.ones(len(terms), np.bool_), 1 << _GRAM_BITS)
        return postings, np.bincount(postings.ids, None, self._index.lexicon.size).astype(
            np.float64
        )

    def _translated_names(self, docs: Docs) -> Iterator[str]:
        """For each text, the translations of the names in it, the longest taken first."""
        source, strings, tokens = self._source, docs.strings, docs.tokens
        if not source.has("phrases"):
            yield from [""] * len(docs)
            return
        matches = find_phrases(source.phrases.slots, HashedTexts.of(tokens))
        wanted = is_content(docs)
        for number, text in enumerate(strings.raws()):
            own = slice(*matches.bounds[number : number + 2])
            spans = zip(matches.firsts[own].tolist(), matches.lengths[own].tolist(), strict=True)
            names, done = [], 0
            for first, length in sorted(spans, key=lambda span: (span[0], -span[1])):
                if first >= done and wanted[first : first + length].any():
                    name = text[tokens.starts[first] : tokens.ends[first + length - 1]].decode()
                    if translation := self._name_for(name):
                        names.append(translation)
                        done = first + length
            yield " ".join(names)


def _towards(store: Store, bridge: Bridge) -> Bridge:
    """The bridge that ends in the language of the index."""
    first, second = stores_of(bridge)
    if second.site.lang == store.site.lang:
        return bridge
    if first.site.lang == store.site.lang:
        return Bridge(second, first)
    raise InputError(
        f"The index is in the language {store.site.lang!r}, but the bridge joins "
        f"{first.site.lang!r} and {second.site.lang!r}."
    )


def _trigrams(words: Strings) -> tuple[I32, I32]:
    """Each run of three bytes in the words, without accents: its word, and its hash."""
    plain = f" {'  '.join(base_forms(words, 'en').texts())} "
    data = np.frombuffer(plain.encode(), np.uint8).astype(np.int64)
    is_space = data == ord(" ")
    owners = (np.cumsum(is_space)[1:-1] - 1) // 2
    codes = (data[:-2] << 16 | data[1:-1] << 8 | data[2:]) * 0x9E3779B1 >> 12
    kept = ~is_space[1:-1]
    return owners[kept].astype(np.int32), (codes[kept] % (1 << _GRAM_BITS)).astype(np.int32)


def stores_of(bridge: Bridge) -> tuple[Store, Store]:
    if not isinstance(bridge, Bridge):
        raise InputError(f"A bridge comes from wiki.bridge(other), not {type(bridge).__name__}.")
    return bridge.stores
