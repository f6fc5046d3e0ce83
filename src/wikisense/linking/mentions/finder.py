"""Finds the mentions of some texts, or takes those given, and gives each its candidates."""

import numpy as np

from wikisense._core.arrays import ABSENT, I64, Bools
from wikisense.linking.leave_one_out import LeaveOneOut
from wikisense.linking.mentions.arrays import FOUND, GIVEN, KNOWN, MentionArrays
from wikisense.linking.mentions.candidates import (
    HAS_PHRASE,
    IN_LINKS,
    LEFT_OUT_LINKS_KEY,
    LEFT_OUT_LINKS_PHRASE,
    candidates_of,
)
from wikisense.linking.mentions.grouping import FoundMentions, expanded, grouped
from wikisense.linking.mentions.name_spans import TaggedNames, name_forms
from wikisense.linking.mentions.places import place_spots
from wikisense.linking.mentions.selection import (
    LEAST_LINK_PROBABILITY,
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
from wikisense.linking.stored import LinkerTables
from wikisense.linking.training.articles import LinkSpans
from wikisense.store.generation import Store
from wikisense.store.types import first_types

# A place that is looked up with its region wins over the place alone.
_WITH_REGION = 1.5
_NO_PLACE = np.array([ABSENT], np.int64)
_NO_REDIRECTS, _NO_CODES = np.zeros(0, np.int32), np.zeros(0, np.uint8)


class MentionFinder:
    """Finds the mentions of some texts.

    Args:
        names: The tagger's. Without them, people's names are guessed.
        for_linking: Whether the model of names will judge the mentions. Then likely redirects
            are followed, places are read with their regions, and no part of a name is a mention.
        dictionary: Of the same tables, if the caller keeps one.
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
        dictionary: Dictionary | None = None,
    ) -> None:
        self.store, self.tables, self.doc, self.left_out = store, tables, doc, left_out
        self.dictionary = dictionary or Dictionary(store, tables)
        self.idfs = doc.idfs(tables.terms)
        self._names, self._is_tagged = names, names is not None
        self._for_linking = for_linking and self._is_tagged
        # Each page's type, as the tagger numbers them. Empty without a tagger.
        self.page_codes = first_types(store).codes if self._is_tagged else _NO_CODES

    @property
    def names(self) -> TaggedNames:
        if self._names is None:
            self._names = TaggedNames.guessed(self.doc, self.dictionary)
        return self._names

    def as_published(self, taken: MentionArrays | None = None) -> MentionArrays:
        """3W's: the phrases with the highest sum of words x link probability / candidates."""
        spots = self.dictionary.every_phrase(self.doc)
        counts = self.dictionary.link_counts(spots)
        found = self._likely(spots.take(counts.link_probabilities >= LEAST_LINK_PROBABILITY), taken)
        words = found.spots.stops - found.spots.firsts
        weights = words * found.counts.link_probabilities / found.candidates.counts
        return found.take(heaviest_apart(*found.spots[2:4], weights, len(self.doc.words)))

    def found(self) -> FoundMentions:
        """The wiki's phrases and the text's names, chosen together so that none overlap."""
        doc, names, lang = self.doc, self.names, self.store.site.lang
        # A guess is too weak to overrule the wiki's phrases.
        rivals = names if self._is_tagged else names.none()
        forms, form_weights = name_forms(doc, lang, rivals)
        spots, counts = self.dictionary.names_in(doc, forms, LEAST_LINK_PROBABILITY)
        if self._for_linking and (places := place_spots(self.store, self.tables, doc, names)):
            spots = Spots.joined([spots, places])
            counts = self.dictionary.link_counts(spots)
            form_weights += [_WITH_REGION] * len(places.keys)
        weights = np.array([0.0] * (len(spots.keys) - len(form_weights)) + form_weights)
        found = self._described(spots, FOUND, counts=counts)
        found = found.take(select(doc, self.idfs, found, weights, rivals, self._for_linking))
        if WITHOUT_ARTICLE in found.spots.sources.tobytes():
            # The mention keeps its "The", but no feature sees that as one of its words.
            have_article = found.spots.sources == WITHOUT_ARTICLE
            names.firsts[names.touched_by(found.spots)[have_article]] += 1
            found.spots.firsts[have_article] += 1
        if len(names.firsts) and not self._for_linking:
            parts = are_words_of_names(names, found, self._is_tagged)
            found = found.take(~parts) if parts.any() else found
        return grouped(doc, found, names, self.page_codes, self.idfs)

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

    def _described(
        self, spots: Spots, role: int, few: bool = True, counts: LinkCounts | None = None
    ) -> MentionArrays:
        store, left_out, size = self.store, self.left_out, len(spots.keys)
        counts, leaves_out = (
            counts or self.dictionary.link_counts(spots),
            len(left_out.articles) > 1,
        )
        rows = np.zeros(size, np.int32)
        if leaves_out:
            rows = left_out.rows.take(self.doc.texts_of(spots.firsts), mode="clip")
        redirects = self.tables.targets if self._for_linking else _NO_REDIRECTS
        candidates, any_unattested = candidates_of(
            store, self.tables, spots, left_out, rows, few, redirects
        )
        if any_unattested or leaves_out:
            # A phrase that only the article itself links is as good as unknown.
            has_phrase = candidates.evidence & HAS_PHRASE > 0
            spots = spots._replace(phrases=np.where(has_phrase, spots.phrases, np.int32(ABSENT)))
            counts = self.dictionary.link_counts(spots)
            if leaves_out:
                counted = np.where(has_phrase, LEFT_OUT_LINKS_PHRASE, LEFT_OUT_LINKS_KEY)
                links = candidates.evidence & counted > 0
                uses = links | (has_phrase & (rows > 0) & store.counted[left_out.articles[rows]])
                counts = counts.less(uses, links)
        roles, places = np.array([role], np.uint8).repeat(size), _NO_PLACE.repeat(size)
        return MentionArrays(spots, candidates, counts, roles, places)
