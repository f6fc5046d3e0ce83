"""Measures word sense disambiguation against the commonest sense."""

from collections.abc import Sequence
from dataclasses import dataclass

from wikisense.linking.evaluation.datasets import LabelledText
from wikisense.linking.evaluation.scoring import (
    Disambiguate,
    ambiguity_report,
    outcomes_of,
    span_report,
)
from wikisense.results import Result
from wikisense.store.generation import Store


@dataclass(frozen=True, slots=True)
class SenseReport(Result):
    words: int
    accuracy: float | None
    # Those that have several senses in the wiki, the right one among them.
    ambiguous: int
    ambiguous_accuracy: float | None
    commonest_accuracy: float | None
    error_cut: float | None  # the share of the commonest sense's errors that is avoided
    # The same, where only senses that have an article count.
    with_text: int
    with_text_accuracy: float | None
    with_text_commonest_accuracy: float | None
    with_text_error_cut: float | None


def common_nouns(texts: Sequence[LabelledText]) -> list[LabelledText]:
    """Only the labels of single words in lower case."""

    def is_common(word: str) -> bool:
        return word.isalpha() and word.islower()

    return [
        text._replace(labels=[a for a in text.labels if is_common(text.text[a.start : a.end])])
        for text in texts
    ]


def evaluate_senses(
    store: Store, texts: Sequence[LabelledText], disambiguate: Disambiguate, commonest: Disambiguate
) -> SenseReport:
    outcomes = outcomes_of(store, texts, disambiguate)
    ours = ambiguity_report(store, outcomes)
    baseline = ambiguity_report(store, outcomes_of(store, texts, commonest))
    return SenseReport(
        len(outcomes),
        span_report(outcomes).accuracy,
        ours.ambiguous,
        *_compared(ours.ambiguous_accuracy, baseline.ambiguous_accuracy),
        ours.with_text,
        *_compared(ours.with_text_accuracy, baseline.with_text_accuracy),
    )


def _compared(
    ours: float | None, baseline: float | None
) -> tuple[float | None, float | None, float | None]:
    if ours is None or baseline is None or baseline == 1:
        return ours, baseline, None
    return ours, baseline, (ours - baseline) / (1 - baseline)
