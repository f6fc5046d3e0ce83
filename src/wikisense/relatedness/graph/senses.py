"""Maps words and names to pages, for the measures that compare one page with another."""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from wikisense._core.arrays import ABSENT, I32, Array, Bools, offsets_of
from wikisense._core.csr import Csr
from wikisense.store.generation import Store
from wikisense.store.senses import as_shares, is_disambiguation, senses_of
from wikisense.text.terms import normalised
from wikisense.text.tokens import tokenise

# Tells which of some pages a measure has anything to say about.
Usable = Callable[[I32], Bools]

_LEAST_SHARE = 0.01
_MOST_SENSES = 20
_MOST_FORMS = 4
_FEW_TERMS = 8


def candidates(store: Store, texts: Sequence[str], usable: Usable) -> Csr:
    """For each text, (page, share) for the usable pages that it may name, likeliest first."""
    senses = _named(store, texts)
    unknown = np.flatnonzero(senses.lengths == 0)
    if len(unknown) and store.has("terms"):
        owners, forms = _other_forms(store, [texts[number] for number in unknown.tolist()])
        if forms:
            others = senses_of(store, normalised(forms))
            askers = unknown[owners][others.entry_rows()]
            senses = _with_more(senses, askers, others.ids, others.values)
    if not len(senses.ids):
        return senses
    senses = where(senses, (senses.values >= _LEAST_SHARE) | (places(senses) == 0))
    senses = where(senses, usable(senses.ids))
    return where(senses, places(senses) < _MOST_SENSES)


def where(rows: Csr, chosen: Bools) -> Csr:
    return Csr(offsets_of(chosen)[rows.offsets], rows.ids[chosen], rows.values[chosen])


def places(rows: Csr) -> Array:
    """The place of each entry in its row."""
    return np.arange(len(rows.ids)) - np.repeat(rows.offsets[:-1], rows.lengths)


def _named(store: Store, texts: Sequence[str]) -> Csr:
    """A page whose title or redirect is the text, letter for letter, takes half of the shares."""
    names = normalised(text.strip().replace("_", " ") for text in texts)
    titled = store.pages.find_all(names)
    exact = np.flatnonzero((titled != ABSENT) & ~is_disambiguation(store, titled))
    return _with_more(senses_of(store, names), exact, titled[exact], np.ones(len(exact)))


def _with_more(senses: Csr, askers: Array, pages: I32, weights: Array) -> Csr:
    if not len(pages):
        return senses
    merged = Csr.summed(
        np.append(senses.entry_rows(), askers),
        np.append(senses.ids, pages),
        np.append(senses.values, weights),
        senses.size,
    )
    return as_shares(merged)


def _other_forms(store: Store, texts: Sequence[str]) -> tuple[I32, list[str]]:
    """Each text with its last word in the commonest forms of its stem, and whose each is."""
    vocabulary = store.terms.vocabulary
    tokens = tokenise(normalised(texts), vocabulary.alphabet)
    words, bounds = tokens.words, tokens.bounds
    lengths = np.diff(bounds)
    short = np.flatnonzero((lengths > 0) & (lengths <= 3))
    terms = vocabulary.terms_of(words.take(bounds[short + 1] - 1))
    short, terms = short[terms != ABSENT], terms[terms != ABSENT]
    owners, forms = [], []
    if len(terms):
        # For a few terms, "sort" only compares, which is many times faster than NumPy's table.
        kind: Literal["sort", "table"] = "sort" if len(terms) <= _FEW_TERMS else "table"
        kin = np.flatnonzero(np.isin(vocabulary.word_terms, terms, kind=kind))
        kin = kin[np.argsort(-store.terms.word_counts[kin], stable=True)]
        kin_terms = vocabulary.word_terms[kin]
        for text, term in zip(short, terms, strict=True):
            before = words.texts_of(np.arange(bounds[text], bounds[text + 1] - 1))
            for form in vocabulary.words.strings.texts_of(kin[kin_terms == term][:_MOST_FORMS]):
                owners.append(text)
                forms.append(" ".join([*before, form]))
    return np.array(owners, np.int32), forms
