"""Writes proposed links into a page's source, and changes nothing else."""

import posixpath
import re
from collections.abc import Callable
from urllib.parse import unquote

from wikisense._core.arrays import ABSENT
from wikisense.errors import InputError
from wikisense.linking.enriching import Enricher, LinkedText
from wikisense.markdown.prose import markdown_link, markdown_prose, table_spans, wiki_link
from wikisense.store.generation import Store
from wikisense.wikitext.prose import wikitext_link, wikitext_prose

FORMATS = ("wikitext", "markdown")

# From a page's title to what a Markdown link to it should lead to, if not the page's URL.
AddressOf = Callable[[str], str | None]

# Next to these, a link's own brackets would be read as something else.
_BEFORE_NO_LINK, _AFTER_NO_LINK = "[]!\\", "[]"


def with_links(
    store: Store,
    enricher: Enricher,
    source: str,
    format: str,
    own_title: str | None,
    address_of: AddressOf | None,
) -> str:
    if format not in FORMATS:
        raise InputError(f"The format must be {' or '.join(FORMATS)}, not {format!r:.100}.")
    prose = wikitext_prose(source) if format == "wikitext" else markdown_prose(source)
    pages = [(link.start, link.end, _page_of(store, link.target, format)) for link in prose.links]
    text = LinkedText(prose.view, [link for link in pages if link[2] != ABSENT], prose.is_open)
    mentions = enricher.for_text(text, own_title)
    tables = table_spans(source) if mentions and format == "markdown" else []
    pieces, at = [], 0
    for mention in mentions:
        start, end, words, title = mention.start, mention.end, mention.text, mention.title or ""
        if _touches_brackets(source, start, end):
            continue
        link: str | None
        if format == "wikitext":
            is_title = store.dialect.normalize_title(words) == title
            link = wikitext_link(words, title, is_title=is_title)
        elif address := (address_of and address_of(title)) or mention.url:
            link = markdown_link(words, address)
        else:
            link = wiki_link(words, title, in_table=any(a <= start < b for a, b in tables))
            link = None if source.startswith("(", end) else link
        pieces += [source[at:start], link or words]
        at = end
    return "".join([*pieces, source[at:]])


def _touches_brackets(source: str, start: int, end: int) -> bool:
    before, after = source[start - 1 : start], source[end : end + 1]
    return bool((before and before in _BEFORE_NO_LINK) or (after and after in _AFTER_NO_LINK))


def _page_of(store: Store, target: str, format: str) -> int:
    """The page that a link in the source leads to, or ABSENT."""
    names = [target.partition("#")[0].strip()]
    if format == "markdown":
        base_url = unquote(store.site.base_url)
        if "://" in target and not (base_url and target.startswith(base_url)):
            return ABSENT
        path = re.sub(r"\.(md|markdown)$", "", names[0].removeprefix(base_url), flags=re.I)
        name = posixpath.basename(path)
        # Note-taking programs ignore letter case.
        names = [path.lstrip("./"), name, name.capitalize(), name.title(), name.lower()]
    pages = (store.find_title(name) for name in names if name)
    return next((page for page in pages if page != ABSENT), ABSENT)
