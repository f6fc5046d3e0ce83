"""Finds the entities of some documents, and gives a plain row for each."""

from collections.abc import Sequence
from dataclasses import dataclass

from wikisense.batch.task import Span
from wikisense.export.row_formats import Row
from wikisense.files.documents import BadRecord, Document
from wikisense.linking.entities.results import DocumentEntity
from wikisense.wiki import Wiki

_FIELDS = ("name", "type", "title", "qid", "url", "confidence", "salience", "spans")


@dataclass(frozen=True)
class EntityListing:
    """What the user asked of `entities`. In a row, `id` is the document's."""

    threshold: float | None = None
    types: tuple[str, ...] = ()
    within: str | None = None
    columns: tuple[str, ...] = ("entity_id", *_FIELDS, "count")
    shown: tuple[str, ...] = ("name", "type", "title", "salience", "count", "confidence")

    def rows_of_text(self, wiki: Wiki, text: str, spans: Sequence[Span] | None) -> list[Row]:
        return [_row(entity) for entity in self._found(wiki, [text])[0]]

    def rows_of_records(
        self, wiki: Wiki, records: Sequence[Document | BadRecord]
    ) -> tuple[list[Row], list[BadRecord]]:
        documents = [record for record in records if isinstance(record, Document)]
        found = zip(documents, self._found(wiki, [each.text for each in documents]), strict=True)
        rows = [{"id": each.id} | _row(entity) for each, entities in found for entity in entities]
        return rows, [record for record in records if isinstance(record, BadRecord)]

    def _found(self, wiki: Wiki, texts: list[str]) -> list[list[DocumentEntity]]:
        return wiki.entities_many(texts, self.threshold, types=self.types, within=self.within)


def _row(entity: DocumentEntity) -> Row:
    fields = {name: getattr(entity, name) for name in _FIELDS}
    return {"entity_id": entity.id, **fields, "count": len(entity.spans)}
