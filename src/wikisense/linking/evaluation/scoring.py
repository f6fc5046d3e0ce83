"""Measures a linker: on given spans, from raw text, and by how its confidence is calibrated."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, Array
from wikisense._core.strings import Strings
from wikisense.linking.evaluation.datasets import Label, LabelledText
from wikisense.linking.results import Mention
from wikisense.ml.metrics import precision_recall_f1
from wikisense.results import Result
from wikisense.store.generation import Store
from wikisense.store.senses import senses_of

Disambiguate = Callable[[str, list[tuple[int, int]]], list[Mention]]

_CALIBRATION_BINS = 10


class Outcome(NamedTuple):
    mention: Mention
    label: Label
    right: frozenset[str]  # the wiki's own titles for the label; none if it lacks the entity


@dataclass(frozen=True, slots=True)
class SpanReport(Result):
    """A figure is None where there is nothing to measure it on."""

    mentions: int
    accuracy: float | None  # NIL is right where the label is NIL; a page that the wiki lacks, never
    known: int  # mentions whose entity the wiki has, as a page or a link target
    known_accuracy: float | None
    calibration_error: float | None


@dataclass(frozen=True, slots=True)
class AmbiguityReport(Result):
    """Of the mentions whose very name has several pages, the right one among them."""

    ambiguous: int
    ambiguous_accuracy: float | None
    # The same, where only pages with text are candidates.
    with_text: int
    with_text_accuracy: float | None


@dataclass(frozen=True, slots=True)
class EndToEndReport(Result):
    """A link is right if its span and its page both are. Labels that are NIL do not count."""

    precision: float
    recall: float
    f1: float


class Answers:
    """Finds labels' pages: by Wikidata id, by title through redirects, or by title in any case."""

    def __init__(self, store: Store, texts: Sequence[LabelledText]) -> None:
        self._store, self._titles = store, store.pages.titles.strings
        labels = [label for text in texts for label in text.labels]
        wanted = [int(q[1:]) for label in labels if (q := str(label.qid))[1:].isdecimal()]
        articles = np.flatnonzero(np.isin(store.pages.articles.qids, wanted)).tolist()
        self._by_qid = {store.pages.qid(page): self._titles.text(page) for page in articles}

    def of(self, label: Label) -> frozenset[str]:
        if label.qid and label.qid in self._by_qid:
            return frozenset([self._by_qid[label.qid]])
        return frozenset(title for written in label.titles for title in self._titled(written))

    def _titled(self, title: str) -> list[str]:
        page = self._store.find_title(title)
        found = [] if page == ABSENT else [self._titles.text(page)]
        if title.islower():
            titles = self._titles.texts_of(senses_of(self._store, Strings.from_texts([title])).ids)
            found += [other for other in titles if other.lower() == title]
        return found


def outcomes_of(
    store: Store, texts: Sequence[LabelledText], disambiguate: Disambiguate
) -> list[Outcome]:
    answers = Answers(store, texts)
    return [
        Outcome(mention, label, answers.of(label))
        for text, labels, *_ in texts
        for mention, label in zip(
            disambiguate(text, [(a.start, a.end) for a in labels]), labels, strict=True
        )
    ]


def span_report(outcomes: Sequence[Outcome]) -> SpanReport:
    known = [o.mention.title in o.right for o in outcomes if o.right]
    nil = [o.mention.title is None for o in outcomes if not o.label.titles and not o.label.qid]
    guesses = [(o.mention, o.right) for o in outcomes if o.mention.candidates]
    confidences = np.array([mention.confidence for mention, _ in guesses])
    are_right = np.array([mention.candidates[0].title in right for mention, right in guesses])
    accuracy = (sum(known) + sum(nil)) / len(outcomes) if outcomes else None
    return SpanReport(
        len(outcomes), accuracy, len(known), mean(known), calibration_error(confidences, are_right)
    )


def calibration_error(confidences: Array, are_right: Array) -> float | None:
    """The mean gap between confidence and accuracy, in ten bins of equal width."""
    if not len(confidences):
        return None
    bins = np.minimum(confidences * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(np.int64)
    return float(np.abs(np.bincount(bins, confidences - are_right)).sum() / len(confidences))


def ambiguity_report(store: Store, outcomes: Iterable[Outcome]) -> AmbiguityReport:
    """The best candidate counts here, however low its confidence."""
    among_all, among_articles = [], []
    for mention, _, right in outcomes:
        name = store.names.table.find(mention.text)
        pages = store.names.pages.row(name)[0] if name != ABSENT else np.zeros(0, np.int32)
        if len(pages) < 2:
            continue
        titles = store.pages.titles.strings.texts_of(pages)
        ranked = [candidate.title for candidate in mention.candidates]
        if right.intersection(titles):
            among_all.append(bool(right.intersection(ranked[:1])))
        articles = {
            t for t, page in zip(titles, pages, strict=True) if page < store.pages.article_count
        }
        if len(articles) > 1 and right & articles:
            among_articles.append(next((t in right for t in ranked if t in articles), False))
    return AmbiguityReport(
        len(among_all), mean(among_all), len(among_articles), mean(among_articles)
    )


def end_to_end_report(
    store: Store, texts: Sequence[LabelledText], linked: Sequence[Sequence[Mention]]
) -> EndToEndReport:
    answers = Answers(store, texts)
    right = proposed = wanted = 0
    for (_, labels, (start, end), optional), mentions in zip(texts, linked, strict=True):
        labelled = {(a.start, a.end): answers.of(a) for a in labels if a.titles or a.qid}
        judged = [
            m for m in mentions if start <= m.start < end and (m.start, m.end) not in optional
        ]
        right += sum(m.title in labelled.get((m.start, m.end), ()) for m in judged)
        proposed, wanted = proposed + len(judged), wanted + len(labelled)
    return EndToEndReport(*precision_recall_f1(wanted, proposed, right))


def mean(values: Sequence[bool]) -> float | None:
    return sum(values) / len(values) if values else None
