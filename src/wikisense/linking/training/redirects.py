"""Infers the redirects that a slice of a wiki lacks, from its links and its titles."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I32, Array, Bools, split_evenly
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings
from wikisense.building.workspace import Workspace
from wikisense.linking.name_variants import LEGAL_FORMS, acronyms, bare_name
from wikisense.linking.stored import in_link_count
from wikisense.linking.training.keys import NAME_BYTES
from wikisense.store.generation import Store
from wikisense.store.names import COUNT_SHIFT
from wikisense.store.senses import is_disambiguation
from wikisense.store.types import first_types, labels_of
from wikisense.text.lang import en, is_english

# Editors seldom pipe a link to a redirect, so nearly all its links show its own title.
_MOST_PIPED_SHARE = 0.15
# The other page must have this share of the title's other links. It needs more if it only adds a
# qualifier, since "Cambridge" may be a page of its own beside "Cambridge, Massachusetts".
_LEAST_RIVAL_SHARE, _LEAST_QUALIFIED_SHARE = 0.35, 0.75
# How many times its in-links the other page must have: if that has an article, and if not.
_LEAST_FAME = 0.5, 2
# A page with fewer in-links tells too little to stand against its title or its rival.
_OBSCURE = 7
# Titles are alike if two of their words begin alike. A page this much better known need not be.
_STEM_LETTERS, _FAR_BETTER_KNOWN = 3, 50
# Of the articles that link a place's short title, this share link its region; and this much of the
# share that its long title has.
_LEAST_IN_REGION, _ALIKE_IN_REGION = 0.12, 0.6
_LOWER_CASE_SHARE = 1 / 3
_FIRM_ENDINGS = ("", " Company", " Corporation", " Inc.")


def likely_redirects(work: Workspace) -> I32:
    """Rows of a page of a slice, and the one that it probably redirects to.

    A slice lacks most redirects, so "FBI" is a page beside "Federal Bureau of Investigation". A
    whole wiki has them all, and gets no rows.
    """
    pages = work.store.pages
    first = pages.article_count
    if first == pages.count:
        return np.zeros((0, 2), np.int32)
    ranges = split_evenly(pages.titles.offsets[first:], NAME_BYTES)
    shards = [range(first + some.start, first + some.stop) for some in ranges]
    targets = np.arange(pages.count, dtype=np.int32)
    for pairs in work.map("redirects", _likely_redirects, shards, work.store):
        targets[pairs[:, 0]] = pairs[:, 1]
    for page, twin in _places_with_two_titles(work.store):
        if targets[page] == page and targets[twin] != page:
            targets[page] = twin
    targets = targets[targets]
    moved = np.flatnonzero(targets != np.arange(pages.count)).astype(np.int32)
    return np.column_stack([moved, targets[moved]])


def _places_with_two_titles(store: Store) -> Iterator[tuple[int, int]]:
    """Pairs of a page and its target, like "Dallas, Texas" and "Dallas". The articles that link
    either one link Texas too, while those that link Birmingham seldom link Alabama."""
    pages, incoming = store.pages, store.links.incoming
    known = np.flatnonzero(incoming.lengths >= _OBSCURE)

    def share_linking(page: int, region: int) -> float:
        return float(np.isin(incoming.row(page)[0], incoming.row(region)[0]).mean())

    for long, title in zip(known.tolist(), pages.titles.strings.texts_of(known), strict=True):
        name, _, region_name = title.partition(", ")
        if not region_name or ABSENT in (found := (pages.find(name), pages.find(region_name))):
            continue
        short, region = found
        if (
            short == long
            or in_link_count(store, short) < _OBSCURE
            or _label_of(store, short) != "LOC"
        ):
            continue
        least = max(_ALIKE_IN_REGION * share_linking(long, region), _LEAST_IN_REGION)
        if share_linking(short, region) >= least and not is_disambiguation(
            store, np.array([short])
        ):
            has_only_article = long < pages.article_count <= short
            is_usual = in_link_count(store, long) > 2 * in_link_count(store, short)
            yield (short, long) if has_only_article or is_usual else (long, short)


class _Titles(NamedTuple):
    """Some pages outside the slice, and how editors use each one's title."""

    pages: I32
    texts: list[str]
    in_links: Array
    others: Csr  # the other pages that its title is linked to, with counts
    unpiped_shares: Array  # of its links, those that show its title
    are_common: Bools  # whether many links show it in lower case, as a common noun

    @classmethod
    def of(cls, pages: range, store: Store) -> "_Titles":
        own, size = np.arange(pages.start, pages.stop, dtype=np.int32), len(pages)
        texts = store.pages.titles.strings.between(pages.start, pages.stop).texts()
        lowered = (text[0].lower() + text[1:] if text[0].isupper() else "" for text in texts)
        names = store.names.table.find_all(Strings.from_texts([*texts, *lowered]))
        rows = store.names.pages.take(names[names != ABSENT])
        is_lower, owners = np.divmod(np.flatnonzero(names != ABSENT)[rows.entry_rows()], size)
        counts, is_own = rows.values >> COUNT_SHIFT, rows.ids == own[owners]
        total = np.maximum(_link_counts(store, pages), 1)
        return cls(
            own,
            texts,
            np.diff(store.links.incoming.offsets[pages.start : pages.stop + 1]),
            Csr.summed(owners[~is_own], rows.ids[~is_own], counts[~is_own], size),
            np.bincount(owners, counts * is_own, size) / total,
            np.bincount(owners, counts * is_own * is_lower, size) > _LOWER_CASE_SHARE * total,
        )


