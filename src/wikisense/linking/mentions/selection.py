"""Chooses among overlapping spots: the wiki's phrases, and the names that the tagger found."""

import numpy as np

from wikisense._core.arrays import ABSENT, F32, F64, I32, I64, U8, Bools, Out
from wikisense._core.bisection import lower_bound
from wikisense._core.jit.kernel import inner, kernel
from wikisense.linking.mentions.arrays import MentionArrays
from wikisense.linking.mentions.candidates import FLAGS, OTHER_CASE, SAME_CASE, SPELT
from wikisense.linking.mentions.name_spans import TaggedNames
from wikisense.linking.mentions.spotting import Spots, heaviest_apart
from wikisense.linking.mentions.words import (
    APOSTROPHE,
    COMMA,
    DOT,
    HYPHEN,
    LINE,
    LOWER,
    OTHER,
    UNKNOWN,
    Tokenised,
)
from wikisense.store.names import IS_REDIRECT, IS_TITLE

# A phrase that is a link less often than this is too common to be a mention.
LEAST_LINK_PROBABILITY = 0.004
# A longer spot wins over its parts, but not by a "the" or "of" at its edge.
_LENGTH_POWER, _LINK_POWER, _EDGE_DISCOUNT = 2, 0.7, 0.9
# What is left of a weight: of a name's weak form, and of a phrase that goes against a name.
_WEAK_FORM, _AGAINST_A_NAME = 0.75, 0.02
# A phrase is well attested with this many links as it is spelt, or this many in any case.
_LINKS_AS_SPELT, _LINKS_IN_ANY_CASE = 3, 12
# A word that nearly always means one page may follow a title that looks like a first name.
_ONE_MEANING = 0.7
# A guessed name hides its words only if it is surer than this.
_SURE_NAME = 0.5
_LONGEST_ABBREVIATION = 3
_TITLED = IS_TITLE | IS_REDIRECT


def select(
    doc: Tokenised,
    idfs: F32,
    found: MentionArrays,
    forms: F64,
    names: TaggedNames,
    for_linking: bool,
) -> I64:
    """The spots that weigh most together without overlapping, in the order of the text.

    `forms` is 0 for a phrase. For a name it weighs the form under which that is looked up. With
    `for_linking`, "Columbus, Ohio" is two mentions, and a spot that is part of a name is none.
    """
    spots, candidates = found.spots, found.candidates
    weights, are_whole = np.zeros(len(forms)), np.ones(len(forms), np.bool_)
    of_spots = candidates.offsets, candidates.facts, found.counts.link_probabilities, forms
    spans = names.firsts, names.stops, names.codes, names.code("LOC") if for_linking else ABSENT
    _weigh(doc, idfs, spots, *of_spots, *spans, weights, are_whole)
    chosen = heaviest_apart(spots.firsts, spots.stops, weights, len(idfs))
    return chosen[are_whole[chosen]] if for_linking else chosen


def are_words_of_names(names: TaggedNames, found: MentionArrays, are_tagged: bool) -> Bools:
    """As "Paris" is of "Paris Quillfeather". This rule serves where no model judges names."""
    spots = found.spots
    touched = names.touched_by(spots)
    is_sure = (names.stops - names.firsts > 1) & ((names.probabilities > _SURE_NAME) | are_tagged)
    may_follow_title = (spots.firsts > names.firsts[touched]) & (
        found.leading_priors >= _ONE_MEANING
    )
    is_word = (spots.stops - spots.firsts == 1) & (touched >= 0)
    parts: Bools = is_word & is_sure[touched] & ~may_follow_title
    return parts


