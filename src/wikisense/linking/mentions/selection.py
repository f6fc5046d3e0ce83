"""Chooses among overlapping spots: the wiki's phrases, and the names that the tagger found."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, F64, I32, I64, U8, Bools, Out
from wikisense._core.bisection import lower_bound
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense.linking.mentions.arrays import MentionArrays
from wikisense.linking.mentions.candidates import FLAGS, SPELT, VARIANT
from wikisense.linking.mentions.name_spans import TaggedNames
from wikisense.linking.mentions.spotting import Spots, heaviest_apart
from wikisense.linking.mentions.words import (
    APOSTROPHE,
    COMMA,
    HYPHEN,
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
_TITLED = IS_TITLE | IS_REDIRECT


class _Names(NamedTuple):
    firsts: I64
    stops: I64
    are_places: Bools


def select(
    doc: Tokenised,
    idfs: F32,
    found: MentionArrays,
    forms: F64,
    names: TaggedNames,
    part_places: bool,
) -> I64:
    """The spots that weigh most together without overlapping, in the order of the text.

    `forms` is 0 for a phrase. For a name it weighs the form under which that is looked up. With
    `part_places`, "Columbus, Ohio" is two mentions.
    """
    spots, candidates = found.spots, found.candidates
    linked, weights = found.counts.link_probabilities, np.zeros(len(forms))
    spans = _Names(names.firsts, names.stops, names.are("LOC") & part_places)
    _weigh(doc, idfs, spots, candidates.offsets, candidates.facts, linked, forms, spans, weights)
    order = spots.firsts.argsort(stable=True)
    order = order[weights[order] > 0]
    return order[heaviest_apart(spots.firsts[order], spots.stops[order], weights[order])]


def are_parts(doc: Tokenised, names: TaggedNames, spots: Spots) -> Bools:
    """Which spots are only part of a name, as "Athens" is of "Athens Medical Center".

    A name may part at a hyphen or slash; and anywhere if case tells nothing, as in a headline,
    where the tagger often joins too much.
    """
    touched, parting = names.touched_by(spots), HYPHEN | OTHER
    goes_back = (spots.firsts > names.firsts[touched]) & (doc.gaps[spots.firsts] & parting == 0)
    goes_on = (spots.stops < names.stops[touched]) & (doc.gaps[spots.stops] & parting == 0)
    parts: Bools = (touched >= 0) & (goes_back | goes_on) & (spots.cases != UNKNOWN)
    return parts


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
@checked
def _weigh(
    doc: Tokenised,
    idfs: F32,
    spots: Spots,
    offsets: I64,
    facts: I32,
    linked: F32,
    forms: F64,
    names: _Names,
    weights: Out[F64],
) -> None:
    for spot in range(len(forms)):
        first, stop = spots.firsts[spot], spots.stops[spot]
        if offsets[spot] == offsets[spot + 1]:
            continue
        best = facts[offsets[spot]]  # of its likeliest page
        # Editors link "Cobain's" whole. The ending belongs only to a title, like "McDonald's".
        is_possessive = (
            doc.gaps[stop - 1] == APOSTROPHE and spots.ends[spot] - doc.starts[stop - 1] == 1
        )
        if is_possessive and not (best[FLAGS] | best[FLAGS + 1] | best[FLAGS + 2]) & _TITLED:
            continue
        is_title = best[FLAGS + SPELT] & _TITLED > 0
        if forms[spot]:
            # A name counts as a sure link, although editors seldom link the best known.
            has_article = idfs[first] == 0 and forms[spot] == 1 and not is_title
            is_weak = spots.phrases[spot] < 0 or has_article
            weights[spot] = (stop - first) ** _LENGTH_POWER * forms[spot] * _WEAK_FORM**is_weak
        elif linked[spot] >= LEAST_LINK_PROBABILITY:
            edges = int(idfs[first] == 0) + int(idfs[stop - 1] == 0)
            words = max(stop - first - _EDGE_DISCOUNT * edges, 1)
            weights[spot] = words**_LENGTH_POWER * linked[spot] ** _LINK_POWER
            is_attested = (
                is_title
                or best[SPELT] >= _LINKS_AS_SPELT
                or best[:VARIANT].sum() >= _LINKS_IN_ANY_CASE
            )
            if _is_against_names(doc.cases, doc.gaps, names, first, stop, is_attested):
                weights[spot] *= _AGAINST_A_NAME


@inner
def _is_against_names(
    cases: U8, gaps: U8, names: _Names, first: int, stop: int, is_attested: bool
) -> bool:
    """Whether a phrase cuts a name in two; or swallows names without being well attested, as
    "Florida today" and "Paris-Berlin" do, which some editor once linked."""
    low = lower_bound(names.stops, 0, len(names.stops), first + 1)
    high = lower_bound(names.firsts, 0, len(names.firsts), stop) - 1
    if high < low:
        return False
    before, after = names.firsts[low] - first, stop - names.stops[high]
    if before <= 0 and after <= 0 and low == high:
        return False
    between = gaps[names.firsts[high]] if high > low else 0
    if before < 0 or after < 0 or (between == COMMA and names.are_places[low]):
        return True
    return not is_attested and (between > 0 or cases[first] == LOWER or cases[stop - 1] == LOWER)
