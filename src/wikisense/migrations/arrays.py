"""Writes a part of format 1 again, with its tables, text and links as they are stored today."""

from pathlib import Path
from typing import Any

from wikisense._core.arrays import split_evenly
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings, StringTable
from wikisense.migrations.blocks import OldBlocks
from wikisense.store.blocks import BlocksWriter, Compressed, trained_dictionary
from wikisense.store.languages import write_language_links
from wikisense.store.links import Spans, SpansWriter
from wikisense.store.pages import compressed_marks
from wikisense.store.parts import Part, PartWriter
from wikisense.store.terms import write_postings

_LINKS_AT_ONCE = _POSTINGS_AT_ONCE = 1 << 20
_BATCHES_FOR_DICTIONARY = 16


def repacked(source: Path, entry: dict[str, Any], target: Path) -> dict[str, Any]:
    """Write the part in `source` to the folder `target`. Returns its new entry in the manifest."""
    old, left = Part(source, entry, trusted=True), set(entry["arrays"])
    with PartWriter(target) as new:
        new.facts.update(old.facts)
        for name in sorted({name.partition(".")[0] for name in left}):
            if old.has(f"{name}.slots") and old.has(f"{name}.data"):
                new.write(name, old.columns(name, StringTable))
            elif (source.name, name) in _CONVERTERS:
                _CONVERTERS[source.name, name](old, new)
            else:
                continue
            left = {other for other in left if not other.startswith(f"{name}.")}
        for name in left:
            new.append(name, old.array(name))
    return entry | new.entry


def _bodies(old: Part, new: PartWriter) -> None:
    blocks = OldBlocks(old, "bodies")
    dictionary = trained_dictionary(blocks.batches(_BATCHES_FOR_DICTIONARY))
    writer = BlocksWriter(new, "bodies", dictionary)
    for strings in blocks.batches():
        writer.append(Compressed.of(strings, dictionary))


def _marks(old: Part, new: PartWriter) -> None:
    writer = BlocksWriter(new, "marks")
    for marks in OldBlocks(old, "marks").batches():
        writer.append(compressed_marks(marks))


def _spans(old: Part, new: PartWriter) -> None:
    spans, writer = old.columns("spans", Spans), SpansWriter(new)
    for articles in split_evenly(spans.offsets, _LINKS_AT_ONCE):
        writer.append(spans.between(articles.start, articles.stop))


def _postings(old: Part, new: PartWriter) -> None:
    rows = old.columns("postings", Csr)
    batches = split_evenly(rows.offsets, _POSTINGS_AT_ONCE) or [range(0)]
    write_postings(new, (rows.between(terms.start, terms.stop) for terms in batches))


def _language_links(old: Part, new: PartWriter) -> None:
    for name in ("of_articles", "of_categories"):
        write_language_links(new, name, old.columns(name, Csr), old.columns("links", Strings))


def _dropped(old: Part, new: PartWriter) -> None:
    """What is no longer stored, or is written with other arrays."""


_CONVERTERS = {
    ("languages", "links"): _language_links,
    ("languages", "of_articles"): _dropped,
    ("languages", "of_categories"): _dropped,
    ("phrases", "of_names"): _dropped,
    ("pages", "bodies"): _bodies,
    ("pages", "marks"): _marks,
    ("links", "spans"): _spans,
    ("terms", "postings"): _postings,
}
