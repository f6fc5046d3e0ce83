"""Turns a chunk of XML into columns of the pages that are wanted, and counts the others."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from wikisense import limits
from wikisense._core.arrays import I32, I64, Bools
from wikisense._core.strings import Numbering, Strings
from wikisense.dumps import xml_scan
from wikisense.dumps.xml_file import Chunk
from wikisense.errors import DumpError
from wikisense.wikitext.dialect import Dialect


class RawPages(NamedTuple):
    """The newest revision of each wanted page."""

    titles: Strings
    namespaces: I32
    ids: I64
    revisions: I64
    timestamps: I64  # 20161201235959
    marked_redirect: Bools
    redirects: Strings  # the target that the XML names; older schemas name none
    texts: Strings
    skipped: dict[str, int]  # how many other pages there were, by reason
    oversized: list[str]  # the titles of those past the size limit
    all_titles: Strings  # also of the pages that are not wanted


def read_pages(chunk: Chunk, dialect: Dialect, namespaces: Collection[int] | None) -> RawPages:
    """The pages of these namespaces, or of all."""
    fields = _Fields(chunk)
    titles = fields.strings(xml_scan.TITLE)
    if not titles.lengths.all():
        untitled = fields.spans[titles.lengths == 0][0]
        raise fields.error(int(untitled.max()), "a page has no <title>")
    page_namespaces = _namespaces(fields, titles, dialect)
    lengths = fields.lengths(xml_scan.TEXT)
    marked_redirect = fields.spans[:, xml_scan.REDIRECT, 1] > 0

    wanted = np.isin(page_namespaces, page_namespaces if namespaces is None else list(namespaces))
    skipped = {"in other namespaces": int((~wanted).sum())}
    if (lengths > limits.PAGE_BYTES).any():
        lengths = fields.strings(xml_scan.TEXT).lengths  # Escapes do not count.
    oversized = wanted & (lengths > limits.PAGE_BYTES)
    for reason, unfit in (
        ("not wikitext", ~_is_wikitext(fields, page_namespaces)),
        (f"over {limits.PAGE_BYTES >> 20} MB", oversized),
    ):
        skipped[reason] = int((wanted & unfit).sum())
        wanted &= ~unfit
    fields.spans = fields.spans[wanted]
    return RawPages(
        titles=titles.take(wanted),
        namespaces=page_namespaces[wanted],
        ids=fields.numbers(xml_scan.PAGE_ID),
        revisions=fields.numbers(xml_scan.REVISION),
        timestamps=fields.numbers(xml_scan.TIMESTAMP),
        marked_redirect=marked_redirect[wanted],
        redirects=fields.strings(xml_scan.REDIRECT),
        texts=fields.strings(xml_scan.TEXT),
        skipped=skipped,
        oversized=titles.take(oversized).texts(),
        all_titles=titles,
    )


class _Fields:
    """Where the fields of a chunk's pages stand, and their values."""

    def __init__(self, chunk: Chunk) -> None:
        self._chunk = chunk
        self._xml = np.frombuffer(chunk.xml, np.uint8)
        room, count = len(chunk.xml) // 1000 + 2, xml_scan.OUT_OF_ROOM
        while count == xml_scan.OUT_OF_ROOM:
            room *= 4
            spans = np.zeros((room, xml_scan.FIELD_COUNT, 2), np.int64)
            count = xml_scan.find_fields(self._xml, spans)
            # A page without a title is refused, so there is no need to make room for more.
            if count == xml_scan.OUT_OF_ROOM and not spans[:-1, xml_scan.TITLE, 1].all():
                count = room - 1
        if count < 0:
            raise self.error(-1 - count, "a tag is broken, unclosed or closed by another")
        self.spans = spans[:count]

    def lengths(self, field: int) -> I64:
        return self.spans[:, field, 1] - self.spans[:, field, 0]

    def numbers(self, field: int) -> I64:
        numbers = np.empty(len(self.spans), np.int64)
        xml_scan.read_digits(self._xml, *self._bounds(field), numbers)
        return numbers

    def strings(self, field: int) -> Strings:
        data = np.empty(self.lengths(field).sum() + 1, np.uint8)
        offsets = np.empty(len(self.spans) + 1, np.int64)
        fault = xml_scan.unescape(self._xml, *self._bounds(field), data, offsets)
        if fault < 0:
            stray = self._chunk.xml[-1 - fault] in b"<&"
            cause = "a < or & is not escaped" if stray else "the bytes are not UTF-8 text"
            raise self.error(-1 - fault, cause)
        return Strings(data[: offsets[-1]], offsets)

    def error(self, position: int, cause: str) -> DumpError:
        xml = self._chunk.xml
        line = self._chunk.first_line + xml.count(b"\n", 0, position)
        near = xml[position : position + 30].decode(errors="replace")
        return DumpError(f"{self._chunk.path}, line {line:,}: {cause}, near {near!r}.")

    def _bounds(self, field: int) -> tuple[I64, I64]:
        return self.spans[:, field, 0].copy(), self.spans[:, field, 1].copy()


def _namespaces(fields: _Fields, titles: Strings, dialect: Dialect) -> I32:
    numbers = fields.numbers(xml_scan.NAMESPACE).astype(np.int32)
    # Before schema 0.6 there is no <ns>, and only the title's prefix tells.
    for page in np.flatnonzero(fields.lengths(xml_scan.NAMESPACE) == 0).tolist():
        if ":" in (title := titles.text(page)):
            numbers[page] = dialect.split_namespace(title)[0]
    return numbers


def _is_wikitext(fields: _Fields, namespaces: I32) -> Bools:
    models = Numbering()
    numbers = models.add(fields.strings(xml_scan.MODEL))
    names = np.array(models.table.strings.texts(), str)[numbers]
    if (items := (names == "wikibase-item") & (namespaces == 0)).any():
        raise fields.error(
            int(fields.spans[items][0, xml_scan.MODEL, 0]),
            "this is a Wikidata dump, whose pages are JSON, not articles. Use a Wikipedia's dump",
        )
    return np.isin(names, ["", "wikitext"])
