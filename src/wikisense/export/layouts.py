"""Articles in the three layouts of WikiExtractor: `<doc>`, `--json` and `--text`."""

import functools
import re
from urllib.parse import quote_from_bytes

import numpy as np

from wikisense._core.arrays import Array, offsets_of, rows_of
from wikisense._core.strings import Strings
from wikisense.dumps.site import Site
from wikisense.export.joining import Escapes, concatenated, digits, escaped
from wikisense.export.json_lines import json_lines
from wikisense.export.records import ArticleBatch, running_texts
from wikisense.wikitext.scanned import LinkKind, MarkKind, ScannedPages

LAYOUTS = ("doc", "json", "text")
_ENTITIES = {b"&": b"&amp;", b"<": b"&lt;", b">": b"&gt;"}


def laid_out(batch: ArticleBatch, site: Site, layout: str, links: bool, html_safe: bool) -> Strings:
    """A record for each article, with the line ends that follow it."""
    in_text, in_attribute, _ = _escapes()
    text, quoted_title = _marked_up(batch.pages, links), escaped(batch.titles, in_attribute)
    title = quoted_title if html_safe else batch.titles
    text = escaped(text, in_text) if html_safe else text
    if layout == "text":
        return concatenated([text, b"\n\n\n"])
    ids = digits(batch.ids)
    url = concatenated([re.sub(r"(/|\?title=)$", "", site.base_url).encode(), b"?curid=", ids])
    if layout == "json":
        revisions = digits(batch.revisions)
        return json_lines(
            {"id": ids, "revid": revisions, "url": url, "title": title, "text": text},
            ascii_only=True,
        )
    opening = b'<doc id="', ids, b'" url="', escaped(url, in_attribute), b'" title="', quoted_title
    return concatenated([*opening, b'">\n', title, b"\n\n", text, b"\n\n</doc>\n"])


@functools.cache
def _escapes() -> tuple[Escapes, Escapes, Escapes]:
    """For text, for an attribute, and for the target of a link."""
    return (
        Escapes.like(lambda byte: _ENTITIES.get(byte, byte)),
        Escapes.like(lambda byte: b"&quot;" if byte == b'"' else _ENTITIES.get(byte, byte)),
        Escapes.like(lambda byte: quote_from_bytes(byte).encode()),
    )


def _marked_up(pages: ScannedPages, with_links: bool) -> Strings:
    """The running text, with a full stop after each heading, and `<a>` tags if asked."""
    texts = running_texts(pages)
    linked = (pages.link_kinds == LinkKind.CONTENT) & with_links
    sources = rows_of(pages.link_offsets)[linked]
    targets = escaped(pages.link_targets.take(linked), _escapes()[2])
    is_heading = pages.marks[:, 0] == MarkKind.HEADING
    owners, ends = rows_of(pages.mark_offsets)[is_heading], pages.marks[is_heading, 3]
    is_bare = ~np.isin(texts.data[texts.offsets[owners] + ends - 1], list(b".!?"))
    return _inserted(
        texts,
        (sources, pages.link_ends[linked], _repeated(b"</a>", len(sources))),
        (owners[is_bare], ends[is_bare], _repeated(b".", int(is_bare.sum()))),
        (sources, pages.link_starts[linked], concatenated([b'<a href="', targets, b'">'])),
    )


def _inserted(texts: Strings, *groups: tuple[Array, Array, Strings]) -> Strings:
    """Each group gives texts, places in them and what goes there; at one place, in this order."""
    text_ends = np.arange(texts.size), texts.lengths, _repeated(b"", texts.size)
    owner_parts, place_parts, string_parts = zip(*groups, text_ends, strict=True)
    owners = np.concatenate(owner_parts)
    places = np.concatenate(place_parts) + texts.offsets[owners]
    order = np.argsort(places + owners, stable=True)
    between = Strings(texts.data, np.append(0, places[order]))
    data, offsets = concatenated([between, Strings.joined(string_parts).take(order)])
    return Strings(data, offsets[offsets_of(np.bincount(owners, minlength=texts.size))])


def _repeated(text: bytes, count: int) -> Strings:
    return Strings(np.frombuffer(text * count, np.uint8), np.arange(count + 1) * len(text))
