"""One stored page as users see it. Reading it does not load Numba."""

from dataclasses import dataclass, field
from typing import Any

from wikisense._core.arrays import ABSENT
from wikisense.results import Result
from wikisense.store.fine_types import fine_types
from wikisense.store.generation import Store
from wikisense.store.pages import DISAMBIGUATION
from wikisense.store.types import types_of
from wikisense.text import sentences
from wikisense.wikitext.parsed import Link, ParsedText, Section, Table, decode_page

_MOST_ALIASES = 50
_LONGEST_SUMMARY = 1000


@dataclass(frozen=True, slots=True)
class Page(Result):
    """A page of the wiki. One outside a slice has only a title, a URL, aliases and types.

    Attributes:
        id: The wiki's own page id; None outside a slice.
        title: Its title, after any redirect.
        url: Its address, if the wiki's is known.
        aliases: Up to 50 redirects and anchors that name it, the most used first.
        qid: Its Wikidata id, if the build had the `page_props` table.
        revision: The id of the revision that was read.
        is_disambiguation: Whether it only lists the senses of a name.
        summary: Its first sentence.
        type: "PER", "ORG", "LOC" or "MISC", if the build has types.
        score: Its rank's score, from `lookup` and `related`.
        text: Its plain text.
        links: The links in that text, with their offsets.
        sections: Its sections, with their offsets.
        infobox: Its infobox's fields as text. `facts` gives their items and linked pages.
        categories: The names of its categories.
        hidden_categories: The names of those that the wiki hides from readers.
        languages: Its title in other languages, by their codes.
        fine_type: A noun such as "airline" or "river".
        tables: Its tables, with their rows and cells.
    """

    id: int | None
    title: str
    url: str | None
    aliases: list[str]
    qid: str | None = None
    revision: int | None = None
    is_disambiguation: bool = False
    summary: str = field(default="", repr=False)
    type: str | None = None
    score: float | None = None
    text: str = field(default="", repr=False)
    links: list[Link] = field(default_factory=list, repr=False)
    sections: list[Section] = field(default_factory=list, repr=False)
    infobox: dict[str, str] = field(default_factory=dict, repr=False)
    categories: list[str] = field(default_factory=list, repr=False)
    hidden_categories: list[str] = field(default_factory=list, repr=False)
    languages: dict[str, str] = field(default_factory=dict, repr=False)
    fine_type: str | None = None
    tables: list[Table] = field(default_factory=list, repr=False)


def read_page(store: Store, number: int) -> Page:
    pages, titles = store.pages, store.pages.titles.strings
    title = titles.text(number)
    named = title, store.site.url(title), store.names.aliases(number, _MOST_ALIASES)
    (kind,) = types_of(store, [number])
    fine_type = next(iter(fine_types(store, number)), None)
    if number >= pages.article_count:
        return Page(None, *named, type=kind, fine_type=fine_type)
    articles, links = pages.articles, store.links.spans.between(number, number + 1)
    parsed = decode_page(
        pages.body_blocks.raw(number),
        int(articles.text_lengths[number]),
        links.starts,
        links.ends,
        links.kinds,
        titles.texts_of(links.pages),
        pages.marks(number),
    )
    infobox: dict[str, str] = {}
    for name, value in (pair for box in parsed.infoboxes for pair in box.fields):
        if name:
            infobox.setdefault(name, value)
    return Page(
        int(articles.ids[number]),
        *named,
        type=kind,
        fine_type=fine_type,
        qid=pages.qid(number),
        revision=int(articles.revisions[number]),
        is_disambiguation=bool(articles.flags[number] & DISAMBIGUATION),
        summary=_first_sentence(_first_paragraph(parsed), store.site.lang),
        text=parsed.text,
        links=parsed.links,
        sections=parsed.sections,
        infobox=infobox,
        tables=parsed.tables,
        categories=store.categories.of_article(number, hidden=False),
        hidden_categories=store.categories.of_article(number, hidden=True),
        languages=store.languages.of_article(number),
    )


def _first_paragraph(parsed: ParsedText) -> str:
    headings = {section.start for section in parsed.sections}
    start = 0
    for line in parsed.text.split("\n"):
        if line and start not in headings:
            return line[:_LONGEST_SUMMARY]
        start += len(line) + 1
    return ""


def _first_sentence(line: str, lang: str) -> str:
    """Runs the kernel's rules as plain Python, on buffers that give them Python's own integers."""
    rules = sentences.sentence_rules(lang)
    classes: Any = rules.classes.data
    text: Any = line.encode()
    rules, at = rules._replace(classes=classes), 0
    while at < len(text):
        bits, after = sentences.class_at(classes, text, at)
        is_stop = bits & (sentences.STOP | sentences.UNSPACED_STOP)
        if is_stop and (end := sentences.end_after_stop(rules, text, at)) != ABSENT:
            opened = text.rfind(b"(", 0, end) > text.rfind(b")", 0, end)
            # A stop within brackets most often ends an abbreviation.
            if not opened or text.find(b")", end) < 0:
                return str(text[:end], "utf-8")
        at = after
    return line
