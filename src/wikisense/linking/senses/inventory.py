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
from wikisense.text.sentences import in_characters, sentence_spans
from wikisense.wikitext.scanned import LinkKind

_EXAMPLES = 3
# A word may have thousands of senses, and a rare one may be a page that most of the wiki links to.
# So the search for examples is bounded. It is a step to go through so many of an article's links,
# and several to read its text.
_MOST_STEPS, _LINKS_OF_STEP, _STEPS_OF_TEXT = 8192, 200, 4
# In each round, a sense that still lacks examples searches and reads twice as many articles.
_ROUNDS, _FIRST_READ = 6, 6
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
    order = np.argsort(-counts, stable=True)
    counted = dict(zip(pages[order].tolist(), counts[order].tolist(), strict=True))
    examples = _examples(store, names, counted)
    return [_sense(store, page, count, examples[page]) for page, count in counted.items()]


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


def _examples(store: Store, names: I32, counts: dict[int, int]) -> dict[int, list[str]]:
    """For each page. The first pages are served first, if there are not steps enough for all."""
    found: dict[int, dict[str, None]] = {page: {} for page in counts}
    searched, allowance, link_offsets = (
        dict.fromkeys(counts, 0),
        _MOST_STEPS,
        store.links.spans.offsets,
    )
    for most_read in (_FIRST_READ << number for number in range(_ROUNDS)):
        batches = {}
        for page, count in counts.items():
            if allowance > 0 and len(found[page]) < min(count, _EXAMPLES):
                sources = store.links.incoming.row(page)[0]
                # As many as should have that many links with this anchor.
                size = min(most_read * max(len(sources) // count, 1), allowance // 4 + 1)
                if len(batch := sources[searched[page] : searched[page] + size]):
                    links = int((link_offsets[batch + 1] - link_offsets[batch]).sum())
                    texts = min(count, len(batch), most_read)
                    allowance -= len(batch) + links // _LINKS_OF_STEP + _STEPS_OF_TEXT * texts
                    batches[page], searched[page] = batch, searched[page] + size
        if not batches:
            break
        read = _tagged_in(store, names, batches, most_read)
        for page, context in zip(read.pages.tolist(), read.contexts.texts(), strict=True):
            found[page][context] = None
    # A bare item of a list shows nothing of the sense.
    return {
        page: sorted(texts, key=lambda text: len(text) < 40)[: min(counts[page], _EXAMPLES)]
        for page, texts in found.items()
    }


def _tagged_in(store: Store, names: I32, batches: dict[int, I32], most: int) -> TaggedLinks:
    """Links with these anchors to each page, from the first `most` of its articles with any."""
    wanted = np.concatenate(
        [batch.astype(np.int64) << 32 | page for page, batch in batches.items()]
    )
    articles = np.unique(wanted >> 32).astype(np.int32)
    links = prose_links(store, articles)
    links = links.where(has_length_of(store, names, links))
    pairs = articles[links.sources()].astype(np.int64) << 32 | links.pages
    # These are in the order of `batches`, so each page's are together.
    wanted = wanted[np.isin(wanted, pairs)]
    _, firsts, senses = np.unique(wanted & 0xFFFFFFFF, return_index=True, return_inverse=True)
    wanted = wanted[np.arange(len(wanted)) - firsts[senses] < most]
    return tagged(store, articles, links.where(np.isin(pairs, wanted)), names)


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

    firsts, lasts = _lines(data) if paragraphs else sentence_spans(data, store.site.lang)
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
    rows = zip(articles.tolist(), chosen.tolist(), strict=True)
    return Strings.from_bytes(
        [pages.text_bytes(a).tobytes() if is_read else b"" for a, is_read in rows]
    )


def _lines(data: U8) -> tuple[I64, I64]:
    breaks = np.flatnonzero(data == _NEWLINE)
    return breaks + 1, np.append(breaks, len(data))
