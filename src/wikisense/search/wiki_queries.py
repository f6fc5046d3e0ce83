"""Reads a query of the wiki's own articles: its keywords, their other spellings, and its names."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wikisense._core.arrays import ABSENT, F64, I32, Array, Bools
from wikisense._core.csr import Csr
from wikisense._core.idf import idf
from wikisense._core.strings import Strings
from wikisense.search.keywords import MOST_KEYWORDS, QueryKeywords
from wikisense.search.scanning import KeywordScanner
from wikisense.search.spelling import likeliest_word, may_be_misspelt
from wikisense.search.words import QueryWords
from wikisense.store.generation import Store
from wikisense.store.senses import phrases_of, senses_of_phrases
from wikisense.text.doc import Docs
from wikisense.text.joined_words import joined_words
from wikisense.text.spellings import base_forms

_MOST_MENDED = 3
_MOST_NAME_WORDS, _MOST_WORDS_READ = 7, 40
_LEAST_SHARE = 0.05
# A slip is used at most once in this many articles, and the word meant is far commoner.
_ARTICLES_FOR_A_SLIP, _TIMES_COMMONER = 25_000, 20
# Accented words that are rarer than one use in this many articles are not looked for.
_ARTICLES_FOR_AN_ACCENT = 100_000


class WikiSpellings:
    """The other ways in which the wiki may write a query's word."""

    def __init__(self, store: Store) -> None:
        self._store, self._vocabulary = store, store.terms.vocabulary
        self._by_first_byte: dict[int, tuple[Strings, Array]] = {}

    def of(self, words: list[str], wanted: list[bool]) -> list[str]:
        """For each word, its likeliest other spelling; or itself."""
        vocabulary, strings = self._vocabulary, Strings.from_texts(words)
        bases = base_forms(strings, self._store.site.lang).texts()
        uses = self._store.terms.document_frequencies(vocabulary.terms_of(strings)).tolist()
        few, mended, others = self._store.pages.article_count // _ARTICLES_FOR_A_SLIP, 0, []
        for word, base, count, is_wanted in zip(words, bases, uses, wanted, strict=True):
            other = self._accented.get(base, base) if is_wanted else word
            if other == word:
                other = base
            if is_wanted and other == word and count <= few and may_be_misspelt(word):
                mended += 1
                if mended <= _MOST_MENDED:
                    known = *self._starting_with(word.encode()[0]), vocabulary.alphabet
                    other = likeliest_word(word, *known, _TIMES_COMMONER * count + 1)
            others.append(other)
        return others

    def _starting_with(self, byte: int) -> tuple[Strings, Array]:
        """The words that a slip may stand for, and their counts."""
        if byte not in self._by_first_byte:
            words, counts = self._vocabulary.words.strings, self._vocabulary.word_counts
            chosen = np.flatnonzero(words.data[words.offsets[:-1]] == byte)
            self._by_first_byte[byte] = words.take(chosen), counts[chosen]
        return self._by_first_byte[byte]

    @cached_property
    def _accented(self) -> dict[str, str]:
        """For each form without accents, the commonest word with them."""
        words, counts = self._vocabulary.words.strings, self._vocabulary.word_counts
        least = self._store.pages.article_count // _ARTICLES_FOR_AN_ACCENT
        common = np.flatnonzero(counts >= least)
        words = words.take(common[np.argsort(counts[common], stable=True)])
        beyond_ascii = np.searchsorted(words.offsets, np.flatnonzero(words.data >= 0xC0), "right")
        words = words.take(np.unique(beyond_ascii - 1))
        pairs = zip(base_forms(words, self._store.site.lang).texts(), words.texts(), strict=True)
        return {base: word for base, word in pairs if base != word}


@dataclass(frozen=True)
class NamedPages:
    """The articles that stretches of a query may name. An article may come more than once."""

    articles: I32
    shares: F64  # how likely the name is to mean it
    coverage: F64  # the weight of the keywords in the name
    capitalised: F64  # the share of the name's uses in the wiki that have a capital
    is_longest: Bools  # whether no longer name in the query holds this one
    capitalised_keywords: F64  # as `capitalised`, for each keyword; a half where it is not known


