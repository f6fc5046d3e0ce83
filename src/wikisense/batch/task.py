"""What a batch can do to documents."""

from collections.abc import Sequence
from typing import Protocol

from wikisense.export.row_formats import Row
from wikisense.files.documents import BadRecord, Document
from wikisense.wiki import Wiki

Span = tuple[int, int]


class Task(Protocol):
    """What a batch does to each document."""

    @property
    def columns(self) -> tuple[str, ...]: ...

    @property
    def shown(self) -> tuple[str, ...]:
        """The columns of a table that is to be read."""

    def rows_of_text(self, wiki: Wiki, text: str, spans: Sequence[Span] | None) -> list[Row]: ...

    def rows_of_records(
        self, wiki: Wiki, records: Sequence[Document | BadRecord]
    ) -> tuple[list[Row], list[BadRecord]]: ...
