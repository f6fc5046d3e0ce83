"""Documents in markup: TREC's collections, and PDF, Word and HTML files."""

import html
import io
import re
import zipfile
from collections.abc import Iterator
from typing import IO

from wikisense import limits
from wikisense._core.extras import needing_extra
from wikisense.errors import InputError, LimitError
from wikisense.files.document_records import Record
from wikisense.files.lines import NOT_UTF8, is_utf8

_TREC_EDGE = re.compile(r"(</?DOC(?:\s[^<>]*)?>)", re.I)
_TAG = re.compile(r"</?[A-Za-z!][^<>]*>")
_CONVERTERS = {"pdf": "PdfConverter", "docx": "DocxConverter", "html": "HtmlConverter"}
RICH_FORMATS = tuple(_CONVERTERS)
# What Markdown adds to the words: pictures, links' targets, and escapes.
_MARKDOWN = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)|\\(?=[_*])")


def trec_records(lines: Iterator[str], name: str) -> Iterator[Record]:
    """Each <DOC>, with its <DOCNO> as id and all its other text."""
    start, pieces, size = 0, list[str](), 0
    for number, line in enumerate(lines, 1):
        for at, piece in enumerate(_TREC_EDGE.split(line)):
            if at % 2 and piece[1] == "/" and start:
                yield _trec_record(start, "".join(pieces))
                start = 0
            elif at % 2 and piece[1] != "/":
                if start:
                    yield Record(start, {}, "this <DOC> has no </DOC>")
                start, pieces, size = number, [], 0
            elif start:
                pieces.append(piece)
                if (size := size + len(piece)) > limits.TEXT_CHARACTERS:
                    raise LimitError(
                        f"{name}, line {start}: the document is over the limit of "
                        f"{limits.TEXT_CHARACTERS:,} characters."
                    )
            elif re.sub(r"<[^<>]*>", "", piece).strip():
                yield Record(number, {}, "this text is outside any <DOC>")
    if start:
        yield Record(start, {}, "this <DOC> has no </DOC>")


def _trec_record(line: int, content: str) -> Record:
    if not is_utf8(content):
        return Record(line, {}, NOT_UTF8)
    key, content = _element("DOCNO", content)
    title, content = _element("TITLE|HEADLINE|HEAD|HL", _element("DOCHDR|DOCID", content)[1])
    if not key:
        return Record(line, {}, "this <DOC> has no <DOCNO>")
    return Record(line, {"id": key, "title": " ".join(title.split()), "text": _plain(content)})


def _element(names: str, content: str) -> tuple[str, str]:
    """The text of the first such element, and the content without it."""
    opening = re.search(f"<({names})>", content, re.I)
    closing = opening and re.compile(f"</{opening[1]}>", re.I).search(content, opening.end())
    if not (opening and closing):
        return "", content
    rest = f"{content[: opening.start()]} {content[closing.end() :]}"
    return _plain(content[opening.end() : closing.start()]), rest


def _plain(markup: str) -> str:
    return html.unescape(_TAG.sub(" ", markup)).strip()


def rich_record(raw: IO[bytes], name: str, format: str) -> Record:
    """One converter is called directly, so nothing is fetched and no other type is tried."""
    with needing_extra("documents", f"{name}: reading PDF, Word and HTML"):
        from markitdown import StreamInfo, converters
    content = io.BytesIO(raw.read(limits.RICH_FILE_BYTES + 1))
    if max(len(content.getbuffer()), _unpacked_size(content)) > limits.RICH_FILE_BYTES:
        raise LimitError(
            f"{name} is over the limit of {limits.RICH_FILE_BYTES >> 20} MB, unpacked."
        )
    content.seek(0)
    try:
        converter = getattr(converters, _CONVERTERS[format])()
        result = converter.convert(content, StreamInfo())
    except Exception as error:  # Each format's parser has errors of its own.
        raise InputError(f"Cannot read {name} as {format}: {error!s:.200}.") from error
    if not (text := _MARKDOWN.sub(r"\1", result.markdown).strip()):
        raise InputError(f"{name} has no text. A scan needs character recognition first.")
    return Record(1, {"id": name, "title": result.title, "text": text})


def _unpacked_size(content: IO[bytes]) -> int:
    """A Word file is a zip archive. The converter says what is wrong with one that is not."""
    try:
        return sum(member.file_size for member in zipfile.ZipFile(content).infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return 0
