"""Maps words and names to pages, for the measures that compare one page with another."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from wikisense import limits
from wikisense._core.arrays import ABSENT, I32, Array, Bools, rows_of
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings
from wikisense.relatedness.graph.sparse import places, where
from wikisense.store.generation import Store
from wikisense.store.senses import as_shares, is_disambiguation, senses_of
from wikisense.text.doc import Doc
from wikisense.text.phrases import Matches
from wikisense.text.tokens import tokenise

_LEAST_SHARE = 0.01
_MOST_SENSES = 20
# A measure scores a sense only if it is at least this common, where the usual sense is 1. Where
# the measure cannot use the usual sense, one that stands in for it must be nearly as common.
_LEAST_COMMONNESS = 0.02
_LEAST_COMMONNESS_OF_STAND_IN = 0.33
# An unknown name of up to this many words is tried with other forms of its last word.
WORDS_OF_AN_INFLECTED_NAME = 3
_MOST_FORMS = 4
_FEW_TERMS = 8


class PlausibleSenses(NamedTuple):
    senses: Csr  # for each text, (page, commonness), where its usual sense has 1
    usual: I32  # for each text, its usual sense, usable or not; ABSENT if it names no page


def as_names(store: Store, texts: Sequence[str]) -> list[str]:
    """Users' texts normalised. One that is far too long to be a name becomes empty."""
    return [Doc(text, store).text if len(text) <= 4 * limits.TITLE_BYTES else "" for text in texts]


def named_pages(store: Store, texts: Sequence[str], *, attested: bool = False) -> Csr:
    """For each normalised text, (page, share) for the pages that it may name, likeliest first."""
    senses = _named(store, texts, attested)
    unknown = np.flatnonzero(senses.lengths == 0)
    if len(unknown) and store.has("terms"):
        owners, forms = _other_forms(store, [texts[number] for number in unknown.tolist()])
        if forms:
            others = senses_of(store, Strings.from_texts(forms), attested=attested)
            askers = unknown[owners][others.entry_rows()]
            senses = _with_more(senses, askers, others.ids, others.values)
    if not len(senses.ids):
        return senses
    ranks = places(senses)
    return where(senses, (ranks == 0) | ((senses.values >= _LEAST_SHARE) & (ranks < _MOST_SENSES)))


def plausible_senses(senses: Csr, usable: Callable[[I32], Bools]) -> PlausibleSenses:
    """Of `named_pages`, those that a measure can use and that a reader might well mean."""
    firsts = senses.offsets[senses.entry_rows()]
    commonness, is_usable = senses.values / senses.values[firsts], usable(senses.ids)
    least = np.where(is_usable[firsts], _LEAST_COMMONNESS, _LEAST_COMMONNESS_OF_STAND_IN)
    usual = np.full(senses.size, ABSENT, np.int32)
    usual[senses.lengths > 0] = senses.ids[senses.offsets[:-1][senses.lengths > 0]]
    kept = where(senses._replace(values=commonness), is_usable & (commonness >= least))
    return PlausibleSenses(kept, usual)


def outermost(matches: Matches, allowed: Bools) -> Array:
    """The places of the allowed matches that no longer allowed one covers."""
    places, chosen, last_first, reached = allowed.nonzero()[0], list[int](), ABSENT, 0
    spans = matches.firsts[places].tolist(), matches.lengths[places].tolist()
    for place, first, length in zip(places.tolist(), *spans, strict=True):
        if first + length > reached:
            if first == last_first:
                chosen.pop()
            chosen.append(place)
            last_first, reached = first, first + length
    return np.array(chosen, np.int64)


def _named(store: Store, texts: Sequence[str], attested: bool) -> Csr:
    """A page whose title or redirect is the text, letter for letter, takes half of the shares."""
    names = Strings.from_texts(text.strip().replace("_", " ") for text in texts)
    titled = store.pages.find_all(names)
    exact = np.flatnonzero((titled != ABSENT) & ~is_disambiguation(store, titled))
    senses = senses_of(store, names, attested=attested)
    return _with_more(senses, exact, titled[exact], np.ones(len(exact)))


def _with_more(senses: Csr, askers: Array, pages: I32, weights: Array) -> Csr:
    if not len(pages):
        return senses
    return as_shares(
        np.append(rows_of(senses.offsets), askers),
        np.append(senses.ids, pages),
        np.append(senses.values, weights),
        senses.size,
    )


def _other_forms(store: Store, texts: Sequence[str]) -> tuple[I32, list[str]]:
    """Each text with its last word in the commonest forms of its stem, and whose each is."""
    vocabulary = store.terms.vocabulary
    tokens = tokenise(Strings.from_texts(texts), vocabulary.alphabet)
    words, bounds = tokens.words, tokens.bounds
    lengths = np.diff(bounds)
    short = np.flatnonzero((lengths > 0) & (lengths <= WORDS_OF_AN_INFLECTED_NAME))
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
