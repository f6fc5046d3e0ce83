"""Compares a tagger with sentences that people tagged."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from wikisense.files.conll import Span, TaggedSentence
from wikisense.ml.metrics import precision_recall_f1
from wikisense.results import Result


@dataclass(frozen=True, slots=True)
class LabelF1(Result):
    label: str
    count: int  # in the test set
    precision: float
    recall: float
    f1: float


def label_scores(wanted: Counter[str], found: Counter[str], right: Counter[str]) -> list[LabelF1]:
    """For all the labels together, as "all", and then for each."""

    def score(label: str, wanted: int, found: int, right: int) -> LabelF1:
        return LabelF1(label, wanted, *precision_recall_f1(wanted, found, right))

    each = [score(label, wanted[label], found[label], right[label]) for label in sorted(wanted)]
    return [score("all", wanted.total(), found.total(), right.total()), *each]


def as_texts(
    sentences: Sequence[TaggedSentence], by_document: bool
) -> list[tuple[str, list[Span]]]:
    """Tokens are joined by spaces, and a document's sentences by blank lines."""
    has_documents = by_document and sentences[0].document != sentences[-1].document
    texts = []
    for _, group in groupby(sentences, lambda s: s.document if has_documents else id(s)):
        lines, spans, base = [], [], 0
        for sentence in group:
            lines.append(sentence.text)
            spans += sentence.character_spans(base)
            base += len(lines[-1]) + 2
        texts.append(("\n\n".join(lines), spans))
    return texts


def evaluate_ner(
    sentences: Sequence[TaggedSentence],
    tag: Callable[[list[str]], Iterable[Iterable[Span]]],
    by_document: bool = True,
) -> list[LabelF1]:
    """A name is right if its label and both its ends are. Labels that the set lacks are ignored."""
    texts = as_texts(sentences, by_document)
    wanted = Counter(span[2] for _, spans in texts for span in spans)
    found: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for (_, spans), tagged in zip(texts, tag([text for text, _ in texts]), strict=True):
        scored = {span for span in tagged if span[2] in wanted}
        found.update(span[2] for span in scored)
        right.update(span[2] for span in scored.intersection(spans))
    return label_scores(wanted, found, right)
