"""Links texts to pages: checks the settings, and takes each batch through the steps."""

import dataclasses
import operator
from collections.abc import Iterable, Iterator
from itertools import tee
from typing import Any

import numpy as np

from wikisense._core.arrays import I64
from wikisense._core.validation import many_rows, shown
from wikisense.errors import InputError
from wikisense.linking.aliases.kept import kept_aliases
from wikisense.linking.aliases.overlay import Overlay
from wikisense.linking.aliases.table import Alias
from wikisense.linking.batching import TextBatch, batches_around, batches_of
from wikisense.linking.deciding import decide
from wikisense.linking.entities.merging import Merged, entities_of, is_name
from wikisense.linking.entities.narrowing import Narrowing
from wikisense.linking.features.context import FeatureContext
from wikisense.linking.leave_one_out import LeaveOneOut
from wikisense.linking.mentions.arrays import FOUND, GIVEN
from wikisense.linking.mentions.candidates import MOST_CANDIDATES
from wikisense.linking.mentions.finder import MentionFinder
from wikisense.linking.mentions.grouping import FoundMentions
from wikisense.linking.mentions.name_spans import TaggedNames
from wikisense.linking.mentions.spotting import Dictionary
from wikisense.linking.mentions.words import LOWER, Tokenised
from wikisense.linking.methods import METHODS
from wikisense.linking.models import LinkerModels
from wikisense.linking.name_mentions import NameMention, name_mentions
from wikisense.linking.predicting import predict
from wikisense.linking.reporting import NIL, report
from wikisense.linking.results import Mention
from wikisense.linking.settings import checked_method, checked_share
from wikisense.linking.stored import LinkerTables
from wikisense.ner.tagger.tagger import Tagger
from wikisense.store.generation import Store
from wikisense.store.types import labels_of

# The least confidence by default: in words that were found, and in words given as a mention.
_FOUND_THRESHOLD, _GIVEN_THRESHOLD = 0.4, 0.05
# The published methods' confidence in what they find includes its link probability.
_PUBLISHED_THRESHOLD = 0.05
_CANDIDATES_SHOWN = 5


