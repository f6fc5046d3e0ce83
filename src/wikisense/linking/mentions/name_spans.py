"""Where a text has names, whether or not the wiki knows them, and the forms to look them up under.

The tagger finds them. On a wiki without one, people's names are guessed from their capitals.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I64, Bools
from wikisense.linking.mentions.spotting import (
    AS_WRITTEN,
    TRIMMED,
    WITHOUT_ARTICLE,
    WITHOUT_LEGAL_FORM,
    Dictionary,
    NameForm,
    Spots,
)
from wikisense.linking.mentions.words import DOT, HYPHEN, LOWER, UPPER, Tokenised
from wikisense.linking.name_variants import LEGAL_FORMS, without_legal_form
from wikisense.ner.tagger.tagger import FoundNames
from wikisense.text.lang import function_words

_PERSON_WORDS = 4
# What is left of the weight of a name for each word that its form drops.
_DROPPED_WORD = 0.9
# A first name is seldom written in lower case, as "Lake" is, and seldom a link, as "Latin" is.
# The least share of capitals and the highest share of links, for a likely one and a sure one:
_FIRST_NAME, _SURE_FIRST_NAME = (0.7, 0.12), (0.95, 0.04)


class TaggedNames(NamedTuple):
    """In the order of the text. They do not overlap."""

    starts: I64  # in bytes
    ends: I64
    firsts: I64  # in words
    stops: I64
    codes: I64  # places in `labels`, from 1
    probabilities: F32
    labels: list[str]
    # Where dates, times and amounts start, and where they end, in bytes.
    quantities: tuple[Sequence[int], Sequence[int]] = ((), ())

    @classmethod
    def tagged(cls, doc: Tokenised, found: FoundNames, labels: list[str]) -> "TaggedNames":
        firsts, stops = doc.words_at(found.starts, found.ends)
        columns = found.starts, found.ends, firsts, stops, found.codes, found.probabilities
        quantities = found.quantity_starts.tolist(), found.quantity_ends.tolist()
        if 0 in (kept := stops > firsts).tobytes():
            return cls._make([*(column[kept] for column in columns), labels, quantities])
        return cls(*columns, labels, quantities)

    @classmethod
    def guessed(cls, doc: Tokenised, dictionary: Dictionary) -> "TaggedNames":
        """Runs of capitalised words from a first name on, or up to a word that the wiki lacks."""
        is_capital, gaps = doc.cases != LOWER, doc.gaps[1:-1]
        after_initial = (gaps == DOT) & (doc.ends - doc.starts == 1)[:-1]
        goes_on = is_capital[:-1] & is_capital[1:] & ((gaps <= HYPHEN) | after_initial)
        firsts = (goes_on & (gaps != HYPHEN)).nonzero()[0]
        last_words = np.append((~goes_on).nonzero()[0], len(goes_on))
        stops = last_words[last_words.searchsorted(firsts)] + 1
        likely, sure = _are_first_names(doc, dictionary, firsts)
        # Where case tells nothing, a run is as long as its line.
        is_cased = doc.cases[firsts] == UPPER
        sure |= (stops - firsts == 2) & (doc.terms[stops - 1] == ABSENT)
        fits = ((likely | sure) & is_cased & (stops - firsts <= _PERSON_WORDS)).nonzero()[0]
        fits = fits[np.unique(stops[fits], return_index=True)[1]]
        is_firm = [doc.spelt(stop - 1, stop)[0].lower() in LEGAL_FORMS for stop in stops[fits]]
        fits = fits[~np.array(is_firm, np.bool_)]
        firsts, stops = firsts[fits], stops[fits]
        probabilities = np.where(sure[fits], np.float32(1), np.float32(0.5))
        edges = doc.starts[firsts], doc.ends[stops - 1], firsts, stops
        return cls(*edges, np.ones(len(fits), np.int64), probabilities, ["PER"])

    def none(self) -> "TaggedNames":
        return TaggedNames._make([*(column[:0] for column in self[:-2]), *self[-2:]])

    def touched_by(self, spots: Spots) -> I64:
        """For each spot, the first name that shares a word with it, or ABSENT."""
        names = self.stops.searchsorted(spots.firsts, "right")
        touches = np.append(self.firsts, np.iinfo(np.int64).max)[names] < spots.stops
        return np.where(touches, names, ABSENT)

    def code(self, label: str) -> int:
        """One that no name has, if there is no such label."""
        return [*self.labels, label].index(label) + 1

    def are(self, label: str) -> Bools:
        is_labelled: Bools = self.codes == self.code(label)
        return is_labelled


def name_forms(doc: Tokenised, lang: str, names: TaggedNames) -> tuple[list[NameForm], list[float]]:
    """Every form to try for each name, and the weight of each form.

    The forms are the name itself; the name without a first "The" or a last "Co Ltd"; and a
    person's first and last name.
    """
    forms, weights, person = [], [], names.code("PER")
    for start, end, first, stop, code in zip(
        *[column.tolist() for column in names[:5]], strict=True
    ):
        runs = [(first, stop, False)]
        if code == person and stop - first > 2:
            runs.append((first, stop, True))
        if stop - first > 1:
            runs += [
                (*run, False) for run in _shorter_forms(doc, function_words(lang), first, stop)
            ]
        for own_first, own_stop, ends_only in runs:
            if own_first > first:
                source = WITHOUT_ARTICLE
            elif ends_only:
                source = TRIMMED
            else:
                source = WITHOUT_LEGAL_FORM if own_stop < stop else AS_WRITTEN
            forms.append(NameForm(own_first, own_stop, ends_only, source, start, end, first, stop))
            weights.append(_DROPPED_WORD ** (stop - own_stop + ends_only + own_first - first))
    return forms, weights


def _shorter_forms(
    doc: Tokenised, articles: frozenset[str], first: int, stop: int
) -> list[tuple[int, int]]:
    words, stops = doc.spelt(first, stop), [stop]
    # What follows a legal form, as a ticker may, is no part of the name.
    for size in range(len(words), 1, -1):
        if len(shorter := without_legal_form(words[:size])) < size:
            stops += [first + size, first + len(shorter)]
    firsts = [first, first + 1] if words[0].lower() in articles else [first]
    return [(a, b) for a in firsts for b in dict.fromkeys(stops) if a < b][1:]


def look_personal(doc: Tokenised, dictionary: Dictionary, spots: Spots) -> Bools:
    """Whether each spot is, as a whole, what would be guessed to be a person's name."""
    names = TaggedNames.guessed(doc, dictionary)
    return np.isin(spots.firsts << 32 | spots.stops, names.firsts << 32 | names.stops)


def _are_first_names(doc: Tokenised, dictionary: Dictionary, words: I64) -> tuple[Bools, Bools]:
    """Which words are likely to be, and which are sure to be."""
    if not len(words):
        return np.zeros(0, np.bool_), np.zeros(0, np.bool_)
    spots = dictionary.of_words(doc, words, words + 1)
    spots = spots._replace(cases=np.full_like(spots.cases, UPPER))
    used, linked, _, capital_shares = dictionary.link_counts(spots)
    is_acronym = (doc.data[doc.ends[words] - 1] <= ord("Z")) & (doc.gaps[words + 1] != DOT)
    capital_shares = capital_shares * ~is_acronym
    likely, sure = (
        (capital_shares >= capitals) & (linked <= 2 + links * used)
        for capitals, links in (_FIRST_NAME, _SURE_FIRST_NAME)
    )
    return likely, sure
