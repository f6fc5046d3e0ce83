"""One page as Python objects, with offsets in code points."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from os import PathLike
from typing import TYPE_CHECKING

import numpy as np

from wikisense._core.arrays import Array
from wikisense._core.strings import Strings
from wikisense._core.validation import one_path, one_text
from wikisense.errors import InputError, LimitError
from wikisense.limits import PAGE_BYTES
from wikisense.results import Result
from wikisense.wikitext.scanned import LinkKind, MarkKind

if TYPE_CHECKING:
    from wikisense.wikitext.dialect import Dialect

_KIND_NAMES = [kind.name.lower() for kind in LinkKind]


@dataclass(frozen=True, slots=True)
class Link(Result):
    """A link to an article. Outside the running text, `start` and `end` are the text's length."""

    start: int
    end: int
    anchor: str
    target: str
    kind: str


@dataclass(frozen=True, slots=True)
class Section(Result):
    """From a heading up to the next one of the same or a higher rank."""

    title: str
    level: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class ListItem(Result):
    text: str
    level: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Infobox(Result):
    """`fields` are (name, value) pairs; a value's items are on lines of their own."""

    name: str
    position: int
    fields: list[tuple[str, str]] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Cell(Result):
    text: str
    is_header: bool


@dataclass(frozen=True, slots=True)
class Table(Result):
    """`position` is where the table stood in the running text."""

    caption: str
    position: int
    rows: list[list[Cell]] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class ParsedText(Result):
    """A page's text and structure. docs/reference/wikitext.md describes the fields."""

    text: str
    links: list[Link]
    categories: list[str]
    sections: list[Section]
    languages: dict[str, str]  # the page's title by language code
    infoboxes: list[Infobox]
    tables: list[Table]
    list_items: list[ListItem]
    captions: list[str]  # of images
    redirect: str | None = None
    is_disambiguation: bool = False


def parse(
    wikitext: str, lang: str = "en", *, templates: str | PathLike[str] | None = None
) -> ParsedText:
    """Turn one page of wikitext into clean text, links and structure.

    There is no dump here, so only built-in templates, your own patterns and the parser functions
    are expanded.

    Args:
        wikitext: the source of the page.
        lang: the code of the wiki's language, such as "de" or "zh-yue".
        templates: a TOML file of patterns for your own templates.

    Returns:
        The text, with its links, sections, categories, infoboxes and tables.

    Raises:
        InputError: the wikitext is not a str, or the file of templates is unreadable or wrong.
        LimitError: the wikitext is longer than 32 MB.

    Example:
        >>> page = wikisense.parse("The [[canal]] runs for {{convert|37|km|mi}}.")
        >>> page.text
        'The canal runs for 37 km.'
        >>> page.links[0].target
        'Canal'
    """
    from wikisense.wikitext.dialect import Dialect
    from wikisense.wikitext.scanner import scan

    if not isinstance(wikitext, str):
        raise InputError(f"Wikitext must be a str, not {type(wikitext).__name__}.")
    one_text(lang, "language")
    if templates is not None:
        one_path(templates, "templates' path")
    pages = Strings.from_texts([wikitext[: PAGE_BYTES + 1].removeprefix("\ufeff")])
    if len(pages.data) > PAGE_BYTES or len(wikitext) > PAGE_BYTES:
        raise LimitError(f"The wikitext is longer than the limit of {PAGE_BYTES:,} bytes.")
    dialect = _standard_dialect(lang) if templates is None else Dialect(lang, templates=templates)
    page = scan(pages, dialect)
    return decode_page(
        page.bodies.raw(0),
        int(page.text_lengths[0]),
        page.link_starts,
        page.link_ends,
        page.link_kinds,
        page.link_targets.texts(),
        page.marks,
        redirect=page.redirects.text(0) or None,
        is_disambiguation=bool(page.is_disambiguation[0]),
    )


@functools.lru_cache(maxsize=32)
def _standard_dialect(lang: str) -> "Dialect":
    from wikisense.wikitext.dialect import Dialect

    return Dialect(lang)