@kernel
def _weigh(
    doc: Tokenised,
    idfs: F32,
    spots: Spots,
    offsets: I64,
    facts: I32,
    linked: F32,
    forms: F64,
    name_firsts: I64,
    name_stops: I64,
    name_codes: I64,
    place_code: int,
    weights: Out[F64],
    are_whole: Out[Bools],
) -> None:
    gaps, cases = doc.gaps, doc.cases
    for spot in range(len(forms)):
        if offsets[spot] == offsets[spot + 1]:
            continue
        first, stop, end = spots.firsts[spot], spots.stops[spot], spots.ends[spot]
        best = facts[offsets[spot]]  # of its likeliest page
        # Editors link "Cobain's" whole. The ending belongs only to a title, like "McDonald's".
        is_possessive = gaps[stop - 1] == APOSTROPHE and end - doc.starts[stop - 1] == 1
        if is_possessive and not (best[FLAGS] | best[FLAGS + 1] | best[FLAGS + 2]) & _TITLED:
            continue
        is_title, form = best[FLAGS + SPELT] & _TITLED > 0, forms[spot]
        if form:
            # A name counts as a sure link, although editors seldom link the best known.
            has_article = idfs[first] == 0 and form == 1 and not is_title
            is_weak = spots.phrases[spot] < 0 or has_article
            weights[spot] = (stop - first) ** _LENGTH_POWER * form * (_WEAK_FORM if is_weak else 1)
            continue
        # The "s" of "it's" is no name, and one runs across punctuation only if the wiki's does.
        is_ending = gaps[first] == APOSTROPHE and end - spots.starts[spot] <= 2
        if is_ending or linked[spot] < LEAST_LINK_PROBABILITY:
            continue
        if spots.names[spot] == ABSENT and _is_parted(
            doc.starts, doc.ends, cases, gaps, first, stop
        ):
            continue
        edges = (idfs[first] == 0) + (idfs[stop - 1] == 0)
        words = max(stop - first - _EDGE_DISCOUNT * edges, 1)
        weights[spot] = words**_LENGTH_POWER * linked[spot] ** _LINK_POWER

        # The first and the last name that it touches, and its words before and after them.
        low = high = lower_bound(name_stops, first * 0, len(name_stops), first + 1)
        if low == len(name_stops) or name_firsts[low] >= stop:
            continue
        while high + 1 < len(name_firsts) and name_firsts[high + 1] < stop:
            high += 1
        before, after = name_firsts[low] - first, stop - name_stops[high]
        # "Athens" is only part of "Athens Medical Center". A name may part at a hyphen or slash;
        # and anywhere if case tells nothing, as in a headline, where the tagger joins too much.
        goes_back = before < 0 and not gaps[first] & (HYPHEN | OTHER)
        goes_on = stop < name_stops[low] and not gaps[stop] & (HYPHEN | OTHER)
        are_whole[spot] = not (goes_back or goes_on) or cases[first] == UNKNOWN
        if before <= 0 and after <= 0 and low == high:
            continue
        # It may cut a name in two; or swallow names without being well attested, as "Florida
        # today" and "Paris-Berlin" do, which some editor once linked.
        between = gaps[name_firsts[high]] if high > low else 0
        cuts = before < 0 or after < 0 or (between == COMMA and name_codes[low] == place_code)
        links = best[SPELT] + best[SAME_CASE] + best[OTHER_CASE]
        is_attested = is_title or best[SPELT] >= _LINKS_AS_SPELT or links >= _LINKS_IN_ANY_CASE
        is_concept = cases[first] == LOWER or cases[stop - 1] == LOWER
        # "president of France" would hide a place, which "Lyme disease" does not name.
        hides = cases[first] == LOWER and name_codes[low] == place_code
        if cuts or hides or ((between > 0 or is_concept) and not is_attested):
            weights[spot] *= _AGAINST_A_NAME


@inner
def _is_parted(starts: I64, ends: I64, cases: U8, gaps: U8, first: int, stop: int) -> bool:
    """Whether a run has punctuation within it, beyond hyphens and abbreviations' dots."""
    for word in range(first, stop - 1):
        is_short = ends[word] - starts[word] <= _LONGEST_ABBREVIATION
        is_abbreviation = gaps[word + 1] == DOT and is_short and cases[word] != LOWER
        if gaps[word + 1] & ~(HYPHEN | APOSTROPHE | LINE) and not is_abbreviation:
            return True
    return False
