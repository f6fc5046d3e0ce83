"""Finds the names that a misspelt one may be, at a cost that does not grow with the wiki.

All the names of a small wiki are read. On a large one, any name that is one edit away is found
through the table of phrases, and only the titles of the most prominent articles are read.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wikisense import limits
from wikisense._core.arrays import ABSENT, F64, I32, U8, Array
from wikisense._core.strings import Strings
from wikisense.linking.lookup.spelling import Speller, spellings_of
from wikisense.store.generation import Store
from wikisense.store.scratch import lent

_MOST_NAMES_READ, _MOST_TITLES_READ = 1_500_000, 400_000
# An edit may put in a space, a letter of the query, or one of the commonest in some titles.
_LETTERS, _TITLES_FOR_LETTERS = 60, 5000
_BYTES_WORTH_A_LINK = 500


class Near(NamedTuple):
    numbers: Array
    edits: U8


class _Prominent(NamedTuple):
    articles: I32
    titles: Strings
    letters: str


def near_names(store: Store, name: str) -> tuple[Near, Near]:
    """The near names; and the articles whose titles end in a near word, such as a surname."""
    speller, table = Speller(name, store.alphabet), store.names.table
    if table.strings.size <= _MOST_NAMES_READ:
        titles = store.pages.titles.strings.between(0, store.pages.article_count)
        return Near(*speller.near(table.strings)), Near(*speller.near(titles, last_word=True))
    with lent(store, _prominent) as (articles, titles, letters):
        names = table.find_all(titles.take(speller.near(titles)[0]))
        surnamed, surname_edits = speller.near(titles, last_word=True)
    if store.has("phrases") and len(name) <= limits.TITLE_BYTES:
        names = np.append(names, spellings_of(store, *_edited(name.lower(), letters)))
    names = np.unique(names[names != ABSENT])
    places, edits = speller.near(table.strings.take(names))
    return Near(names[places], edits), Near(articles[surnamed], surname_edits)


def prominence(store: Store, pages: I32) -> F64:
    """In links. A wiki without any still has longer and shorter articles."""
    offsets, lengths = store.links.incoming.offsets, store.pages.articles.text_lengths
    text = np.where(pages < len(lengths), lengths.take(pages, mode="clip"), 0)
    links: F64 = 3 + offsets[pages + 1] - offsets[pages] + text / _BYTES_WORTH_A_LINK
    return links


def _prominent(store: Store) -> _Prominent:
    """Chosen at the first need, from two numbers for each article."""
    articles = np.arange(store.pages.article_count, dtype=np.int32)
    if len(articles) > _MOST_TITLES_READ:
        chosen = prominence(store, articles).argpartition(-_MOST_TITLES_READ)[-_MOST_TITLES_READ:]
        articles = np.sort(articles[chosen])
    titles = store.pages.titles.strings.take(articles)
    sample = titles.texts_of(np.arange(0, titles.size, titles.size // _TITLES_FOR_LETTERS + 1))
    counts = Counter(filter(str.isalnum, "".join(sample).lower()))
    return _Prominent(articles, titles, "".join(c for c, _ in counts.most_common(_LETTERS)))


def _edited(name: str, letters: str) -> Iterator[str]:
    """The name, and all that one edit makes of it."""
    added = {" ", *letters, *name}
    for at in range(len(name) + 1):
        head, tail = name[:at], name[at:]
        yield from (head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:])
        for letter in added:
            yield from (head + letter + tail, head + letter + tail[1:])