class WikiQuery:
    def __init__(self, text: str, store: Store, spellings: WikiSpellings) -> None:
        self._store, self._spellings = store, spellings
        self._docs = Docs([text], store)
        self.text = self._docs.texts[0]
        self.words = QueryWords.of(self._docs)
        self.counts = self.words.in_wiki(store.terms.vocabulary)
        # (term, weight) of the words as they are written.
        self.terms = self.counts._replace(
            values=self.counts.values.astype(np.float32) * store.terms.idf(self.counts.ids)
        )

    @cached_property
    def keywords(self) -> QueryKeywords:
        """A keyword counts by the idf of all its spellings together."""
        store, vocabulary, written = self._store, self._store.terms.vocabulary, self._ways[0]
        keyword_of: dict[int, int] = {}
        table, size = self._terms_of_ways.tolist(), 0
        for at in np.flatnonzero(self.words.wanted).tolist():
            pairs = zip(table[at], table[at + len(written)], strict=True)
            for pair in pairs:
                if (new := set(pair) - keyword_of.keys() - {ABSENT}) and size < MOST_KEYWORDS:
                    keyword_of |= dict.fromkeys(new, size)
                    size += 1
        joined = joined_words(self._docs).words
        for term in vocabulary.terms_of(joined).tolist() if joined.size else ():
            if term != ABSENT and term not in keyword_of and size < MOST_KEYWORDS:
                keyword_of[term], size = size, size + 1
        terms, numbers = np.array([[*keyword_of], [*keyword_of.values()]], np.int64)
        uses = np.bincount(numbers, store.terms.document_frequencies(terms), size)
        count = store.pages.article_count
        return QueryKeywords.of(keyword_of, idf(np.minimum(uses, count), count))

    @cached_property
    def scanner(self) -> KeywordScanner:
        terms, numbers, _ = self.keywords
        stems = self._store.terms.vocabulary.terms.strings.texts_of(terms)
        # A lemma, or a stem that has lost its accents, is not how the word as written starts.
        written = [
            (word, number)
            for word, number in zip(self._ways[0], self._word_keywords.tolist(), strict=True)
            if number != ABSENT and not word.startswith(tuple(stems))
        ]
        return KeywordScanner([*zip(stems, numbers.tolist(), strict=True), *written])

    @property
    def keyword_terms(self) -> Csr:
        """As `terms`, with the other spellings. A long query keeps all its words."""
        if len(self.terms.ids) > MOST_KEYWORDS:
            return self.terms
        terms, numbers, weights = self.keywords
        return Csr(np.array([0, len(terms)]), terms, weights[numbers])

    @cached_property
    def named(self) -> NamedPages:
        store, size = self._store, min(self.words.words.size, _MOST_WORDS_READ)
        wanted = self.words.wanted.tolist()
        spans = {
            " ".join(words[start:end]): (start, end)
            for words in dict.fromkeys(map(tuple, self._ways))
            for start in range(size if store.has("phrases") else 0)
            for end in range(start + 1, min(start + _MOST_NAME_WORDS, size) + 1)
            if any(wanted[start:end])
        }
        spans[self.text] = 0, self.words.words.size
        names = Strings.from_texts(spans)
        senses, capitalised = Csr.empty(names.size), np.full(names.size, 0.5)
        if store.has("phrases"):
            phrases = phrases_of(store, names)
            senses = senses_of_phrases(
                store, phrases, names.data, names.offsets[:-1], names.offsets[1:]
            )
            if len(senses.ids):
                uses = store.phrases.used_in[phrases] * (phrases != ABSENT)[:, None] + 0.5
                capitalised = uses[:, 1] / uses.sum(axis=1)
        kept = (senses.ids < store.pages.article_count) & (senses.values >= _LEAST_SHARE)
        kept[kept] = store.counted[senses.ids[kept]]
        owners = senses.entry_rows()[kept]
        starts, ends = np.array([*spans.values()])[owners].T
        holds = (starts[:, None] <= starts) & (ends[:, None] >= ends)
        is_inside = (holds & ((ends - starts)[:, None] > ends - starts)).any(axis=0)
        totals = np.concatenate(
            [[0.0], np.append(self.keywords.weights, 0.0)[self._word_keywords]]
        ).cumsum()
        coverage = (totals[ends] - totals[starts]) / (totals[-1] or 1)
        of_keywords, numbers = np.full(len(self.keywords.weights) + 1, 0.5), self._word_keywords
        for (start, end), share in zip(spans.values(), capitalised.tolist(), strict=True):
            if end - start == 1:
                of_keywords[numbers[start]] = share
        return NamedPages(
            senses.ids[kept],
            senses.values[kept],
            coverage,
            capitalised[owners],
            ~is_inside,
            of_keywords[:-1],
        )

    @cached_property
    def _ways(self) -> tuple[list[str], list[str]]:
        """The words as written, and in their other spellings."""
        written = self.words.words.texts()
        return written, self._spellings.of(written, self.words.wanted.tolist())

    @cached_property
    def _terms_of_ways(self) -> I32:
        """A row of terms for each word as written, and then for each in its other spelling."""
        written, others = self._ways
        return self._store.terms.vocabulary.term_table(Strings.from_texts(written + others))

    @cached_property
    def _word_keywords(self) -> I32:
        """The keyword of each word; ABSENT for one that does not count."""
        found = self.keywords.among(self._terms_of_ways[:, 0].copy()).reshape(2, -1)
        return np.where(self.words.wanted, np.maximum(*found), np.int32(ABSENT))