def decode_page(
    body: bytes,
    text_length: int,
    link_starts: Array,
    link_ends: Array,
    link_kinds: Array,
    link_targets: list[str],
    marks: Array,
    *,
    redirect: str | None = None,
    is_disambiguation: bool = False,
) -> ParsedText:
    """One page's share of a `ScannedPages`, as objects."""
    whole = body.decode()
    in_characters = _character_offsets(body, len(whole))
    text = whole[: in_characters([text_length])[0]]
    links, categories = [], []
    languages: dict[str, str] = {}
    spans = in_characters(link_starts), in_characters(link_ends)
    kinds = np.asarray(link_kinds).tolist()
    for start, end, kind, target in zip(*spans, kinds, link_targets, strict=True):
        if kind == LinkKind.CATEGORY:
            categories.append(target)
        elif kind == LinkKind.LANGUAGE:
            code, _, title = target.partition(":")
            languages.setdefault(code, title)
        else:
            place = (start, end) if kind == LinkKind.CONTENT else (len(text), len(text))
            links.append(Link(*place, whole[start:end], target, _KIND_NAMES[kind]))
    kinds, levels, starts, ends = np.asarray(marks).reshape(-1, 4).T
    spans = in_characters(starts), in_characters(ends)
    decoded = [
        _Mark(kind, level, start, end, whole[start:end])
        for kind, level, start, end in zip(kinds.tolist(), levels.tolist(), *spans, strict=True)
    ]
    return ParsedText(
        text,
        links,
        categories,
        _sections(decoded, len(text)),
        languages,
        _infoboxes(decoded),
        _tables(decoded),
        [
            ListItem(m.text, m.level, m.start, m.end)
            for m in decoded
            if m.kind == MarkKind.LIST_ITEM
        ],
        [m.text for m in decoded if m.kind == MarkKind.CAPTION and m.level == 0 and m.text],
        redirect,
        is_disambiguation,
    )


@dataclass(slots=True)
class _Mark:
    kind: int
    level: int
    start: int
    end: int
    text: str


def _character_offsets(body: bytes, characters: int) -> Callable[[Array | list[int]], list[int]]:
    """A function from offsets in bytes to offsets in code points."""
    continuations = np.empty(0, np.int64)
    if characters < len(body):
        continuations = np.flatnonzero(np.frombuffer(body, np.uint8) & 0xC0 == 0x80)

    def convert(offsets: Array | list[int]) -> list[int]:
        wide = np.asarray(offsets, np.int64)
        converted: list[int] = (wide - np.searchsorted(continuations, wide)).tolist()
        return converted

    return convert


def _sections(marks: list[_Mark], text_length: int) -> list[Section]:
    sections = []
    ends = dict.fromkeys(range(1, 7), text_length)
    for mark in reversed(marks):
        if mark.kind == MarkKind.HEADING:
            sections.append(Section(mark.text, mark.level, mark.start, ends[mark.level]))
            ends.update(dict.fromkeys(range(mark.level, 7), mark.start - 1))
    return sections[::-1]


def _with_positions(marks: list[_Mark]) -> Iterator[tuple[_Mark, int]]:
    position = 0
    for mark in marks:
        if mark.kind == MarkKind.ASIDE:
            position = mark.start
        yield mark, position


def _infoboxes(marks: list[_Mark]) -> list[Infobox]:
    infoboxes = []
    by_level: dict[int, Infobox] = {}
    names: dict[int, str] = {}
    for mark, position in _with_positions(marks):
        if mark.kind == MarkKind.INFOBOX:
            by_level[mark.level] = Infobox(mark.text, position)
            infoboxes.append(by_level[mark.level])
        elif mark.kind == MarkKind.FIELD_NAME:
            names[mark.level] = mark.text
        elif mark.kind == MarkKind.FIELD_VALUE:
            name = names.pop(mark.level, "")
            if mark.text:
                by_level[mark.level].fields.append((name, mark.text))
    return infoboxes


def _tables(marks: list[_Mark]) -> list[Table]:
    tables: list[Table] = []
    by_level: dict[int, int] = {}
    for mark, position in _with_positions(marks):
        if mark.kind == MarkKind.TABLE:
            by_level[mark.level] = len(tables)
            tables.append(Table("", position))
        elif mark.kind == MarkKind.ROW:
            tables[by_level[mark.level]].rows.append([])
        elif mark.kind in (MarkKind.CELL, MarkKind.HEADER_CELL):
            cell = Cell(mark.text, mark.kind == MarkKind.HEADER_CELL)
            tables[by_level[mark.level]].rows[-1].append(cell)
        elif mark.kind == MarkKind.CAPTION and mark.level:
            table = tables[by_level[mark.level]]
            tables[by_level[mark.level]] = Table(mark.text, table.position, table.rows)
    return tables
