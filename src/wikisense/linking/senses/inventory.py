"""Word senses after Mihalcea (2007): the target of a link is the sense of its anchor."""

import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from wikisense import limits
from wikisense._core.arrays import ABSENT, I32, I64, U8, Array, Bools
from wikisense._core.strings import Strings
from wikisense.errors import UnsupportedError
from wikisense.linking.lookup.spelling import spellings_of
from wikisense.results import Result
from wikisense.store.generation import Store
from wikisense.store.links import Spans
from wikisense.store.names import COUNT_SHIFT
from wikisense.store.senses import is_disambiguation
from wikisense.text.normalisation import normal_form
from wikisense.text.sentences import in_characters, sentences
from wikisense.wikitext.scanned import LinkKind

_EXAMPLES = 3
# A rare sense may be a page that most of the wiki links to, so the search for examples is bounded.
_MOST_SEARCHED, _MOST_READ = 20_000, 2048
# So is that for all of a word's senses, which may be thousands. A step reads one link's article.
_MOST_STEPS, _STEPS_OF_BATCH = 8192, 4
_NEWLINE = ord("\n")


@dataclass(frozen=True, slots=True)
class Sense(Result):
    """`count` is how many links have the word as their anchor and this page as their target."""

    title: str
    count: int
    examples: list[str] = field(default_factory=list)
    page_id: int | None = None
    qid: str | None = None
    url: str | None = None


class TaggedLinks(NamedTuple):
    """Links in their contexts. `starts` and `ends` count code points of the context."""

    names: I32
    pages: I32
    articles: I32
    contexts: Strings
    starts: I64
    ends: I64


def senses(store: Store, word: str) -> list[Sense]:
    names = anchors_of(store, word)
    pages, counts = linked_pages(store, names)
    found, allowance = [], _MOST_STEPS
    for at in np.argsort(-counts, stable=True):
        page, count = int(pages[at]), int(counts[at])
        examples, steps = _examples(store, names, page, min(count, _EXAMPLES) * (allowance > 0))
        found.append(_sense(store, page, count, examples))
        allowance -= steps
    return found


def anchors_of(store: Store, word: str) -> I32:
    """The word as written, since case tells "bar" from "Bar"; if no link has that, in any case."""
    require_links(store)
    word = " ".join(unicodedata.normalize("NFC", word[: 4 * limits.TITLE_BYTES]).split())
    if store.names.table.find(word) == ABSENT:
        word = normal_form(word, store.site.lang)
    exact = np.array([store.names.table.find(word)], np.int32)
    if exact[0] != ABSENT and len(linked_pages(store, exact)[0]):
        return exact
    if store.has("phrases"):
        names = spellings_of(store, word)
    else:
        names = store.names.table.find_all(Strings.from_texts({word.lower(), word.title()}))
        names = names[names != ABSENT]
    texts = store.names.table.strings.texts_of(names)
    return names.compress([text.casefold() == word.casefold() for text in texts])


def require_links(store: Store) -> None:
    if not len(store.links.spans.pages):
        raise UnsupportedError("Senses come from links, and this knowledge base has none.")


def linked_pages(store: Store, names: I32) -> tuple[I32, I64]:
    """The senses of these anchors taken together, and their counts."""
    entries = store.names.pages.take(names)
    counts = entries.values >> COUNT_SHIFT
    kept = (counts > 0) & ~is_disambiguation(store, entries.ids)
    pages, places = np.unique(entries.ids[kept], return_inverse=True)
    return pages, np.bincount(places, counts[kept]).astype(np.int64)


def linking_articles(store: Store, page: int) -> I32:
    """The articles whose running text links to a page. None is held out."""
    articles, kinds = store.links.incoming.row(page)
    found: I32 = articles[kinds & (1 << LinkKind.CONTENT) > 0]
    return found


def _sense(store: Store, page: int, count: int, examples: list[str]) -> Sense:
    title, is_article = store.pages.titles.strings.text(page), page < store.pages.article_count
    page_id = int(store.pages.articles.ids[page]) if is_article else None
    return Sense(title, count, examples, page_id, store.pages.qid(page), store.site.url(title))


