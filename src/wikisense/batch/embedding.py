"""The batch tasks of `embed` and `classify`."""

from collections.abc import Sequence
from dataclasses import dataclass

from wikisense.batch.task import Span
from wikisense.export.row_formats import Row
from wikisense.files.documents import BadRecord, Document
from wikisense.wiki import Wiki

# As many as a float32 below 1 needs for its cosines.
_DECIMALS = 7


@dataclass(frozen=True)
class _TextTask:
    encoder: str | None  # only so that `--resume` notices a change

    def rows_of_text(self, wiki: Wiki, text: str, spans: Sequence[Span] | None) -> list[Row]:
        return self._rows(wiki, [text])[0]

    def rows_of_records(
        self, wiki: Wiki, records: Sequence[Document | BadRecord]
    ) -> tuple[list[Row], list[BadRecord]]:
        documents = [record for record in records if isinstance(record, Document)]
        texts = [f"{each.title}\n\n{each.text}" if each.title else each.text for each in documents]
        found = zip(documents, self._rows(wiki, texts), strict=True)
        rows = [{"id": each.id, **row} for each, own in found for row in own]
        return rows, [record for record in records if isinstance(record, BadRecord)]

    def _rows(self, wiki: Wiki, texts: list[str]) -> list[list[Row]]:
        raise NotImplementedError


@dataclass(frozen=True)
class Embedding(_TextTask):
    columns: tuple[str, ...] = ("vector",)
    shown: tuple[str, ...] = columns

    def _rows(self, wiki: Wiki, texts: list[str]) -> list[list[Row]]:
        vectors = wiki.embed(texts).astype(float).round(_DECIMALS)
        return [[{"vector": vector}] for vector in vectors.tolist()]


@dataclass(frozen=True)
class Classifying(_TextTask):
    """A row for each of a text's best labels. A text that fits none has one row with no label."""

    labels: tuple[tuple[str, tuple[str, ...]], ...]
    k: int
    threshold: float
    columns: tuple[str, ...] = ("label", "score")
    shown: tuple[str, ...] = columns

    def _rows(self, wiki: Wiki, texts: list[str]) -> list[list[Row]]:
        return [
            [each.to_dict() for each in ranked[: self.k] if each.score >= self.threshold]
            if ranked[0].score > 0 and ranked[0].score >= self.threshold
            else [{"label": None, "score": ranked[0].score}]
            for ranked in wiki.classify(texts, dict(self.labels))
        ]
