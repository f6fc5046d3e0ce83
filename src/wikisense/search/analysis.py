"""Turns documents' texts into terms.

Besides its own terms, a text has variants: the spellings by which it should also be found. They
are a word without its accents, words joined across punctuation ("wifi" for Wi-Fi, "3.1.2"), and a
function word that is capitalised for a reason ("IT", "vitamin A"). Variants have postings of their
own, so they change no text's length, and can count for less than the exact form.
"""

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, Array, Bools, offsets_of, rows_of
from wikisense._core.strings import Strings
from wikisense.search.words import TermRuns, term_table
from wikisense.store.generation import Store
from wikisense.text.alphabet import CAPITAL
from wikisense.text.doc import DocWords
from wikisense.text.growing import GrowingVocabulary
from wikisense.text.joined_words import joined_words
from wikisense.text.lang import stop_words
from wikisense.text.spellings import base_forms
from wikisense.text.terms import Words
from wikisense.text.tokens import tokenise

_ENDS_SENTENCE = np.isin(np.arange(256), list(b".!?:"))


class TermNumbering:
    """The vocabulary of a segment while it is written."""

    def __init__(self, store: Store, stemmer: str | None) -> None:
        self._store, self.growing = store, GrowingVocabulary(stemmer)
        self._stop_hashes = tokenise(stop_words(store.site.lang).strings, store.alphabet).hashes

    def terms_of(self, words: Strings) -> I32:
        numbers = self.growing.add(words)
        return self.growing.word_terms[numbers]

    def first_words(self) -> Strings:
        """For each term, the first word that had it."""
        firsts = np.unique(self.growing.word_terms, return_index=True)[1]
        return self.growing.words.table.strings.take(firsts)

    def analyse(self, texts: Strings) -> tuple[TermRuns, TermRuns]:
        """Each text's terms in order, and its variants."""
        docs = DocWords(texts, self._store)
        numbers, distinct = docs.words.numbered()
        table = term_table(distinct, docs.vocabulary, self.terms_of)
        variants = self._variants(docs, numbers, distinct, table[:, 0])
        if table.shape[1] == 1:
            return TermRuns(table.ravel().take(numbers), docs.words.bounds), variants
        terms = table[numbers]
        bounds = offsets_of((terms != ABSENT).sum(1))[docs.words.bounds]
        return TermRuns(terms[terms != ABSENT], bounds), variants

    def _variants(self, docs: DocWords, numbers: I32, distinct: Strings, own: I32) -> TermRuns:
        joined, tokens = joined_words(docs), docs.tokens
        owners: list[Array] = [rows_of(joined.bounds)]
        among, wholes = Words(joined.words, joined.bounds, joined.hashes).numbered()
        terms = [self.terms_of(base_forms(wholes, docs.lang))[among]]
        capitals = np.flatnonzero((tokens.flags & CAPITAL).astype(np.bool_))
        capitals = capitals[np.isin(tokens.hashes[capitals], self._stop_hashes)]
        texts = _owners(tokens.bounds, capitals)
        has_reason = _has_reason(docs, capitals, texts)
        owners.append(texts[has_reason])
        terms.append(self.terms_of(tokens.words.take(capitals[has_reason])))
        if (bases := base_forms(distinct, docs.lang)) is not distinct:
            wide = np.unique(_owners(distinct.offsets, np.flatnonzero(distinct.data >= 0xC0)))
            plain = own.copy()
            plain[wide] = self.terms_of(bases.take(wide))
            places = np.flatnonzero((plain != own).take(numbers))
            owners.append(_owners(docs.words.bounds, places))
            terms.append(plain[numbers[places]])
        texts = np.concatenate(owners)
        bounds = offsets_of(np.bincount(texts, minlength=len(tokens.bounds) - 1))
        return TermRuns(np.concatenate(terms)[np.argsort(texts, stable=True)], bounds)


def _owners(bounds: I64, places: Array) -> Array:
    return np.searchsorted(bounds, places, "right") - 1


def _has_reason(docs: DocWords, capitals: Array, texts: Array) -> Bools:
    """Whether each of these capitalised tokens is all in capitals, or opens no sentence."""
    tokens, (data, offsets) = docs.tokens, docs.strings
    bases = offsets[texts]
    last = data[bases + tokens.ends[capitals] - 1]
    is_upper = (tokens.ends[capitals] - tokens.starts[capitals] > 1) & (last <= ord("Z"))
    after_previous = data.take(bases + tokens.ends[capitals - 1], mode="clip")
    is_inside = (capitals > tokens.bounds[texts]) & ~_ENDS_SENTENCE[after_previous]
    has_reason: Bools = is_upper | is_inside
    return has_reason
