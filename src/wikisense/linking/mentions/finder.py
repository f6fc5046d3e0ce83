"""Finds the mentions of some texts, or takes those given, and gives each its candidates."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32, I64, U8, Array, Bools
from wikisense.linking.leave_one_out import LeaveOneOut
from wikisense.linking.mentions import short_names
from wikisense.linking.mentions.candidates import IN_LINKS, CandidateArrays, candidates_of
from wikisense.linking.mentions.spotting import (
    Dictionary,
    LinkCounts,
    Spots,
    heaviest_apart,
    overlapping,
)
from wikisense.linking.mentions.words import APOSTROPHE, LOWER, Tokenised
from wikisense.linking.stored import LinkerTables
from wikisense.linking.training.articles import LinkSpans
from wikisense.store.generation import Store
from wikisense.store.names import IS_REDIRECT, IS_TITLE

# A mention was found in the text, given by the caller, or is a link with a known page.
FOUND, GIVEN, KNOWN = range(3)

# A phrase that is a link less often than this is too common to be a mention.
_LEAST_LINK_PROBABILITY = 0.004
_LENGTH_POWER, _LINK_POWER, _EDGE_DISCOUNT = 2, 0.7, 0.9


class MentionArrays(NamedTuple):
    spots: Spots
    candidates: CandidateArrays
    counts: LinkCounts
    roles: U8
    places: I64  # among the spans given, or ABSENT

    def take(self, chosen: Array) -> "MentionArrays":
        counts = LinkCounts(self.counts.used[chosen], self.counts.linked[chosen])
        spots, candidates = self.spots.take(chosen), self.candidates.take(chosen)
        return MentionArrays(spots, candidates, counts, self.roles[chosen], self.places[chosen])

    def merged(self, others: "MentionArrays") -> "MentionArrays":
        """Those of both that have a candidate, in the order of the text."""
        both = MentionArrays(
            Spots.joined([self.spots, others.spots]),
            self.candidates.followed_by(others.candidates),
            LinkCounts._make(map(np.concatenate, zip(self.counts, others.counts, strict=True))),
            np.append(self.roles, others.roles),
            np.append(self.places, others.places),
        )
        order = np.argsort(both.spots.firsts, stable=True)
        return both.take(order[both.candidates.lengths[order] > 0])

    @property
    def likeliest(self) -> I32:
        return self.candidates.pages[self.candidates.offsets[:-1]]

    @property
    def leading_priors(self) -> F32:
        return self.candidates.priors[self.candidates.offsets[:-1]]

    @property
    def context_weights(self) -> F32:
        """Each one's weight as context for the others: 0 for one that the caller gave."""
        likely = np.sqrt(np.minimum(self.counts.link_probabilities, 1))
        weights: F32 = np.where(self.roles == KNOWN, 1, likely * (self.roles == FOUND))
        return weights * self.leading_priors


