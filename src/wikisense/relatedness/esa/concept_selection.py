"""Chooses the articles that serve as ESA's concepts."""

import re

import numpy as np

from wikisense._core.arrays import I32, Bools
from wikisense.store.generation import Store
from wikisense.store.pages import DISAMBIGUATION, LIST
from wikisense.wikitext.rules import language_facts

# In a wiki smaller than this, even a stub or a list may be the only page on its subject.
_FEW_ARTICLES = 1000
# A filter is skipped if it would leave less than this share of the articles, as the one on links
# would in a wiki of plain text.
_LEAST_SHARE_LEFT = 0.5
_FEWEST_LINKS = 5
# A stub has fewer words than this. The threshold rises with the wiki's size, up to five times.
_STUB_WORDS = 30
_STUB_BAR_RISES_FROM = 250_000


def choose_concepts(store: Store) -> I32:
    """Articles about one subject, with enough text and links to describe it."""
    pages = store.pages
    flags, words = pages.articles.flags, store.terms.article_lengths
    chosen = store.counted & (flags & DISAMBIGUATION == 0)
    if not store.site.is_encyclopedia:
        return np.flatnonzero(chosen).astype(np.int32)
    count = pages.article_count
    filters = [~_is_list_or_date(store)] if count >= _FEW_ARTICLES or store.site.project else []
    if count >= _FEW_ARTICLES:
        links = store.links.outgoing.lengths + store.links.incoming.lengths[:count]
        stub_words = _STUB_WORDS * np.clip(np.sqrt(count / _STUB_BAR_RISES_FROM), 1, 5)
        filters += [flags & LIST == 0, links >= _FEWEST_LINKS, words >= stub_words]
    for passed in filters:
        if (chosen & passed).sum() >= _LEAST_SHARE_LEFT * chosen.sum():
            chosen &= passed
    return np.flatnonzero(chosen).astype(np.int32)


def _is_list_or_date(store: Store) -> Bools:
    language = language_facts(store.site.lang)
    months = "|".join(language.get("words", {}).get("month", {}).values()) or "(?!)"
    patterns = [
        r"\d{1,4}(s|er|年)?( BC| AD)?",
        rf"(?i:({months}) \d{{1,4}}|\d\d?\.? (de )?({months}))|\d\d?月\d\d?日",
        language.get("list_titles", "(?!)"),
    ]
    matches = re.compile("|".join(patterns)).fullmatch
    titles, count = store.pages.titles.strings, store.pages.article_count
    batches = (titles.between(at, min(at + 100_000, count)) for at in range(0, count, 100_000))
    return np.fromiter((bool(matches(t)) for batch in batches for t in batch.texts()), np.bool_)
