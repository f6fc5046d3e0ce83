"""Reads infobox fields as facts: one for each item of a field, with the page that it links to.

Stored links do not know their field. A link belongs to the field whose value's span holds it.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from wikisense._core.arrays import I32
from wikisense.results import Result
from wikisense.store.generation import Store
from wikisense.store.links import Spans
from wikisense.store.table_text import is_layout
from wikisense.wikitext.scanned import MARK_KIND, LinkKind, MarkKind

# Bullets, colons, "(s)", and the digit of a repeated field such as "leader_name2".
_DECORATION = re.compile(r"^[\W_]+|\(s\)|(?<=[a-z]{3})(?<!iso)[1-9]$|[\s:]+$")
# Commas in these fields' values do not part items, unless links stand on both sides.
_ONE_ITEM = re.compile(
    r"name$|title|motto|slogan|anthem|address|place|location|headquarters|origin$|born|died"
)
_SEPARATOR = re.compile(
    r"\n|; | [·•] |(?P<comma>, (?:and |& )?)(?!\d{3,4}\b|(?:Jr|Sr|Inc|Ltd|LLC|[A-Z]\.[A-Z])\b)"
    r"|(?P<word> (?:and|&|[-–/]) )"
)
_BRACKETED = re.compile(r"\([^()]*\)")
_REMARK = re.compile(r" ?\(+")  # in masked text
_YEAR_FOLLOWS = re.compile(r",? \d{3,4}\b")
_DAY = re.compile(r"\d{1,2} \w+|\w+ \d{1,2}")
# An unlinked piece with more words is part of a sentence, and not an item of a list.
_ITEM_WORDS = 5


@dataclass(frozen=True, slots=True)
class Fact(Result):
    """One item of an infobox's field.

    Attributes:
        field: The field's name in lower case, such as "founder".
        value: The item as text, with any remark in brackets.
        title: The page that the item links to, or None.
    """

    field: str
    value: str
    title: str | None


class _Anchor(NamedTuple):
    start: int  # in code points of the field's value
    end: int
    page: int


def facts_of(store: Store, article: int) -> list[Fact]:
    """An article's facts, in the order of its infoboxes."""
    marks = store.pages.marks(article)
    links = store.links.spans.between(article, article + 1)
    title_of = store.pages.titles.strings.text
    return [
        Fact(field, value, None if page is None else title_of(page))
        for field, value, page in read_facts(store.pages.body_blocks.raw(article), marks, links)
    ]


def read_facts(body: bytes, marks: I32, links: Spans) -> list[tuple[str, str, int | None]]:
    """The distinct (field, value, linked page) of one article's body, marks and links."""
    if MarkKind.FIELD_VALUE not in marks[:, MARK_KIND]:
        return []
    chosen = (links.kinds != LinkKind.CONTENT) & (links.ends > links.starts)
    columns = (column[chosen].tolist() for column in (links.starts, links.ends, links.pages))
    spans = sorted(zip(*columns, strict=True))
    facts: dict[tuple[str, str, int | None], None] = {}
    for field, start, end in _fields(body, marks):
        value, anchors, at, place = body[start:end].decode(), [], start, 0
        for first, last, page in spans[bisect_left(spans, (start,)) : bisect_left(spans, (end,))]:
            if at <= first and last <= end:
                place += len(body[at:first].decode())
                anchors.append(
                    _Anchor(place, place := place + len(body[first:last].decode()), page)
                )
                at = last
        facts |= dict.fromkeys((field, *item) for item in _items(field, value, anchors))
    return list(facts)


def _fields(body: bytes, marks: I32) -> Iterator[tuple[str, int, int]]:
    """The name and the value's span of each field that says something of the subject."""
    names: dict[int, bytes] = {}
    for kind, level, start, end in marks[marks[:, MARK_KIND] >= MarkKind.FIELD_NAME].tolist():
        if kind == MarkKind.FIELD_NAME:
            names[level] = body[start:end]
        elif kind == MarkKind.FIELD_VALUE:
            name = names.pop(level, b"")
            field = _DECORATION.sub("", " ".join(name.decode().lower().split()))
            # A name such as "1." or "a" marks a footnote.
            is_named = len(field.rstrip(".")) > 1 or not field.isascii()
            if is_named and not is_layout(name, body[start:end]):
                yield field, start, end


def _items(field: str, value: str, anchors: list[_Anchor]) -> Iterator[tuple[str, int | None]]:
    masked = _masked(value, anchors)
    has_more = bool(masked.strip("( "))
    anchors = [a for a in anchors if not (has_more and masked[a.start] == "(")]  # in a remark
    anchors = [anchor for anchor in anchors if _names_a_page(value, anchor)]
    masked, start = _masked(value, anchors), 0
    for cut, resume in [*_cuts(field, masked, anchors), (len(value), len(value))]:
        text = " ".join(value[start:cut].split()).strip(",; ")
        # An item that is all in brackets is a remark on the others.
        if text and not (has_more and _BRACKETED.fullmatch(text)):
            own = anchors[bisect_left(anchors, (start,)) : bisect_left(anchors, (cut,))]
            pages: list[int | None] = [anchor.page for anchor in own]
            yield from ((text, page) for page in pages or [None])
        start = resume


def _masked(value: str, anchors: list[_Anchor]) -> str:
    """Nothing within a link or brackets can part two items, so those are overwritten."""
    letters = list(value)
    for start, end, _ in anchors:
        letters[start:end] = "L" * (end - start)
    return _BRACKETED.sub(lambda remark: "(" * len(remark[0]), "".join(letters))


def _cuts(field: str, masked: str, anchors: list[_Anchor]) -> Iterator[tuple[int, int]]:
    """The spans of the separators that part items."""
    starts = {anchor.start for anchor in anchors}
    ends = {anchor.end for anchor in anchors}
    ends |= {remark.end() for remark in _REMARK.finditer(masked) if remark.start() in ends}
    for line in re.finditer(r".+\n?|\n", masked):
        is_list, last_comma = _is_list(field, line[0]), masked.rfind(", ", *line.span())
        for found in _SEPARATOR.finditer(masked, *line.span()):
            start, end = found.span()
            # Without links, "and" parts only the last two items of a list with commas.
            is_listed = is_list and bool(found["comma"] or 0 <= last_comma < start)
            if found.lastgroup is None or is_listed or (start in ends and end in starts):
                yield start, end


def _is_list(field: str, line: str) -> bool:
    """Whether a line's commas part short items, as they do not in an address or a sentence."""
    if _ONE_ITEM.search(field) or any(map(str.isdecimal, line)):
        return False
    return all(len(piece.split()) <= _ITEM_WORDS for piece in line.split(", "))


def _names_a_page(value: str, anchor: _Anchor) -> bool:
    """Links on dates, units and currency signs do not say what the value is."""
    text = value[anchor.start : anchor.end]
    is_day = _DAY.fullmatch(text) and _YEAR_FOLLOWS.match(value, anchor.end)
    before = value[max(anchor.start - 2, 0) : anchor.start]
    is_unit = text[0].islower() and before.rstrip()[-1:].isdecimal()
    is_sign = text[-1] in "$€£¥" and text != value
    return not (is_day or is_unit or is_sign or (text.isdecimal() and len(text) in (3, 4)))