class Linker:
    """Keeps no state between calls, so threads can share it."""

    def __init__(self, store: Store, aliases: Iterable[Alias] = ()) -> None:
        self._store, self._part = store, store.part("linker")
        self._tables = LinkerTables.of(self._part)
        self._models = LinkerModels.of(self._part)
        self._dictionary = Dictionary(store, self._tables)
        self._tagger = Tagger(store) if store.has("tagger") else None
        labels = labels_of(store) if store.has("types") else []
        labels += self._tagger.labels if self._tagger else []
        other_type = "MISC" if labels else None
        every = [*aliases, *kept_aliases(store)]
        self._overlay = Overlay(store, self._tables, every, other_type) if every else None
        self.narrowing = Narrowing(store, [*labels, *(a.type for a in every if a.type)])

    def link_many(
        self,
        texts: Iterable[str],
        method: str | None = None,
        threshold: float | None = None,
        names_only: bool = False,
        all_concepts: bool = False,
        types: Iterable[str] | None = None,
        within: str | None = None,
    ) -> list[list[Mention]]:
        wanted = self.narrowing.wanted(types, within)
        method = checked_method(method, METHODS)
        default = _FOUND_THRESHOLD if method == "full" else _PUBLISHED_THRESHOLD
        threshold = checked_share(default if threshold is None else threshold, "threshold")
        linked: list[list[Mention]] = []
        for batch in batches_of(texts, self._store):
            linked += [[] for _ in range(len(linked), batch.sections[-1].owner + 1)]
            doc = batch.tokenised()
            links = self._batch_links(batch, doc, method, threshold, names_only, all_concepts)
            for owner, link in links:
                if wanted.has(link, link.type):
                    linked[owner].append(link)
        return linked

    def entities_many(
        self,
        texts: Iterable[str],
        threshold: float | None = None,
        types: Iterable[str] | None = None,
        within: str | None = None,
    ) -> list[list[Merged]]:
        """Each text's entities with their mentions. Narrowing leaves the saliences as they are."""
        wanted = self.narrowing.wanted(types, within)
        read, kept = tee(texts)
        found = []
        for names, text in zip(self.names_many(read, threshold), kept, strict=True):
            merged = entities_of(text, names)
            found.append([(e, own) for e, own in merged if wanted.has(own[0].mention, e.type)])
        return found

    def names_many(
        self, texts: Iterable[str], threshold: float | None = None
    ) -> list[list[NameMention]]:
        """Each text's mentions of names, linked or not, in order. They do not overlap."""
        return [names for names, _ in self.names_and_concepts(texts, threshold)]

    def names_and_concepts(
        self, texts: Iterable[str], threshold: float | None = None
    ) -> list[tuple[list[NameMention], list[Mention]]]:
        """Each text's names, and its other links. A wiki without types gives only the names."""
        threshold = checked_share(_FOUND_THRESHOLD if threshold is None else threshold, "threshold")
        # Types tell "tokyo" from a concept. Without them, only capitals do.
        has_types = self._store.has("types")
        of_texts: list[tuple[list[NameMention], list[Mention]]] = []
        for batch in batches_of(texts, self._store):
            of_texts += [([], []) for _ in range(len(of_texts), batch.sections[-1].owner + 1)]
            doc = batch.tokenised()
            found, links = self._links(batch, doc, threshold, not has_types, False)
            every = list(name_mentions(batch, doc, found, links))
            if self._overlay:
                every = self._overlay.over_found(batch, doc, every, threshold)
            for owner, name in every:
                names, concepts = of_texts[owner]
                if not has_types or is_name(name, names):
                    names.append(name)
                elif name.mention.title is not None:
                    concepts.append(name.mention)
        return of_texts

    def disambiguate(
        self,
        text: str,
        spans: Iterable[tuple[int, int]],
        method: str | None = None,
        threshold: float | None = None,
    ) -> list[Mention]:
        return self.disambiguate_many([(text, spans)], method, threshold)[0]

    def disambiguate_many(
        self,
        given: Iterable[tuple[str, Iterable[tuple[int, int]]]],
        method: str | None = None,
        threshold: float | None = None,
    ) -> list[list[Mention]]:
        method = checked_method(method, METHODS)
        default = _GIVEN_THRESHOLD if method == "full" else 0
        threshold = checked_share(default if threshold is None else threshold, "threshold")
        checked = [(text, _checked_spans(spans, len(text))) for text, spans in given]
        mentions: dict[tuple[int, int], Mention] = {}
        for batch, starts, ends, places in batches_around(checked, self._store):
            doc = batch.tokenised()
            predicted = dict(self._given(batch, doc, starts, ends, method, threshold))
            if self._overlay:
                predicted.update(self._overlay.over_given(batch, doc, starts, ends))
            mentions.update((places[place], mention) for place, mention in predicted.items())
        return [
            [
                _at(mentions.get((owner, place)), text, start, end)
                for place, (start, end) in enumerate(spans.tolist())
            ]
            for owner, (text, spans) in enumerate(checked)
        ]

    def _batch_links(
        self,
        batch: TextBatch,
        doc: Tokenised,
        method: str,
        threshold: float,
        names_only: bool,
        all_concepts: bool,
    ) -> list[tuple[int, Mention]]:
        """A batch's links, users' aliases among them, each with its text's number."""
        if method == "full":
            found, links = self._links(batch, doc, threshold, names_only, all_concepts)
            if not self._overlay:
                return list(links.values())
            names = list(name_mentions(batch, doc, found, links))
        else:
            published = self._as_published(batch, doc, method, threshold, names_only)
            if not self._overlay:
                return list(published)
            names = [(owner, NameMention(m, m.start, m.text, m.type)) for owner, m in published]
            # These methods' thresholds are on a lower scale than an alias's probability.
            threshold = max(threshold, _FOUND_THRESHOLD)
        names = self._overlay.over_found(batch, doc, names, threshold)
        return [(owner, name.mention) for owner, name in names if name.mention.title is not None]

    def _links(
        self,
        batch: TextBatch,
        doc: Tokenised,
        threshold: float,
        names_only: bool,
        all_concepts: bool,
    ) -> tuple[FoundMentions, dict[int, tuple[int, Mention]]]:
        """All that is found; and by their places in that, the links with their texts' numbers."""
        models, tagger, names = self._models, self._tagger, None
        if tagger:
            names = TaggedNames.tagged(doc, tagger.find_names(batch.docs), tagger.labels)
        nothing = LeaveOneOut.nothing(len(batch.sections))
        finder = MentionFinder(
            self._store,
            self._tables,
            doc,
            nothing,
            names,
            for_linking=models.judges_names,
            dictionary=self._dictionary,
        )
        found = finder.found()
        if not len(found.groups):
            return found, {}
        context = FeatureContext(finder, found.mentions)
        predicted, chosen, are_names, retyped = decide(
            context,
            found.groups,
            models,
            threshold,
            names_only=names_only,
            all_concepts=all_concepts,
        )
        if batch.docs.may_have_addresses:
            in_addresses = batch.in_addresses(context.spots)
            chosen = [at for at in chosen if not in_addresses[at]]
        # Where a wiki is too small to train a model of names, its pages' types are the surer.
        uses = found.uses if models.judges_names else ()
        labels: dict[int, str | None] = {
            u.mention: u.label for u in uses if u.probability and u.mention not in retyped
        }
        # In lower case, "moons" is a concept, although its page is a place.
        cases = context.spots.cases.tolist()
        labels |= {at: None for at in chosen if not are_names[at] and cases[at] == LOWER}
        places = np.array(chosen, np.int64)
        links = report(batch, context, predicted, places, threshold, _CANDIDATES_SHOWN, labels)
        return found, dict(zip(chosen, links, strict=True))

    def _as_published(
        self, batch: TextBatch, doc: Tokenised, method: str, threshold: float, names_only: bool
    ) -> Iterable[tuple[int, Mention]]:
        nothing = LeaveOneOut.nothing(len(batch.sections))
        finder = MentionFinder(self._store, self._tables, doc, nothing)
        found = finder.as_published()
        if not len(found.roles):
            return ()
        context, predicted = predict(method, finder, found, found.roles == FOUND, self._models)
        predicted = predicted._replace(confidences=predicted.found_confidences)
        is_link = (predicted.confidences > 0) & ~batch.in_addresses(context.spots)
        if names_only:
            is_link &= context.are_names
        chosen = np.flatnonzero(is_link & (predicted.confidences.astype(np.float64) >= threshold))
        return report(batch, context, predicted, chosen, threshold, _CANDIDATES_SHOWN)

    def _given(
        self,
        batch: TextBatch,
        doc: Tokenised,
        starts: I64,
        ends: I64,
        method: str,
        threshold: float,
    ) -> Iterator[tuple[int, Mention]]:
        """The spans that have candidates, with their places. The text's names are the context."""
        if not len(doc.words):
            return
        left_out = LeaveOneOut.nothing(len(batch.sections))
        finder = MentionFinder(self._store, self._tables, doc, left_out)
        if method == "full":
            found = finder.found()
            mentions = found.mentions.merged(finder.given(starts, ends, found))
        else:
            mentions = finder.as_published().merged(finder.given(starts, ends))
        if (is_given := mentions.roles == GIVEN).any():
            context, predicted = predict(method, finder, mentions, is_given, self._models)
            places = context.mentions.places
            reported = report(
                batch, context, predicted, np.arange(len(places)), threshold, MOST_CANDIDATES
            )
            yield from zip(places.tolist(), (mention for _, mention in reported), strict=True)


def _at(mention: Mention | None, text: str, start: int, end: int) -> Mention:
    """At the very span that the caller gave, which normalising may have moved."""
    if mention is None:
        return Mention(start, end, text[start:end], *NIL, 0.0)
    if (mention.start, mention.end) == (start, end):
        return mention
    return dataclasses.replace(mention, start=start, end=end, text=text[start:end])


def _checked_spans(spans: Any, length: int) -> I64:
    """A row of (start, end) for each span."""
    checked = []
    for place, span in enumerate(many_rows(spans, "spans")):
        try:
            start, end = map(operator.index, span)
        except (TypeError, ValueError):
            raise InputError(
                f"Span {place} is not a pair of whole numbers: {shown(span)}."
            ) from None
        if not 0 <= start < end <= length:
            raise InputError(
                f"Span {place}, ({shown(start)}, {shown(end)}), is empty or lies outside the text, "
                f"which has {length:,} characters."
            )
        checked.append((start, end))
    return np.array(checked, np.int64).reshape(-1, 2)