def _examples(store: Store, names: I32, page: int, most: int) -> tuple[list[str], int]:
    """Also returns the steps taken."""
    if not most:
        return [], 0
    articles = linking_articles(store, page)[:_MOST_SEARCHED]
    examples: dict[str, None] = {}
    start, step, read, batches = 0, 8, 0, 0
    while start < len(articles) and len(examples) < most and read < _MOST_READ:
        batch = articles[start : start + step]
        links = prose_links(store, batch)
        links = links.where((links.pages == page) & has_length_of(store, names, links))
        if len(links.pages):
            found = tagged(store, batch, links, names)
            examples.update(dict.fromkeys(found.contexts.texts()))
        start, step, read = start + step, min(2 * step, 256), read + len(links.pages)
        batches += 1
    # A bare item of a list shows nothing of the sense.
    best = sorted(examples, key=lambda text: len(text) < 40)
    return best[:most], read + _STEPS_OF_BATCH * batches


def prose_links(store: Store, articles: I32) -> Spans:
    """The links in these articles' running text that can be examples of a sense."""
    links = store.links.spans.take(articles)
    sources = articles[links.sources()]
    return links.where(
        (links.kinds == LinkKind.CONTENT)
        & (links.pages != sources)
        & store.counted[sources]
        & ~is_disambiguation(store, sources)
        & ~is_disambiguation(store, links.pages)
    )


def has_length_of(store: Store, names: I32, links: Spans) -> Bools:
    """Rules out most links before their articles are decompressed."""
    offsets = store.names.table.offsets
    return np.isin(links.ends - links.starts, offsets[names + 1] - offsets[names])


def tagged(
    store: Store, articles: I32, links: Spans, wanted: Array, *, paragraphs: bool = False
) -> TaggedLinks:
    """Those of the articles' links whose anchors are `wanted`: numbers of names, or a mask."""
    texts = _texts(store, articles, np.diff(links.offsets) > 0)
    data, offsets = texts.prefixed(Strings.from_bytes([b"\n"] * texts.size))
    sources = links.sources()
    starts, ends = (offsets[sources] + 1 + place for place in (links.starts, links.ends))
    names = store.names.table.find_all(Strings.from_spans(data, starts, ends))
    kept = (names != ABSENT) & (wanted[names] if wanted.dtype == bool else np.isin(names, wanted))
    starts, ends = starts[kept], ends[kept]

    firsts, lasts = _lines(data) if paragraphs else _sentences(data, store.site.lang)
    opens = np.minimum(firsts[np.searchsorted(firsts, starts, "right") - 1], starts)
    closes = np.maximum(lasts.take(np.searchsorted(lasts, ends), mode="clip"), ends)
    base, start, end = in_characters(data, np.stack([opens, starts, ends]))
    contexts = Strings.from_spans(data, opens, closes)
    where = links.pages[kept], articles[sources[kept]]
    return TaggedLinks(names[kept], *where, contexts, start - base, end - base)


def _texts(store: Store, articles: I32, chosen: Bools) -> Strings:
    """The running text of each article that is chosen. `articles` are in ascending order."""
    pages = store.pages
    if len(articles) and articles[-1] - articles[0] == len(articles) - 1:
        return pages.bodies(range(articles[0], articles[-1] + 1)).texts(chosen)
    lengths = pages.articles.text_lengths[articles] * chosen
    rows = zip(articles.tolist(), lengths.tolist(), strict=True)
    return Strings.from_bytes([pages.body_blocks.raw(a)[:n] if n else b"" for a, n in rows])


def _lines(data: U8) -> tuple[I64, I64]:
    breaks = np.flatnonzero(data == _NEWLINE)
    return breaks + 1, np.append(breaks, len(data))


def _sentences(data: U8, lang: str) -> tuple[I64, I64]:
    in_bytes = np.append(np.flatnonzero(data & 0xC0 != 0x80), len(data))
    bounds = np.array(sentences(str(data.data, "utf-8"), lang), np.int64).reshape(-1, 2)
    return in_bytes[bounds[:, 0]], in_bytes[bounds[:, 1]]
