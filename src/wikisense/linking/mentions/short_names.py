"""Short names that stand for a longer one in the same text: surnames, first names and acronyms."""

import numpy as np

from wikisense._core.arrays import ABSENT, I64, Array, Bools
from wikisense.linking.mentions.spotting import EXPANDED, Dictionary, Spots
from wikisense.linking.mentions.words import (
    BRACKET,
    DOT,
    HYPHEN,
    LOWER,
    UPPER,
    Tokenised,
    count_within,
)

_PERSON_WORDS = 4
_ACRONYM_BYTES = 16
# A first name is seldom written in lower case, as "Lake" is, and seldom a link, as "Latin" is.
_FIRST_NAME = 0.7, 0.12
_PLAIN_FIRST_NAME = 0.95, 0.04
# A word that is a link this often has a meaning of its own, like "Chad".
_OWN_MEANING = 0.15
_ONE_MEANING = 0.7


def expanded(doc: Tokenised, dictionary: Dictionary, found: Spots, spots: Spots) -> Spots:
    """The spots, each short name among them under the name of its long form among `found`."""
    found = found.take(found.stops - found.firsts > 1)
    if not len(found.firsts):
        return spots
    people = found.take(look_personal(doc, dictionary, found))
    defined, acronyms = _acronyms(doc, found)
    long_forms = Spots.joined([people, people, found.take(defined)])
    short_words = np.concatenate([people.firsts, people.stops - 1, acronyms])
    is_plain = _is_first_name(doc, dictionary, people.firsts, *_PLAIN_FIRST_NAME)
    is_plain &= dictionary.link_counts(people).link_probabilities >= _OWN_MEANING
    is_binding = np.concatenate([is_plain, is_plain, np.ones(len(acronyms), np.bool_)])

    # The "I" after "Agrippa I" is a pronoun.
    is_word = (spots.stops - spots.firsts == 1) & (spots.ends - spots.starts > 1)
    single = np.flatnonzero(is_word & (spots.cases != LOWER))
    latest = _latest(doc, short_words, long_forms.stops, spots.firsts[single])
    single, latest = single[latest != ABSENT], latest[latest != ABSENT]
    used, linked = dictionary.link_counts(spots.take(single))
    fits = is_binding[latest] | (linked <= 2 + _OWN_MEANING * used)
    # "Frances Cobain" is someone else.
    words = spots.firsts[single]
    fits &= (doc.gaps[words] > 0) | ~_is_first_name(doc, dictionary, words - 1, *_FIRST_NAME)
    fits &= (doc.gaps[words + 1] > 0) | (doc.cases.take(words + 1, mode="clip") != UPPER)
    return spots.renamed(single[fits], long_forms.take(latest[fits]), EXPANDED)


def short_words(doc: Tokenised, found: Spots) -> I64:
    """The capitalised words that may be short for one of the spots found."""
    found = found.take((found.stops - found.firsts > 1) & (found.cases != LOWER))
    ends = np.concatenate([found.firsts, found.stops - 1, _acronyms(doc, found)[1]])
    return np.flatnonzero((doc.cases == UPPER) & np.isin(doc.words, doc.words[ends]))


def in_unknown_name(doc: Tokenised, dictionary: Dictionary, spots: Spots, priors: Array) -> Bools:
    """Which spots are one word of the name of someone whom the wiki lacks, like "Ada Quillfeather".

    A surname that nearly always means one page stays, since it may follow a title: "Mr Obama".
    """
    words, is_upper = spots.firsts, np.append(doc.cases == UPPER, False)
    is_single = (spots.stops - words == 1) & is_upper[words]
    leads = is_single & is_upper[words + 1] & (doc.gaps[words + 1] == 0)
    is_stranger = doc.terms.take(words + 1, mode="clip") == ABSENT
    leads[leads] = is_stranger[leads] | _is_first_name(
        doc, dictionary, words[leads], *_PLAIN_FIRST_NAME
    )
    follows = is_single & is_upper[words - 1] & (doc.gaps[words] == 0) & (priors < _ONE_MEANING)
    follows[follows] = _is_first_name(doc, dictionary, words[follows] - 1, *_PLAIN_FIRST_NAME)
    in_name: Bools = leads | follows
    return in_name


def look_personal(doc: Tokenised, dictionary: Dictionary, spots: Spots) -> Bools:
    lengths = spots.stops - spots.firsts
    capitals = count_within(doc.cases != LOWER, spots.firsts, spots.stops)
    breaks = (doc.gaps | DOT | HYPHEN) != DOT | HYPHEN
    personal: Bools = (lengths <= _PERSON_WORDS) & (capitals == lengths)
    personal &= count_within(breaks, spots.firsts + 1, spots.stops) == 0
    personal &= doc.gaps[spots.stops - 1] != HYPHEN
    personal[personal] = _is_first_name(doc, dictionary, spots.firsts[personal], *_FIRST_NAME)
    return personal


def _is_first_name(
    doc: Tokenised, dictionary: Dictionary, words: Array, capitals: float, links: float
) -> Bools:
    if not len(words):
        return np.zeros(0, np.bool_)
    spots = dictionary.of_words(doc, words, words + 1)
    used, linked = dictionary.link_counts(
        spots._replace(cases=np.full(len(words), UPPER, np.uint8))
    )
    last_bytes = doc.data[doc.ends[words] - 1]
    is_initials = (last_bytes <= ord("Z")) & (doc.gaps[words + 1] != DOT)
    is_first_name: Bools = (
        (doc.cases[words] != LOWER)
        & ~(is_initials & (doc.cases[words] == UPPER))
        & (dictionary.capital_shares(spots) >= capitals)
        & (linked <= 2 + links * used)
    )
    return is_first_name


def _acronyms(doc: Tokenised, spots: Spots) -> tuple[I64, I64]:
    """The spots that an acronym follows in brackets, and those acronyms' words."""
    places = np.flatnonzero(doc.gaps[spots.stops] == BRACKET)
    words = spots.stops[places]
    starts, ends = doc.starts[words], doc.ends[words]
    is_capital = (doc.data >= ord("A")) & (doc.data <= ord("Z")) | (doc.data >= 0xC0)
    is_acronym = (
        (doc.cases[words] != LOWER)
        & (ends - starts <= _ACRONYM_BYTES)
        & (count_within(is_capital, starts, ends) >= 2)
        & (doc.gap_ends(words) > ends)
        & (doc.data.take(ends, mode="clip") == ord(")"))
        & (doc.data[starts] | 0x20 == doc.data[spots.starts[places]] | 0x20)
    )
    return places[is_acronym], words[is_acronym]


def _latest(doc: Tokenised, words: I64, since: I64, asked: I64) -> I64:
    """For each asked word, the last of `words` that equals it and counts `since` before it."""
    both = np.concatenate([words, asked])
    is_asked = np.arange(len(both)) >= len(words)
    hashes, texts = doc.words[both], doc.texts_of(both)
    order = np.lexsort((is_asked, np.concatenate([since, asked]), hashes))
    last = order[np.maximum.accumulate(np.where(is_asked[order], 0, np.arange(len(both))))]
    fits = ~is_asked[last] & (hashes[last] == hashes[order]) & (texts[last] == texts[order])
    latest = np.empty(len(both), np.int64)
    latest[order] = np.where(fits, last, ABSENT)
    return latest[len(words) :]
