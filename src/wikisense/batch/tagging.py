"""Tags some documents, and gives a plain row for each entity."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from wikisense.batch.task import Span
from wikisense.export.row_formats import Row
from wikisense.files.documents import BadRecord, Document
from wikisense.wiki import Wiki

if TYPE_CHECKING:
    from wikisense.ner.tagger.tagger import Entity


@dataclass(frozen=True)
class Tagging:
    """A task for `wikisense.batches.running`."""

    columns: tuple[str, ...] = ("start", "end", "text", "label")
    shown: tuple[str, ...] = columns

    def rows_of_text(self, wiki: Wiki, text: str, spans: Sequence[Span] | None) -> list[Row]:
        return self._rows(wiki.tag(text), {})

    def rows_of_records(
        self, wiki: Wiki, records: Sequence[Document | BadRecord]
    ) -> tuple[list[Row], list[BadRecord]]:
        documents = [record for record in records if isinstance(record, Document)]
        tagged = zip(documents, wiki.tag_many([each.text for each in documents]), strict=True)
        rows = [row for each, entities in tagged for row in self._rows(entities, {"id": each.id})]
        return rows, [record for record in records if isinstance(record, BadRecord)]

    def _rows(self, entities: list["Entity"], first: Row) -> list[Row]:
        return [first | {name: getattr(each, name) for name in self.columns} for each in entities]
