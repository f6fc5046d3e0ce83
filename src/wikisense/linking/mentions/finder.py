"""Finds the mentions of some texts, or takes those given, and gives each its candidates."""

from functools import cached_property

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, Array, Bools
from wikisense.linking.leave_one_out import LeaveOneOut
from wikisense.linking.mentions.arrays import FOUND, GIVEN, KNOWN, MentionArrays
from wikisense.linking.mentions.candidates import (
    IN_LINKS,
    candidates_of,
)
from wikisense.linking.mentions.grouping import FoundMentions, expanded, grouped
from wikisense.linking.mentions.name_spans import TaggedNames, name_spots
from wikisense.linking.mentions.places import place_spots
from wikisense.linking.mentions.selection import (
    LEAST_LINK_PROBABILITY,
    are_parts,
    are_words_of_names,
    select,
)
from wikisense.linking.mentions.spotting import (
    WITHOUT_ARTICLE,
    Dictionary,
    LinkCounts,
    Spots,
    heaviest_apart,
    overlapping,
)
from wikisense.linking.mentions.words import Tokenised
from wikisense.linking.stored import LinkerTables, typed_pages
from wikisense.linking.training.articles import LinkSpans
from wikisense.store.generation import Store

# A place that is looked up with its region wins over the place alone.
_WITH_REGION = 1.5
_NO_REDIRECTS = np.zeros(0, np.int32)


class MentionFinder:
    """Finds the mentions of some texts.

    Args:
        names: The tagger's. Without them, people's names are guessed.
        for_linking: Whether the model of names will judge the mentions. Then likely redirects
            are followed, places are read with their regions, and no part of a name is a mention.
    """

    def __init__(
        self,
        store: Store,
        tables: LinkerTables,
        doc: Tokenised,
        left_out: LeaveOneOut,
        names: TaggedNames | None = None,
        *,
        for_linking: bool = False,
    ) -> None:
        self.store, self.tables, self.doc, self.left_out = store, tables, doc, left_out
        self.dictionary = Dictionary(store, tables)
        self.idfs = doc.idfs(tables.terms)
        self._tagged, self._for_linking = names, for_linking

    @cached_property
    def names(self) -> TaggedNames:
        return self._tagged or TaggedNames.guessed(self.doc, self.dictionary)

    def page_codes(self, pages: I32) -> Array:
        """Each page's type, as the tagger numbers them; 0 without a tagger."""
        return typed_pages(self.store).codes[pages] if self._tagged else np.zeros_like(pages)

    def as_published(self, taken: MentionArrays | None = None) -> MentionArrays:
        """3W's: the phrases with the highest sum of words x link probability / candidates."""
        spots = self.dictionary.every_phrase(self.doc)
        counts = self.dictionary.link_counts(spots)
        found = self._likely(spots.take(counts.link_probabilities >= LEAST_LINK_PROBABILITY), taken)
        words = found.spots.stops - found.spots.firsts
        weights = words * found.counts.link_probabilities / found.candidates.counts
        return found.take(heaviest_apart(found.spots.firsts, found.spots.stops, weights))

    def found(self) -> FoundMentions:
        """The wiki's phrases and the text's names, chosen together so that none overlap."""
        doc, names = self.doc, self.names
        phrases = self.dictionary.likely_names(doc, LEAST_LINK_PROBABILITY)
        spots, weights = [phrases], [np.zeros(len(phrases.firsts))]
        if self._tagged:
            named, forms = name_spots(doc, self.dictionary, self.store.site.lang, names)
            spots.append(named)
            weights.append(forms)
        if self._for_linking and (places := place_spots(self.store, self.tables, doc, names)):
            spots.append(places)
            weights.append(np.full(len(places.firsts), _WITH_REGION))
        found, forms = self._described(Spots.joined(spots), FOUND), np.concatenate(weights)
        # A guess is too weak to overrule the wiki's phrases.
        rivals = self._tagged or names.none()
        found = found.take(select(doc, self.idfs, found, forms, rivals, self._for_linking))
        if (have_article := found.spots.sources == WITHOUT_ARTICLE).any():
            # The mention keeps its "The", but no feature sees that as one of its words.
            names.firsts[names.touched_by(found.spots)[have_article]] += 1
            found.spots.firsts[have_article] += 1
        if len(names.firsts):
            if self._for_linking:
                parts = are_parts(doc, names, found.spots)
            else:
                parts = are_words_of_names(names, found, self._tagged is not None)
            found = found.take(~parts) if parts.any() else found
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
            spots = expanded(doc, found, spots, dictionary.link_counts(spots))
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

    def _likely(self, spots: Spots, taken: MentionArrays | None) -> MentionArrays:
        found = self._described(spots, FOUND)
        found = found if taken is None else self.apart(found, taken)
        is_likely = found.counts.link_probabilities >= LEAST_LINK_PROBABILITY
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
        counts = self.dictionary.link_counts(spots)
        if len(left_out.articles) > 1:
            links = candidates.left_out_links & np.where(has_phrase, 1, 2) > 0
            uses = links | (has_phrase & (rows > 0) & store.counted[left_out.articles[rows]])
            counts = LinkCounts(
                np.maximum(counts.used - uses, 0), np.maximum(counts.linked - links, 0)
            )
        size = len(rows)
        return MentionArrays(
            spots, candidates, counts, np.full(size, role, np.uint8), np.full(size, ABSENT)
        )
