"""Links texts to pages: checks the settings, and takes each batch through the steps."""

import numbers
import operator
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from wikisense._core.arrays import ABSENT, I64
from wikisense._core.validation import many_rows, one_method, shown
from wikisense.errors import InputError
from wikisense.linking.aliases.overlay import Overlay
from wikisense.linking.aliases.table import Alias, kept_aliases
from wikisense.linking.batching import TextBatch, batches_around, batches_of
from wikisense.linking.enriching import new_links, threshold_for
from wikisense.linking.features.titles import are_dates_or_numbers
from wikisense.linking.leave_one_out import LeaveOneOut
from wikisense.linking.mentions.candidates import MOST_CANDIDATES
from wikisense.linking.mentions.finder import FOUND, GIVEN, MentionFinder
from wikisense.linking.mentions.words import Tokenised, tokenised
from wikisense.linking.methods import DEFAULT_METHOD, ENRICH_METHODS, METHODS
from wikisense.linking.models import LinkerModels
from wikisense.linking.predicting import predict
from wikisense.linking.reporting import NIL, report
from wikisense.linking.results import Mention
from wikisense.linking.stored import LinkerTables, precisions
from wikisense.store.generation import Store

# The least confidence by default: in words that were found, and in words given as a mention.
_FOUND_THRESHOLD, _GIVEN_THRESHOLD = 0.4, 0.05
# The published methods' confidence in what they find includes its link probability.
_PUBLISHED_THRESHOLD = 0.05
# Words are a mention if an editor is at least this likely to link their page. Editors leave out
# what is obvious, so this is low, and a name or a plain sense needs only to be this sure.
_LEAST_LINK_WORTHINESS, _OBVIOUS = 0.04, 0.7
_CANDIDATES_SHOWN = 5


class Linker:
    """Keeps no state between calls, so threads can share it."""

    def __init__(self, store: Store, aliases: Iterable[Alias] = ()) -> None:
        self._store, self._part = store, store.part("linker")
        self._tables = LinkerTables.of(self._part)
        self._models = LinkerModels.of(self._part)
        given, kept = list(aliases), kept_aliases(store)
        self._overlay = Overlay(store, self._tables, given, kept) if given or kept else None

    def link_many(
        self,
        texts: Iterable[str],
        method: str | None = None,
        threshold: float | None = None,
        names_only: bool = False,
    ) -> list[list[Mention]]:
        method = _checked_method(method, METHODS)
        default = _FOUND_THRESHOLD if method == "full" else _PUBLISHED_THRESHOLD
        threshold = _checked_share(default if threshold is None else threshold, "threshold")
        linked: list[list[Mention]] = []
        for batch in batches_of(texts):
            linked += [[] for _ in range(len(linked), batch.sections[-1].owner + 1)]
            doc = tokenised(batch.texts, self._store.terms.vocabulary)
            mentions = self._found(batch, doc, method, threshold, names_only)
            if self._overlay:
                mentions = self._overlay.over_found(batch, doc, mentions)
            for owner, mention in mentions:
                linked[owner].append(mention)
        return linked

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
        method = _checked_method(method, METHODS)
        default = _GIVEN_THRESHOLD if method == "full" else 0
        threshold = _checked_share(default if threshold is None else threshold, "threshold")
        checked = [(text, _checked_spans(spans, len(text))) for text, spans in given]
        mentions: dict[tuple[int, int], Mention] = {}
        for batch, starts, ends, places in batches_around(checked):
            doc = tokenised(batch.texts, self._store.terms.vocabulary)
            predicted = dict(self._given(batch, doc, starts, ends, method, threshold))
            if self._overlay:
                predicted.update(self._overlay.over_given(batch, doc, starts, ends))
            mentions.update((places[place], mention) for place, mention in predicted.items())
        return [
            [
                mentions.get((owner, place)) or Mention(start, end, text[start:end], *NIL, 0.0)
                for place, (start, end) in enumerate(spans.tolist())
            ]
            for owner, (text, spans) in enumerate(checked)
        ]

    def enrich(
        self, title: str, precision: float = 0.98, method: str | None = None
    ) -> list[Mention]:
        return self.enrich_many([self.article(title)], precision, method)[0]

    def enrich_many(
        self, articles: Sequence[int], precision: float, method: str | None
    ) -> list[list[Mention]]:
        """For a few articles, given by their numbers."""
        method = _checked_method(method, ENRICH_METHODS)
        threshold = threshold_for(
            precisions(self._part, method), _checked_share(precision, "precision")
        )
        return new_links(self._store, self._tables, self._models, articles, method, threshold)

    def article(self, title: str) -> int:
        page = self._store.find_title(title)
        if page == ABSENT or page >= self._store.pages.article_count:
            raise InputError(f"This knowledge base has no article called {title!r:.300}.")
        return page

    def _found(
        self, batch: TextBatch, doc: Tokenised, method: str, threshold: float, names_only: bool
    ) -> Iterable[tuple[int, Mention]]:
        left_out = LeaveOneOut.nothing(batch.texts.size)
        finder = MentionFinder(self._store, self._tables, doc, left_out)
        found = finder.found() if method == "full" else finder.as_published()
        if not len(found.roles):
            return ()
        context, predicted = predict(method, finder, found, found.roles == FOUND, self._models)
        predicted = predicted._replace(confidences=predicted.found_confidences)
        is_mention = predicted.confidences > 0
        if method == "full":
            is_obvious = predicted.are_plain & (predicted.confidences >= _OBVIOUS)
            is_mention = (predicted.link_worthiness >= _LEAST_LINK_WORTHINESS) | is_obvious
            is_mention &= ~are_dates_or_numbers(self._store, found.candidates.pages[predicted.best])
        is_mention &= ~doc.in_addresses(context.spots.starts, context.spots.ends)
        if names_only:
            is_mention &= context.are_names
        chosen = np.flatnonzero(
            is_mention & (predicted.confidences.astype(np.float64) >= threshold)
        )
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
        left_out = LeaveOneOut.nothing(batch.texts.size)
        finder = MentionFinder(self._store, self._tables, doc, left_out)
        found = finder.found() if method == "full" else finder.as_published()
        mentions = found.merged(finder.given(starts, ends, found if method == "full" else None))
        if (is_given := mentions.roles == GIVEN).any():
            context, predicted = predict(method, finder, mentions, is_given, self._models)
            places = context.mentions.places
            reported = report(
                batch, context, predicted, np.arange(len(places)), threshold, MOST_CANDIDATES
            )
            yield from zip(places.tolist(), (mention for _, mention in reported), strict=True)


def _checked_method(method: Any, known: tuple[str, ...]) -> str:
    name = DEFAULT_METHOD if method is None else one_method(method).strip().lower()
    if name not in known:
        raise InputError(f"There is no method {method!r:.80}. Choose from: {', '.join(known)}.")
    return name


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


def _checked_share(value: Any, role: str) -> float:
    if not isinstance(value, numbers.Real) or not 0 <= value <= 1:  # type: ignore[operator]
        raise InputError(f"The {role} must be a number from 0 to 1, not {shown(value)}.")
    return float(value)
