"""Measures `link` on raw text of which only some spans are labelled, as in most outside sets."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from wikisense._core.arrays import ABSENT
from wikisense.linking.evaluation.datasets import LabelledText
from wikisense.linking.results import Mention
from wikisense.ml.metrics import precision_recall_f1
from wikisense.store.generation import Store


class SpanScores(NamedTuple):
    precision: float
    recall: float  # of the spans whose entity the wiki has
    f1: float
    # For each labelled span that has a link: the confidence, and whether it is right.
    confidences: list[float]
    are_right: list[bool]


def on_labelled_spans(
    store: Store, texts: Sequence[LabelledText], linked: Sequence[Sequence[Mention]]
) -> SpanScores:
    """A link counts where it overlaps a labelled span. Links elsewhere are not judged."""
    right = given = known = 0
    confidences, are_right = [], []
    for text, mentions in zip(texts, linked, strict=True):
        for label in text.labels:
            pages = [page for page in map(store.find_title, label.titles) if page != ABSENT]
            wanted = [*label.titles, *map(store.pages.titles.strings.text, pages)]
            links = [m for m in mentions if m.start < label.end and label.start < m.end]
            agrees = any(_are_alike(m.title or "", title) for m in links for title in wanted)
            if links:
                confidences.append(max(link.confidence for link in links))
                are_right.append(agrees)
            # A right link to a page that the wiki has only under another spelling is left out.
            if pages or not agrees:
                right, given, known = right + agrees, given + bool(links), known + bool(pages)
    return SpanScores(*precision_recall_f1(known, given, right), confidences, are_right)


def _are_alike(title: str, other: str) -> bool:
    """A slice lacks most redirects, so spellings count alike, as do "Ely" and "Ely, Nevada"."""
    (whole, place), (other_whole, other_place) = _spellings(title), _spellings(other)
    return whole in (other_whole, other_place) or place == other_whole


def _spellings(title: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", title.lower()).removeprefix("the ")
    return ["".join(filter(str.isalnum, part)) for part in (plain, plain.partition(", ")[0])]
