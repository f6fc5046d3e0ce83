"""Links some documents, and gives plain rows: one for each mention, or for each entity."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from wikisense.batch.task import Span
from wikisense.errors import InputError
from wikisense.export.row_formats import Row
from wikisense.files.documents import BadRecord, Document
from wikisense.linking.entities.salience import saliences
from wikisense.linking.results import Mention
from wikisense.text.doc import Doc
from wikisense.wiki import Wiki

SPANS = "spans"
_WRITTEN_SPAN = re.compile(r"([0-9]{1,18})\s*[-:–]\s*([0-9]{1,18})")
_MENTION_FIELDS = tuple(field.name for field in fields(Mention))
_ENTITY_FIELDS = (
    *("title", "page_id", "qid", "url", "type", "salience", "count", "confidence"),
    *("start", "end", "text", "entity_id"),
)


@dataclass(frozen=True)
class Linking:
    """What the user asked of the linker."""

    method: str | None = None
    threshold: float | None = None
    names_only: bool = False
    per_entity: bool = False
    types: tuple[str, ...] = ()  # only mentions of these; all if there are none
    all_concepts: bool = False
    within: str | None = None

    @property
    def columns(self) -> tuple[str, ...]:
        return _ENTITY_FIELDS if self.per_entity else _MENTION_FIELDS

    @property
    def shown(self) -> tuple[str, ...]:
        if self.per_entity:
            return "title", "salience", "count", "confidence"
        return "start", "end", "text", "title", "confidence"

    def rows_of_text(self, wiki: Wiki, text: str, spans: Sequence[Span] | None) -> list[Row]:
        if spans is None:
            return self._rows(wiki, self._found(wiki, [text])[0], text, {})
        given = wiki.disambiguate(text, spans, self.method, self.threshold)
        wanted = wiki._linker.narrowing.wanted(self.types, self.within)
        return self._rows(wiki, [m for m in given if wanted.has(m, m.type)], text, {})

    def rows_of_records(
        self, wiki: Wiki, records: Sequence[Document | BadRecord]
    ) -> tuple[list[Row], list[BadRecord]]:
        plain = [r.text for r in records if isinstance(r, Document) and not _has_spans(r)]
        found = iter(self._found(wiki, plain))
        rows, bad = [], []
        for record in records:
            if isinstance(record, BadRecord):
                bad.append(record)
            elif not _has_spans(record):
                rows += self._rows(wiki, next(found), record.text, {"id": record.id})
            else:
                try:
                    given = self.rows_of_text(wiki, record.text, parse_spans(record.extra[SPANS]))
                    rows += [{"id": record.id, **row} for row in given]
                except InputError as error:
                    bad.append(BadRecord(record.source, record.line, str(error)))
        return rows, bad

    def _found(self, wiki: Wiki, texts: list[str]) -> list[list[Mention]]:
        options = {"names_only": self.names_only, "all_concepts": self.all_concepts}
        return wiki.link_many(
            texts, self.method, self.threshold, types=self.types, within=self.within, **options
        )

    def _rows(self, wiki: Wiki, mentions: list[Mention], text: str, first: Row) -> list[Row]:
        """As `to_dict` would give them, which is several times slower."""
        if self.per_entity:
            return [first | row for row in entity_rows(mentions, Doc(text, wiki.store))]
        rows = [first | {name: getattr(m, name) for name in _MENTION_FIELDS} for m in mentions]
        for row in rows:
            row["candidates"] = [{"title": c.title, "score": c.score} for c in row["candidates"]]
        return rows


def entity_rows(mentions: Sequence[Mention], doc: Doc) -> list[Row]:
    """A row for each linked page, the most salient first. Its place is its first mention's."""
    # A user's own entities may share a title, with each other or with a page.
    by_page: dict[tuple[str, str | None, str | None], list[Mention]] = {}
    for mention in sorted(mentions, key=lambda mention: mention.start):
        if mention.title is not None:
            own_id = mention.entity_id if mention.page_id is None else None
            by_page.setdefault((mention.title, mention.url, own_id), []).append(mention)
    groups = list(by_page.values())
    counts = [sum(mention.confidence for mention in group) for group in groups]
    firsts = [doc.from_source(group[0].start, group[0].end)[0] for group in groups]
    shares = saliences(counts, firsts, len(doc.text))
    rows = []
    for group, share in zip(groups, shares, strict=True):
        surest = max(mention.confidence for mention in group)
        row = {name: getattr(group[0], name, None) for name in _ENTITY_FIELDS}
        rows.append(row | {"salience": share, "count": len(group), "confidence": surest})
    return sorted(rows, key=lambda row: -row["salience"])


def _has_spans(document: Document) -> bool:
    """Annotation tools write an empty list for a text that has no labels yet."""
    return document.extra.get(SPANS) not in (None, "", [], "[]")


def parse_spans(given: Any) -> list[Span]:
    """From `0:5,9:14`, or from a list of pairs or of objects with `start` and `end`."""
    try:
        if isinstance(given, str) and not _WRITTEN_SPAN.sub("", given).strip(",; "):
            return [(int(start), int(end)) for start, end in _WRITTEN_SPAN.findall(given)]
        if isinstance(given, str):
            given = json.loads(given.replace("(", "[").replace(")", "]").replace("'", '"'))
        pairs = [(s["start"], s["end"]) if isinstance(s, dict) else s for s in given]
        return [(_whole(start), _whole(end)) for start, end in pairs]
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise InputError(
            f"Cannot read the spans {given!r:.80}. Write them as 0:5,9:14 or [[0, 5], [9, 14]]."
        ) from error


def _whole(number: Any) -> int:
    if isinstance(number, bool) or int(number) != number:
        raise ValueError(number)
    return int(number)
