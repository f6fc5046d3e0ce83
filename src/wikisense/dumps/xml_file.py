"""Reads the header of an XML dump, and cuts the rest into chunks of whole pages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from xml.etree import ElementTree

import numpy as np

from wikisense import limits
from wikisense.dumps.site import Site, article_prefix, language_of
from wikisense.dumps.streams import open_dump
from wikisense.errors import DumpError

_HEADER_BYTES = 1 << 18
_ROOT = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|<\?.*?\?>|<!--.*?-->)*+<((?:\w+:)?)mediawiki\b", re.S)
_AFTER_ROOT = re.compile(rb"(?:\s|<\?.*?\?>|<!--.*?-->)*+", re.S)
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


@dataclass(frozen=True)
class Chunk:
    """Whole `<page>` elements; the first chunk also has the header.

    `position` is how far into the file on disk they reach.
    """

    path: Path
    number: int
    first_line: int
    position: int
    xml: bytes


@dataclass(frozen=True)
class XmlFile:
    path: Path
    site: Site
    schema: tuple[int, ...]
    _tag_prefix: bytes

    @classmethod
    def of(cls, path: Path, start: bytes) -> "XmlFile":
        """Describe a dump from its first bytes, or say what the file is instead."""
        root = _ROOT.match(start)
        if not root:
            raise DumpError(f"{path} is not a MediaWiki dump: {_what_it_is(start)}")
        prefix = root[1]
        body = re.search(rb"<%spage[\s>]|</%smediawiki" % (prefix, prefix), start)
        if not body:
            raise DumpError(
                f"{path} is cut or damaged: it ends within its header, before any page."
            )
        try:
            opening = start[root.start(1) - 1 : body.start()]
            header = ElementTree.fromstring(opening + b"</%smediawiki>" % prefix)
            site = _site(header)
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            raise DumpError(f"{path} has a damaged header: {error}.") from error
        schema = tuple(map(int, re.findall(r"\d{1,9}", header.get("version", ""))))
        return cls(path, site, schema, prefix)

    def chunks(self, size: int, threads: int = 1) -> Iterator[Chunk]:
        """Chunks of about `size` bytes. Their bounds depend on nothing but the file and `size`."""
        page_end, root_end = (b"</%s%s>" % (self._tag_prefix, t) for t in (b"page", b"mediawiki"))
        with open_dump(self.path, threads) as stream:
            number, line, waiting = 0, 1, list[bytes | memoryview]()
            while data := stream.read(size):
                cut = data.rfind(page_end) + len(page_end)
                if cut < len(page_end):
                    waiting.append(data)
                    self._check_size(sum(map(len, waiting)), line)
                    continue
                xml = b"".join([*waiting, memoryview(data)[:cut]])
                yield Chunk(self.path, number, line, stream.position, xml)
                number, line, waiting = number + 1, line + _line_ends(xml), [data[cut:]]
        rest = b"".join(waiting)
        if root_end not in rest or not _AFTER_ROOT.fullmatch(rest.rpartition(root_end)[2]):
            line += rest.count(b"\n")
            raise DumpError(
                f"{self.path} is cut: it ends at line {line:,} without the closing </mediawiki>. "
                "Download or export it again."
            )
        if rest.strip() != root_end:
            yield Chunk(self.path, number, line, stream.position, rest)

    def _check_size(self, size: int, line: int) -> None:
        if size > limits.PAGE_XML_BYTES:
            raise DumpError(
                f"{self.path}, line {line:,}: a page is longer than the limit of "
                f"{limits.PAGE_XML_BYTES >> 20} MB. Use a dump without page histories."
            )


def _line_ends(xml: bytes) -> int:
    """Several times as fast as `bytes.count`, and without the GIL."""
    return int(np.count_nonzero(np.frombuffer(xml, np.uint8) == ord("\n")))


def first_bytes(path: Path) -> bytes:
    """Enough of a file to tell what it is and to hold a dump's header."""
    with open_dump(path) as stream:
        return stream.read(_HEADER_BYTES)


def starts_as_dump(start: bytes) -> bool:
    return bool(_ROOT.match(start))


def _site(header: ElementTree.Element) -> Site:
    def fact(name: str) -> str:
        return (header.findtext(f"{{*}}siteinfo/{{*}}{name}") or "").strip()

    namespaces = header.findall("{*}siteinfo/{*}namespaces/{*}namespace")
    base_url = article_prefix(fact("base"))
    host = urlsplit(base_url).hostname or ""
    return Site(
        name=fact("sitename"),
        database=fact("dbname"),
        lang=language_of(header.get(_XML_LANG, ""), fact("dbname"), host),
        base_url=base_url,
        case_sensitive=fact("case") == "case-sensitive",
        namespaces={item.text: int(item.attrib["key"]) for item in namespaces if item.text},
        host=host,
    )


def _what_it_is(start: bytes) -> str:
    opening = start[:2000].lstrip().lower()
    if not opening:
        return "it is empty."
    if b"<html" in opening or b"<!doctype html" in opening:
        return "it is an HTML page, such as a server's error message saved by a failed download."
    if opening.startswith((b"[", b"{")):
        return "it is JSON, as Wikidata's dumps are. Use a wiki's pages-articles XML dump."
    if b"<\0" in opening:
        return "it is UTF-16. Unpack it, and convert it with `iconv -f UTF-16 -t UTF-8`."
    return f"it starts with {start[:40]!r}, not with <mediawiki> or an SQL table."