class MentionFinder:
    def __init__(
        self, store: Store, tables: LinkerTables, doc: Tokenised, left_out: LeaveOneOut
    ) -> None:
        self.store, self.tables, self.doc, self.left_out = store, tables, doc, left_out
        self.dictionary = Dictionary(store, tables)

    def as_published(self, taken: MentionArrays | None = None) -> MentionArrays:
        """3W's: the phrases with the highest sum of words x link probability / candidates."""
        spots = self.dictionary.every_phrase(self.doc)
        counts = self.dictionary.link_counts(spots)
        found = self._likely(
            spots.take(counts.link_probabilities >= _LEAST_LINK_PROBABILITY), taken
        )
        words = found.spots.stops - found.spots.firsts
        weights = words * found.counts.link_probabilities / found.candidates.counts
        return found.take(heaviest_apart(found.spots, weights))

    def found(self, taken: MentionArrays | None = None) -> MentionArrays:
        """Names in any form, the longer first, apart from those `taken`; and their short forms."""
        doc, dictionary = self.doc, self.dictionary
        found = self._likely(dictionary.likely_names(doc, _LEAST_LINK_PROBABILITY), taken)
        found = found.take(~self._is_possessive(found))
        found = found.take(heaviest_apart(found.spots, self._weights(found)))
        found = found.take(
            ~short_names.in_unknown_name(doc, dictionary, found.spots, found.leading_priors)
        )

        long_forms = found.spots if taken is None else Spots.joined([found.spots, taken.spots])
        # "the WHO" is no longer a name than "WHO" is.
        has_article = (long_forms.cases == LOWER) & (
            doc.idfs(self.tables.terms)[long_forms.firsts] == 0
        )
        long_forms = long_forms.take(long_forms.stops - long_forms.firsts - has_article > 1)
        if not len(short := short_names.short_words(doc, long_forms)):
            return found
        spots = dictionary.of_words(doc, short, short + 1)
        spots = self._apart(self._apart(spots, long_forms), taken.spots if taken else long_forms)
        spots = short_names.expanded(doc, dictionary, long_forms, spots)
        shortened = self._described(spots.take(spots.sources > 0), FOUND)
        is_replaced = overlapping(found.spots, shortened.spots, len(doc.words))
        return found.take(~is_replaced).merged(shortened)

    def given(
        self, starts: I64, ends: I64, found: MentionArrays | None = None, *, few: bool = False
    ) -> MentionArrays:
        """With `found`, a short or unknown name is looked up in another form.

        With `few`, each gets no more candidates than one that was found.
        """
        doc, dictionary = self.doc, self.dictionary
        spots = dictionary.at(doc, starts, ends)
        given = self._described(spots, GIVEN, few)
        if found is not None:
            spots = dictionary.trimmed(doc, spots, given.candidates.lengths == 0)
            spots = short_names.expanded(doc, dictionary, found.spots, spots)
            given = self._described(spots, GIVEN, few) if spots.sources.any() else given
        return given._replace(places=np.arange(len(starts)))

    def known(self, links: LinkSpans) -> MentionArrays:
        """Links as mentions that have one candidate."""
        spots = self.dictionary.at(self.doc, links.starts, links.ends)
        pages = links.pages[spots.stops > spots.firsts]
        known = self._described(spots.take(spots.stops > spots.firsts), KNOWN)
        facts = np.zeros((len(pages), known.candidates.facts.shape[1]), np.int32)
        incoming = self.store.links.incoming.offsets
        facts[:, IN_LINKS] = incoming[pages + 1] - incoming[pages]
        candidates = known.candidates._replace(
            offsets=np.arange(len(pages) + 1),
            pages=pages,
            priors=np.ones(len(pages), np.float32),
            facts=facts,
        )
        return known._replace(candidates=candidates)

    def names_own_article(self, mentions: MentionArrays) -> Bools:
        """No article links to itself, however plainly it names its subject."""
        spots, pages = mentions.candidates.spots(), mentions.candidates.pages
        left_out = self.left_out.articles[
            self.left_out.rows[self.doc.texts_of(mentions.spots.firsts)]
        ]
        return np.bincount(spots, pages == left_out[spots], len(left_out)) > 0

    def _weights(self, found: MentionArrays) -> Array:
        """A longer name wins over its parts, but not by a "the" or "of" at its edge."""
        spots, idfs = found.spots, self.doc.idfs(self.tables.terms)
        edges = (idfs[spots.firsts] == 0) * 1.0 + (idfs[spots.stops - 1] == 0)
        words = np.maximum(spots.stops - spots.firsts - _EDGE_DISCOUNT * edges, 1)
        weights: Array = words**_LENGTH_POWER * found.counts.link_probabilities**_LINK_POWER
        return weights

    def _apart(self, spots: Spots, others: Spots) -> Spots:
        return spots.take(~overlapping(spots, others, len(self.doc.words)))

    def _likely(self, spots: Spots, taken: MentionArrays | None) -> MentionArrays:
        found = self._described(spots if taken is None else self._apart(spots, taken.spots), FOUND)
        is_likely = found.counts.link_probabilities >= _LEAST_LINK_PROBABILITY
        return found.take(is_likely & (found.candidates.lengths > 0))

    def _described(self, spots: Spots, role: int, few: bool = True) -> MentionArrays:
        store, left_out = self.store, self.left_out
        texts = np.minimum(self.doc.texts_of(spots.firsts), len(left_out.rows) - 1)
        rows = left_out.rows[texts]
        candidates = candidates_of(store, self.tables, spots, left_out, rows, few)
        # A phrase that only the article itself links is as good as unknown.
        has_phrase = candidates.have_phrase()
        spots = spots._replace(phrases=np.where(has_phrase, spots.phrases, np.int32(ABSENT)))
        used, linked = self.dictionary.link_counts(spots)
        left_out_links = candidates.left_out_links & np.where(has_phrase, 1, 2) > 0
        left_out_uses = left_out_links | (
            has_phrase & (rows > 0) & store.counted[left_out.articles[rows]]
        )
        counts = LinkCounts(
            np.maximum(used - left_out_uses, 0), np.maximum(linked - left_out_links, 0)
        )
        size = len(rows)
        return MentionArrays(
            spots, candidates, counts, np.full(size, role, np.uint8), np.full(size, ABSENT)
        )

    def _is_possessive(self, found: MentionArrays) -> Array:
        """Editors link "Cobain's" whole. The ending belongs only to a title, like "McDonald's"."""
        doc, spots = self.doc, found.spots
        last = spots.stops - 1
        has_ending = (doc.gaps[last] == APOSTROPHE) & (spots.ends - doc.starts[last] == 1)
        flags = found.candidates.phrase_flags()[found.candidates.offsets[:-1]]
        is_possessive: Array = has_ending & (flags & (IS_TITLE | IS_REDIRECT) == 0)
        return is_possessive
