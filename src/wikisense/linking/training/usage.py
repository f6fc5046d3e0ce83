"""What the wiki's links teach about names and words in general, in any language."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32, I64, Array, split_evenly
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings
from wikisense.building.workspace import Workspace
from wikisense.linking.mentions.words import LOWER, Tokenised
from wikisense.linking.name_variants import acronyms
from wikisense.linking.stored import TermWeights, typed_pages
from wikisense.linking.training.articles import LinkSpans
from wikisense.linking.training.keys import NAME_BYTES
from wikisense.store.generation import Store
from wikisense.store.names import COUNT_SHIFT

# Editors seldom pipe a link to a redirect, so nearly all its links show its own title.
_MOST_PIPED_SHARE = 0.15
# The other page must have this share of the title's other links. It needs more if it only adds a
# qualifier, since "Cambridge" may be a page of its own beside "Cambridge, Massachusetts".
_LEAST_RIVAL_SHARE, _LEAST_QUALIFIED_SHARE = 0.5, 0.75
# The type of a page with fewer links is a guess.
_LINKS_FOR_TYPE = 7
# Titles are alike if two of their words begin alike. A page this much better known need not be.
_STEM_LETTERS, _FAR_BETTER_KNOWN = 3, 50
# How many words' worth of weight the average gets, for a term that is seldom seen.
_SLOT_SMOOTHING = 300


class SlotCounts(NamedTuple):
    """How often terms stand before (side 0) or after (1) a common word, and that word is a link."""

    cells: I64  # twice the term, plus the side
    words: I64
    links: I64


def likely_redirects(work: Workspace) -> I32:
    """For each page outside a slice: the page that it probably redirects to, or else itself.

    A slice lacks most redirects, so "FBI" is a page beside "Federal Bureau of Investigation".
    """
    pages = work.store.pages
    first = pages.article_count
    ranges = split_evenly(pages.titles.offsets[first:], NAME_BYTES)
    shards = [range(first + some.start, first + some.stop) for some in ranges]
    found = work.map("redirects", _likely_redirects, shards, work.store)
    targets = np.concatenate([np.zeros(0, np.int32), *found])
    return redirected(targets, first, targets)


def redirected(redirects: I32, article_count: int, pages: I32) -> I32:
    is_outside = pages >= article_count
    pages = pages.copy()
    if len(redirects):
        pages[is_outside] = redirects[pages[is_outside] - article_count]
    return pages


def _likely_redirects(pages: range, store: Store) -> I32:
    """Editors show the page's title for one better known page too, of its type and a like name."""
    titles, in_links = store.pages.titles.strings, store.links.incoming.offsets
    own = np.arange(pages.start, pages.stop, dtype=np.int32)
    texts = titles.between(pages.start, pages.stop).texts()
    lowered = (text[0].lower() + text[1:] if text[0].isupper() else "" for text in texts)
    names = store.names.table.find_all(Strings.from_texts([*texts, *lowered]))
    rows = store.names.pages.take(names[names != ABSENT])
    owners = (np.flatnonzero(names != ABSENT) % len(own))[rows.entry_rows()]
    counts, is_own = rows.values >> COUNT_SHIFT, rows.ids == own[owners]
    unpiped = np.bincount(owners, counts * is_own, len(own))
    every = store.names.of_pages.between(pages.start, pages.stop)
    total = np.bincount(every.entry_rows(), every.values >> COUNT_SHIFT, len(own))
    others = Csr.summed(owners[~is_own], rows.ids[~is_own], counts[~is_own], len(own))
    rivals, shares = _leaders(others)
    own_links = in_links[own + 1] - in_links[own]
    fame = (in_links[rivals + 1] - in_links[rivals]) / np.maximum(own_links, 1)
    fits = (shares >= _LEAST_RIVAL_SHARE) & (total - unpiped <= _MOST_PIPED_SHARE * total)
    fits &= fame > np.where(rivals < store.pages.article_count, 0.5, 1)
    if store.has("types"):
        codes = typed_pages(store).codes
        fits &= (codes[own] == codes[rivals]) | (own_links < _LINKS_FOR_TYPE)
    for at in np.flatnonzero(fits).tolist():
        title, other = texts[at], titles.text(rivals[at])
        is_qualified = other.startswith((f"{title} (", f"{title}, "))
        if is_qualified and shares[at] < _LEAST_QUALIFIED_SHARE:
            continue
        if fame[at] >= _FAR_BETTER_KNOWN or _are_alike(title, other):
            own[at] = rivals[at]
    return own


def _are_alike(title: str, other: str) -> bool:
    def stems(words: list[str]) -> set[str]:
        return {word.lower()[:_STEM_LETTERS] for word in words if len(word) > 2}

    letters = title.replace(".", "").lower()
    is_acronym = any(form.endswith(letters) for (form,) in acronyms(other.split()))
    return is_acronym or bool(stems(title.split()) & stems(other.split()))


def _leaders(rows: Csr) -> tuple[I32, Array]:
    """The id with the highest value in each row, and its share of the row's sum; 0 for none."""
    owners = rows.entry_rows()
    order = np.lexsort((rows.values, owners))
    filled = rows.lengths > 0
    last = order[rows.offsets[1:][filled] - 1]
    leaders, shares = np.zeros(rows.size, np.int32), np.zeros(rows.size)
    sums = np.bincount(owners, rows.values, rows.size)[filled]
    leaders[filled], shares[filled] = rows.ids[last], rows.values[last] / np.maximum(sums, 1)
    return leaders, shares


def slot_counts(doc: Tokenised, weights: TermWeights, links: LinkSpans) -> SlotCounts:
    """Editors link nouns and never verbs, so links show where nouns stand: after "the", and not
    after "will"; before "of", and not before "its"."""
    is_common = (doc.cases == LOWER) & (doc.idfs(weights) > 0)
    firsts, stops = doc.words_at(links.starts, links.ends)
    firsts, stops = firsts[stops > firsts], stops[stops > firsts]
    is_lower = doc.cases[firsts] == LOWER

    def cells(starts: I64, ends: I64) -> I64:
        before = doc.terms[starts[doc.gaps[starts] == 0] - 1].astype(np.int64)
        after = doc.terms[ends[doc.gaps[ends] == 0]].astype(np.int64)
        return np.append(2 * before[before != ABSENT], 2 * after[after != ABSENT] + 1)

    words = np.flatnonzero(is_common)
    counts = np.bincount(cells(words, words + 1))
    linked = np.bincount(cells(firsts[is_lower], stops[is_lower]), minlength=len(counts))
    used = np.flatnonzero(counts)
    return SlotCounts(used, counts[used], linked[used])


def link_slots(words: Array, links: Array) -> F32:
    """For each term and side: the log of how much likelier a link is next to it than elsewhere."""
    rate = (links.sum() + 1) / (words.sum() + 1)
    lifts = (links / rate + _SLOT_SMOOTHING) / (words + _SLOT_SMOOTHING)
    slots: F32 = np.log(lifts).astype(np.float32).reshape(-1, 2)
    return slots
