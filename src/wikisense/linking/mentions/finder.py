"""Finds the mentions of some texts, or takes those given, and gives each its candidates."""

from functools import cached_property

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, Array, Bools
from wikisense.linking.leave_one_out import LeaveOneOut
from wikisense.linking.mentions.arrays import FOUND, GIVEN, KNOWN, MentionArrays
from wikisense.linking.mentions.candidates import (
    FLAGS,
    IN_LINKS,
    SPELT,
    VARIANT,
    candidates_of,
)
from wikisense.linking.mentions.grouping import FoundMentions, expanded, grouped
from wikisense.linking.mentions.name_spans import NameSpans, name_spots
from wikisense.linking.mentions.spotting import (
    Dictionary,
    LinkCounts,
    Spots,
    heaviest_apart,
    overlapping,
)
from wikisense.linking.mentions.words import APOSTROPHE, HYPHEN, LOWER, OTHER, Tokenised
from wikisense.linking.stored import LinkerTables, typed_pages
from wikisense.linking.training.articles import LinkSpans
from wikisense.store.generation import Store
from wikisense.store.names import IS_REDIRECT, IS_TITLE

# A phrase that is a link less often than this is too common to be a mention.
_LEAST_LINK_PROBABILITY = 0.004
_LENGTH_POWER, _LINK_POWER, _EDGE_DISCOUNT = 2, 0.7, 0.9
# What is left of a spot's weight: for each word that its form drops; if it is only part of a title;
# and if it cuts a name in two, or swallows one, without being well attested.
_DROPPED_WORD, _TITLE_PART, _AGAINST_A_NAME = 0.9, 0.75, 0.02
_WELL_ATTESTED = 3
# A word that nearly always means one page may follow a title that looks like a first name.
_ONE_MEANING = 0.7
# Only within a name of which the tagger is less sure than this may a part be linked.
_SURE_EXTENT = 0.5
_PARTING = HYPHEN | OTHER
_TITLED = IS_TITLE | IS_REDIRECT
_NO_REDIRECTS = np.zeros(0, np.int32)