def _link_counts(store: Store, pages: range, names: Array | None = None) -> Array:
    """The links to each page; or only those that show the name which `names` has for it."""
    rows = store.names.of_pages.between(pages.start, pages.stop)
    owners, counts = rows.entry_rows(), rows.values >> COUNT_SHIFT
    counted = counts if names is None else counts * (rows.ids == names[owners])
    return np.bincount(owners, counted, len(pages))


def _likely_redirects(pages: range, store: Store) -> I32:
    """Rows of a page and its target. What editors link comes before what a title looks like."""
    titles = _Titles.of(pages, store)
    targets = dict(chain(_firms(titles, store), _plurals(titles, store)))
    targets.update(_shown_for_others(pages, titles, store))
    return np.array(list(targets.items()), np.int32).reshape(-1, 2)


def _shown_for_others(pages: range, own: _Titles, store: Store) -> Iterator[tuple[int, int]]:
    """The target is better known, of the page's type and with a like name, and editors show the
    page's title for it too."""
    titles, in_links = store.pages.titles.strings, store.links.incoming.offsets
    rivals, shares = _leaders(own.others)
    fame = (in_links[rivals + 1] - in_links[rivals]) / np.maximum(own.in_links, 1)
    # Nor is a link piped if it shows the title of the article that it leads to in the end.
    is_article = (rivals < store.pages.article_count) & (shares > 0)
    names = np.full(len(pages), ABSENT)
    names[is_article] = store.names.table.find_all(titles.take(rivals[is_article]))
    total = np.maximum(_link_counts(store, pages), 1)
    unpiped = own.unpiped_shares + _link_counts(store, pages, names) / total
    fits = (shares >= _LEAST_RIVAL_SHARE) & (unpiped >= 1 - _MOST_PIPED_SHARE)
    is_better_known = fame > np.where(is_article, *_LEAST_FAME)
    if store.has("types"):
        codes = first_types(store).codes
        fits &= (codes[own.pages] == codes[rivals]) | (own.in_links < _OBSCURE)
    for at in np.flatnonzero(fits).tolist():
        page, rival, title, other = (
            pages[at],
            rivals.item(at),
            own.texts[at],
            titles.text(rivals[at]),
        )
        is_qualified = other.startswith((f"{title} (", f"{title}, "))
        if is_qualified and shares[at] < _LEAST_QUALIFIED_SHARE:
            continue
        if is_better_known[at]:
            if fame[at] >= _FAR_BETTER_KNOWN or _are_alike(title, other):
                yield page, rival
            continue
        # Of two spellings without an article, the title is the one that editors show.
        is_spelling = not is_article[at] and not is_qualified and _stems(title) == _stems(other)
        if is_spelling and 2 * own.others.row(at)[1].max() >= in_link_count(store, rival):
            yield rival, page


def _plurals(own: _Titles, store: Store) -> Iterator[tuple[int, int]]:
    for at in np.flatnonzero(own.are_common).tolist():
        if own.texts[at].endswith("s") and (other := _singular(store, own.texts[at])) != ABSENT:
            is_attested = own.in_links[at] < _OBSCURE or other in own.others.row(at)[0]
            if is_attested and in_link_count(store, other) >= own.in_links[at]:
                yield own.pages.item(at), other


def _firms(own: _Titles, store: Store) -> Iterator[tuple[int, int]]:
    """Also other names with "and" or "&"."""
    for at in np.flatnonzero((own.in_links < _OBSCURE) & ~own.are_common).tolist():
        if spellings := _other_spellings(own.texts[at]):
            yield own.pages.item(at), _best_known(store, own.pages.item(at), *spellings)


def _singular(store: Store, title: str) -> int:
    """Wikis give a common noun's title in the singular: "Wetlands" leads to "Wetland"."""
    singular = en.singular(title) if is_english(store.site.lang) else title
    return ABSENT if singular == title else store.pages.find(singular)


def _other_spellings(title: str) -> tuple[list[str], str | None] | None:
    """Of a firm's name, or one with "and"; and the type that their page must have, if any."""
    if title.rpartition(" ")[2].rstrip(".").lower() in LEGAL_FORMS:
        bare = " ".join(bare_name(title.replace(".", "").split())).rstrip(",").removeprefix("The ")
        return [bare + ending for ending in _FIRM_ENDINGS], "ORG"
    if " & " in title:
        return [title.replace(" & ", " and ")], None
    return ([title.replace(" and ", " & ")], None) if " and " in title else None


def _best_known(store: Store, page: int, spellings: list[str], label: str | None) -> int:
    """Among the page, and the likeliest one of each spelling that has this type."""
    rivals = [page]
    for name in map(store.names.table.find, spellings):
        if name != ABSENT:
            others, values = store.names.pages.row(name)
            other = int(others[values.argmax()])
            if label is None or _label_of(store, other) == label:
                rivals.append(other)
    return max(rivals, key=lambda rival: in_link_count(store, rival))


def _label_of(store: Store, page: int) -> str | None:
    return [None, *labels_of(store)][first_types(store).codes[page]] if store.has("types") else None


def _stems(title: str) -> set[str]:
    return {word.lower()[:_STEM_LETTERS] for word in title.split() if len(word) > 2}


def _are_alike(title: str, other: str) -> bool:
    letters = title.replace(".", "").lower()
    is_acronym = any(form.endswith(letters) for (form,) in acronyms(other.split()))
    return is_acronym or bool(_stems(title) & _stems(other))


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
