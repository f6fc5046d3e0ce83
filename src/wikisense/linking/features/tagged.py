"""Features of how a mention agrees with the tagger's name in the same place."""

import math

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32, I64, U8, U16, Out
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense._core.strings import Strings
from wikisense.linking.features.context import FeatureContext
from wikisense.linking.mentions.candidates import FLAGS, IN_LINKS, NAME_PART, SPELT
from wikisense.linking.mentions.spotting import WITH_REGION, Spots
from wikisense.linking.mentions.words import Tokenised
from wikisense.linking.stored import SURNAME
from wikisense.store.names import IS_REDIRECT, IS_TITLE

NAMES = (
    # These four are 0 where the tagger has no name.
    "tagger_probability",
    "tagger_label",
    "name_words_before",  # how many its name has beyond the mention; negative where it has fewer
    "name_words_after",
    "page_label",  # ABSENT for a page that is known only from a link or two, whose type is a guess
    "labels_agree",  # the tagger's probability if the page has its label; half if it has none
    "name_form",
    "is_in_capitals",
    # The log odds that a person of this name is someone whom the wiki lacks, and not the page's.
    # They are high for "Adam Smith", since many people bear both words, and low for "Barack Obama".
    "namesake_odds",
    "is_full_personal_name",
    "is_spelt_out",  # a place or region in "Paris, Texas", and the page has that title
    "is_surname",  # one word that the tagger takes for a person, and the page's title ends in it
)
_PROBABILITY, _LABEL, _BEFORE, _AFTER, _PAGE_LABEL, _AGREE, _FORM, _CAPITALS = range(8)
_NAMESAKE, _IS_FULL_NAME, _SPELT_OUT, _SURNAME = range(8, len(NAMES))

# Users' texts name this many people whom the wiki lacks for each person that it has, if a page is
# named once for each of its in-links.
_UNKNOWN_PEOPLE = 200
_LINKS_FOR_TYPE = 3
_A, _Z, _SPACE = b"AZ "


def tagged(context: FeatureContext) -> F32:
    names, candidates, usage = context.names, context.candidates, context.tables.usage
    of_names = names.firsts, names.stops, names.codes, names.probabilities, names.code("PER")
    of_pages = (
        context.page_codes,
        context.store.pages.titles.strings,
        context.store.pages.article_count,
    )
    of_people = usage.name_words, usage.people.item(0)
    own = context.spots, context.left_out_articles, *candidates[:2], candidates.facts
    features = np.empty((len(NAMES), len(candidates.pages)), np.float32)
    arrays = context.doc, *of_names, *of_pages, *of_people, *own
    _compare(*arrays, features)
    return features


@kernel
@checked
def _compare(
    doc: Tokenised,
    name_firsts: I64,
    name_stops: I64,
    name_codes: I64,
    name_probabilities: F32,
    person_code: int,
    page_codes: U8,
    titles: Strings,
    articles: int,
    name_words: U16,
    people: int,
    spots: Spots,
    left_out: I32,
    offsets: I64,
    pages: I32,
    facts: I32,
    out: Out[F32],
) -> None:
    name = 0
    for spot in range(len(left_out)):
        first, stop = spots.firsts[spot], spots.stops[spot]
        while name < len(name_stops) and name_stops[name] <= first:
            name += 1
        probability, label, before, after = 0.0, 0, 0, 0
        if name < len(name_firsts) and name_firsts[name] < stop:
            probability, label = name_probabilities[name], name_codes[name]
            before, after = first - name_firsts[name], name_stops[name] - stop
        # One of the bearers of a word is the page itself. A surname alone goes with any first name.
        bearers = float(_UNKNOWN_PEOPLE) / (people + 1 if stop - first > 1 else 1)
        for word in range(first, stop, max(stop - first - 1, 1)):
            term = doc.terms[word]
            bearers *= max(name_words[term] * (term != ABSENT) - 1.0, 0.1)

        for at in range(offsets[spot], offsets[spot + 1]):
            page, in_links, page_label = pages[at], facts[at, IN_LINKS], ABSENT
            if (page < articles and page != left_out[spot]) or in_links >= _LINKS_FOR_TYPE:
                page_label = page_codes[page] if len(page_codes) else 0
            out[_PROBABILITY, at], out[_LABEL, at] = probability, label
            out[_BEFORE, at], out[_AFTER, at] = before, after
            out[_PAGE_LABEL, at] = page_label
            out[_AGREE, at] = probability * ((label == page_label) + (page_label == ABSENT) / 2)
            out[_FORM, at] = spots.sources[spot]
            out[_CAPITALS, at] = _A <= doc.data[doc.ends[stop - 1] - 1] <= _Z
            out[_NAMESAKE, at] = math.log(bearers / (in_links + 1))
            out[_IS_FULL_NAME, at] = label == person_code and stop - first == 2
            is_title = facts[at, FLAGS + SPELT] & (IS_TITLE | IS_REDIRECT) > 0
            out[_SPELT_OUT, at] = is_title and spots.sources[spot] == WITH_REGION
            out[_SURNAME, at] = 0
            if label == person_code and facts[at, NAME_PART] & SURNAME:
                title = titles.data[titles.offsets[page] : titles.offsets[page + 1]]
                out[_SURNAME, at] = _has_word(title, doc.data[doc.starts[first] : spots.ends[spot]])


@inner
def _has_word(title: U8, word: U8) -> bool:
    """Keys lose their endings, so only this tells "Davie" from "Davis". Case does not count."""
    for start in range(1, len(title) - len(word) + 1):
        end = start + len(word)
        is_alike = title[start - 1] == _SPACE and (end == len(title) or title[end] < _A)
        for at in range(len(word) * is_alike):
            is_alike = is_alike and title[start + at] | _SPACE == word[at] | _SPACE
        if is_alike:
            return True
    return False