class MentionFinder:
    """Finds the mentions of some texts.

    Args:
        names: The tagger's. Without them, people's names are guessed.
        for_linking: Follow likely redirects, and keep a single word within a person's name as a
            mention. The model of names then judges it.
    """

    def __init__(
        self,
        store: Store,
        tables: LinkerTables,
        doc: Tokenised,
        left_out: LeaveOneOut,
        names: NameSpans | None = None,
        *,
        for_linking: bool = False,
    ) -> None:
        self.store, self.tables, self.doc, self.left_out = store, tables, doc, left_out
        self.dictionary = Dictionary(store, tables)
        self.idfs = doc.idfs(tables.terms)
        self._tagged, self._for_linking = names, for_linking

    @cached_property
    def names(self) -> NameSpans:
        return self._tagged or NameSpans.guessed(self.doc, self.dictionary)

    def page_codes(self, pages: I32) -> Array:
        """Each page's type, as the tagger numbers them; 0 without a tagger."""
        return typed_pages(self.store).codes[pages] if self._tagged else np.zeros_like(pages)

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

    def found(self) -> FoundMentions:
        """The wiki's phrases and the text's names, chosen together so that none overlap."""
        doc, names = self.doc, self.names
        phrases = self.dictionary.likely_names(doc, _LEAST_LINK_PROBABILITY)
        named, dropped = name_spots(doc, self.dictionary, names)
        dropped = np.append(np.full(len(phrases.firsts), ABSENT), dropped)
        found = self._described(Spots.joined([phrases, named]), FOUND)
        usable = found.candidates.lengths > 0
        usable &= (dropped != ABSENT) | (found.counts.link_probabilities >= _LEAST_LINK_PROBABILITY)
        order = found.spots.firsts.argsort(stable=True)
        order = order[usable[order]]
        found, dropped = found.take(order), dropped[order]
        touched = names.touched_by(found.spots)
        chosen = heaviest_apart(found.spots, self._weights(found, touched, dropped))
        if len(names.firsts):
            are_parts = self._are_parts if self._for_linking else self._are_words_of_names
            chosen = chosen[~are_parts(found, touched)[chosen]]
        found = found.take(chosen)
        return grouped(doc, found, names, self.page_codes(found.likeliest), self.idfs == 0)

    def apart(self, mentions: MentionArrays, taken: MentionArrays) -> MentionArrays:
        """Those that share no word with any that is `taken`."""
        return mentions.take(~overlapping(mentions.spots, taken.spots, len(self.doc.words)))

    def given(
        self, starts: I64, ends: I64, found: FoundMentions | None = None, *, few: bool = False
    ) -> MentionArrays:
        """With `found`, a short or unknown name is looked up in another form.

        With `few`, each gets no more candidates than one that was found.
        """
        doc, dictionary = self.doc, self.dictionary
        spots = dictionary.at(doc, starts, ends)
        given = self._described(spots, GIVEN, few)
        if found is not None:
            spots = dictionary.trimmed(doc, spots, given.candidates.lengths == 0)
            spots = expanded(doc, found, spots)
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

    def _weights(self, found: MentionArrays, touched: I64, dropped: I64) -> Array:
        """A longer name wins over its parts, but not by a "the" or "of" at its edge.

        `touched` has the first name that each spot touches. `dropped` is ABSENT for a phrase.
        """
        spots, candidates, names = found.spots, found.candidates, self.names
        edges = (self.idfs[spots.firsts] == 0) * 1.0 + (self.idfs[spots.stops - 1] == 0)
        is_name = dropped != ABSENT
        words = np.maximum(spots.stops - spots.firsts - _EDGE_DISCOUNT * edges * ~is_name, 1)
        weights: Array = words**_LENGTH_POWER * found.counts.link_probabilities**_LINK_POWER
        facts = candidates.facts[candidates.offsets[:-1]]
        is_titled = (facts[:, FLAGS : FLAGS + VARIANT] & _TITLED).any(1)
        if len(names.firsts):
            forms = _DROPPED_WORD**dropped * np.where(spots.phrases == ABSENT, _TITLE_PART, 1)
            # A name counts as a sure link, although editors seldom link the best known.
            weights = np.where(is_name, words**_LENGTH_POWER * forms, weights)
            is_attested = (facts[:, SPELT] >= _WELL_ATTESTED) | (facts[:, FLAGS] & _TITLED > 0)
            weights[self._are_against_names(spots, touched, is_attested)] *= _AGAINST_A_NAME
        return weights * (~self._are_possessives(spots) | is_titled)

    def _are_against_names(self, spots: Spots, touched: I64, is_attested: Bools) -> Bools:
        """As "Florida today" and "Paris-Berlin" are, which some editor once linked."""
        names, doc = self.names, self.doc
        lasts = np.maximum(names.firsts.searchsorted(spots.stops) - 1, 0)
        before, after = names.firsts[touched] - spots.firsts, spots.stops - names.stops[lasts]
        sticks_out = (before > 0) | (after > 0) | (lasts > touched)
        cuts = (before < 0) | (after < 0)
        has_lower_edge = (doc.cases[spots.firsts] == LOWER) | (doc.cases[spots.stops - 1] == LOWER)
        joins = (lasts > touched) & (doc.gaps[names.firsts[lasts]] > 0)
        is_doubtful = cuts | ((has_lower_edge | joins) & ~is_attested)
        are_against: Bools = (touched != ABSENT) & sticks_out & is_doubtful
        return are_against

    def _are_parts(self, found: MentionArrays, touched: I64) -> Bools:
        """As "Athens" is in "Athens Medical Center". A name may part at a hyphen or slash."""
        names, spots, gaps = self.names, found.spots, self.doc.gaps
        goes_back = (spots.firsts > names.firsts[touched]) & (gaps[spots.firsts] & _PARTING == 0)
        goes_on = (spots.stops < names.stops[touched]) & (gaps[spots.stops] & _PARTING == 0)
        is_sure = (touched != ABSENT) & (names.probabilities[touched] >= _SURE_EXTENT)
        are_parts: Bools = is_sure & (goes_back | goes_on)
        return are_parts

    def _are_words_of_names(self, found: MentionArrays, touched: I64) -> Bools:
        """As "Paris" is in "Paris Quillfeather". This serves where no model judges names."""
        names, spots = self.names, found.spots
        is_long = names.stops - names.firsts > 1
        is_sure = is_long if self._tagged else is_long & (names.probabilities > _SURE_EXTENT)
        may_follow_title = spots.firsts > names.firsts[touched]
        may_follow_title &= found.leading_priors >= _ONE_MEANING
        is_word = (spots.stops - spots.firsts == 1) & (touched != ABSENT)
        are_parts: Bools = is_word & is_sure[touched] & ~may_follow_title
        return are_parts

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
        redirects = self.tables.usage.redirects if self._for_linking else _NO_REDIRECTS
        candidates = candidates_of(store, self.tables, spots, left_out, rows, few, redirects)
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

    def _are_possessives(self, spots: Spots) -> Bools:
        """Editors link "Cobain's" whole. The ending belongs only to a title, like "McDonald's"."""
        doc, last = self.doc, spots.stops - 1
        have_ending: Bools = (doc.gaps[last] == APOSTROPHE) & (spots.ends - doc.starts[last] == 1)
        return have_ending
