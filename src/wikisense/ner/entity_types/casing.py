"""Tells common concepts from names by how the wiki, or a Wiktionary, capitalises their titles."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, Bools
from wikisense._core.strings import Strings
from wikisense.ner.words import ShapedWords
from wikisense.store.generation import Store
from wikisense.store.names import COUNT_SHIFT
from wikisense.text.phrases import whole_phrases


class Casing(NamedTuple):
    """A value for each page."""

    small: F32  # the share of its title's uses that start in lower case
    uses: F32  # how much evidence there is, in links


def casing_of(store: Store, pages: range, short_titles: ShapedWords, is_qualified: Bools) -> Casing:
    """How each page's title is capitalised, in links to it and in plain text.

    All plain uses together count as about one link, since they may mean something else.
    """
    phrases = whole_phrases(store.phrases.slots, short_titles.hashed)
    entries = store.names.of_pages.between(pages.start, pages.stop)
    spelt = store.phrases.of_names(entries.ids)
    owners = entries.entry_rows()[spelt.entry_rows()]
    links = (entries.values >> COUNT_SHIFT)[spelt.entry_rows()] * (spelt.ids == phrases[owners])
    linked = np.bincount(owners, links, len(pages))
    small = np.bincount(owners, links * (spelt.values == 0), len(pages))

    used = np.zeros((len(pages), 2))
    is_plain = (phrases != ABSENT) & ~is_qualified
    used[is_plain] = store.phrases.used_in[phrases[is_plain]]
    total = used.sum(axis=1)
    # A title of one word has its capital at the start of any list item, even as a link.
    weight = np.where(small > 0, 1, np.minimum(total, 1.5))
    small = small + weight * used[:, 0] / np.maximum(total, 1)
    uses = linked + weight * (total > 0)
    # Neither "1984 Olympics" nor "the Beatles" is in lower case.
    capitals, counts = short_titles.capitals, np.diff(short_titles.bounds)
    can_tell = short_titles.nth(capitals, 0) > short_titles.nth(capitals, -1) * (counts > 1)
    shares = small / np.maximum(uses, 1) * can_tell
    return Casing(shares.astype(np.float32), uses.astype(np.float32))


def in_dictionary(pages: range, store: Store, wiktionary: Store) -> Bools:
    """Whether each title is a word in lower case, and not also one with a capital."""
    titles = store.pages.titles.strings.between(pages.start, pages.stop)
    small = Strings.from_texts(title[:1].lower() + title[1:] for title in titles.texts())
    entries = wiktionary.pages

    def has(words: Strings) -> Bools:
        found = entries.titles.find_all(words)
        is_entry: Bools = (found != ABSENT) & (found < entries.article_count)
        return is_entry

    return has(small) & ~has(titles)
